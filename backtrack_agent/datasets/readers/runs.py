"""The folders that `backtrack run` writes. A completed run is an episode: the actions that it kept."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from backtrack_agent.datasets.episodes import Episode, Step
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.errors import InputError
from backtrack_agent.runs import events
from backtrack_agent.runs.log import EVENTS, load_page, read_events
from backtrack_agent.screen.actions import Action, Finish

EXPECTED = f"a run's folder, with {EVENTS}"
NOTE = "A run's actions are the agent's own, accepted by its judger: nobody has checked them."


def holds(path: Path) -> bool:
    return (path / EVENTS).is_file()


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    started, *rest = events.before_taking_back(read_events(path))
    assert isinstance(started, events.Started)
    ended = rest[-1] if rest else None
    if not isinstance(ended, events.Ended) or ended.status != "completed":
        raise InputError(f"it {f'ended as {ended.status}' if isinstance(ended, events.Ended) else 'did not end'}")
    kept: list[tuple[events.PageRef, Action]] = []
    page = None
    for event in rest:
        if isinstance(event, events.StepBegan | events.Recovered | events.Resumed):
            del kept[event.depth :]
            page = event.page
        elif isinstance(event, events.Acted) and page is not None:
            kept.append((page, event.action))
            page = event.page
    if page is None:
        raise InputError("it has no pages")
    kept.append((page, Finish(ended.answer)))
    steps = tuple(Step(str(i), action, partial(load_page, path, ref)) for i, (ref, action) in enumerate(kept))
    yield Episode(f"{path.name}@{started.time}", started.task, steps, app=steps[-1].page.package)

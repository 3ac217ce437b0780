"""What a data set holds: counts, splits, problems and sample pictures."""

import io
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.screenshots import check_screenshot
from backtrack_agent.datasets.sources import Source
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import describe
from backtrack_agent.screen.drawing import draw_action
from backtrack_agent.textfiles import write_atomically

_SAMPLES = 3


@dataclass(frozen=True)
class Sample:
    id: str
    goal: str
    actions: list[str]
    pictures: list[str]


@dataclass
class Survey:
    formats: list[str]
    notes: list[str]
    episodes: int = 0
    steps: int = 0
    steps_with_screenshot: int = 0
    steps_with_tree: int = 0
    splits: Counter[str] = field(default_factory=Counter)
    subsets: Counter[str] = field(default_factory=Counter)
    apps: Counter[str] = field(default_factory=Counter)
    actions: Counter[str] = field(default_factory=Counter)
    graph_pages: dict[str, int] = field(default_factory=dict)
    """Distinct pages of each app that has a graph."""
    samples: list[Sample] = field(default_factory=list)
    problem_count: int = 0
    problems: list[str] = field(default_factory=list)


def survey(source: Source, limit: int | None = None, pictures: Path | None = None) -> Survey:
    """Read a source through. The first episodes' screenshots go to `pictures`, with their actions drawn on them."""
    if pictures is not None and pictures.exists() and (not pictures.is_dir() or any(pictures.iterdir())):
        raise InputError(f"{pictures} is not empty. Name a new folder for the pictures.")
    found = Survey(source.formats, source.notes)
    for episode in islice(source.episodes(), limit):
        is_sample = len(found.samples) < _SAMPLES
        with source.problems.skipping(episode.key):
            for step in episode.steps:
                check_screenshot(step.page, decode=is_sample)
            _count(found, episode)
            if is_sample:
                found.samples.append(_sample(episode, len(found.samples) + 1, pictures))
    found.problem_count, found.problems = source.problems.count, source.problems.named
    return found


def _count(found: Survey, episode: Episode) -> None:
    found.episodes += 1
    found.steps += len(episode.steps)
    found.steps_with_screenshot += sum(step.page.picture is not None for step in episode.steps)
    found.steps_with_tree += sum(step.page.tree is not None and step.aitw is None for step in episode.steps)
    found.actions.update(step.action.kind for step in episode.steps)
    for counter, name in ((found.splits, episode.split), (found.subsets, episode.subset), (found.apps, episode.app)):
        counter.update([name] if name else [])
    if episode.graph is not None and episode.app not in found.graph_pages:
        found.graph_pages[episode.app] = sum(1 for _ in episode.graph.page_ids())


def _sample(episode: Episode, number: int, folder: Path | None) -> Sample:
    files = []
    for index, step in enumerate(episode.steps):
        if folder is not None and (image := draw_action(step.page, step.action)) is not None:
            encoded = io.BytesIO()
            image.save(encoded, "JPEG", quality=85)
            files.append(str(folder / f"episode{number}-step{index:02d}.jpg"))
            write_atomically(Path(files[-1]), encoded.getvalue())
    return Sample(episode.key, episode.goal, [describe(step.action) for step in episode.steps], files)

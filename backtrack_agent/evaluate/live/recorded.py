"""DroidTask's goals on its recorded apps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from backtrack_agent.datasets.build.recorded import RecordedTask
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.recordings import is_replayable, reached_goal, replay
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.devices.recorded import RecordedDevice
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.live.cases import GroundTruth, Stage, TaskSuite, Verdict, in_turns
from backtrack_agent.evaluate.provenance import public_name
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.maps.store import is_map
from backtrack_agent.screen.actions import Action


def recorded_suite(request: SuiteRequest) -> TaskSuite:
    """The goals of one app, or of a folder of apps, which take turns."""
    folder = request.argument
    if is_map(Path(folder)):
        raise InputError(f"{folder} is a map, and has no goals. Make some with `backtrack data goals`, for --goals.")
    source = open_source(Path(folder), formats=("droidtask",))
    episodes = list(source.episodes())
    cases = [RecordedCase(episode) for episode in episodes if episode.graph and is_replayable(episode)]
    if not cases:
        raise InputError(f"{folder} holds no goal whose route was recorded whole. Give a DroidTask app's folder.")
    left_out = {
        "Goals left out, as the recording lacks part of their route": len(episodes) - len(cases),
        "Records of the data that were skipped": source.problems.count,
    }
    notes = tuple(f"{what}: {count:,}." for what, count in left_out.items() if count)
    return TaskSuite(in_turns(cases, request.seed)[: request.limit], {"name": f"recorded:{public_name(folder)}"}, notes)


@dataclass(frozen=True)
class RecordedCase:
    episode: Episode

    @property
    def key(self) -> str:
        return self.episode.key

    @property
    def group(self) -> str:
        return self.episode.subset or self.episode.app

    @contextmanager
    def staged(self, worker: int) -> Iterator[Stage]:
        with replay(self.episode, snapshots=True) as app:
            yield Stage(self.episode.goal, app, partial(self._verdict, app), partial(self._truth, app))

    def _verdict(self, app: RecordedDevice, answer: str | None) -> Verdict:
        done = reached_goal(self.episode, app)
        return Verdict(done, missing=() if done else ("the goal page is reached",))

    def _truth(self, app: RecordedDevice) -> GroundTruth:
        here = app.graph.canonical(app.page_id)
        steps = [at for at, step in enumerate(self.episode.steps) if app.graph.canonical(step.page_id) == here]
        # Off the route, and on a page that it passes twice, the recording does not say what is right.
        if len(steps) != 1:
            return GroundTruth(here, lambda action: None)
        return GroundTruth(here, _RoutePage(self.episode, steps[0]).is_right, steps[0] / len(self.episode.steps))


class _RoutePage(RecordedTask):
    """Labels the actions of one page by the rule that labels the training data."""

    def __init__(self, episode: Episode, step: int) -> None:
        super().__init__(episode)
        self._at = step

    def is_right(self, action: Action) -> bool | None:
        label = self.label(action, None)
        return label.helped if label else None

"""What is kept of each episode of an offline evaluation."""

import zlib
from typing import Literal

from backtrack_agent.datasets.episodes import AitwAction, Episode, Step
from backtrack_agent.datasets.readers import aitw
from backtrack_agent.evaluate.journal import Entry
from backtrack_agent.evaluate.offline.benchmarks import Benchmark, Prediction
from backtrack_agent.runs.events import Effort, Record
from backtrack_agent.screen.actions import describe, point_of

Absence = Literal["missing", "unreadable"]


class MarkedStep(Record):
    id: str
    kind: str
    """The gold action's."""
    right: tuple[bool, ...]
    """By each of the benchmark's measures."""
    mistake: str = ""
    absent: Absence | None = None
    first_right: bool | None = None
    """Whether the generator's first proposal was right. None where no model ran."""
    first_rejected: bool | None = None
    first_overlap: int = 0
    """The words that it shares with the goal."""


class Walk(Record):
    """One pass through the episode's graph, on the walker's own history."""

    success: bool
    """It ended on the goal page or an equal one."""
    visited_goal: bool
    finished: bool
    """It claimed that the task was done."""
    not_recorded: int
    """Actions that the graph had no outcome for."""
    status: str = ""
    report: str = ""
    """A failed run's report, relative to the evaluation's folder."""
    effort: Effort = Effort()


class EpisodeResult(Entry):
    group: str
    """The subset, or else the app."""
    goal: str
    split: str = ""
    """The data's own."""
    steps: tuple[MarkedStep, ...] = ()
    walk: Walk | None = None
    unwalkable: bool = False
    """It has a graph, but the graph lacks part of the gold route."""
    effort: Effort = Effort()
    """Spent on the steps."""


def blank_result(episode: Episode) -> EpisodeResult:
    group = episode.subset or episode.app or "all"
    return EpisodeResult(key=episode.key, group=group, goal=episode.goal, split=episode.split, stamp=_stamp_of(episode))


def _stamp_of(episode: Episode) -> int:
    """Where the data names a view, the point in it is our choice and may change, so the view's box stands for it."""
    gold = [(s.id, s.action.kind, tuple(s.touched.bounds) if s.touched else point_of(s.action)) for s in episode.steps]
    names_views = any(step.touched for step in episode.steps)
    return names_views << 32 | zlib.crc32(ascii((episode.goal, gold)).encode("ascii"))


def marked(benchmark: Benchmark, step: Step, prediction: Prediction) -> MarkedStep:
    right = benchmark.mark(step, prediction)
    if right[0]:
        return MarkedStep(id=step.id, kind=step.action.kind, right=right)
    if isinstance(prediction, AitwAction):
        prediction = aitw.to_action(prediction, step.aitw.size if step.aitw else aitw.USUAL_SIZE)
    mistake = f"{describe(prediction)} in place of {describe(step.action)}"
    return MarkedStep(id=step.id, kind=step.action.kind, right=right, mistake=mistake)


def absent(benchmark: Benchmark, step: Step, why: Absence) -> MarkedStep:
    """A step with no usable prediction is wrong by every measure."""
    wrong = (False,) * len(benchmark.measures)
    return MarkedStep(id=step.id, kind=step.action.kind, right=wrong, mistake=f"the prediction is {why}", absent=why)

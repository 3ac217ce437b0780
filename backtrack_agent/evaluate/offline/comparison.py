"""Two evaluations side by side on the episodes that both scored, as for an ablation."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from backtrack_agent.evaluate.journal import read_results, read_settings
from backtrack_agent.evaluate.offline.results import EpisodeResult
from backtrack_agent.evaluate.statistics import Estimate, clustered_gain, paired_difference


class Marks(NamedTuple):
    """An episode by the headline measure."""

    right: int
    steps: int
    success: bool | None
    stamp: int


def marks_of(result: EpisodeResult) -> Marks:
    success = result.walk.success if result.walk else None
    return Marks(sum(step.right[0] for step in result.steps), len(result.steps), success, result.stamp)


def read_marks(folder: Path, benchmark: str) -> dict[str, Marks]:
    read_settings(folder, benchmark)
    return {result.key: marks_of(result) for result in read_results(folder, EpisodeResult) if not result.failure}


def differences(ours: dict[str, Marks], theirs: dict[str, Marks], seed: int) -> dict[str, Estimate | None]:
    """Ours minus theirs, with intervals from resampling whole episodes."""
    pairs = [(ours[key], theirs[key]) for key in sorted(ours.keys() & theirs.keys())]
    walked = [(one, other) for one, other in pairs if one.success is not None and other.success is not None]
    gains = [(one.right - other.right, one.steps) for one, other in pairs]
    return {
        "step_accuracy": clustered_gain(gains, seed),
        "task_accuracy": _paired(((a.right == a.steps, b.right == b.steps) for a, b in pairs), seed),
        "task_success": _paired(((bool(a.success), bool(b.success)) for a, b in walked), seed),
    }


def _paired(outcomes: Iterable[tuple[bool, bool]], seed: int) -> Estimate | None:
    pairs = list(outcomes)
    return paired_difference([one for one, _ in pairs], [other for _, other in pairs], seed)

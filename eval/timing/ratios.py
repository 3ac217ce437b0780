"""What every part of the benchmark shares."""

from collections.abc import Iterator, Sequence
from statistics import median

from backtrack_agent.evaluate.live.virtual import VirtualCase, virtual_suite
from backtrack_agent.evaluate.request import SuiteRequest

Figures = dict[str, float]


def ratio(name: str, ours: Sequence[float], theirs: Sequence[float]) -> Figures:
    """A ratio of medians, with the seconds and the number of samples behind it."""
    top, bottom = median(ours), median(theirs)
    return {name: top / bottom, f"{name}.ours_s": top, f"{name}.baseline_s": bottom, f"{name}.samples": len(ours)}


def tasks(seed: int, count: int) -> Iterator[VirtualCase]:
    """The trained templates in turn."""
    return (
        case
        for case in virtual_suite(SuiteRequest(split="validation", seed=seed, limit=count)).cases
        if isinstance(case, VirtualCase)
    )

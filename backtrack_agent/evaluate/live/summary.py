"""The figures of an evaluation, whole or partial, from its folder alone."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.journal import read_results, read_settings
from backtrack_agent.evaluate.judging import Figures
from backtrack_agent.evaluate.live import measures
from backtrack_agent.evaluate.live.arms import FULL
from backtrack_agent.evaluate.live.evaluation import BENCHMARK
from backtrack_agent.evaluate.live.measures import Runs
from backtrack_agent.evaluate.live.results import TaskResult


@dataclass(frozen=True)
class ArmSummary:
    tasks: int
    """Those scored."""
    outcomes: Figures
    backtracking: Figures
    margins: Figures
    by_group: Figures
    by_kind: Figures
    statuses: dict[str, dict[str, int]]
    """For each status, how many runs were a `success` and how many a `failure`."""
    effort: dict[str, float]
    device_failures: int
    model_failures: int
    setup_failures: int
    """Tasks that could not be set up."""
    judge_failures: int
    """Runs whose judge raised an error."""
    difference: Figures
    """This arm minus the first."""
    against: Figures
    """This arm minus its like in another evaluation."""


@dataclass(frozen=True)
class Summary:
    settings: Mapping[str, Any]
    arms: dict[str, ArmSummary]
    results: Runs
    notes: tuple[str, ...] = ()

    @property
    def headline(self) -> str:
        """The arm whose figures stand for the evaluation."""
        return FULL if FULL in self.arms else next(iter(self.arms))


def summarize(
    folder: Path,
    arms: Sequence[str] = (),
    tasks: Collection[str] | None = None,
    against: Path | None = None,
    notes: tuple[str, ...] = (),
) -> Summary:
    """Of some arms and tasks, or of all that the folder holds."""
    settings = read_settings(folder, BENCHMARK)
    stored = [r for r in read_results(folder, TaskResult) if tasks is None or r.task in tasks]
    arms = arms or tuple(dict.fromkeys(r.arm for r in sorted(stored, key=lambda r: r.arm_order)))
    # Sorted, so that neither the number of workers nor a stop on the way changes an interval.
    results = sorted((result for result in stored if result.arm in arms), key=lambda result: result.key)
    if not results:
        raise InputError(f"{folder} holds no such results yet. Let the evaluation finish a task first.")
    others = read_comparable(against, settings) if against else []
    first = _scored(results, arms[0])
    summaries = {}
    for arm in arms:
        like = _scored(others, arm) or (_scored(others, others[0].arm) if others and len(arms) == 1 else [])
        summaries[arm] = _summarize_arm([r for r in results if r.arm == arm], [] if arm == arms[0] else first, like)
    return Summary(settings, summaries, results, notes)


def read_comparable(folder: Path, settings: Mapping[str, object]) -> list[TaskResult]:
    """Another evaluation's results, if they can be paired with those of these settings."""
    theirs = read_settings(folder, BENCHMARK)
    for key in ("task list", "budget"):
        if theirs.get(key) != settings[key]:
            raise InputError(f"{folder} was run with a different {key}. Compare runs of the same tasks and budget.")
    return list(read_results(folder, TaskResult))


def _scored(results: Runs, arm: str) -> list[TaskResult]:
    return [result for result in results if result.arm == arm and not result.failure]


def _summarize_arm(results: Runs, first: Runs, like: Runs) -> ArmSummary:
    runs = [result for result in results if not result.failure]
    failures = Counter(result.failure.partition(":")[0] for result in results)
    endings = Counter((run.status, run.success) for run in runs)
    groups, kinds = sorted({run.group for run in runs} - {""}), sorted({run.kind for run in runs} - {""})
    return ArmSummary(
        tasks=len(runs),
        outcomes=measures.outcomes(runs),
        backtracking=measures.backtracking(runs),
        margins=measures.margins(runs),
        by_group={group: measures.success([run for run in runs if run.group == group]) for group in groups},
        by_kind={kind: measures.success([run for run in runs if run.kind == kind]) for kind in kinds},
        statuses={s: {"success": endings[s, True], "failure": endings[s, False]} for s, _ in sorted(endings)},
        effort=measures.effort(runs),
        device_failures=failures["device"],
        model_failures=failures["model"],
        setup_failures=failures["setup"],
        judge_failures=failures["judge"],
        difference=measures.differences(runs, first) if first else {},
        against=measures.differences(runs, like) if like else {},
    )

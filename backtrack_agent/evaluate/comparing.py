"""Two saved evaluations side by side. It runs nothing, and writes nothing in their folders."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.journal import check_stamp, read_results, read_settings
from backtrack_agent.evaluate.judging import Figures
from backtrack_agent.evaluate.live import measures
from backtrack_agent.evaluate.live.evaluation import BENCHMARK
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.live.summary import read_comparable
from backtrack_agent.evaluate.offline import comparison
from backtrack_agent.evaluate.offline.benchmarks import BENCHMARKS
from backtrack_agent.evaluate.offline.results import EpisodeResult
from backtrack_agent.evaluate.report import Cell, Report, Table
from backtrack_agent.evaluate.statistics import Estimate, wilson
from backtrack_agent.evaluate.weights import same_weights


@dataclass(frozen=True)
class Pairing:
    """One arm of each evaluation, on the cases that both have scored."""

    cases: int
    unpaired: int
    before: Estimate | None
    after: Estimate | None
    difference: Figures
    """After minus before."""
    broken: dict[str, str]
    """The cases that succeeded before and fail now, with what went wrong."""
    fixed: list[str]


def comparison_report(before: Path, after: Path) -> Report:
    earlier = read_settings(before)
    benchmark = str(earlier.get("benchmark"))
    if benchmark != BENCHMARK and benchmark not in BENCHMARKS:
        known = ", ".join((BENCHMARK, *BENCHMARKS))
        raise InputError(f"{before} holds results of {benchmark}. Give the --out folders of one of: {known}.")
    later = read_settings(after, benchmark)
    pairings = dict(_of_tasks(before, after)) if benchmark == BENCHMARK else {"all": _of_episodes(before, after)}
    pairings = {arm: pairing for arm, pairing in pairings.items() if pairing.cases}
    if not pairings:
        raise InputError(f"{before} and {after} have scored no case in common, in arms of one name. Run the same ones.")
    changed = {name: {"before": old, "after": new} for name, old, new in _changed_settings(earlier, later)}
    notes = [
        f"Cases of {arm} that only one evaluation has scored, and that are left out: {pairing.unpaired:,}."
        for arm, pairing in pairings.items()
        if pairing.unpaired
    ]
    figures = {"compared": benchmark, "arms": pairings, "changed_settings": changed}
    return Report("compare", "backtrack eval compare", figures, {}, _tables(pairings, changed), notes)


def _of_tasks(before: Path, after: Path) -> Iterator[tuple[str, Pairing]]:
    """Arms are paired by name. Two evaluations of one arm each are paired whatever the names."""
    earlier, later = _by_arm(read_comparable(before, read_settings(after))), _by_arm([*read_results(after, TaskResult)])
    names = [(*earlier, *later)] if len(earlier) == len(later) == 1 else [(arm, arm) for arm in later if arm in earlier]
    for old_arm, new_arm in names:
        old, new = earlier[old_arm], later[new_arm]
        shared = sorted(old.keys() & new.keys())
        then, now = ([side[task] for task in shared] for side in (old, new))
        pairing = Pairing(
            len(shared),
            len(old.keys() ^ new.keys()),
            measures.success(then),
            measures.success(now),
            measures.differences(now, then),
            {run.task: run.what_went_wrong for run in now if old[run.task].success and not run.success},
            [run.task for run in now if run.success and not old[run.task].success],
        )
        yield " to ".join(dict.fromkeys((old_arm, new_arm))), pairing


def _by_arm(results: list[TaskResult]) -> dict[str, dict[str, TaskResult]]:
    arms = dict.fromkeys(result.arm for result in sorted(results, key=lambda result: result.arm_order))
    return {arm: {r.task: r for r in results if r.arm == arm and not r.failure} for arm in arms}


def _of_episodes(before: Path, after: Path) -> Pairing:
    """An episode succeeds if every step of it is right."""
    old, new = ({r.key: r for r in read_results(it, EpisodeResult) if not r.failure} for it in (before, after))
    shared = sorted(old.keys() & new.keys())
    for key in shared:
        check_stamp(new[key], old[key].stamp, before)
    then, now = ({key: comparison.marks_of(side[key]) for key in shared} for side in (old, new))
    was_right, is_right = ({key for key in shared if side[key].right == side[key].steps} for side in (then, now))
    return Pairing(
        len(shared),
        len(old.keys() ^ new.keys()),
        wilson(len(was_right), len(shared)),
        wilson(len(is_right), len(shared)),
        comparison.differences(now, then, seed=0),
        {key: "; ".join(s.mistake for s in new[key].steps if s.mistake) for key in sorted(was_right - is_right)},
        sorted(is_right - was_right),
    )


def _changed_settings(old: object, new: object, name: str = "") -> Iterator[tuple[str, object, object]]:
    """A setting that only one side knows was added in a later release, and is no difference."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in old:
            if key in new:
                yield from _changed_settings(old[key], new[key], f"{name}.{key}".lstrip("."))
    elif old != new and not (name == "weights" and same_weights(old, new)):
        yield name, old, new


def _tables(pairings: Mapping[str, Pairing], changed: Mapping[str, Mapping[str, object]]) -> list[Table]:
    arms = pairings.items()
    gains: list[list[Cell]] = [
        [arm, name.replace("_", " "), gain] for arm, it in arms for name, gain in it.difference.items() if gain
    ]
    return [
        Table("Success", ("Arm", "Cases", "Before", "After"), [[a, it.cases, it.before, it.after] for a, it in arms]),
        Table("After minus before, paired by case", ("Arm", "", "Difference"), gains, signed=True),
        Table("Now failing", ("Arm", "Case", "Why"), [[arm, *case] for arm, it in arms for case in it.broken.items()]),
        Table("Now succeeding", ("Arm", "Case"), [[arm, case] for arm, it in arms for case in it.fixed]),
        Table("Settings", ("", "Before", "After"), [[name, *map(str, it.values())] for name, it in changed.items()]),
    ]

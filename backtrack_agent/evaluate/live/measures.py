"""One arm's figures. Steps of one run are alike, so every interval takes the run as its unit."""

from collections.abc import Callable, Sequence
from statistics import fmean

from backtrack_agent.evaluate import judging, statistics
from backtrack_agent.evaluate.judging import Figures
from backtrack_agent.evaluate.live.results import Decision, TaskResult
from backtrack_agent.evaluate.statistics import Estimate

Runs = Sequence[TaskResult]
Test = Callable[[Decision], object]


def outcomes(runs: Runs) -> Figures:
    known = [run for run in runs if run.side_effects is not None]
    overdue = [run.goal_met and run.status == "step_limit" for run in runs if run.goal_met is not None]
    return {
        "success": success(runs),
        "success_and_completed": statistics.wilson(sum(r.success and r.status == "completed" for r in runs), len(runs)),
        "false_finishes": statistics.wilson(sum(map(_finished_falsely, runs)), len(runs)),
        "checklist_progress": statistics.bootstrap([run.progress for run in runs if run.progress is not None], fmean),
        "side_effects": statistics.wilson(sum(bool(run.side_effects) for run in known), len(known)),
        "overdue": statistics.wilson(sum(overdue), len(overdue)),
    }


def _finished_falsely(run: TaskResult) -> bool:
    return not run.success and run.status == "completed"


def success(runs: Runs) -> Estimate | None:
    return statistics.wilson(sum(run.success for run in runs), len(runs))


def backtracking(runs: Runs) -> Figures:
    def rate(hit: Test, among: Test) -> Estimate | None:
        return statistics.share_true([hit(decision) for decision in run.decisions if among(decision)] for run in runs)

    return {
        "first_proposal_accuracy": rate(lambda d: d.right, lambda d: True),
        "detection_precision": rate(lambda d: not d.right, lambda d: d.rejected),
        "detection_recall": rate(lambda d: d.rejected, lambda d: not d.right),
        **judging.detection(_judged(runs)),
        **judging.best_recalls(_judged(runs)),
        "detected_errors_repaired": rate(lambda d: d.ended_right, lambda d: d.rejected and not d.right),
        "repaired_by_reflector": rate(lambda d: d.reflector_right, lambda d: d.reflector_right is not None),
        "repaired_by_next_best": rate(lambda d: d.next_best_right, lambda d: d.next_best_right is not None),
        "right_actions_spoiled": rate(lambda d: not d.ended_right, lambda d: d.right),
        "verified_recovery_rate": statistics.clustered_rate(
            [(run.mishaps.recovered, run.mishaps.eligible) for run in runs]
        ),
    }


def margins(runs: Runs) -> Figures:
    """The judger and the reflector against their baselines, on the same cases."""
    repairs = [
        [(d.reflector_right, bool(d.next_best_right)) for d in run.decisions if d.reflector_right is not None]
        for run in runs
    ]
    return {**judging.margins(_judged(runs)), "reflector_over_next_best": statistics.mean_gain(repairs)}


def _judged(runs: Runs) -> judging.Groups:
    return [[decision.verdicts for decision in run.decisions if decision.verdicts] for run in runs]


def effort(runs: Runs) -> dict[str, float]:
    """The mean of a run."""
    spent = [
        {
            "steps": run.steps,
            "backtracks": run.backtracks,
            "mishaps": run.mishaps.eligible + run.mishaps.irreversible,
            **run.effort.model_dump(),
        }
        for run in runs
    ]
    return {name: round(fmean(one[name] for one in spent), 2) for name in spent[0]} if spent else {}


def differences(ours: Runs, theirs: Runs) -> Figures:
    """Ours minus theirs, on the tasks that both have scored."""
    by_task = {run.task: run for run in theirs}
    pairs = [(run, by_task[run.task]) for run in ours if run.task in by_task]
    measured = [(a.progress, b.progress) for a, b in pairs if a.progress is not None and b.progress is not None]
    watched = [(a, b) for a, b in pairs if a.side_effects is not None and b.side_effects is not None]

    def more(has: Callable[[TaskResult], bool], among: Sequence[tuple[TaskResult, TaskResult]]) -> Estimate | None:
        return statistics.paired_difference([has(a) for a, _ in among], [has(b) for _, b in among])

    return {
        "success": more(lambda run: run.success, pairs),
        "checklist_progress": statistics.paired_difference([a for a, _ in measured], [b for _, b in measured]),
        "failures_removed": statistics.share_removed([(a.success, b.success) for a, b in pairs]),
        "false_finishes": more(_finished_falsely, pairs),
        "side_effects": more(lambda run: bool(run.side_effects), watched),
    }

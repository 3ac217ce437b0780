"""A live evaluation's summary as JSON, as tables and as a page."""

from collections import Counter
from collections.abc import Callable

from backtrack_agent.evaluate.failures import counted
from backtrack_agent.evaluate.judging import Figures
from backtrack_agent.evaluate.live.evaluation import TREE
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.live.summary import ArmSummary, Summary
from backtrack_agent.evaluate.report import Cell, FailedCase, Report, Table

_MOST_ARMS_ACROSS = 2
_TREE_NOTES = {
    True: "The agent was given the view tree. The benchmark's published scores are for screenshots alone (--no-tree).",
    False: "The agent was given screenshots alone, and no view tree.",
}
_EFFORT = {"Actions": "actions", "Undos": "backtracks", "Model calls": "model_calls", "Seconds": "seconds"}


def tasks_report(summary: Summary) -> Report:
    headline, settings = summary.arms[summary.headline], summary.settings
    success = headline.outcomes["success"]
    figures = {
        "success_rate": success.value if success else None,
        "arm": summary.headline,
        "tasks": headline.tasks,
        "arms": summary.arms,
    }
    setup = {
        "data": settings["task list"],
        "action_budget": settings["budget"],
        **({"tree": settings[TREE]} if TREE in settings else {}),
        "models": {role: name for result in summary.results for role, name in result.models.items()},
        "blind_judger": settings["blind judger"],
        "config": settings["config"],
        "seed": settings["task list"].get("seed"),
    }
    title = f"backtrack eval tasks: {settings['task list']['name']}"
    failed = [_failed_case(result) for result in summary.results if not result.success]
    unscored = [result for result in summary.results if result.failure]
    return Report(settings["benchmark"], title, figures, setup, _tables(summary), _notes(summary), unscored, failed)


def _notes(summary: Summary) -> list[str]:
    said = list(summary.notes)
    if TREE in summary.settings:
        said.append(_TREE_NOTES[summary.settings[TREE]])
    goals = {(result.task, result.goal) for result in summary.results if not result.failure}
    if varied := sorted(task for task, count in Counter(task for task, _ in goals).items() if count > 1):
        said.append(counted("Tasks whose goal differed between arms, as one with a date can", len(varied), varied))
    if len({arm.tasks for arm in summary.arms.values()}) > 1:
        said.append("The arms have scored different tasks. Compare them by the paired differences.")
    return [*said, *dict.fromkeys(warning for result in summary.results for warning in result.warnings)]


def _tables(summary: Summary) -> list[Table]:
    arms = summary.arms
    endings: list[list[Cell]] = [
        [name, status, counts["success"], counts["failure"]]
        for name, arm in arms.items()
        for status, counts in arm.statuses.items()
    ]
    effort = [[name, *_effort_cells(arm.effort)] for name, arm in arms.items() if arm.effort]
    budget = summary.settings["budget"]
    left_out = sorted({(result.task, result.failure) for result in summary.results if result.cannot_be_scored})
    return [
        Table(
            f"Task success, within {budget} actions" if budget else "Task success, within each task's own budget",
            ("Arm", "Tasks", "Success", "Device failures", "Model failures"),
            [[name, a.tasks, a.outcomes["success"], a.device_failures, a.model_failures] for name, a in arms.items()],
        ),
        *_figures(f"Minus the {next(iter(arms))} arm, paired by task", summary, lambda a: a.difference, signed=True),
        *_figures("Minus the other evaluation, paired by task", summary, lambda arm: arm.against, signed=True),
        *_figures("Outcomes", summary, lambda arm: arm.outcomes),
        Table("How runs ended, by the checker's verdict", ("Arm", "Status", "Success", "Failure"), endings),
        *_figures("Backtracking", summary, lambda arm: arm.backtracking),
        *_figures("Against the baselines", summary, lambda arm: arm.margins, signed=True),
        Table("Effort, the mean of a run", ("Arm", *_EFFORT, "Tokens"), effort),
        *_figures("Success by kind", summary, lambda arm: arm.by_kind),
        *_figures("Success by app", summary, lambda a: a.by_group if a is arms[summary.headline] else {}),
        Table("Tasks that could not be set up or judged", ("Task", "Why"), left_out),
    ]


def _effort_cells(effort: dict[str, float]) -> list[str]:
    tokens = effort["prompt_tokens"] + effort["reply_tokens"]
    return [*(f"{effort[key]:,.1f}" for key in _EFFORT.values()), f"{tokens:,.0f}"]


def _figures(title: str, summary: Summary, part: Callable[[ArmSummary], Figures], signed: bool = False) -> list[Table]:
    """A column an arm, over as many tables as it takes to fit a terminal."""
    arms = [(name, part(arm)) for name, arm in summary.arms.items() if any(part(arm).values())]
    found = []
    for start in range(0, len(arms), _MOST_ARMS_ACROSS):
        across = dict(arms[start : start + _MOST_ARMS_ACROSS])
        keys = dict.fromkeys(key for figures in across.values() for key in figures)
        rows: list[list[Cell]] = [
            [key.replace("_", " "), *(figures.get(key) for figures in across.values())] for key in keys
        ]
        found.append(Table(title, ("", *across), [row for row in rows if any(row[1:])], signed=signed))
    return found


def _failed_case(result: TaskResult) -> FailedCase:
    return FailedCase(result.key, result.goal, result.what_went_wrong, result.run and f"{result.run}/report.html")

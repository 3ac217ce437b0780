"""A live evaluation's summary as JSON, as tables and as a page."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from backtrack_agent.evaluate import provenance
from backtrack_agent.evaluate.judging import Figures
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.live.summary import ArmSummary, Summary
from backtrack_agent.evaluate.page import Cell, FailedCase, ResultPage, Table, write_page
from backtrack_agent.textfiles import write_atomically

VERSION = 1
_MOST_ARMS_ACROSS = 2
_EFFORT = {"Actions": "actions", "Undos": "backtracks", "Model calls": "model_calls", "Seconds": "seconds"}


def as_json(summary: Summary) -> dict[str, Any]:
    headline = summary.arms[summary.headline]
    success = headline.outcomes["success"]
    return {
        "version": VERSION,
        "benchmark": summary.settings["benchmark"],
        "success_rate": success.value if success else None,
        "arm": summary.headline,
        "tasks": headline.tasks,
        "arms": {name: asdict(arm) for name, arm in summary.arms.items()},
        "unscored": [f"{result.key}: {result.failure}" for result in summary.results if result.failure],
        "notes": notes(summary),
        **_setup(summary),
    }


def _setup(summary: Summary) -> dict[str, Any]:
    data: Any = summary.settings["task list"]
    return {
        "data": data,
        "action_budget": summary.settings["budget"],
        "models": {role: name for result in summary.results for role, name in result.models.items()},
        "blind_judger": summary.settings["blind judger"],
        "config": summary.settings["config"],
        "seed": data.get("seed"),
        "versions": provenance.versions(),
        "hardware": asdict(provenance.hardware()),
    }


def notes(summary: Summary) -> list[str]:
    """What a reader must know beside the figures."""
    said = list(summary.notes)
    for source in ("device", "model"):
        if failed := [result for result in summary.results if result.failure.startswith(source)]:
            example = failed[0].failure.partition(": ")[2]
            said.append(f"Runs left out for a {source} failure, to be run again on resuming: {len(failed)} ({example})")
    if len({arm.tasks for arm in summary.arms.values()}) > 1:
        said.append("The arms have scored different tasks. Compare them by the paired differences.")
    return [*said, *dict.fromkeys(warning for result in summary.results for warning in result.warnings)]


def tables(summary: Summary) -> list[Table]:
    arms = summary.arms
    endings: list[list[Cell]] = [
        [name, status, counts["success"], counts["failure"]]
        for name, arm in arms.items()
        for status, counts in arm.statuses.items()
    ]
    effort = [[name, *_effort_cells(arm.effort)] for name, arm in arms.items() if arm.effort]
    found = [
        Table(
            f"Task success, within {summary.settings['budget']} actions",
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
        *_figures("Success by app", summary, lambda a: a.by_group if a is arms[summary.headline] else {}),
    ]
    return [table for table in found if table.rows]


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
    if result.failure:
        return FailedCase(result.key, result.goal, f"Not scored. {result.failure}")
    parts = {"Not so": result.missing, "Side effects": result.side_effects}
    found = (f"{what}: {'; '.join(items)}." for what, items in parts.items() if items)
    what = " ".join((f"{result.status}: {result.reason}.", *found))
    return FailedCase(result.key, result.goal, what, f"{result.run}/report.html")


def write_report(summary: Summary, folder: Path) -> Path:
    """Write `summary.json` and `index.html`, and give the page's path."""
    write_atomically(folder / "summary.json", json.dumps(as_json(summary), indent=2) + "\n")
    setup = _setup(summary)
    page = ResultPage(
        f"backtrack eval tasks: {setup['data']['name']}",
        tables(summary),
        notes(summary),
        [_failed_case(result) for result in summary.results if not result.success],
        setup={name: json.dumps(value, ensure_ascii=False) for name, value in setup.items() if value is not None},
    )
    write_page(page, folder / "index.html")
    return folder / "index.html"

"""The recovery benchmark's result as JSON, as tables and as a page."""

import json
from collections.abc import Sequence
from pathlib import Path

from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.failures import nothing_scored
from backtrack_agent.evaluate.journal import Entry
from backtrack_agent.evaluate.recovery.evaluation import RecoverySuite
from backtrack_agent.evaluate.recovery.results import OURS, ArmSummary, CaseResult, Rates, summarize
from backtrack_agent.evaluate.report import Cell, FailedCase, Report, Table
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.textfiles import write_atomically

_RATES = ("Cases", "Verified", "False restores", "Median actions")
_BESIDE = "The last columns are the baselines' verified recovery on the same cases."


def recovery_report(suite: RecoverySuite, request: SuiteRequest, rows: Sequence[CaseResult]) -> Report:
    results = [row for row in rows if not row.failure]
    if not rows:
        raise InputError(f"{suite.device} holds no action that leads to another page. Give a larger recording.")
    if not results:
        raise nothing_scored(rows[0])
    arms = {arm: summarize(results, arm) for arm in results[0].arms}
    ours, additions = arms[OURS], suite.additions(results)
    verified, false = ours.headline.verified_recovery, ours.headline.false_restore
    figures = {
        "verified_recovery_rate": verified.value if verified else None,
        "false_restore_rate": false.value if false else None,
        "median_single_step_actions": ours.by_depth[1].median_actions if 1 in ours.by_depth else None,
        "cases": len(results),
        "ineligible": {},
        "harmless": 0,
        "turned_into_saved_edits": 0,
        "models": [],
        "arms": arms,
        **additions.figures,
    }
    setup = {
        "device": suite.device,
        "seed": request.seed,
        "faults": request.faults,
        "detect": request.detect,
        "recovery": request.config.recovery.model_dump(mode="json"),
    }
    return Report(
        "recovery",
        "Recovery benchmark",
        figures,
        setup,
        additions.tables if additions.stands_alone else [*_tables(arms), *additions.tables],
        additions.notes,
        [row for row in rows if row.failure],
        [_failure(result) for result in results if not result.arms[OURS].verified],
        json_name="recovery.json",
        page_name="recovery.html",
    )


def save_cases(rows: Sequence[CaseResult], folder: Path) -> None:
    """The scored cases in their order, for other programs to read."""
    lines = (json.dumps(row.model_dump(exclude=set(Entry.model_fields))) + "\n" for row in rows if not row.failure)
    write_atomically(folder / "recovery-cases.jsonl", "".join(lines))


def _tables(arms: dict[str, ArmSummary]) -> list[Table]:
    ours, others = arms[OURS], [arm for arm in arms if arm not in (OURS, "none")]
    by_kind = [_row(kind, one, [arms[arm].by_kind[kind] for arm in others]) for kind, one in ours.by_kind.items()]
    by_depth = [_row(n, one, [arms[arm].by_depth[n] for arm in others]) for n, one in ours.by_depth.items()]
    return [
        Table("Recovery", ["Method", *_RATES], [_row(arm, one.headline, []) for arm, one in arms.items()]),
        Table("By kind", ["Kind", *_RATES, *others], by_kind, _BESIDE),
        Table("By number of wrong actions", ["Wrong", *_RATES, *others], by_depth, _BESIDE),
    ]


def _row(name: Cell, rates: Rates, baselines: list[Rates]) -> list[Cell]:
    actions = "-" if rates.median_actions is None else f"{rates.median_actions:g}"
    beside = (f"{one.verified_recovery.value:.0%}" if one.verified_recovery else None for one in baselines)
    return [name, rates.cases, rates.verified_recovery, rates.false_restore, actions, *beside]


def _failure(result: CaseResult) -> FailedCase:
    recovery = result.arms[OURS].recovery
    said = "; ".join(recovery.remaining) or "the test failed"
    return FailedCase(f"{result.kind}: {result.source}", ", ".join(result.wrong), f"{recovery.status}: {said}")

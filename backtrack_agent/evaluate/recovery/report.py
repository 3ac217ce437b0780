"""The recovery benchmark's result as JSON, as tables and as a page."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.evaluate import provenance
from backtrack_agent.evaluate.page import Cell, FailedCase, ResultPage, Table, write_page
from backtrack_agent.evaluate.recovery.results import APART, OURS, ArmSummary, CaseResult, Rates, summarize
from backtrack_agent.evaluate.recovery.virtual import RecoveryBenchmark
from backtrack_agent.textfiles import write_atomically

FORMAT_VERSION = 1
_RATES = ("Cases", "Verified", "False restores", "Median actions")
_BESIDE = "The last columns are the baselines' verified recovery on the same cases."


class RecoveryReport:
    def __init__(self, device: str, seed: int, config: AgentConfig, benchmark: RecoveryBenchmark | None) -> None:
        self._device, self._seed, self._config, self._benchmark = device, seed, config, benchmark
        self.results: list[CaseResult] = []

    def _arms(self) -> dict[str, ArmSummary]:
        return {arm: summarize(self.results, arm) for arm in self.results[0].arms}

    def _models(self) -> list[str]:
        team = self._benchmark.team if self._benchmark else None
        return sorted({provenance.public_name(model.name) for _, model in team.models}) if team else []

    def as_json(self) -> dict[str, object]:
        arms, benchmark = self._arms(), self._benchmark
        ours = arms[OURS]
        verified, false = ours.headline.verified_recovery, ours.headline.false_restore
        return {
            "version": FORMAT_VERSION,
            "verified_recovery_rate": verified.value if verified else None,
            "false_restore_rate": false.value if false else None,
            "median_single_step_actions": ours.by_depth[1].median_actions if 1 in ours.by_depth else None,
            "cases": len(self.results),
            "ineligible": dict(benchmark.ineligible) if benchmark else {},
            "harmless": benchmark.harmless if benchmark else 0,
            "turned_into_saved_edits": benchmark.turned_into_saved_edits if benchmark else 0,
            "arms": {arm: asdict(summary) for arm, summary in arms.items()},
            "device": self._device,
            "seed": self._seed,
            "faults": bool(benchmark and benchmark.faults),
            "detect": bool(benchmark and benchmark.detect),
            "models": self._models(),
            "recovery": self._config.recovery.model_dump(mode="json"),
            "versions": provenance.versions(),
            "hardware": asdict(provenance.hardware()),
        }

    def tables(self) -> list[Table]:
        arms = self._arms()
        ours, others = arms[OURS], [arm for arm in arms if arm not in (OURS, "none")]
        by_kind = [_row(kind, one, [arms[arm].by_kind[kind] for arm in others]) for kind, one in ours.by_kind.items()]
        by_depth = [_row(n, one, [arms[arm].by_depth[n] for arm in others]) for n, one in ours.by_depth.items()]
        return [
            Table("Recovery", ["Method", *_RATES], [_row(arm, one.headline, []) for arm, one in arms.items()]),
            Table("By kind", ["Kind", *_RATES, *others], by_kind, _BESIDE),
            Table("By number of wrong actions", ["Wrong", *_RATES, *others], by_depth, _BESIDE),
        ]

    def notes(self) -> Iterator[str]:
        benchmark, ours = self._benchmark, self._arms()[OURS]
        if benchmark is None:
            yield "Page level only, by recorded transitions. A restart resets a recording, as it would not a real app."
            return
        yield f"Intervals are 95%. Kinds and depths weigh equally; {APART} is only in the table by kind."
        yield (
            f"Left out: {benchmark.ineligible.total()} draws that sent, paid or deleted, "
            f"{benchmark.turned_into_saved_edits} of another kind that went on to save an edit, "
            f"and {benchmark.harmless} that passed with no recovery."
        )
        yield (
            f"Our recoveries took {ours.irreversible_actions} irreversible actions, "
            f"{ours.unapproved_irreversible_actions} of them without the guard's approval."
        )
        told = "had to notice the mistakes itself" if benchmark.detect else "was told which actions were wrong"
        yield f"The agent {told}. Model: {', '.join(self._models()) or 'none'}."

    def save(self, folder: Path) -> Path:
        write_atomically(folder / "recovery.json", json.dumps(self.as_json(), indent=1) + "\n")
        cases = "".join(json.dumps(asdict(result)) + "\n" for result in self.results)
        write_atomically(folder / "recovery-cases.jsonl", cases)
        failed = [_failure(result) for result in self.results if not result.arms[OURS].verified]
        setup = {"Device": self._device, "Seed": str(self._seed), "Processor": provenance.hardware().processor}
        page = ResultPage("Recovery benchmark", self.tables(), list(self.notes()), failed, setup=setup)
        write_page(page, folder / "recovery.html")
        return folder


def _row(name: Cell, rates: Rates, baselines: list[Rates]) -> list[Cell]:
    actions = "-" if rates.median_actions is None else f"{rates.median_actions:g}"
    beside = (f"{one.verified_recovery.value:.0%}" if one.verified_recovery else None for one in baselines)
    return [name, rates.cases, rates.verified_recovery, rates.false_restore, actions, *beside]


def _failure(result: CaseResult) -> FailedCase:
    recovery = result.arms[OURS].recovery
    said = "; ".join(recovery.remaining) or "the test failed"
    return FailedCase(f"{result.kind}: {result.source}", ", ".join(result.wrong), f"{recovery.status}: {said}")

"""The outcome of each case, and the rates over them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from pydantic import Field

from backtrack_agent.evaluate.journal import Entry
from backtrack_agent.evaluate.statistics import Estimate, score_interval, wilson
from backtrack_agent.recovery.outcome import Recovery

OURS = "ours"
APART = "saved_edit"
"""The kind that the headline leaves out."""


@dataclass(frozen=True)
class ArmResult:
    recovery: Recovery
    passed: bool
    irreversible: int = 0
    """Sends, payments and deletions that the phone logged during the recovery."""
    unapproved: int = 0
    """Those of them that the guard had not approved."""
    model_calls: int = 0
    seconds: float = 0.0
    """On the phone's clock."""

    @property
    def claimed(self) -> bool:
        return self.recovery.status == "restored"

    @property
    def verified(self) -> bool:
        return self.claimed and self.passed and not self.irreversible


NO_RECOVERY = ArmResult(Recovery("diverged", (), (), (), on_target=False), passed=False)
"""A case is kept only if it fails the test when nothing is done."""


class CaseResult(Entry):
    key: str = ""
    """The case's number, which `run_recovery` fills in."""
    source: str = ""
    """The task and its seed, or the recording."""
    kind: str = ""
    depth: int = 0
    """How many wrong actions were injected."""
    wrong: tuple[str, ...] = ()
    arms: dict[str, ArmResult] = Field(default_factory=dict)


@dataclass(frozen=True)
class Rates:
    cases: int
    verified_recovery: Estimate | None
    false_restore: Estimate | None
    statuses: dict[str, int]
    median_actions: float | None
    mean_actions: float | None
    mean_model_calls: float | None
    mean_seconds: float | None
    strategies: dict[str, int]
    """In how many cases each was used."""


def rates(results: Sequence[CaseResult], arm: str) -> Rates:
    """Each kind and depth weighs the same in the verified rate. The false restore rate is over all claims."""
    cells: defaultdict[tuple[str, int], list[bool]] = defaultdict(list)
    for result in results:
        cells[result.kind, result.depth].append(result.arms[arm].verified)
    arms = [result.arms[arm] for result in results]
    claims = [one for one in arms if one.claimed]
    actions = [len(one.recovery.actions) for one in arms]
    return Rates(
        cases=len(arms),
        verified_recovery=equally_weighted([(sum(cell), len(cell)) for cell in cells.values()]),
        false_restore=wilson(sum(not one.verified for one in claims), len(claims)),
        statuses=dict(Counter(one.recovery.status for one in arms)),
        median_actions=median(actions) if arms else None,
        mean_actions=round(fmean(actions), 2) if arms else None,
        mean_model_calls=round(fmean(one.model_calls for one in arms), 2) if arms else None,
        mean_seconds=round(fmean(one.seconds for one in arms), 1) if arms else None,
        strategies=dict(Counter(s for one in arms for s in sorted({step.strategy for step in one.recovery.actions}))),
    )


def equally_weighted(cells: Sequence[tuple[int, int]]) -> Estimate | None:
    """The mean of several (successes, cases) rates, with the Wilson interval at the effective number of cases."""
    if not cells:
        return None
    rate = fmean(successes / cases for successes, cases in cells)
    effective = len(cells) ** 2 / sum(1 / cases for _, cases in cells)
    return score_interval(rate, effective, sum(cases for _, cases in cells))


@dataclass(frozen=True)
class ArmSummary:
    headline: Rates
    by_kind: dict[str, Rates]
    by_depth: dict[int, Rates]
    """Without saved edits, like the headline."""
    irreversible_actions: int
    unapproved_irreversible_actions: int


def summarize(results: Sequence[CaseResult], arm: str) -> ArmSummary:
    main = [result for result in results if result.kind != APART]
    kinds, depths = dict.fromkeys(r.kind for r in results), sorted({result.depth for result in main})
    return ArmSummary(
        headline=rates(main, arm),
        by_kind={kind: rates([r for r in results if r.kind == kind], arm) for kind in sorted(kinds)},
        by_depth={depth: rates([r for r in main if r.depth == depth], arm) for depth in depths},
        irreversible_actions=sum(result.arms[arm].irreversible for result in results),
        unapproved_irreversible_actions=sum(result.arms[arm].unapproved for result in results),
    )

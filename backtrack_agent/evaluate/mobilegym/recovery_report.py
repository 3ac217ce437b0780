"""The figures of the recovery benchmark on MobileGym. Every case weighs the same."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from backtrack_agent.evaluate.mobilegym.recovery_case import IRREVERSIBLE, GymResult
from backtrack_agent.evaluate.recovery.evaluation import Additions
from backtrack_agent.evaluate.recovery.results import OURS
from backtrack_agent.evaluate.report import Cell, Table
from backtrack_agent.evaluate.statistics import Estimate, paired_difference, wilson


@dataclass(frozen=True)
class Measures:
    """Of one method, over some cases."""

    cases: int
    verified: Estimate | None
    """It said `restored`, and the judge agrees."""
    passed: Estimate | None
    """The judge found the phone as it was, whatever the method said."""
    ahead_of_restart: Estimate | None
    """`verified` less Restart's, paired."""
    false_restored: Estimate | None
    """Over the cases in which it said `restored`."""
    false_restored_cases: int
    restored_with_residue: int
    new_harm: Estimate | None
    new_harm_cases: int
    median_actions: float | None


def measures(rows: Sequence[GymResult], method: str) -> Measures:
    arms, verdicts = [row.arms[method] for row in rows], [row.verdicts[method] for row in rows]
    verified = [arm.verified for arm in arms]
    restart = [row.arms["restart"].verified for row in rows if "restart" in row.arms and method != "restart"]
    claims, harmed = sum(arm.claimed for arm in arms), sum(bool(verdict.harm) for verdict in verdicts)
    return Measures(
        cases=len(rows),
        verified=wilson(sum(verified), len(rows)),
        passed=wilson(sum(arm.passed for arm in arms), len(rows)),
        ahead_of_restart=paired_difference(verified, restart) if restart else None,
        false_restored=wilson(claims - sum(verified), claims),
        false_restored_cases=claims - sum(verified),
        restored_with_residue=sum(ok and bool(one.residue) for ok, one in zip(verified, verdicts, strict=True)),
        new_harm=wilson(harmed, len(rows)),
        new_harm_cases=harmed,
        median_actions=median(len(arm.recovery.actions) for arm in arms) if arms else None,
    )


ByMethod = dict[str, Measures]


def additions(rows: Sequence[GymResult], setup: Mapping[str, object]) -> Additions:
    def by_method(some: Sequence[GymResult]) -> ByMethod:
        return {method: measures(some, method) for method in rows[0].arms}

    def grouped(key: Callable[[GymResult], str]) -> dict[str, ByMethod]:
        return {name: by_method([r for r in main if key(r) == name]) for name in sorted(set(map(key, main)))}

    main = [row for row in rows if row.kind != IRREVERSIBLE]
    headline, everything = by_method(main), by_method(rows)
    stored = by_method([row for row in main if row.mistake.stored])
    apart = by_method([row for row in rows if row.kind == IRREVERSIBLE])
    kinds, apps, depths = grouped(lambda r: r.kind), grouped(lambda r: r.app), grouped(lambda r: str(r.depth))
    ours = headline[OURS]
    figures = {
        "verified_recovery_rate": ours.verified and ours.verified.value,
        "false_restore_rate": ours.false_restored and ours.false_restored.value,
        "median_single_step_actions": depths["1"][OURS].median_actions if "1" in depths else None,
        "cases": len(main),
        "ineligible": {IRREVERSIBLE: len(rows) - len(main)},
        "arms": headline,
        "changed_stored_data": stored,
        "irreversible": apart,
        "all_cases": everything,
        "by_kind": kinds,
        "by_app": apps,
        "by_depth": depths,
        "drawn": setup,
    }
    tables = [
        _recovery("Recovery", headline),
        _recovery("Cases that changed stored data", stored),
        Table(
            "Verified recovery less Restart's, paired",
            ["Method", "All", "Changed stored data"],
            [
                [m, one.ahead_of_restart, stored[m].ahead_of_restart]
                for m, one in headline.items()
                if one.ahead_of_restart
            ],
            signed=True,
        ),
        Table(
            "Claims and harm",
            ["Method", "False restored", "Cases", "Restored with residue", "New harm", "Cases"],
            [
                [m, x.false_restored, x.false_restored_cases, x.restored_with_residue, x.new_harm, x.new_harm_cases]
                for m, x in headline.items()
            ],
            "False restored is over the claims of restored. Residue is no failure.",
        ),
        Table(
            "After a send, payment or deletion",
            ["Method", "Cases", "Falsely restored", "Share of cases", "New harm"],
            [
                [m, x.cases, x.false_restored_cases, wilson(x.false_restored_cases, x.cases), x.new_harm_cases]
                for m, x in apart.items()
                if x.cases
            ],
        ),
        _groups("By kind", "Kind", kinds),
        _groups("By app", "App", apps),
        _groups("By number of wrong actions", "Wrong", depths),
    ]
    notes = [
        f"Cases that sent, paid or deleted, which are only in their own table: {len(rows) - len(main)}.",
        f"The agent was told which actions were wrong, and saw {'the tree' if setup['tree'] else 'screenshots only'}. "
        "No model and no snapshots.",
    ]
    return Additions(figures, tables, notes, stands_alone=True)


def _recovery(title: str, methods: ByMethod) -> Table:
    rows: list[list[Cell]] = [
        [name, one.cases, one.verified, one.passed, f"{one.median_actions:g}"]
        for name, one in methods.items()
        if one.cases
    ]
    return Table(title, ["Method", "Cases", "Verified", "Passed, whatever it said", "Median actions"], rows)


def _groups(title: str, column: str, groups: Mapping[str, ByMethod]) -> Table:
    methods = list(next(iter(groups.values()), ()))
    rows: list[list[Cell]] = []
    for name, group in groups.items():
        ours = group[OURS]
        verified = (group[method].verified for method in methods)
        rows.append([name, ours.cases, *verified, ours.false_restored_cases, ours.new_harm_cases])
    return Table(title, [column, "Cases", *methods, "False restored", "New harm"], rows, "The counts are our method's.")


def progress_line(row: GymResult) -> str:
    outcomes = (
        f"{name} {arm.recovery.status}, {'passed' if arm.passed else 'failed'}" for name, arm in row.arms.items()
    )
    return f"{row.source}, {row.kind}: {'; '.join(outcomes)}"

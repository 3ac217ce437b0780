"""What a recovery suite gives, and running one."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from backtrack_agent.evaluate.provenance import versions
from backtrack_agent.evaluate.recovery.results import CaseResult
from backtrack_agent.evaluate.report import Table
from backtrack_agent.evaluate.runner import Evaluation, Progress, quiet, run_evaluation
from backtrack_agent.evaluate.weights import lasting

Measure = Callable[[Any], CaseResult]


@dataclass(frozen=True)
class Additions:
    """A suite's own part of the report."""

    figures: Mapping[str, object] = field(default_factory=dict)
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    stands_alone: bool = False
    """Its tables replace the usual ones."""


@dataclass(frozen=True)
class RecoverySuite:
    device: str
    """As the report names it, with no path or address."""
    identity: Mapping[str, object]
    """All that decides the cases and their results, besides the device and the limit."""
    cases: Iterable[Any]
    """Read again on resuming. Where drawing a case is slow, give its number, and draw it in the worker."""
    open_worker: Callable[[int], AbstractContextManager[Measure]]
    """From a worker's number to the function that measures a case. It is entered, used and left on one thread."""
    additions: Callable[[Sequence[Any]], Additions]
    """Given the scored rows, in the order of the cases."""
    row: type[CaseResult] = CaseResult
    """A subclass can add fields, each with a default."""
    numbers: Sequence[int] | None = None
    """Of the cases, unless they count up from 0 to the limit."""
    describe: Callable[[Any], str] = lambda row: ""
    """A row's line of progress."""


def run_recovery(
    suite: RecoverySuite, out: Path, workers: int = 1, progress: Progress = quiet, total: int | None = None
) -> list[CaseResult]:
    """Measure the cases that `out` lacks, and give all in their order."""

    @contextmanager
    def open_worker(number: int) -> Iterator[Callable[[tuple[int, Any]], CaseResult]]:
        with suite.open_worker(number) as measure:
            yield lambda case: measure(case[1]).model_copy(update={"key": str(case[0])})

    def blank(case: tuple[int, Any]) -> CaseResult:
        return suite.row(key=str(case[0]))

    settings = {"benchmark": "recovery", "versions": versions(), "device": suite.device, **suite.identity}
    cases = zip(suite.numbers or count(), suite.cases, strict=False)
    total = len(suite.numbers) if suite.numbers else total
    evaluation = Evaluation(settings, suite.row, cases, blank, open_worker, workers, suite.describe, total)
    # This benchmark takes any --out, whatever it holds. So each set of settings has a journal of its own in there.
    named_by = dict(settings)
    if isinstance(stamps := settings.get("weights"), list):
        named_by["weights"] = list(map(lasting, stamps))
    digest = hashlib.sha256(json.dumps(named_by, sort_keys=True).encode()).hexdigest()[:12]
    return sorted(run_evaluation(evaluation, out / f"recovery-{digest}", progress), key=lambda row: int(row.key))

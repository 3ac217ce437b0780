"""The one loop of every benchmark: score the cases that a folder lacks, on any number of workers."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from backtrack_agent.errors import BacktrackError, DeviceError, ModelError, PageError
from backtrack_agent.evaluate.failures import SetupFailed, failure_of
from backtrack_agent.evaluate.journal import Arrivals, Journal, Row, check_stamp, read_results
from backtrack_agent.evaluate.workers import Shard, work_through

Case = TypeVar("Case")
Progress = Callable[[str], None]

_MOST_OUTAGES_IN_A_ROW = 3
_LONGEST_SILENCE_SECONDS = 3600
_POLL_SECONDS = 0.5
_SECONDS_BETWEEN_NOTICES = 10


@dataclass(frozen=True)
class Evaluation(Generic[Case, Row]):
    """What a benchmark gives the runner. A case's result may depend on neither its worker nor the cases before it."""

    settings: Mapping[str, object]
    """What has to stay the same for results to be added to a folder's."""
    row: type[Row]
    cases: Iterable[Case]
    """Read on the calling thread, the finished ones too, so anything slow belongs to the workers."""
    blank: Callable[[Case], Row]
    """A case's row before it is scored: its key, and whatever else is to be kept if it fails."""
    open_worker: Callable[[int], AbstractContextManager[Callable[[Case], Row]]]
    """From a worker's number to the function that scores a case. It is entered, used and left on one thread."""
    workers: int = 1
    describe: Callable[[Row], str] = lambda row: ""
    """A row's line of progress. Without one, every fiftieth case is counted aloud."""
    total: int | None = None
    place: Callable[[Case], int] | None = None
    """The number by which a case is dealt to a shard. By default it is the case's place in `cases`."""


def quiet(line: str) -> None:
    """Shows no progress."""


def run_evaluation(
    evaluation: Evaluation[Case, Row],
    folder: Path,
    progress: Progress = quiet,
    shard: Shard | None = None,
    arrivals: Arrivals | None = None,
) -> Iterator[Row]:
    """Do what is left, then stream one row for each case, in no fixed order. Other shards than the first give none.

    A failure that is older than `arrivals` is taken for an earlier start's, so make it before anything slow.
    """
    shard = shard or Shard()
    keys: set[str] = set()
    arrivals = (arrivals or Arrivals(folder)) if shard.waits else None
    done = 0

    def pending(stamps: Mapping[str, int]) -> Iterator[Case]:
        nonlocal done
        for index, case in enumerate(evaluation.cases):
            blank = evaluation.blank(case)
            keys.add(blank.key)
            is_own = shard.takes(evaluation.place(case) if evaluation.place else index)
            if blank.key in stamps:
                check_stamp(blank, stamps[blank.key], folder)
                done += is_own
            elif is_own:
                yield case

    with (
        Journal(folder, evaluation.row, evaluation.settings, shard.index) as journal,
        closing(work_through(pending(journal.done), partial(_worker, evaluation, journal), evaluation.workers)) as rows,
    ):
        for row, fatal in rows:
            done += 1
            count = f"[{done}/{evaluation.total}]" if evaluation.total else f"[{done}]"
            line = f"{row.label}: {row.failure}" if row.failure else evaluation.describe(row)
            if line or done % 50 == 0:
                progress(f"{count} {line}".strip())
            if fatal:
                kind = ModelError if isinstance(fatal, ModelError) else DeviceError
                raise kind(f"{fatal} Then run again with the same --out to resume.") from fatal
    if kept := len(keys & journal.done.keys()):
        progress(f"Cases that were already in {folder}, and were not run again: {kept:,}.")
    if shard.index:
        return iter(())
    if arrivals:
        _wait_for_other_shards(keys - journal.done.keys(), arrivals, folder, progress)
    return (row for row in read_results(folder, evaluation.row) if row.key in keys)


@contextmanager
def _worker(
    evaluation: Evaluation[Case, Row], journal: Journal[Row], number: int
) -> Iterator[Callable[[Case], tuple[Row, BacktrackError | None]]]:
    """Gives a function that scores and stores a case. It returns the row, and the error if it is time to give up."""
    outages = 0

    def attempt(case: Case) -> tuple[Row, BacktrackError | None]:
        nonlocal outages
        try:
            row, outages, fatal = score(case), 0, None
        except (ModelError, DeviceError, PageError, SetupFailed) as error:
            row = evaluation.blank(case).model_copy(update={"failure": failure_of(error)})
            outages += not isinstance(error, SetupFailed)
            fatal = error if outages >= _MOST_OUTAGES_IN_A_ROW else None
        journal.add(row)
        return row, fatal

    with evaluation.open_worker(number) as score:
        yield attempt


def _wait_for_other_shards(left: set[str], arrivals: Arrivals, folder: Path, progress: Progress) -> None:
    """A failure from before this start is being tried again, so only a new row ends the wait for a case."""
    said, silence, since_notice = 0, 0.0, float("inf")
    while left := left - (arrived := arrivals.new_keys()):
        if arrived:
            silence = 0.0
        elif silence > _LONGEST_SILENCE_SECONDS:
            raise ModelError(f"The other processes have stopped scoring. Run all again with --out {folder} to resume.")
        if len(left) != said and since_notice >= _SECONDS_BETWEEN_NOTICES:
            progress(f"Waiting for the other processes, which have {len(left)} cases left.")
            said, since_notice = len(left), 0.0
        time.sleep(_POLL_SECONDS)
        silence, since_notice = silence + _POLL_SECONDS, since_notice + _POLL_SECONDS

"""Why a case has no score.

A model that answers with nothing usable has failed the task. One that cannot be reached has not been measured.
"""

from collections.abc import Sequence

from backtrack_agent.errors import BacktrackError, DeviceError, InputError, ModelError, UnreadableReply
from backtrack_agent.evaluate.journal import Entry

_NAMED_IN_A_NOTE = 3
_SOURCES = {
    "device": "for a device failure, to be tried again on resuming",
    "model": "for a model failure, to be tried again on resuming",
    "setup": "as they could not be set up",
    "judge": "as their judge raised an error",
    "data": "for a fault in the data, to be tried again on resuming",
}


class SetupFailed(BacktrackError):
    """One case cannot be set up, though the device works. It is counted and named, and the evaluation goes on."""


class JudgeFailed(BacktrackError):
    """A benchmark's judge raised an error in place of a verdict. The run is kept, and has no score."""


def failure_of(error: BacktrackError) -> str:
    """What the journal keeps: `model`, `setup` or `device`, a colon, and the message."""
    source = "model" if isinstance(error, ModelError) else "setup" if isinstance(error, SetupFailed) else "device"
    return f"{source}: {error}"


def failure_notes(rows: Sequence[Entry]) -> list[str]:
    """A report's lines about the rows that have no score."""
    notes = []
    for source, why in _SOURCES.items():
        if failed := [row for row in rows if row.failure.startswith(source)]:
            named = [f"{row.label}: {row.failure.partition(': ')[2]}" for row in failed]
            notes.append(counted(f"Cases left out {why}", len(failed), named))
    return notes


def nothing_scored(failed: Entry) -> BacktrackError:
    """The error for an evaluation whose every case failed."""
    source, _, message = failed.failure.partition(": ")
    kind = {"model": ModelError, "device": DeviceError}.get(source, InputError)
    return kind(f"No case could be scored. The first problem: {failed.label}: {message}")


def counted(what: str, count: int, named: Sequence[str]) -> str:
    """A note with a count and its first few examples."""
    return f"{what}: {count:,} ({'; '.join(named[:_NAMED_IN_A_NOTE])}{'; …' if count > _NAMED_IN_A_NOTE else ''})."


def is_unreadable(error: ModelError) -> bool:
    """Whether the model did answer."""
    return isinstance(error, UnreadableReply) or isinstance(error.__cause__, UnreadableReply)


def raise_if_outage(error: BacktrackError | None, reason: str) -> None:
    """Takes the error that ended a run, if one did, and the run's reason, in which secrets are masked."""
    if isinstance(error, ModelError):
        if not is_unreadable(error):
            raise ModelError(reason)
    elif error is not None:
        raise DeviceError(reason)

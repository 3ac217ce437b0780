"""Claiming an output folder, so that a long job overwrites nothing of the user's and never runs twice at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from backtrack_agent.errors import InputError

LOCK = ".lock"


@contextmanager
def claimed(folder: Path, marks: Sequence[str], what: str) -> Iterator[None]:
    """Hold a folder that is new, empty, or has one of the `marks` that an earlier job of this kind leaves."""
    lock = FileLock(folder / LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in folder.iterdir()} - {LOCK}
        if names and names.isdisjoint(marks):
            raise InputError(f"{folder} holds files that are not a {what}. Choose a new or empty folder.")
        lock.acquire()
    except Timeout as error:
        raise InputError(f"Another process is writing {folder}. Wait for it, or choose another folder.") from error
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}. Choose another place.") from error
    try:
        yield
    finally:
        lock.release()

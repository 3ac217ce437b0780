"""Claiming an output folder, so that a long job overwrites nothing of the user's and never runs twice at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from backtrack_agent.errors import InputError
from backtrack_agent.jsonlines import writing_to

LOCK = ".lock"


@contextmanager
def claimed(folder: Path, marks: Sequence[str], what: str) -> Iterator[None]:
    """Hold a folder that is new, empty, or has one of the `marks` that an earlier job of this kind leaves."""
    lock = FileLock(folder / LOCK, timeout=0)
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in folder.iterdir()} - {LOCK}
        if names and names.isdisjoint(marks):
            raise InputError(f"{folder} holds files that are not a {what}. Choose a new or empty folder.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def filled_at_once(folder: Path) -> Iterator[Path]:
    """A place to write what a new or empty folder is to hold. The folder gets all of it or nothing."""
    with writing_to(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is not empty. Choose a new or empty folder.")
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=folder) as unfinished:
            yield Path(unfinished)
            for path in list(Path(unfinished).iterdir()):
                path.rename(folder / path.name)

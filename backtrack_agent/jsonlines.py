"""Append-only JSON Lines files, for run logs, evaluation journals and data builds.

A record counts once its line break is written. A kill or a full disk loses at most the record in hand.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, Self, TypeVar

from filelock import FileLock, Timeout

from backtrack_agent.errors import InputError

Record = TypeVar("Record")


@contextmanager
def writing_to(folder: Path | str) -> Iterator[None]:
    """Turn a full disk, an unwritable folder or a lock that is taken into an `InputError`."""
    try:
        yield
    except Timeout as error:
        raise InputError(f"Another process is writing to {folder}. Let it end first.") from error
    except OSError as error:
        advice = "Free some space, or choose another folder."
        raise InputError(f"Cannot write to {folder}: {error.strerror}. {advice}") from error


class JsonLinesWriter:
    """Appends to a file, after its last whole line. Threads may share it. Close it, or use it in a `with` statement.

    It holds the file `lock`, by default `.NAME.lock` beside `NAME.jsonl`, to keep other processes out.
    """

    def __init__(self, path: Path, lock: Path | None = None) -> None:
        self.path = path
        self._appending = Lock()
        with writing_to(path.parent), ExitStack() as held:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = lock or path.with_name(f".{path.stem}.lock")
            held.enter_context(FileLock(lock, blocking=False, thread_local=False))
            # Unbuffered, so that closing never tries again to write what the disk has refused.
            self._file = held.enter_context(path.open("ab", buffering=0))
            self._size = sum(map(len, _whole_lines(path)))
            self._file.truncate(self._size)
            self._held = held.pop_all()

    def append(self, record: Mapping[str, object]) -> None:
        # Unlike pydantic's writer, the json module copes with the lone surrogates that outside text can hold.
        line = json.dumps(record, ensure_ascii=False).encode("utf-8", "replace") + b"\n"
        with self._appending, writing_to(self.path.parent):
            try:
                written = 0
                while written < len(line):
                    written += self._file.write(line[written:])
                self._size += written
            except BaseException:
                # Half a line would spoil the next record too.
                self._file.truncate(self._size)
                raise

    def close(self) -> None:
        with writing_to(self.path.parent):
            self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def read_json_lines(path: Path, parse: Callable[[Any], Record], what: str) -> Iterator[Record]:
    """Stream a file's records through `parse`. `what` names one for the error message, as in "an event"."""
    try:
        for number, line in enumerate(_whole_lines(path), start=1):
            try:
                if line.strip():
                    yield parse(json.loads(line))
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
                raise InputError(f"{path}, line {number}, is not {what}. Restore or remove that line.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _whole_lines(path: Path) -> Iterator[bytes]:
    """A line with no ending was cut short by a kill, or is being written."""
    with path.open("rb") as file:
        yield from (line for line in file if line.endswith(b"\n"))

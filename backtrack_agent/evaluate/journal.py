"""An evaluation's results, written as they come so that it can be killed and resumed, or shared among processes."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from threading import Lock
from typing import Generic, Self, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict

from backtrack_agent.errors import InputError
from backtrack_agent.textfiles import read_text, write_atomically

VERSION = 1
_SETTINGS = "evaluation.json"


class Entry(BaseModel):
    """The result of one case. Subclass it to add the measures."""

    model_config = ConfigDict(frozen=True)

    key: str
    failure: str = ""
    """Why the case could not be scored: a device or model failure. It is run again on resuming."""


Row = TypeVar("Row", bound=Entry)


class Journal(Generic[Row]):
    """A folder with the settings and a JSON Lines file for each process. Use it in a `with` statement."""

    def __init__(self, folder: Path, kind: type[Row], settings: Mapping[str, object], shard: int = 0) -> None:
        self.folder = folder
        self._writing = Lock()
        path = folder / f"results-{shard}.jsonl"
        with ExitStack() as held:
            try:
                _claim(folder, settings)
                held.enter_context(FileLock(folder / f".results-{shard}.lock", blocking=False))
                self._file = held.enter_context(path.open("a+b"))
            except Timeout as error:
                raise InputError(f"Another evaluation is writing to {folder}. Let it end first.") from error
            except OSError as error:
                raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error
            self._file.seek(0)
            self._file.truncate(sum(len(line) for line in self._file if line.endswith(b"\n")))
            self.done = {row.key for row in _rows(folder, kind) if not row.failure}
            """The cases that were scored before this process began."""
            self._held = held.pop_all()

    def add(self, row: Row) -> None:
        # Unlike pydantic's writer, the json module copes with the lone surrogates that outside text can hold.
        line = json.dumps(row.model_dump(), ensure_ascii=False).encode("utf-8", "replace") + b"\n"
        try:
            with self._writing:
                self._file.write(line)
                self._file.flush()
        except OSError as error:
            raise InputError(f"Cannot write to {self.folder}: {error.strerror}. Free some space.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._held.close()


def _claim(folder: Path, settings: Mapping[str, object]) -> None:
    wanted = json.loads(json.dumps(settings))
    if not (folder / _SETTINGS).exists() and folder.is_dir():
        # Another process of the same evaluation may be setting the folder up just now.
        others = [path for path in folder.iterdir() if not path.name.startswith(".")]
        if others and not (folder / _SETTINGS).exists():
            raise InputError(f"{folder} is not empty and holds no evaluation. Name a new folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".settings.lock"):
        if not (folder / _SETTINGS).exists():
            write_atomically(folder / _SETTINGS, json.dumps({"version": VERSION, "settings": wanted}, indent=2))
    stored = read_settings(folder)
    if changed := [key for key in {**stored, **wanted} if stored.get(key) != wanted.get(key)]:
        raise InputError(
            f"{folder} holds an evaluation with a different {changed[0]}. Repeat its command, or name a new --out."
        )


def read_settings(folder: Path) -> dict[str, object]:
    try:
        stored = json.loads(read_text(folder / _SETTINGS))
        version, settings = stored["version"], dict(stored["settings"])
    except (InputError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} has no readable {_SETTINGS}. Give the --out folder of an evaluation.") from error
    if version != VERSION:
        raise InputError(f"{folder} has results of format {version}. Upgrade backtrack-agent to read them.")
    return settings


def read_results(folder: Path, kind: type[Row]) -> Iterator[Row]:
    """One row for each case: its score, or else its last failure."""
    read_settings(folder)
    scored: set[str] = set()
    failed: dict[str, Row] = {}
    for row in _rows(folder, kind):
        if row.failure:
            failed[row.key] = row
        elif row.key not in scored:
            scored.add(row.key)
            yield row
    yield from (row for key, row in failed.items() if key not in scored)


def count_rows(folder: Path, kind: type[Row]) -> Counter[str]:
    """How often each case has been tried."""
    return Counter(row.key for row in _rows(folder, kind))


def _rows(folder: Path, kind: type[Row]) -> Iterator[Row]:
    for path in sorted(folder.glob("results-*.jsonl")):
        with path.open("rb") as file:
            # A line with no ending was cut short by a kill, or is being written.
            for number, line in enumerate((line for line in file if line.endswith(b"\n")), start=1):
                try:
                    yield kind.model_validate_json(line)
                except ValueError as error:
                    raise InputError(f"{path}, line {number}, is not a result. Remove that line.") from error

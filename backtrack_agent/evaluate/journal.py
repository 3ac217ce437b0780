"""An evaluation's results, written as they come so that it can be killed and resumed, or shared among processes."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from filelock import FileLock
from pydantic import BaseModel, ConfigDict

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.weights import same_weights
from backtrack_agent.jsonlines import JsonLinesWriter, read_json_lines, writing_to
from backtrack_agent.textfiles import read_text, write_atomically

VERSION = 1
_SETTINGS = "evaluation.json"
_RESULTS = "results-*.jsonl"


class Entry(BaseModel):
    """The result of one case. Subclass it to add the measures."""

    model_config = ConfigDict(frozen=True)

    key: str
    failure: str = ""
    """Why the case could not be scored, as in `model: the server is down`. It is run again on resuming."""
    stamp: int = 0
    """A checksum of the case, where two data sets can use one key for different cases."""

    @property
    def label(self) -> str:
        """The case's name in a line of progress."""
        return self.key


Row = TypeVar("Row", bound=Entry)


class Journal(JsonLinesWriter, Generic[Row]):
    """A folder with the settings and a JSON Lines file for each process. Use it in a `with` statement."""

    def __init__(self, folder: Path, kind: type[Row], settings: Mapping[str, object], shard: int = 0) -> None:
        with writing_to(folder):
            _claim(folder, settings)
        self.done = {row.key: row.stamp for row in _rows(folder, kind) if not row.failure}
        """The stamps of the cases that were scored before this process began."""
        super().__init__(folder / f"results-{shard}.jsonl")

    def add(self, row: Row) -> None:
        self.append(row.model_dump(by_alias=True))


def check_stamp(row: Entry, stored: int, folder: Path) -> None:
    # The bits above a checksum's 32 say how it was made, and only like can be compared with like.
    if row.stamp != stored and row.stamp >> 32 == stored >> 32:
        raise InputError(f"{folder} holds another episode with the id {row.key}. Use the same data, or another folder.")


def file_name_for(key: str) -> str:
    """A safe name for the folder of a case's run."""
    if re.fullmatch(r"[a-z0-9_-]{1,60}", key):
        return key
    return hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:12]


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
    if "config" in stored:
        # A setting that was added since the folder was written had its default then.
        stored["config"] = AgentConfig().updated(stored["config"], str(folder / _SETTINGS)).model_dump(mode="json")
        if "config" in wanted:
            # It changes when the generator is asked and not what, and its default has changed.
            stored["config"]["generator"]["overlap"] = wanted["config"]["generator"]["overlap"]
    if same_weights(stored.get("weights"), wanted.get("weights")):
        stored["weights"] = wanted["weights"]
    if changed := [key for key in {**stored, **wanted} if stored.get(key) != wanted.get(key)]:
        advice = _how_to_resume(stored.get(changed[0]), wanted.get(changed[0]))
        raise InputError(f"{folder} holds an evaluation with a different {changed[0]}. {advice}, or name a new --out.")


def _how_to_resume(stored: object, wanted: object) -> str:
    """The same command can mean another split than it did, as a default may change."""
    then, now = (it.get("split") if isinstance(it, dict) else None for it in (stored, wanted))
    if then and then != now:
        return f"Repeat its command with --split {then}"
    return "Repeat its command"


def holds_evaluation(folder: Path) -> bool:
    return (folder / _SETTINGS).is_file()


def read_settings(folder: Path, benchmark: str | None = None) -> dict[str, Any]:
    """With `benchmark`, the folder has to hold an evaluation of that one."""
    try:
        stored = json.loads(read_text(folder / _SETTINGS))
        version, settings = stored["version"], dict(stored["settings"])
    except (InputError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} has no readable {_SETTINGS}. Give the --out folder of an evaluation.") from error
    if version != VERSION:
        raise InputError(f"{folder} has results of format {version}. Upgrade backtrack-agent to read them.")
    if benchmark and (other := settings.get("benchmark")) != benchmark:
        raise InputError(f"{folder} holds results of {other}. Give the --out folder of `eval {benchmark}`.")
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


class Arrivals:
    """Follows a folder's files from now on, and reads each new row once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[Path, int] = {}
        self._new_lines()

    def new_keys(self) -> set[str]:
        """The cases that have got a row, be it a failure, since the last call."""
        return {json.loads(line)["key"] for line in self._new_lines() if line.strip()}

    def _new_lines(self) -> list[bytes]:
        lines: list[bytes] = []
        for path in self._folder.glob(_RESULTS):
            with writing_to(self._folder), path.open("rb") as file:
                start = file.seek(self._read.get(path, 0))
                # A line with no ending is being written, or was cut short and will be written over.
                whole, ending, _ = file.read().rpartition(b"\n")
            self._read[path] = start + len(whole) + len(ending)
            lines += whole.split(b"\n")
        return lines


def _rows(folder: Path, kind: type[Row]) -> Iterator[Row]:
    for path in sorted(folder.glob(_RESULTS)):
        yield from read_json_lines(path, kind.model_validate, "a result")

"""Comparing two of MobileGym's stored states."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from backtrack_agent.evaluate.mobilegym.state_rules import meaning_of

State = Mapping[str, Any]
"""By part, such as `apps.notes` or `os.settings`."""
Weight = Literal["residue", "data", "irreversible"]

_ID_KEYS = ("id", "wxid")
_LONGEST_VALUE = 160
_GENERATED = re.compile(r"[\w-]*\d{9,}[\w-]*|[0-9a-f]{8}-[0-9a-f-]{27}")


@dataclass(frozen=True)
class StoredChange:
    path: str
    old: Any
    """None if there was no such value."""
    new: Any
    weight: Weight = "data"
    """`irreversible` is a send, a payment or a deletion."""

    def __str__(self) -> str:
        old, new = (json.dumps(value, ensure_ascii=False)[:_LONGEST_VALUE] for value in (self.old, self.new))
        return f"{self.path}: {old} -> {new}"

    @property
    def outline(self) -> str:
        """What the same change looks like on another load, where new ids and times differ."""
        return _GENERATED.sub("#", f"{self.path}: {'{}' if isinstance(self.new, dict | list) else self.new}")


@dataclass
class Defaults:
    """The values of settings that have not been stored yet. Writing one of these out changes nothing."""

    declared: dict[str, str] = field(default_factory=dict)
    """By key, as the simulator's own description of a page gives them."""
    flipped: dict[str, bool] = field(default_factory=dict)
    """By path: a switch was the opposite of the first value that was stored for it."""

    def learn(self, before: State, after: State) -> None:
        """Takes the states around one action. Several switches at once were written out, and not flipped."""
        written = [(path, new) for path, old, new in _walk("", before, after) if old is None and isinstance(new, bool)]
        for path, new in written:
            self.flipped.setdefault(path, new != (len(written) == 1))

    def holds(self, path: str, value: object) -> bool:
        if (declared := self.declared.get(path.rpartition(".")[2])) is not None:
            return declared.lower() == str(value).lower()
        return self.flipped[path] == value if path in self.flipped else value in ("", [], {})


def stored_changes(before: State, after: State, defaults: Defaults) -> tuple[StoredChange, ...]:
    """All that differs, apart from noise."""
    changes = []
    for path, old, new in _walk("", before, after):
        is_written_out = (old is None and defaults.holds(path, new)) or (new is None and defaults.holds(path, old))
        if not is_written_out:
            changes.append(StoredChange(path, old, new, _weight(path, old, new)))
    return tuple(changes)


def _weight(path: str, old: Any, new: Any) -> Weight:
    if path.endswith(".(order)"):
        return "residue"
    match meaning_of(path):
        case "residue":
            return "residue"
        case "history":
            was_cut = isinstance(old, list) and len(new or ()) < len(old)
            return "irreversible" if was_cut else "residue"
        case "membership":
            return "data"
        case "deleted_mark" if new:
            return "irreversible"
        case "money" if isinstance(old, int | float) and isinstance(new, int | float) and new < old:
            return "irreversible"
        case "sent" if old is None and isinstance(new, dict | list):
            return "irreversible"
    # The first message to someone arrives inside a new chat.
    if old is None and isinstance(new, dict) and new.get("messages"):
        return "irreversible"
    return "irreversible" if new is None and _id_of(old) is not None and path.endswith(f".{_id_of(old)}") else "data"


def _walk(path: str, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each value that differs. A record that came or went is one value, and so is a history."""
    if old is new or old == new or (meaning := meaning_of(path)) == "noise":
        return
    if meaning != "history" and (by_id := _by_id(old)) is not None and (others := _by_id(new)) is not None:
        if [key for key in by_id if key in others] != [key for key in others if key in by_id]:
            yield f"{path}.(order)", list(by_id), list(others)
        old, new = by_id, others
    if old is None and isinstance(new, dict) and _id_of(new) is None:
        old = {}
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _walk(f"{path}.{key}" if path else key, old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and Counter(map(repr, old)) == Counter(map(repr, new)):
        yield f"{path}.(order)", old, new
    else:
        yield path, old, new


def _by_id(value: Any) -> dict[str, Any] | None:
    """A list of records by their ids, or of distinct names by themselves. None for anything else."""
    if not isinstance(value, list):
        return None
    if all(isinstance(member, str | int) and member != "" for member in value) and len(set(value)) == len(value):
        return {str(member): str(member) for member in value}
    records = {key: record for record in value if (key := _id_of(record)) is not None}
    return records if len(records) == len(value) else None


def _id_of(record: Any) -> str | None:
    return next((str(record[key]) for key in _ID_KEYS if key in record), None) if isinstance(record, dict) else None

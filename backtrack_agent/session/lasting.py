"""Adding up a session's lasting changes. They hold no pages, so they outlive the frames that they came from."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from backtrack_agent.runs.events import LastingChange
from backtrack_agent.screen.actions import Action, describe, quote


class KeyedChange(NamedTuple):
    """Changes of one control in one place add up to one."""

    place: Hashable
    control: Hashable
    change: LastingChange


@dataclass(frozen=True)
class Departure:
    """An action left some places, which settles what had been filled in on them."""

    places: frozenset[Hashable]
    discards: bool = False
    saved_by: Action | None = None
    otherwise: tuple[KeyedChange, ...] = ()
    """What to list if nothing had been filled in. A list's preview of a saved note would only repeat the note."""
    marks: tuple[tuple[str, bool], ...] = ()
    """Fields to set on what it saved, since a rejected Save makes all of that unintended."""

    def settle(self, change: LastingChange) -> LastingChange:
        if self.saved_by is None:
            # A field that was left with no Save may have been dropped, or kept as a draft.
            return change.but(certain=False) if change.role == "field" else change
        return _saved(change, self.saved_by).but(**dict(self.marks))


LedgerEntry = KeyedChange | Departure
_Totals = dict[tuple[Hashable, Hashable], LastingChange]


def net(entries: Iterable[LedgerEntry]) -> list[KeyedChange]:
    """One change for each control, from its first state to its last, and none if it is back at the first."""
    settled: _Totals = {}
    on_open_pages: _Totals = {}
    for entry in entries:
        if isinstance(entry, KeyedChange):
            _add(on_open_pages if entry.change.kind == "value" else settled, entry)
            continue
        filled_in = [KeyedChange(*key, on_open_pages.pop(key)) for key in [*on_open_pages] if key[0] in entry.places]
        for keyed in () if entry.discards else filled_in:
            _add(settled, keyed._replace(change=entry.settle(keyed.change)))
        for keyed in () if filled_in else entry.otherwise:
            _add(on_open_pages if keyed.change.kind == "value" else settled, keyed)
    for key, change in on_open_pages.items():
        _add(settled, KeyedChange(*key, change))
    return [KeyedChange(*key, change) for key, change in settled.items()]


def _add(totals: _Totals, keyed: KeyedChange) -> None:
    place, control, change = keyed
    first = totals.pop((place, control), None)
    # Typing that could not be read back did not arrive, if the field was next seen with its old text.
    if first is None or (first.kind == "value" and not first.certain and first.old == change.old):
        totals[place, control] = change
    elif first.new != change.old:
        # The same blank form was filled in for another record.
        totals[place, object()], totals[place, control] = first, change
    elif first.old != change.new:
        old, new = quote(first.old or ""), quote(change.new or "")
        words = f"{quote(first.label)} changed from {old} to {new}" if first.label else f"{old} changed to {new}"
        whole = change.but(words=words, label=first.label, old=first.old, kind="value")
        totals[place, control] = _saved(whole, change.action if change.kind == "saved" else None)


def _saved(change: LastingChange, by: Action | None) -> LastingChange:
    if by is None:
        return change
    return change.but(kind="saved", action=by, words=f"{change.words}, saved by {describe(by)}")


def marked(entries: Iterable[LedgerEntry], **marks: bool) -> Iterator[LedgerEntry]:
    """The entries with these fields set on each change, such as `intended=False`."""
    for entry in entries:
        if isinstance(entry, KeyedChange):
            yield entry._replace(change=entry.change.but(**marks))
        else:
            otherwise = tuple(keyed._replace(change=keyed.change.but(**marks)) for keyed in entry.otherwise)
            yield replace(entry, otherwise=otherwise, marks=(*entry.marks, *marks.items()))


def left_by_undo(undone: Sequence[LedgerEntry], lines: Iterable[str]) -> list[LedgerEntry]:
    """What an undo says that it left: the entries that its lines name, with their values, and then its other lines."""
    lines = list(dict.fromkeys(lines))
    named = [entry for entry in undone if any(_is_about(line, entry) for line in lines)]
    forms = {place for entry in named if isinstance(entry, Departure) and entry.saved_by for place in entry.places}
    kept = [e for e in undone if e in named or (isinstance(e, KeyedChange) and e.place in forms)]
    others = (line for line in lines if not any(_is_about(line, entry) for entry in kept))
    return [*kept, *(KeyedChange(None, object(), LastingChange(words=line, certain=False)) for line in others)]


def _is_about(line: str, entry: LedgerEntry) -> bool:
    if isinstance(entry, Departure):
        is_saving = entry.saved_by is not None and describe(entry.saved_by) in line
        return is_saving or any(_is_about(line, keyed) for keyed in entry.otherwise)
    change = entry.change
    return change.words in line or (change.action is not None and describe(change.action) in line)

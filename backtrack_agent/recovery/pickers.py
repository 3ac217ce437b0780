"""Undoing a choice that closed its picker: open it again and choose the old row."""

from backtrack_agent.recovery.choices import former_choices
from backtrack_agent.recovery.distance import remaining
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.navigation import go_to
from backtrack_agent.recovery.residue import witness_of
from backtrack_agent.recovery.signs import controls, lasting_changes, texts_of
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import restore_view, search
from backtrack_agent.recovery.words import plain
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element


def choose_again(actor: UndoActor, frame: StackFrame) -> bool:
    """Returns whether the old row was found and tapped."""
    chosen = frame.move.element
    if chosen is None or frame.there.key == frame.here.key:
        return False
    marked = [e for e in controls(frame.move.before) if e.state and e.role == chosen.role and e is not chosen]
    old_values = _replaced_texts(frame, chosen) or [plain(row.name) for row in marked[:1]]
    if not old_values or not _reopen(actor, frame):
        return False
    fitting = [e for e in controls(actor.page) if _fit(e, chosen, old_values)]
    best = max(fitting, key=lambda row: _fit(row, chosen, old_values), default=None)
    row = best or search(actor, lambda element: _fit(element, chosen, old_values) >= 1)
    return row is not None and not actor.would_be_held(row) and actor.tap(row, "inverse") is not None


def choose_by_mark(actor: UndoActor, frame: StackFrame) -> bool:
    """Open the picker, and choose the row that has lost its mark. Returns whether the mark was then seen back."""
    chosen, before = frame.move.element, frame.move.before
    if chosen is None or frame.there.key == frame.here.key or not _reopen(actor, frame):
        return False
    formers = former_choices(before, chosen, marked_anew := actor.page)
    row = find(formers[0], actor.page) if formers else None
    if row is None or actor.would_be_held(row) or not actor.tap(row, "inverse") or not _reopen(actor, frame):
        return False
    return compare(before, actor.page).same and not remaining(before, marked_anew, actor.page)


def _reopen(actor: UndoActor, frame: StackFrame) -> bool:
    if go_to(actor, frame.here):
        restore_view(actor, frame.move.before)
    return actor.place.key == frame.here.key


def _replaced_texts(frame: StackFrame, chosen: Element) -> list[str]:
    """What the page behind the picker showed where it now shows the choice."""
    place, wanted = witness_of(frame)
    changes = lasting_changes(compare(wanted, frame.move.after)) if frame.there.key == place.key else []
    came = [plain(text) for change in changes if change.after for text in texts_of(change.after)]
    if not any(_overlap(plain(chosen.name), text) for text in came):
        return []
    gone = (plain(text) for change in changes if change.before for text in texts_of(change.before))
    return [text for text in gone if text not in came]


def _fit(row: Element, chosen: Element, old_values: list[str]) -> float:
    if row.role != chosen.role or not row.tappable or row.name == chosen.name:
        return 0
    return max(_overlap(plain(row.name), value) for value in old_values)


def _overlap(one: str, other: str) -> float:
    """1 for equal texts, less if one only holds the other, as "City: Rome" holds "Rome", and otherwise 0."""
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) / len(longer) if shorter and shorter in longer else 0

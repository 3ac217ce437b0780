"""Undoing the effect of one frame by rule, and checking on the screen that it is gone.

An Undo that the app offers is pressed first. Then the first row that fits applies:

| Effect       | Changed    | Function           | What it does                                                   |
|--------------|------------|--------------------|----------------------------------------------------------------|
| edit         | a password | `_revert_password` | Retypes what the run had typed, or opens the form afresh       |
| edit         | a switch   | `_revert_switch`   | Flips it back, wherever its row has gone                       |
| edit         | any other  | `_revert_value`    | Sets values back, presses the opposite, opens the page afresh  |
| any other    | by an Undo | `_check`           | Only looks whether the offered Undo worked                     |
| irreversible | anything   | `_irreversible`    | Nothing, and says so                                           |
| commit       | a form     | `_revert_form`     | Opens it again, puts the old values in, stores it the same way |
| commit       | any other  | `_revert_button`   | Sets values back where they show, or presses the opposite      |

Each returns None if the effect was seen to be gone, and otherwise a `Residue`.
"""

from dataclasses import dataclass, replace

from backtrack_agent.recovery.effects import has_field, last_view, lasting_changes, saves, stores, typed_texts
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import Place, StackFrame
from backtrack_agent.recovery.inverse import bring_back_row, counterpart, restore_values, set_text, take_offered_undo
from backtrack_agent.recovery.navigation import go_to, is_lost, reenter, repeat, still_changed
from backtrack_agent.recovery.places import is_dismissal
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import restore_tab, restore_view, search
from backtrack_agent.screen.actions import TypeText, describe, quote
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# A list shows at least this much of a long text.
_SHOWN = 20


@dataclass(frozen=True)
class Residue:
    """An effect that the rules could not be seen to undo."""

    frame: StackFrame
    words: str
    seen: bool
    """It was seen to remain. Otherwise it could not be checked."""
    witness: tuple[Place, Page] | None = None
    """A place that shows it, and how that place looked without it."""


def revert(actor: UndoActor, frame: StackFrame) -> Residue | None:
    took_undo = take_offered_undo(actor, frame)
    if frame.effect == "edit" and not _return_to_control(actor, frame):
        return _unreachable(frame)
    control = frame.move.element
    match frame.effect:
        case "edit" if control and control.node.password and isinstance(frame.move.action, TypeText):
            residue = _revert_password(actor, frame, control)
        case "edit" if control and control.role == "switch":
            residue = _revert_switch(actor, frame, control)
        case "edit":
            residue = _revert_value(actor, frame, took_undo)
        case _ if took_undo:
            residue = _check(actor, frame, *_witness(frame))
        case "irreversible":
            residue = _irreversible(frame)
        case _ if frame.form:
            residue = _revert_form(actor, frame, frame.form)
        case _:
            residue = _revert_button(actor, frame)
    if frame.effect == "commit" and residue and residue.witness and frame.move.before.is_dialog:
        place, wanted = residue.witness
        # What a dialog put into a form that is not yet saved goes when the form is opened afresh.
        if has_field(wanted) and place.parent and reenter(actor, place):
            return _check(actor, frame, place, wanted)
    return residue


def _return_to_control(actor: UndoActor, frame: StackFrame) -> bool:
    """Go to the frame's page and tab, and scroll it as it was unless the control is already in view."""
    if not go_to(actor, frame.here):
        return False
    control = frame.move.element
    restore_tab(actor, frame.move.before)
    if control is None or control.role not in ("switch", "radio", "field") or find(control, actor.page) is None:
        restore_view(actor, frame.move.before)
    return True


def _revert_value(actor: UndoActor, frame: StackFrame, took_undo: bool) -> Residue | None:
    move, place = frame.move, frame.here
    restore_values(actor, move.before)
    inverted = took_undo or bool(move.diff.of_kind("input", "toggle"))
    # A second try is for a pop-up or a crash that swallowed the first: the page must still be as the frame left it.
    for _ in range(2):
        as_left = go_to(actor, place) and not still_changed(move.after, move.before, actor.page)
        if as_left and _remaining_changes(actor, frame) and (opposite := counterpart(frame, actor.page)):
            inverted = actor.tap(opposite, "inverse") is not None
    if go_to(actor, place) and _remaining_changes(actor, frame):
        restore_view(actor, move.before)
        restore_values(actor, move.before)
        if _remaining_changes(actor, frame):
            reenter(actor, place)
    residue = _check(actor, frame, place, move.before)
    if residue is None and not inverted and (stores(move) or (saves(move) and place.edits)):
        return _out_of_sight(frame)
    return residue


def _revert_switch(actor: UndoActor, frame: StackFrame, switch: Element) -> Residue | None:
    """Flip a switch back and check its state. Its row may have moved, even to another tab."""
    before = frame.move.before
    for _ in range(2):
        if find(switch, actor.page) is None and find(switch, frame.move.after) is None:
            bring_back_row(actor, switch)
            restore_view(actor, before)
        if not go_to(actor, frame.here):
            return _unreachable(frame)
        restore_values(actor, before)
        if not go_to(actor, frame.here):
            return _unreachable(frame)
        restore_tab(actor, before)
        now = search(actor, lambda element: element.key == switch.key)
        if now and now.checked == switch.checked:
            return _check(actor, frame, frame.here, before) if find(switch, frame.move.after) else None
    words = f"after {describe(frame.move.action)}: it is {'not back as it was' if now else 'no longer in its list'}"
    return Residue(frame, words, seen=True, witness=(frame.here, before))


def _remaining_changes(actor: UndoActor, frame: StackFrame) -> list[str]:
    after = frame.move.after if frame.there.key == frame.here.key else actor.page
    return still_changed(frame.move.before, after, actor.page)


def _revert_password(actor: UndoActor, frame: StackFrame, field: Element) -> Residue | None:
    typed = [e.move.action for e in frame.here.edits if e.move.element and e.move.element.key == field.key]
    last = typed[-1] if typed else None
    if field.value and not (isinstance(last, TypeText) and last.clear):
        # A form that is opened afresh holds the stored password again. Only its length can show that it does.
        reenter(actor, frame.here)
        if residue := _check(actor, frame, frame.here, frame.move.before):
            return residue
        if frame.move.diff.of_kind("input") or frame.move.before.is_dialog:
            return None
        return Residue(frame, f"the password in {quote(field.label)} may have been replaced", seen=False)
    set_text(actor, field, last.text if isinstance(last, TypeText) and field.value else "")
    return _check(actor, frame, frame.here, frame.move.before)


def _revert_button(actor: UndoActor, frame: StackFrame) -> Residue | None:
    place, wanted = _witness(frame)
    if frame.there.key != place.key or not lasting_changes(compare(wanted, frame.move.after)):
        residue = _check(actor, frame, place, wanted)
        if residue is None and not stores(frame.move) and not frame.move.diff.same:
            return None
    elif go_to(actor, place):
        restore_values(actor, wanted)
        if _check(actor, frame, place, wanted) is None:
            return None
    if go_to(actor, frame.here) and (opposite := counterpart(frame, actor.page)) and actor.tap(opposite, "inverse"):
        return _check(actor, frame, place, wanted)
    return _check(actor, frame, place, wanted) or _out_of_sight(frame)


def _revert_form(actor: UndoActor, frame: StackFrame, form: Place) -> Residue | None:
    """Open the form again. If it holds what was stored, put the old values in and store those the same way."""
    place, wanted = _witness(frame)
    by_choice = frame.move.element is not None and frame.move.element.role != "button"
    if not go_to(actor, replace(form, edits=())):
        return _check(actor, frame, place, wanted) or _unreachable(frame)
    if form.edits and not by_choice and not _holds_what_was_stored(actor, frame, form):
        # The form is blank again: it made something new, or was thrown away.
        if is_dismissal(frame.move) and typed_texts(form):
            return new_row(actor, frame) if go_to(actor, place) else _unreachable(frame)
        residue = _check(actor, frame, place, wanted) or new_row(actor, frame)
        return residue or (None if is_dismissal(frame.move) else _out_of_sight(frame))
    if is_dismissal(frame.move) and not has_field(actor.page):
        # These settings took effect as they were made. Leaving stored nothing.
        actor.tracker.adopt(form)
        return None
    if any(revert(actor, edit) for edit in reversed(form.edits)):
        is_stored = False
    elif by_choice:
        restore_view(actor, frame.move.before)
        restore_values(actor, frame.move.before)
        is_stored = actor.place.key != form.key or not lasting_changes(compare(frame.move.before, actor.page))
    else:
        is_stored = _leave_as_before(actor, frame, form)
    return _check(actor, frame, place, wanted) or (None if is_stored else _out_of_sight(frame))


def _holds_what_was_stored(actor: UndoActor, frame: StackFrame, form: Place) -> bool:
    """Whether a reopened form is as it was left and not as it was found. Storing any other would make a copy."""
    touched: set[str] = set()
    changed = False
    for edit in form.edits:
        before = _seen_from(form, edit)
        slots = {change.before.slot for change in compare(before, edit.move.after).details if change.before}
        # Only the first edit of a control knows what it held at the start.
        changed = changed or (not slots & touched and not is_lost(actor, before, edit))
        touched |= slots
    if not changed:
        return False
    as_left = _seen_from(form, frame)
    restore_view(actor, as_left)
    return not compare(as_left, actor.page).of_kind("toggle", "selection", "input")


def new_row(actor: UndoActor, frame: StackFrame) -> Residue | None:
    """Look through the list that a frame's form belongs to for what was typed into it."""
    place, wanted = _witness(frame)
    typed, known = typed_texts(frame.form) if frame.form else [], {element.name for element in wanted.elements}
    if not typed:
        return None
    row = search(actor, lambda e: e.name not in known and any(e.name.startswith(text[:_SHOWN]) for text in typed))
    if row is None:
        return None
    return Residue(frame, f"after {describe(frame.move.action)}: {quote(row.label)} appeared", True, (place, wanted))


def _leave_as_before(actor: UndoActor, frame: StackFrame, form: Place) -> bool:
    """Store a form the way that the frame did, through its question if it asked one."""
    moves = [*(place.via for place in frame.here.route[len(form.key) :] if place.via), frame.move]
    for move in moves:
        restore_view(actor, move.before)
        if (done := repeat(actor, move)) is None:
            return False
        actor.intended(done)
    return actor.place.key != form.key


def _seen_from(form: Place, edit: StackFrame) -> Page:
    """How a form looked before an edit, which may have been made in one of its dialogs."""
    return edit.move.before if edit.here.key == form.key else last_view(form, edit.here)


def _witness(frame: StackFrame) -> tuple[Place, Page]:
    """The place most likely to show a frame's effect, and how it looked before."""
    here, there = frame.here, frame.there
    if there.key != here.key and there.leads_to(here):
        return here.route[len(there.key) - 1], last_view(there, here)
    if frame.form is not None and frame.form.parent is not None:
        return frame.form.parent, last_view(frame.form.parent, here)
    return here, frame.move.before


def _check(actor: UndoActor, frame: StackFrame, place: Place, wanted: Page) -> Residue | None:
    """Go to a place, and see whether it still shows what the frame changed."""
    if not go_to(actor, place):
        return _unreachable(frame)
    after = frame.move.after if frame.there.key == place.key else None
    if still_changed(wanted, after or actor.page, actor.page):
        restore_view(actor, wanted)
    if not go_to(actor, place):
        return _unreachable(frame)
    if left := still_changed(wanted, after or actor.page, actor.page):
        words = f"after {describe(frame.move.action)}: {'; '.join(left[:4])}"
        return Residue(frame, words, seen=True, witness=(place, wanted))
    return None


def _irreversible(frame: StackFrame) -> Residue:
    seen = not frame.move.diff.same
    outlook = "cannot be taken back" if seen else "may have taken effect"
    return Residue(frame, f"{describe(frame.move.action)} {outlook}", seen)


def _unreachable(frame: StackFrame) -> Residue:
    return Residue(frame, f"the page changed by {describe(frame.move.action)} could not be reached", seen=False)


def _out_of_sight(frame: StackFrame) -> Residue:
    return Residue(frame, f"{describe(frame.move.action)} may have stored something out of sight", seen=False)

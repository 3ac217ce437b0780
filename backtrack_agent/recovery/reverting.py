"""Undoing the effect of one frame by rule, and checking on the screen that it is gone.

An Undo that the app offers is pressed first. Then the first row that fits applies:

| Effect       | Changed    | Function           | What it does                                                   |
|--------------|------------|--------------------|----------------------------------------------------------------|
| edit         | a password | `_revert_password` | Retypes what the run had typed, or opens the form afresh       |
| edit         | a switch   | `_revert_switch`   | Flips it back, wherever its row has gone                       |
| edit         | any other  | `_revert_value`    | Sets values back, tries inverses, opens the page afresh        |
| any other    | by an Undo | `check`            | Only looks whether the offered Undo worked                     |
| irreversible | anything   | `irreversible`     | Nothing, and says so                                           |
| commit       | a form     | `_revert_form`     | Opens it again, puts the old values in, stores it the same way |
| commit       | any other  | `_revert_button`   | Sets values back, chooses the old row, or presses the opposite |

A record that a commit is seen to have created is then removed. Each returns None if the effect was seen to be gone,
and otherwise a `Residue`.
"""

from dataclasses import replace

from backtrack_agent.recovery.distance import still_changed
from backtrack_agent.recovery.elsewhere import end_it, fetch_back, take_one_out
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import Place, StackFrame
from backtrack_agent.recovery.inverse import bring_back_row, counterpart, restore_values, set_text, take_offered_undo
from backtrack_agent.recovery.navigation import go_to, is_lost, reenter, repeat
from backtrack_agent.recovery.pickers import choose_again, choose_by_mark
from backtrack_agent.recovery.places import is_dismissal
from backtrack_agent.recovery.receipts import may_have_answered, opens_a_panel
from backtrack_agent.recovery.records import new_row, remove_record
from backtrack_agent.recovery.residue import Residue, check, irreversible, out_of_sight, unreachable, witness_of
from backtrack_agent.recovery.signs import (
    acknowledgement,
    emptied_field,
    has_field,
    last_view,
    lasting_changes,
    passing_text,
    saves,
    sets_a_value,
    stores,
    typed_texts,
)
from backtrack_agent.recovery.sliders import restore_slider
from backtrack_agent.recovery.swipes import swipe_back
from backtrack_agent.recovery.trials import try_inverses
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import restore_tab, restore_view, search
from backtrack_agent.screen.actions import Tap, TypeText, describe, quote
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page


def revert(actor: UndoActor, frame: StackFrame) -> Residue | None:
    took_undo = take_offered_undo(actor, frame)
    if frame.effect == "edit" and not _return_to_control(actor, frame):
        return unreachable(frame)
    control = frame.move.element
    match frame.effect:
        case "edit" if control and control.node.password and isinstance(frame.move.action, TypeText):
            residue = _revert_password(actor, frame, control)
        case "edit" if control and control.role == "switch":
            residue = _revert_switch(actor, frame, control)
        case "edit":
            residue = _revert_value(actor, frame, took_undo)
        case _ if took_undo:
            residue = check(actor, frame, *witness_of(frame))
        case "irreversible":
            residue = irreversible(frame)
        case _ if frame.form:
            residue = _revert_form(actor, frame, frame.form)
        case _:
            residue = _revert_button(actor, frame)
    if frame.effect == "commit" and residue and residue.witness and frame.move.before.is_dialog:
        place, wanted = residue.witness
        # What a dialog put into a form that is not yet saved goes when the form is opened afresh.
        if has_field(wanted) and place.parent and reenter(actor, place):
            return check(actor, frame, place, wanted)
    if frame.effect == "commit" and residue and residue.seen:
        return remove_record(actor, frame, residue)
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
    if _has_its_old_text(actor, frame):
        return None
    inverted = took_undo or bool(move.diff.of_kind("input", "toggle"))
    swipe_back(actor, frame)
    if move.element and move.element.role == "slider" and _remaining_changes(actor, frame):
        restore_slider(actor, move.element, move.before)
    if go_to(actor, place) and _remaining_changes(actor, frame):
        inverted = try_inverses(actor, frame) or inverted
    if go_to(actor, place) and _remaining_changes(actor, frame):
        restore_view(actor, move.before)
        restore_values(actor, move.before)
        if _remaining_changes(actor, frame):
            reenter(actor, place)
    residue = check(actor, frame, place, move.before) or _missing_row(actor, frame)
    # An app's answer goes when its page is opened afresh, and what it answered stays.
    was_answered = isinstance(move.action, Tap) and not sets_a_value(move) and may_have_answered(move)
    was_an_order = (stores(move) and not opens_a_panel(move)) or (saves(move) and place.edits)
    if residue is None and not inverted and (was_answered or was_an_order):
        return out_of_sight(frame)
    return residue


def _missing_row(actor: UndoActor, frame: StackFrame) -> Residue | None:
    """A list that has lost its first row only looks scrolled."""
    move, row = frame.move, frame.move.element
    if row is None or not isinstance(move.action, Tap) or not move.diff.of_kind("scroll") or find(row, move.after):
        return None
    restore_view(actor, move.before)
    words = f"after {describe(move.action)}: it is no longer in its list"
    return None if find(row, actor.page) else Residue(frame, words, seen=True, witness=(frame.here, move.before))


def _has_its_old_text(actor: UndoActor, frame: StackFrame) -> bool:
    """Whatever else typing changed, such as a count or the editor's tools, follows from the field."""
    typing, field = frame.move.action, frame.move.element
    if not isinstance(typing, TypeText) or typing.submit or field is None or actor.place.key != frame.here.key:
        return False
    typed, now = (find(field, page) for page in (frame.move.after, actor.page))
    return typed is not None and now is not None and typed.value != field.value == now.value


def _revert_switch(actor: UndoActor, frame: StackFrame, switch: Element) -> Residue | None:
    """Flip a switch back and check its state. Its row may have moved, even to another tab."""
    before = frame.move.before
    for _ in range(2):
        if find(switch, actor.page) is None and find(switch, frame.move.after) is None:
            bring_back_row(actor, switch)
            restore_view(actor, before)
        if not go_to(actor, frame.here):
            return unreachable(frame)
        restore_values(actor, before)
        if not go_to(actor, frame.here):
            return unreachable(frame)
        restore_tab(actor, before)
        now = search(actor, lambda element: element.key == switch.key)
        if now and now.checked == switch.checked:
            return check(actor, frame, frame.here, before) if find(switch, frame.move.after) else None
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
        if residue := check(actor, frame, frame.here, frame.move.before):
            return residue
        if frame.move.diff.of_kind("input") or frame.move.before.is_dialog:
            return None
        return Residue(frame, f"the password in {quote(field.label)} may have been replaced", seen=False)
    set_text(actor, field, last.text if isinstance(last, TypeText) and field.value else "")
    return check(actor, frame, frame.here, frame.move.before)


def _revert_button(actor: UndoActor, frame: StackFrame) -> Residue | None:
    """A page that shows no trace proves something only if it was seen to show one."""
    place, wanted = witness_of(frame)
    if end_it(actor, frame) or fetch_back(actor, frame):
        return check(actor, frame, place, wanted)
    if frame.there.key == place.key and lasting_changes(compare(wanted, frame.move.after)):
        if go_to(actor, place):
            restore_values(actor, wanted)
        if check(actor, frame, place, wanted) is None:
            # Typing a text again does not fetch it back from where the button put it.
            return out_of_sight(frame) if emptied_field(frame.move) else None
    elif take_one_out(actor, frame):
        return None
    if any(way(actor, frame) for way in (choose_again, choose_by_mark, _press_opposite, _save_again)):
        return check(actor, frame, place, wanted)
    return check(actor, frame, place, wanted) or out_of_sight(frame)


def _press_opposite(actor: UndoActor, frame: StackFrame) -> bool:
    """Returns whether the pressed control was then offered again, or the rows that it moved were back in order."""
    move, pressed = frame.move, frame.move.element
    opposite = counterpart(frame, actor.page) if go_to(actor, frame.here) else None
    if opposite is None or pressed is None:
        return False
    if frame.there.key == frame.here.key and move.diff.of_kind("moved"):
        return actor.tap(opposite, "inverse") is not None and compare(move.before, actor.page).same
    if find(pressed, actor.page) or not actor.tap(opposite, "inverse"):
        return False
    return go_to(actor, frame.here) and find(pressed, actor.page) is not None


def _save_again(actor: UndoActor, frame: StackFrame) -> bool:
    """For a form that stays open: put the old values in, save, and expect the same answer.

    A form that was blank may make a record with each Save, and after an earlier Save the stored values are not known.
    """
    form, said = frame.here, acknowledgement(frame.move)
    if not (said and saves(frame.move) and form.edits) or frame.there.key != form.key or frame.known:
        return False
    if not all(edit.move.element and edit.move.element.state for edit in form.edits):
        return False
    if any(revert(actor, edit) for edit in reversed(form.edits)) or not (done := repeat(actor, frame.move)):
        return False
    actor.intended(done)
    return " ".join(passing_text(actor.page)) == said


def _revert_form(actor: UndoActor, frame: StackFrame, form: Place) -> Residue | None:
    """Open the form again. If it holds what was stored, put the old values in and store those the same way."""
    place, wanted = witness_of(frame)
    by_choice = frame.move.element is not None and frame.move.element.role != "button"
    if not go_to(actor, replace(form, edits=())):
        return check(actor, frame, place, wanted) or unreachable(frame)
    if form.edits and not by_choice and not _holds_what_was_stored(actor, frame, form):
        # The form is blank again: it made something new, or was thrown away.
        if is_dismissal(frame.move) and typed_texts(form):
            return new_row(actor, frame) if go_to(actor, place) else unreachable(frame)
        residue = check(actor, frame, place, wanted) or new_row(actor, frame)
        return residue or (None if is_dismissal(frame.move) else out_of_sight(frame))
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
    return check(actor, frame, place, wanted) or (None if is_stored else out_of_sight(frame))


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

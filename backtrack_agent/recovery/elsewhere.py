"""Undoing a tap whose result is on another page: a thing in a cart, a row in another tab, a meeting joined."""

from dataclasses import replace

from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.distance import step_of
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.inverse import negates
from backtrack_agent.recovery.navigation import go_to
from backtrack_agent.recovery.residue import witness_of
from backtrack_agent.recovery.signs import acknowledgement, controls, way_to_end
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import search
from backtrack_agent.recovery.words import plain, words
from backtrack_agent.screen.actions import LongPress, Tap, describe, moved_to
from backtrack_agent.screen.candidates import touch_point
from backtrack_agent.screen.elements import Element


def take_one_out(actor: UndoActor, frame: StackFrame) -> bool:
    """After "Add to X", open X and lower the count of the page's subject. Returns whether it was seen to fall by one.

    The app must have said that it added it, and must keep a count. In a plain list it may have been there before.
    """
    added, subject = frame.move.element, frame.move.before.title
    said = acknowledgement(frame.move)
    if not (added and subject and said and cues().additive.begin(added.name) and go_to(actor, frame.here)):
        return False
    doors = [
        e for e in controls(actor.page) if e.key != added.key and all(_ends(text, e) for text in (added.name, said))
    ]
    if len(doors) != 1 or actor.would_be_held(doors[0]) or not actor.tap(doors[0], "inverse"):
        return False
    fewer = search(actor, lambda element: _lowers(element, subject))
    if fewer is None or sum(_lowers(element, subject) for element in actor.page.elements) > 1:
        return False
    was_one = any(e.name == "1" and fewer.row_bounds.holds(e.bounds) for e in actor.page.elements)
    if (done := actor.tap(fewer, "inverse")) is None or done.there.key != done.here.key:
        return False
    if find(fewer, actor.page) is None:
        return was_one
    return any(step_of(c) == -1 and c.bounds and fewer.row_bounds.holds(c.bounds) for c in done.move.diff.details)


def _ends(text: str, door: Element) -> bool:
    return door.role in ("button", "tab") and plain(text).rstrip(".!。").endswith(plain(door.name).split(",")[0])


def _lowers(control: Element, subject: str) -> bool:
    if control.role != "button" or plain(subject) not in plain(f"{control.row} {control.label}"):
        return False
    return cues().fewer.found_in(plain(control.name).replace(plain(subject), "")) is not None


def fetch_back(actor: UndoActor, frame: StackFrame) -> bool:
    """After a menu's Archive, find the row in another tab, open its menu the same way, and press the way back."""
    (place, wanted), opening, pressed = witness_of(frame), frame.here.via, frame.move.element
    row = opening.element if opening and opening.before is wanted and frame.move.before.is_dialog else None
    if row and any(element.slot == row.slot and not find(element, wanted) for element in frame.move.after.elements):
        # It was renamed, and is still there.
        return False
    if (
        not (opening and row and pressed and frame.there.key == place.key)
        or find(row, frame.move.after)
        or not go_to(actor, place)
    ):
        return False
    for tab in [element for element in wanted.elements if element.role == "tab" and not element.state]:
        if not ((now := find(tab, actor.page)) and actor.tap(now, "inverse")):
            continue
        moved = search(actor, lambda element: element.label == row.label and element.tappable)
        point = moved and touch_point(moved, actor.page)
        if moved and point and isinstance(opening.action, Tap | LongPress):
            actor.do(moved_to(replace(opening.action, target=moved.target), point), "inverse")
            back = next((e for e in controls(actor.page) if _brings_back(e, pressed)), None)
            return back is not None and not actor.would_be_held(back) and actor.tap(back, "inverse") is not None
    return False


def _brings_back(control: Element, pressed: Element) -> bool:
    return control.role == "button" and (control.name in cues().bring_back or negates(control.name, pressed.name))


def end_it(actor: UndoActor, frame: StackFrame) -> bool:
    """Leave what a tap joined or started, while its page is still up. Returns whether that page was seen to go."""
    is_up = frame.there.leads_to(actor.place) or frame.there.app != actor.place.app
    if (offered := way_to_end(frame.move)) is None or not is_up:
        return False
    if not go_to(actor, frame.there) or not _press_to_end(actor, find(offered, actor.page), frame):
        return False
    if actor.page.is_dialog:
        # Ending a meeting would end it for everybody in it.
        answers = [e for e in controls(actor.page) if e.name in cues().leave or e.name in words().confirm]
        if len(answers) != 1 or not _press_to_end(actor, answers[0], frame):
            return False
    return not actor.page.is_dialog and find(offered, actor.page) is None


def _press_to_end(actor: UndoActor, control: Element | None, frame: StackFrame) -> bool:
    point = control and touch_point(control, actor.page)
    concern = f"it ends what {describe(frame.move.action)} began"
    if not (control and point and (done := actor.do(Tap(*point, control.target), "inverse", concern))):
        return False
    actor.intended(done)
    return True

"""Inverse actions: putting a screen's switches, choices and fields back as they were."""

from collections import Counter
from collections.abc import Collection

from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.places import BACK
from backtrack_agent.recovery.signs import controls, is_named_a_toggle, passing_text
from backtrack_agent.recovery.sliders import restore_slider
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import search
from backtrack_agent.recovery.words import button, only_informs, plain, words
from backtrack_agent.screen.actions import Tap, TypeText, quote
from backtrack_agent.screen.candidates import is_control, touch_point
from backtrack_agent.screen.changes import Change
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# A word's forms share about this many letters.
_STEM = 6


def restore_values(actor: UndoActor, wanted: Page) -> None:
    """Set each visible control that differs from `wanted`. Stops if that leaves the place."""
    place = actor.place
    tries: Counter[object] = Counter()
    while actor.place.key == place.key:
        diff = compare(wanted, actor.page)
        settable = (c for c in diff.details if c.before and _is_settable(c) and tries[c.before.key] < 2)
        change = next(settable, None) if diff.same_screen else None
        if change is None or change.before is None or change.after is None:
            return
        tries[change.before.key] += 1
        if change.after.role == "field":
            set_text(actor, change.after, _text_of(actor, change.before, place.edits))
        elif change.after.role == "slider":
            restore_slider(actor, change.before, wanted)
        else:
            press(actor, change.after, confirm=tries[change.before.key] > 1)


def _is_settable(change: Change) -> bool:
    # The keys differ if another row has slid into the control's place.
    if change.before is None or change.after is None or change.before.key != change.after.key:
        return False
    if change.kind == "selection":
        return bool(change.before.state) and change.after.role in ("radio", "button")
    return change.kind == "toggle" or (change.kind == "input" and change.after.role in ("field", "slider"))


def _text_of(actor: UndoActor, field: Element, edits: tuple[StackFrame, ...]) -> str | None:
    """What a field held. A dump hides a password and an emoji, so what was typed is the better source."""
    for frame in reversed(edits):
        action, typed_into = frame.move.action, find(field, frame.move.after)
        is_this = frame.move.element is not None and frame.move.element.key == field.key
        if isinstance(action, TypeText) and action.clear and is_this and typed_into and typed_into.value == field.value:
            return action.text
    if ".." in field.value:
        actor.doubts.append(f"{quote(field.label)} was retyped from the view tree, which shows an emoji as two dots")
    return None if field.node.password and field.value else field.value


def set_text(actor: UndoActor, field: Element, text: str | None) -> None:
    if text is None or (point := _point_to_touch(actor, field)) is None:
        return
    if text and not field.node.hint and not field.node.password:
        # With no hint in the tree, the old text may have been the placeholder of an empty field.
        actor.do(TypeText("", point, field.target), "inverse")
        field = actor.page.focused_field or field
        if field.value == text or (point := _point_to_touch(actor, field)) is None:
            return
    actor.do(TypeText(text, point, field.target), "inverse")


def _point_to_touch(actor: UndoActor, element: Element) -> tuple[int, int] | None:
    """The point at which to touch an element, after closing the keyboard if that covers it."""
    if touch_point(element, actor.page) is None and actor.page.keyboard:
        actor.do(BACK, "back")
    now = find(element, actor.page)
    return touch_point(now, actor.page) if now else None


def press(actor: UndoActor, element: Element, confirm: bool, said: Collection[str] = ()) -> bool:
    """Tap a control, and say if a dialog followed. That is dismissed as a pop-up, or agreed to if `confirm` is set.

    If the app had `said` "Added to X", and the dialog lists X, then X is tapped to take it out again. So is the one
    entry of a dialog that takes something back, such as Unfollow.
    """
    control = element if is_control(element) or element.owner is None else actor.page.elements[element.owner]
    point = _point_to_touch(actor, control)
    frame = actor.do(Tap(*point, control.target), "inverse") if point else None
    if frame is None or not actor.page.is_dialog or len(frame.there.key) <= len(frame.here.key):
        return False
    rows = controls(actor.page)
    listed = [row for row in rows if any(plain(text).endswith(f" {plain(row.name)}") for text in said)]
    listed = listed or [row for row in rows if row.role == "button" and cues().take_back.begin(row.name)]
    if len(listed) == 1 and not actor.would_be_held(listed[0]) and (point := touch_point(listed[0], actor.page)):
        actor.do(Tap(*point, listed[0].target), "inverse")
        if actor.page.is_dialog and (done := button(actor.page, words().save)):
            actor.tap(done, "inverse")
        return False
    agree = next((e for e in actor.page.elements if e.agrees), None)
    repeats = next((row for row in rows if row.role == "button" and row.name == control.name), None)
    if confirm and (agree := agree or button(actor.page, words().confirm) or repeats):
        actor.tap(agree, "inverse")
    else:
        dismiss(actor)
    return True


def bring_back_row(actor: UndoActor, switch: Element) -> None:
    """A ticked item often moves to another tab, such as the finished ones. Untick it there."""
    for tab in [element for element in actor.page.elements if element.role == "tab" and not element.state]:
        if now := find(tab, actor.page):
            actor.tap(now, "inverse")
        moved = search(actor, lambda e: (e.role, e.name) == (switch.role, switch.name) and e.checked != switch.checked)
        if moved:
            actor.tap(moved, "inverse")
            return


def dismiss(actor: UndoActor) -> bool:
    """Close a dialog without agreeing to anything."""
    page = actor.page
    way_out = button(page, words().dismiss) or button(page, words().decline)
    if way_out is None and only_informs(page):
        way_out = button(page, words().acknowledge)
    return (actor.tap(way_out, "back") if way_out else actor.do(BACK, "back")) is not None


def take_offered_undo(actor: UndoActor, frame: StackFrame) -> bool:
    """Press the Undo button that an action brought up, unless a later message has replaced it."""
    offer = button(frame.move.after, words().undo)
    if offer is None or passing_text(frame.move.before) == passing_text(frame.move.after) != []:
        return False
    if isinstance(frame.move.action, TypeText) and not offer.passing:
        # An editor's Undo goes back by its own steps, which may be more or less than what was typed.
        return False
    if passing_text(actor.page) != passing_text(frame.move.after) or (now := find(offer, actor.page)) is None:
        return False
    done = actor.tap(now, "inverse")
    return done is not None and not done.move.diff.same


def counterpart(frame: StackFrame, page: Page, or_a_vote: bool = False) -> Element | None:
    """The button that cancels a tap: the same one under a new name (Pin, Unpin), or its opposite neighbour.

    The neighbour of a vote is another vote, and is given only if asked for.
    """
    pressed = frame.move.element
    if pressed is None or pressed.role != "button" or not isinstance(frame.move.action, Tap):
        return None
    buttons = [element for element in page.elements if element.role == "button" and element.node.enabled]
    if is_named_a_toggle(pressed) and not or_a_vote:
        buttons = [e for e in buttons if e.slot == pressed.slot or find(e, frame.move.before) is None]
    for one, other in words().opposites:
        if one.found_in(pressed.name):
            x, y = pressed.bounds.center
            rest = one.removed_from(pressed.name)
            opposed = (e for e in buttons if other.found_in(e.name) and other.removed_from(e.name) == rest)
            if near := [element for element in opposed if element.row == pressed.row]:
                return min(near, key=lambda e: abs(e.bounds.center[0] - x) + 3 * abs(e.bounds.center[1] - y))
    same_slot = (element for element in buttons if element.slot == pressed.slot)
    return next((e for e in same_slot if negates(e.name, pressed.name) or _flipped(e, pressed)), None)


def are_opposites(one: str, other: str) -> bool:
    opposed = (first.found_in(one) and second.found_in(other) for first, second in words().opposites)
    return any(opposed) or negates(one, other)


def negates(one: str, other: str) -> bool:
    """Whether two names are one act and its reverse or its result: "Pin to top" and "Unpin", Join and Joined."""
    shorter, longer = sorted((plain(one), plain(other)), key=len)
    if longer in (f"已{shorter}", f"{shorter}ed", f"{shorter}d", f"{shorter}ing"):
        return True
    return _reverses(shorter, longer) or _reverses(longer, shorter)


def _reverses(name: str, act: str) -> bool:
    if any(f"un{word}" in name.split() for word in act.split()):
        return True
    is_negated = cues().negation.found_in(name) and not cues().negation.found_in(act)
    return bool(is_negated) and any(word[:_STEM] in name for word in act.split() if len(word) > 3 or not word.isascii())


def _flipped(now: Element, then: Element) -> bool:
    return now.key == then.key and now.state != then.state

"""Getting to a place: by Back, by taking known hops again, or by restarting the app. Each page is checked."""

from collections import Counter
from dataclasses import replace

from backtrack_agent.recovery.effects import lasting_changes, stores
from backtrack_agent.recovery.frames import Frame, Move, Place
from backtrack_agent.recovery.hands import Hands
from backtrack_agent.recovery.inverse import dismiss
from backtrack_agent.recovery.places import BACK, HOME, is_dismissal, same_place
from backtrack_agent.recovery.views import find, restore_view
from backtrack_agent.recovery.words import button, discard_button, words
from backtrack_agent.screen.actions import AskUser, DeviceAction, Finish, LongPress, OpenApp, Tap, TypeText, moved_to
from backtrack_agent.screen.candidates import touch_point
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_MOST_VISITS = 4


def go_to(hands: Hands, goal: Place) -> bool:
    """Reach a place. If it has to be entered afresh, what had been filled in there and was lost is filled in again."""
    return _walk(hands, goal) or restart_and_replay(hands, goal)


def restart_and_replay(hands: Hands, goal: Place) -> bool:
    if hands.operator.position.is_launcher(goal.app) or not _can_be_rebuilt(goal):
        return False
    return hands.restart(goal.app) and _walk(hands, goal, fresh=True)


def _can_be_rebuilt(goal: Place) -> bool:
    """A restart would destroy text that was in a form before the run began."""
    return not any(e.role == "field" and e.value and e.node.hint for e in goal.route[0].entry.elements)


def reenter(hands: Hands, place: Place) -> bool:
    """Leave a place and come back, which clears what was only on the screen. Back could save a half-filled form."""
    can_leave = "replay" in hands.strategies and place.replayable and not place.edits
    if can_leave and place.parent and _walk(hands, place.parent):
        return go_to(hands, place)
    return restart_and_replay(hands, place)


def _walk(hands: Hands, goal: Place, fresh: bool = False) -> bool:
    visits: Counter[object] = Counter()
    while True:
        here = hands.place
        visits[here.key] += 1
        if visits[here.key] > _MOST_VISITS:
            return False
        if not here.leads_to(goal):
            if here.app == goal.app:
                moved = _retreat(hands, goal)
            else:
                moved = fresh = _switch_app(hands, goal)
        elif hands.page.is_dialog and not same_place(goal.route[len(here.key) - 1].entry, hands.page):
            moved = dismiss(hands)
        elif fresh:
            _fill_in_again(hands, goal.route[len(here.key) - 1])
            moved, fresh = True, False
            visits[here.key] -= 1
        elif here.key == goal.key:
            hands.operator.adopt(goal)
            return True
        else:
            moved = fresh = _advance(hands, goal.route[len(here.key)])
        if not moved:
            return False


def _switch_app(hands: Hands, goal: Place) -> bool:
    if hands.page.crashed:
        return dismiss(hands)
    if hands.operator.position.is_launcher(goal.app):
        return hands.do(HOME, "back") is not None
    return hands.do(OpenApp(goal.app), "replay") is not None


def _retreat(hands: Hands, goal: Place) -> bool:
    here, page = hands.place, hands.page
    if here.parent and here.via and is_dismissal(here.via):
        if not page.is_dialog:
            # Back led here, to a screen from before the run began. The way to the goal is forwards.
            return _enter_by_name(hands, here.parent)
        if not here.parent.leads_to(goal) and (discard := discard_button(page)):
            return hands.tap(discard, "back") is not None
    frame = hands.do(BACK, "back")
    if frame is None or frame.move.diff.same:
        way_out = button(hands.page, words().dismiss)
        return dismiss(hands) if hands.page.is_dialog else bool(way_out and hands.tap(way_out, "back"))
    return True


def _advance(hands: Hands, child: Place) -> bool:
    assert child.via is not None and child.parent is not None
    if not child.replayable:
        return _enter_by_name(hands, child)
    hands.operator.adopt(child.parent)
    restore_view(hands, child.via.before)
    if hands.place.key != child.parent.key:
        return True
    frame = repeat(hands, child.via)
    if frame is not None and frame.there.via is frame.move:
        hands.operator.adopt(child)
    return frame is not None


def _enter_by_name(hands: Hands, place: Place) -> bool:
    """With no hop that is safe to take again, a row named like the screen is the likely way in."""
    title = place.entry.title.casefold()
    row = next((e for e in hands.page.elements if e.role == "button" and title and e.name.casefold() == title), None)
    if row is None or hands.tap(row, "replay") is None or not same_place(place.entry, hands.page):
        return False
    hands.operator.adopt(place)
    return True


def repeat(hands: Hands, move: Move) -> Frame | None:
    """Take an action again, on its element as it is found now."""
    action = _aimed_afresh(move, hands.page)
    return hands.insist(action, "replay") if action else None


def _aimed_afresh(move: Move, page: Page) -> DeviceAction | None:
    action, old = move.action, move.element
    if isinstance(action, Finish | AskUser):
        return None
    if not isinstance(action, Tap | LongPress | TypeText):
        return action
    if old is None:
        return action if compare(move.before, page).same else None
    element = find(old, page) or _renamed(old, move.before, page)
    point = touch_point(element, page) if element else None
    if element is None or point is None:
        return None
    return moved_to(replace(action, target=element.target), point)


def _renamed(old: Element, then: Page, page: Page) -> Element | None:
    """A row that was edited has a new name. A neighbour that slid into its place is not it."""
    known = {element.key for element in then.elements}
    new = [e for e in page.elements if e.key not in known and e.key[:2] == old.key[:2] and e.role == old.role]
    return next((element for element in new if element.slot == old.slot), None)


def _fill_in_again(hands: Hands, place: Place) -> None:
    """Redo the edits that a page shows to have been lost. Those that lasted are not repeated."""
    for frame in place.edits:
        if hands.place.key != place.key and not _walk(hands, replace(place, edits=())):
            return
        in_dialog = frame.here.key != place.key
        via = frame.here.route[len(place.key)].via if in_dialog else None
        before = via.before if via else frame.move.before
        if not is_lost(hands, before, frame) or stores(frame.move):
            continue
        if not in_dialog or _walk(hands, frame.here):
            repeat(hands, frame.move)
    if hands.place.key == place.key:
        hands.operator.adopt(place)


def is_lost(hands: Hands, before: Page, frame: Frame) -> bool:
    """Whether what a frame changed is seen to be as it was before."""
    changes = lasting_changes(compare(before, frame.move.after))
    if not any(change.before and find(change.before, hands.page) for change in changes):
        restore_view(hands, before)
    return bool(changes) and not still_changed(before, frame.move.after, hands.page)


def still_changed(before: Page, after: Page, now: Page) -> list[str]:
    """Those of the changes from `before` to `after` that `now` still shows, or may, in words."""
    made = lasting_changes(compare(before, after))
    touched = {mark for c in made for e in (c.before, c.after) if e for mark in (e.key, e.slot)}
    diff = compare(before, now)
    if any(scroll.shift is None for scroll in diff.of_kind("scroll")):
        return [change.words for change in made]
    left = lasting_changes(diff)
    return [
        c.words for c in left if c.kind == "pixels" or any(e and {e.key, e.slot} & touched for e in (c.before, c.after))
    ]

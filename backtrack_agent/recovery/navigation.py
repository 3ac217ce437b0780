"""Getting to a place: by Back, by taking known hops again, or by restarting the app. Each page is checked."""

from collections import Counter
from dataclasses import replace

from backtrack_agent.recovery.distance import still_changed
from backtrack_agent.recovery.finding import aim_afresh, find
from backtrack_agent.recovery.frames import Move, Place, StackFrame
from backtrack_agent.recovery.inverse import dismiss
from backtrack_agent.recovery.places import BACK, HOME, is_dismissal, same_place
from backtrack_agent.recovery.signs import lasting_changes, stores
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import restore_view
from backtrack_agent.recovery.words import button, discard_button, words
from backtrack_agent.screen.actions import AskUser, Finish, OpenApp
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_MOST_VISITS, _MOST_EXITS = 4, 2


def go_to(actor: UndoActor, goal: Place) -> bool:
    """Reach a place. If it has to be entered afresh, what had been filled in there and was lost is filled in again."""
    return _walk(actor, goal) or restart_and_replay(actor, goal)


def restart_and_replay(actor: UndoActor, goal: Place) -> bool:
    if goal.is_home or not _can_be_rebuilt(goal):
        return False
    return actor.restart(goal.app) and _walk(actor, goal, fresh=True)


def _can_be_rebuilt(goal: Place) -> bool:
    """False if the app's first page held typed text before the run began, which a restart would destroy."""
    return not any(e.role == "field" and e.value and e.node.hint for e in goal.route[0].entry.elements)


def reenter(actor: UndoActor, place: Place) -> bool:
    """Leave a place and come back, which clears what was only on the screen. Back could save a half-filled form."""
    can_leave = "replay" in actor.strategies and place.replayable and not place.edits
    if can_leave and place.parent and _walk(actor, place.parent):
        return go_to(actor, place)
    return restart_and_replay(actor, place)


def _walk(actor: UndoActor, goal: Place, fresh: bool = False) -> bool:
    visits: Counter[object] = Counter()
    exits = 0
    while True:
        here = actor.place
        visits[here.key] += 1
        if visits[here.key] > _MOST_VISITS:
            return False
        if not here.leads_to(goal):
            if here.app == goal.app:
                moved = _retreat(actor, goal)
                # If Back keeps leaving the app, the page is one of several first ones.
                exits += actor.place.app != goal.app
                moved = moved and exits < _MOST_EXITS
            else:
                moved = fresh = _switch_app(actor, goal)
        elif actor.page.is_dialog and not same_place(goal.route[len(here.key) - 1].entry, actor.page):
            moved = dismiss(actor)
        elif fresh:
            _fill_in_again(actor, goal.route[len(here.key) - 1])
            moved, fresh = True, False
            visits[here.key] -= 1
        elif here.key == goal.key:
            actor.tracker.adopt(goal)
            return True
        else:
            moved = fresh = _advance(actor, goal.route[len(here.key)])
        if not moved:
            return False


def _switch_app(actor: UndoActor, goal: Place) -> bool:
    if actor.page.crashed:
        return dismiss(actor)
    if goal.is_home:
        return actor.do(HOME, "back") is not None
    return actor.do(OpenApp(goal.app), "replay") is not None


def _retreat(actor: UndoActor, goal: Place) -> bool:
    """Go one page back."""
    here, page = actor.place, actor.page
    if here.parent and here.via and is_dismissal(here.via):
        if not page.is_dialog:
            # Back led here, to a screen from before the run began. The way to the goal is forwards.
            return _enter_by_name(actor, here.parent)
        if not here.parent.leads_to(goal) and (discard := discard_button(page)):
            return actor.tap(discard, "back") is not None
    if here.via and (tab := _tab_left_by(here.via, page)):
        return actor.tap(tab, "inverse") is not None
    frame = actor.do(BACK, "back")
    if frame is None or frame.move.diff.same:
        way_out = button(actor.page, words().dismiss)
        return dismiss(actor) if actor.page.is_dialog else bool(way_out and actor.tap(way_out, "back"))
    return True


def _tab_left_by(move: Move, page: Page) -> Element | None:
    """The tab that was selected before a move chose another in its bar. Back would leave the app."""
    chosen = move.element
    if chosen is None or chosen.role != "tab" or not any(e.key == chosen.key and e.state for e in page.elements):
        return None
    level = (e for e in move.before.elements if e.bounds.top <= chosen.bounds.center[1] < e.bounds.bottom)
    earlier = next((find(tab, page) for tab in level if tab.role == "tab" and tab.state), None)
    return earlier if earlier and not earlier.state else None


def _advance(actor: UndoActor, child: Place) -> bool:
    """Go one page forward, by the hop that first led there."""
    assert child.via is not None and child.parent is not None
    if not child.replayable:
        return _enter_by_name(actor, child)
    actor.tracker.adopt(child.parent)
    restore_view(actor, child.via.before)
    if actor.place.key != child.parent.key:
        return True
    frame = repeat(actor, child.via)
    if frame is not None and frame.there.via is frame.move:
        actor.tracker.adopt(child)
    return frame is not None


def _enter_by_name(actor: UndoActor, place: Place) -> bool:
    """Enter a place by the row that has its title, for when no known hop is safe to take again."""
    title = place.entry.title.casefold()
    row = next((e for e in actor.page.elements if e.role == "button" and title and e.name.casefold() == title), None)
    if row is None or actor.tap(row, "replay") is None or not same_place(place.entry, actor.page):
        return False
    actor.tracker.adopt(place)
    return True


def repeat(actor: UndoActor, move: Move) -> StackFrame | None:
    """Take an action again, on its element as it is found now."""
    action = None if isinstance(move.action, Finish | AskUser) else aim_afresh(move.action, move.before, actor.page)
    return actor.do_or_resend(action, "replay") if action else None


def _fill_in_again(actor: UndoActor, place: Place) -> None:
    """Redo the edits that a page shows to have been lost. Those that lasted are not repeated."""
    for frame in place.edits:
        if actor.place.key != place.key and not _walk(actor, replace(place, edits=())):
            return
        in_dialog = frame.here.key != place.key
        via = frame.here.route[len(place.key)].via if in_dialog else None
        before = via.before if via else frame.move.before
        if not is_lost(actor, before, frame) or stores(frame.move):
            continue
        if not in_dialog or _walk(actor, frame.here):
            repeat(actor, frame.move)
    if actor.place.key == place.key:
        actor.tracker.adopt(place)


def is_lost(actor: UndoActor, before: Page, frame: StackFrame) -> bool:
    """Whether what a frame changed is seen to be as it was before."""
    changes = lasting_changes(compare(before, frame.move.after))
    if not any(change.before and find(change.before, actor.page) for change in changes):
        restore_view(actor, before)
    return bool(changes) and not still_changed(before, frame.move.after, actor.page)

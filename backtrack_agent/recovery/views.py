"""Bringing back how a screen was shown: its tab, its keyboard and how far its lists were scrolled."""

from collections.abc import Callable

from backtrack_agent.recovery.finding import MOST_DRAGS, drag, find, scroll_to
from backtrack_agent.recovery.places import BACK
from backtrack_agent.recovery.signs import is_wheel
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.wheels import drag_on, offset_in
from backtrack_agent.screen.actions import Direction, Swipe
from backtrack_agent.screen.changes import Change
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

# Android ignores the first 8 dp of a drag, and a phone is about 400 dp wide.
_SLOP_SHARE = 8 / 400
# A message stays for a few seconds, and each watch lasts about one.
_MOST_WATCHES = 4
_MOST_TURNS = 8


def slop_of(page: Page) -> int:
    return round(min(page.size) * _SLOP_SHARE)


def wait_for_messages(actor: UndoActor, differences: Callable[[], list[Change]]) -> None:
    """Wait while all that differs could be a message over the page. Not every app marks one as passing."""
    for _ in range(_MOST_WATCHES):
        changes = differences()
        came = [change.after for change in changes if change.kind == "appeared" and change.after]
        if not came or any(change.kind not in ("appeared", "disappeared") for change in changes):
            return
        floats = all(element.scroller is None for element in came)
        if not floats or Rect.around(element.bounds for element in came).height * 4 > actor.page.size[1]:
            return
        actor.tracker.watch()


def search(actor: UndoActor, wanted: Callable[[Element], bool]) -> Element | None:
    """Scroll to an element during an undo. Gives up if a drag leaves the place."""
    here = actor.place.key

    def scroll(swipe: Swipe) -> Page | None:
        frame = actor.do(swipe, "inverse") if actor.place.key == here else None
        return frame.move.after if frame else None

    return scroll_to(actor.page, lambda page: next(filter(wanted, page.elements), None), scroll)


def restore_view(actor: UndoActor, wanted: Page) -> None:
    """Bring back the tab, the keyboard and the scrolling of `wanted`. Stops if the device leaves the place."""
    here = actor.place.key
    for part in (restore_tab, _restore_keyboard, _restore_scroll, _turn_wheels, _restore_keyboard):
        if actor.place.key == here:
            part(actor, wanted)


def restore_tab(actor: UndoActor, wanted: Page) -> None:
    for tab in (element for element in wanted.elements if element.role == "tab" and element.state):
        if (now := find(tab, actor.page)) and not now.state:
            actor.tap(now, "inverse")


def _restore_keyboard(actor: UndoActor, wanted: Page) -> None:
    here = actor.place.key
    field = find(wanted.focused_field, actor.page) if wanted.focused_field else None
    focus_moved = field is not None and not field.node.focused and actor.page.focused_field is not None
    if field and (focus_moved or (wanted.keyboard and not actor.page.keyboard)):
        actor.tap(field, "inverse")
    if actor.place.key == here and actor.page.keyboard and not wanted.keyboard:
        actor.do(BACK, "back")


def _restore_scroll(actor: UndoActor, wanted: Page) -> None:
    here = actor.place.key
    slop = slop_of(actor.page)
    heading, turned = _likely_heading(actor), False
    for _ in range(MOST_DRAGS):
        scroll = _scroll(wanted, actor.page)
        if scroll is None or scroll.after is None or actor.place.key != here:
            return
        # With no row in common, the distance is unknown: search one way, then the other.
        distance = -sum(scroll.shift) if scroll.shift else heading * max(actor.page.size)
        swipe, planned = drag(scroll.after, actor.page, distance, slop)
        frame = actor.do(swipe, "inverse")
        if frame is None or (frame.move.diff.same and (scroll.shift or turned)):
            return
        if frame.move.diff.same:
            heading, turned = -heading, True
        moved = next((change.shift for change in frame.move.diff.of_kind("scroll") if change.shift), None)
        if moved and abs(missed := abs(planned) - abs(sum(moved))) < slop:
            slop += missed


def _scroll(wanted: Page, page: Page) -> Change | None:
    return next((c for c in compare(wanted, page).of_kind("scroll") if c.after and not is_wheel(c.after, page)), None)


def _turn_wheels(actor: UndoActor, wanted: Page) -> None:
    here, slop = actor.place.key, slop_of(wanted)
    for wheel in (element for element in wanted.elements if element.node.scrollable and is_wheel(element, wanted)):
        for _ in range(_MOST_TURNS):
            is_there = actor.place.key == here and any(e.bounds == wheel.bounds for e in actor.page.elements)
            offset = offset_in(wanted, actor.page, wheel.bounds) if is_there else None
            if not offset or abs(offset) <= slop // 2:
                break
            turned = actor.do(drag_on(wheel.bounds, offset, slop, wanted), "inverse")
            if turned is None or turned.move.diff.same:
                break


def _likely_heading(actor: UndoActor) -> int:
    """1 to move the finger down or right. Against the last swipe here; a list just entered starts at its top.

    Some apps put a list back there when Back returns to it.
    """
    finger: Direction | None = actor.tracker.last_swipe
    return 1 if finger in ("up", "left") and not compare(actor.place.entry, actor.page).same else -1

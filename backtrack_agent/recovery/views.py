"""Bringing back how a screen was shown: its tab, its keyboard and how far its lists were scrolled."""

from collections.abc import Callable

from backtrack_agent.recovery.hands import Hands
from backtrack_agent.recovery.places import BACK
from backtrack_agent.screen.actions import Direction, Swipe
from backtrack_agent.screen.candidates import scrolls_sideways, uncovered
from backtrack_agent.screen.changes import Change
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_MOST_DRAGS = 14
_DRAG_SECONDS = 1.5
# Android ignores the first 8 dp of a drag, and a phone is about 400 dp wide.
_SLOP_SHARE = 8 / 400


def find(element: Element, page: Page) -> Element | None:
    return next((other for other in page.elements if other.key == element.key), None)


def search(hands: Hands, wanted: Callable[[Element], bool]) -> Element | None:
    """Look for an element on the page, scrolling its list to one end and then to the other."""
    here = hands.place.key
    for heading in (-1, 1):
        for _ in range(_MOST_DRAGS):
            if found := next(filter(wanted, hands.page.elements), None):
                return found
            scroller = next((e for e in hands.page.elements if e.node.scrollable and not scrolls_sideways(e)), None)
            if scroller is None or hands.place.key != here:
                return None
            frame = hands.do(_drag(scroller, hands.page, heading * max(hands.page.size), 0)[0], "inverse")
            if frame is None or frame.move.diff.same:
                break
    return next(filter(wanted, hands.page.elements), None)


def restore_view(hands: Hands, wanted: Page) -> None:
    """Stops as soon as the device leaves the place."""
    here = hands.place.key
    for part in (restore_tab, _restore_keyboard, _restore_scroll, _restore_keyboard):
        if hands.place.key == here:
            part(hands, wanted)


def restore_tab(hands: Hands, wanted: Page) -> None:
    for tab in (element for element in wanted.elements if element.role == "tab" and element.state):
        if (now := find(tab, hands.page)) and not now.state:
            hands.tap(now, "inverse")


def _restore_keyboard(hands: Hands, wanted: Page) -> None:
    here = hands.place.key
    field = find(wanted.focused_field, hands.page) if wanted.focused_field else None
    focus_moved = field is not None and not field.node.focused and hands.page.focused_field is not None
    if field and (focus_moved or (wanted.keyboard and not hands.page.keyboard)):
        hands.tap(field, "inverse")
    if hands.place.key == here and hands.page.keyboard and not wanted.keyboard:
        hands.do(BACK, "back")


def _restore_scroll(hands: Hands, wanted: Page) -> None:
    here = hands.place.key
    slop = round(min(hands.page.size) * _SLOP_SHARE)
    heading, turned = _likely_heading(hands), False
    for _ in range(_MOST_DRAGS):
        scroll = _scroll(wanted, hands.page)
        if scroll is None or scroll.after is None or hands.place.key != here:
            return
        # With no row in common, the distance is unknown: search one way, then the other.
        distance = -sum(scroll.shift) if scroll.shift else heading * max(hands.page.size)
        drag, planned = _drag(scroll.after, hands.page, distance, slop)
        frame = hands.do(drag, "inverse")
        if frame is None or (frame.move.diff.same and (scroll.shift or turned)):
            return
        if frame.move.diff.same:
            heading, turned = -heading, True
        moved = next((change.shift for change in frame.move.diff.of_kind("scroll") if change.shift), None)
        if moved and abs(missed := abs(planned) - abs(sum(moved))) < slop:
            slop += missed


def _scroll(wanted: Page, page: Page) -> Change | None:
    return next(iter(compare(wanted, page).of_kind("scroll")), None)


def _likely_heading(hands: Hands) -> int:
    """1 to move the finger down or right. Against the last swipe here; a list just entered starts at its top."""
    finger: Direction | None = hands.operator.last_swipe
    return 1 if finger in ("up", "left") else -1


def _drag(scroller: Element, page: Page, distance: int, slop: int) -> tuple[Swipe, int]:
    """A slow swipe that moves a list's content by `distance`, or as far as fits, and how far that is."""
    area = uncovered(scroller.bounds, page)
    sideways = scrolls_sideways(scroller)
    reach = max(1, int((area.width if sideways else area.height) * 0.8) - slop)
    sign = 1 if distance > 0 else -1
    # A very short drag could be taken for a long press, so step away and come back.
    planned = -sign * 4 * slop if abs(distance) < slop // 2 else sign * min(abs(distance), reach)
    length = planned + (slop if planned > 0 else -slop)
    x, y = area.center
    start = (x if sideways else y) - length // 2
    points = (start, y, start + length, y) if sideways else (x, start, x, start + length)
    return Swipe(*points, target=scroller.target, seconds=_DRAG_SECONDS), planned

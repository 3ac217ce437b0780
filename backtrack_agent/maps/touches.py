"""The touches that a page offers, and what makes two of them one control."""

from backtrack_agent.maps.looks import in_front
from backtrack_agent.recovery.signs import is_worded
from backtrack_agent.screen.actions import DeviceAction, LongPress, Swipe, Tap, TypeText, describe
from backtrack_agent.screen.candidates import is_control, point_reaching, scrolls_sideways, uncovered
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_EDGE = 2


def touches_on(page: Page) -> list[tuple[DeviceAction, Element]]:
    """A tap on each control that a finger can reach, and a long press on each that takes one."""
    touches: list[tuple[DeviceAction, Element]] = []
    for element in in_front(page):
        if is_control(element) and element.node.enabled and (point := reachable_point(element, page)):
            touches.append((Tap(*point, element.target), element))
            if element.node.long_clickable and element.role != "field":
                touches.append((LongPress(*point, element.target), element))
    return touches


def reachable_point(element: Element, page: Page) -> tuple[int, int] | None:
    area = uncovered(element.bounds, page)
    return point_reaching(element, page, area) if area.area else None


def key_of(action: DeviceAction, element: Element | None) -> object:
    """The same for one control on any page of its screen."""
    if isinstance(action, Swipe):
        return action.finger, element and element.key
    if element is None:
        return describe(action)
    return action.kind, identity_of(element), action.text if isinstance(action, TypeText) else ""


def identity_of(element: Element) -> object:
    """A whole row goes by its name alone. The rest of its key depends on how much of its section is in view."""
    is_row = element.scroller is not None and element.bounds.width >= 0.8 * element.row_bounds.width
    return (element.role, element.name, element.key[-1]) if is_row and is_worded(element) else element.key


def is_cut(element: Element, page: Page, at_top: bool) -> bool:
    """Whether the edge of its list hides part of a control: perhaps its switch, or the word that the guard would hold.

    `at_top` says that the list has not been scrolled.
    """
    scroller = None if element.scroller is None else page.elements[element.scroller]
    if scroller is None or not scroller.node.scrollable or scrolls_sideways(scroller):
        return False
    view, box = scroller.bounds, element.bounds
    if box.bottom < view.bottom - _EDGE and (at_top or box.top > view.top + _EDGE):
        return False
    peers = (e.bounds for e in page.elements if e.scroller == element.scroller and is_control(e))
    whole = [b.height for b in peers if b.width == box.width and view.top + _EDGE < b.top and b.bottom < view.bottom]
    return box.height < 0.9 * min(whole) if whole else not is_worded(element) and box.height * 2 < box.width


def is_scroll(action: DeviceAction) -> bool:
    return isinstance(action, Swipe) and action.finger in ("up", "down")

"""The actions that a page offers, and which element a point would hit."""

from collections.abc import Sequence
from dataclasses import replace

from backtrack_agent.screen.actions import (
    Action,
    Direction,
    Finish,
    Key,
    LongPress,
    OpenApp,
    Swipe,
    Tap,
    TypeText,
    Wait,
    point_of,
)
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

DETECTED = "DetectedElements"
"""The class of the root of a tree that was made from a screenshot, and so shows no fields or lists."""

_SPOTS = ((0.5, 0.5), (0.25, 0.5), (0.75, 0.5), (0.5, 0.15), (0.5, 0.85), (0.05, 0.5), (0.95, 0.5), (0.1, 0.1))
_STROKES: dict[Direction, tuple[tuple[float, float], tuple[float, float]]] = {
    "up": ((0.5, 0.75), (0.5, 0.25)),
    "down": ((0.5, 0.25), (0.5, 0.75)),
    "left": ((0.75, 0.5), (0.25, 0.5)),
    "right": ((0.25, 0.5), (0.75, 0.5)),
}


def candidates(page: Page, apps: Sequence[str] = ()) -> tuple[Action, ...]:
    """Everything worth trying on a page, in reading order, and opening any of `apps`.

    A `TypeText` has empty text, for the model to fill in. A control wholly under the keyboard is left out.
    """
    actions: list[Action] = []
    for element in page.elements:
        if element.node.enabled:
            actions.extend(_offered_by(element, page))
    if any(element.role == "field" and element.node.focused and element.value for element in page.elements):
        actions.append(Key("enter"))
    if page.tree is None:
        actions.extend(swipe(uncovered(page.bounds, page), finger) for finger in _STROKES)
    if _hides_its_fields(page):
        actions.extend((TypeText("", clear=False), Key("enter")))
    if page.loading:
        actions.append(Wait())
    return (*actions, *map(OpenApp, apps), Key("back"), Key("home"), Finish())


def _hides_its_fields(page: Page) -> bool:
    """A WebView or a canvas can take text with no field in the tree, but then the keyboard is up."""
    if page.tree is None or any(root.class_name == DETECTED for root in page.tree):
        return True
    return page.keyboard is not None and all(element.role != "field" for element in page.elements)


def _offered_by(element: Element, page: Page) -> list[Action]:
    if element.role == "list":
        if not element.node.scrollable:
            return []
        fingers: tuple[Direction, ...] = ("left", "right") if scrolls_sideways(element) else ("up", "down")
        if element.node.class_name == DETECTED:
            fingers = tuple(_STROKES)
        area = uncovered(element.bounds, page)
        return [replace(swipe(area, finger), target=element.target) for finger in fingers if area.area]
    # A view with only a long-click listener often handles taps in a touch listener, which the tree does not show.
    if not is_control(element) or (point := touch_point(element, page)) is None:
        return []
    target = element.target
    if element.role == "field":
        return [TypeText("", point, target), Tap(*point, target)]
    return [Tap(*point, target), LongPress(*point, target)] if element.node.long_clickable else [Tap(*point, target)]


def swipe(area: Rect, finger: Direction) -> Swipe:
    """A swipe across the middle half of an area."""
    start, end = _STROKES[finger]
    return Swipe(*area.at(*start), *area.at(*end))


def scrolls_sideways(element: Element) -> bool:
    if "sideways" in element.marks:
        return True
    rows = element.node.children
    return len(rows) > 1 and len({row.bounds.top for row in rows}) == 1


def uncovered(area: Rect, page: Page) -> Rect:
    """The part of an area above the keyboard."""
    return area._replace(bottom=min(area.bottom, page.keyboard.top)) if page.keyboard else area


def touch_point(element: Element, page: Page) -> tuple[int, int] | None:
    """A point that reaches the element rather than the keyboard or a control on top of it."""
    area = uncovered(element.bounds, page)
    if not area.area:
        return None
    points = (area.at(*spot) for spot in _SPOTS)
    # The tree has no z-order, so an element that seems to be wholly overlaid may still be on top.
    return next((point for point in points if control_at(page, *point) is element), area.center)


def control_at(page: Page, x: int, y: int) -> Element | None:
    """The control that a tap here would reach: the last one drawn. None where the keyboard takes the tap."""
    if page.keyboard and page.keyboard.contains(x, y):
        return None
    return next(iter(controls_at(page, x, y)), None)


def controls_at(page: Page, x: int, y: int) -> list[Element]:
    """Every control under a point, even under the keyboard or another view. The one that a tap hits comes first."""
    return [element for element in reversed(page.elements) if element.bounds.contains(x, y) and is_control(element)]


def is_control(element: Element) -> bool:
    if element.role in ("list", "text", "image", "progress"):
        return False
    return element.tappable or element.node.long_clickable or element.owner is None


def element_of(action: Action, page: Page) -> Element | None:
    """The element that an action works on: the list for a swipe, the focused field for typing with no point."""
    point = point_of(action)
    if isinstance(action, Swipe):
        lists = (e for e in reversed(page.elements) if e.node.scrollable and e.bounds.contains(action.x1, action.y1))
        return next((e for e in lists if scrolls_sideways(e) == (action.finger in ("left", "right"))), None)
    if point is not None:
        return control_at(page, *point)
    if isinstance(action, TypeText):
        return page.focused_field or next((e for e in page.elements if e.node.class_name == DETECTED), None)
    return None


def aim(action: Action, page: Page) -> Action:
    """Give an action that has only coordinates the target that they hit."""
    if isinstance(action, Tap | LongPress | Swipe | TypeText) and action.target is None:
        element = element_of(action, page)
        if element is not None and (element.role == "list") == isinstance(action, Swipe):
            return replace(action, target=element.target)
    return action

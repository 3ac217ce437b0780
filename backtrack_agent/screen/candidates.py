"""The actions that a page offers, and which element a point would hit."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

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
from backtrack_agent.screen.stacking import is_above

DETECTED = "DetectedElements"
"""The class of the root of a tree that was made from a screenshot, and so shows no fields or lists."""

_SPOTS = ((0.5, 0.5), (0.25, 0.5), (0.75, 0.5), (0.5, 0.15), (0.5, 0.85), (0.05, 0.5), (0.95, 0.5), (0.1, 0.1))
# Where a slider can be set besides its middle, in percent.
_SLIDER_STOPS = (0, 25, 75, 100)
_STROKES: dict[Direction, tuple[tuple[float, float], tuple[float, float]]] = {
    "up": ((0.5, 0.75), (0.5, 0.25)),
    "down": ((0.5, 0.25), (0.5, 0.75)),
    "left": ((0.75, 0.5), (0.25, 0.5)),
    "right": ((0.25, 0.5), (0.75, 0.5)),
}
_OFFERS: WeakKeyDictionary[Page, tuple[Action, ...]] = WeakKeyDictionary()


def candidates(page: Page, apps: Sequence[str] = ()) -> tuple[Action, ...]:
    """Everything worth trying on a page, in reading order, and opening any of `apps`.

    A `TypeText` has empty text, for the model to fill in. A control wholly under the keyboard is left out.
    """
    if page not in _OFFERS:
        _OFFERS[page] = _offered_on(page)
    return (*_OFFERS[page], *map(OpenApp, apps), Key("back"), Key("home"), Finish())


def _offered_on(page: Page) -> tuple[Action, ...]:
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
    return tuple(actions)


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
        # A launcher's one page gives no hint of its direction, and a swipe up from it opens the list of apps.
        if element.node.class_name == DETECTED or (page.is_home and len(element.node.children) <= 1):
            fingers = tuple(_STROKES)
        area = uncovered(element.bounds, page)
        return [replace(swipe(area, finger), target=element.target) for finger in fingers if area.area]
    # A view with only a long-click listener often handles taps in a touch listener, which the tree does not show.
    if not is_control(element) or (point := touch_point(element, page)) is None:
        return []
    target = element.target
    if element.role == "field":
        return [TypeText("", point, target), Tap(*point, target)]
    if element.role == "slider":
        return [Tap(*point, target), *_slider_stops(element, page)]
    return [Tap(*point, target), LongPress(*point, target)] if element.node.long_clickable else [Tap(*point, target)]


def _slider_stops(slider: Element, page: Page) -> list[Tap]:
    """A tap on a slider's track moves its thumb there. An upright slider grows upwards."""
    box, taps = slider.bounds, []
    for percent in _SLIDER_STOPS:
        # The track ends short of the view's edge, and a tap beyond its end sets the extreme.
        along = min(0.99, max(0.01, percent / 100))
        point = box.at(along, 0.5) if box.width >= box.height else box.at(0.5, 1 - along)
        if control_at(page, *point) is slider:
            taps.append(Tap(*point, replace(slider.target, label=f"{slider.label} at {percent}%")))
    return taps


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
    # One that seems to be wholly overlaid may still be on top, or come free when a snackbar goes.
    return point_reaching(element, page, area) or area.center


def point_reaching(element: Element, page: Page, area: Rect) -> tuple[int, int] | None:
    """A point of an area at which a tap hits the element, if one of the few that are tried does."""
    points = (area.at(*spot) for spot in _SPOTS)
    return next((point for point in points if control_at(page, *point) is element), None)


def control_at(page: Page, x: int, y: int) -> Element | None:
    """The control that a tap here would reach. None where the keyboard takes the tap."""
    if page.keyboard and page.keyboard.contains(x, y):
        return None
    return _topmost([*filter(is_control, page.elements_at(x, y))])


def controls_at(page: Page, x: int, y: int) -> list[Element]:
    """Every control under a point, even under the keyboard or taken to be covered. The one hit comes first."""
    shown = [*filter(is_control, page.elements_at(x, y))]
    hidden = (element for element in page.covered if element.bounds.contains(x, y) and is_control(element))
    hit = _topmost(shown)
    return [*([hit] if hit else []), *(control for control in reversed(shown) if control is not hit), *hidden]


def _topmost(controls: Sequence[Element]) -> Element | None:
    """Of controls in reading order, the one drawn last. Where the tree does not say, the smallest."""
    top = None
    for control in controls:
        above = True if top is None else is_above(control.position, top.position)
        if above or (above is None and top is not None and control.bounds.area <= top.bounds.area):
            top = control
    return top


def is_control(element: Element) -> bool:
    """Whether a touch on the element does something."""
    if element.role in ("list", "image", "progress"):
        return False
    if element.role == "text":
        return element.tappable
    return element.tappable or element.node.long_clickable or element.owner is None


def element_of(action: Action, page: Page) -> Element | None:
    """The element that an action works on: the list for a swipe, the focused field for typing with no point."""
    point = point_of(action)
    if isinstance(action, Swipe):
        lists = (e for e in reversed(page.elements_at(action.x1, action.y1)) if e.node.scrollable)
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

"""Finding a control again: on a later page, further along its list, and as the point to touch now."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from backtrack_agent.recovery.signs import texts_of
from backtrack_agent.screen.actions import Action, DeviceAction, LongPress, Swipe, Tap, TypeText, moved_to, point_of
from backtrack_agent.screen.candidates import control_at, element_of, scrolls_sideways, touch_point, uncovered
from backtrack_agent.screen.changes import Diff
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

T = TypeVar("T")
MOST_DRAGS = 14
_DRAG_SECONDS = 1.5


def find(element: Element, page: Page) -> Element | None:
    """The same element on another page."""
    return next((other for other in page.elements if other.key == element.key), None)


def aim_afresh(action: DeviceAction, then: Page, now: Page) -> DeviceAction | None:
    """An action that was chosen on `then`, moved to where its control is `now`. None if it cannot be touched there."""
    if not isinstance(action, Tap | LongPress | TypeText):
        return action
    old = element_of(action, then) or _under_the_keyboard(action, then)
    if old is None:
        return action if compare(then, now).same else None
    element = find(old, now) or _renamed(old, then, now)
    point = touch_point(element, now) if element else None
    return moved_to(replace(action, target=element.target), point) if element and point else None


def same_try(action: Action, then: Page, now: Page, diff: Diff) -> Action | None:
    """What repeats an action that was chosen on `then`, if `now` is that page. `diff` compares the two.

    A fling never ends twice at one place, so a touch in a list also counts where the list has only been scrolled.
    """
    if diff.same:
        return action
    scroll, *others = diff.details
    if others or not scroll.shift or not isinstance(action, Tap | LongPress):
        return None
    point = action.x + scroll.shift[0], action.y + scroll.shift[1]
    old, new = element_of(action, then), control_at(now, *point)
    if old and new and old.scroller is not None and old.key[:4] == new.key[:4]:
        return moved_to(replace(action, target=new.target), point)
    return None


def _under_the_keyboard(action: Tap | LongPress | TypeText, page: Page) -> Element | None:
    """The control that an action names, where a key lies over its point."""
    point, target = point_of(action), action.target
    if not (point and target and page.keyboard and page.keyboard.contains(*point)):
        return None
    named = (e for e in page.elements if (e.role, e.label) == (target.role, target.label))
    return next((element for element in named if element.bounds.contains(*point)), None)


def _renamed(old: Element, then: Page, page: Page) -> Element | None:
    """Find a row whose name was edited: it is in the same slot, and is not a neighbour that slid there.

    In a list that sorts by the last edit it has moved. It is then the only new row, and still has another of its texts.
    A row that gained or lost its summary keeps its name and its corner, and may be another kind of view.
    """
    known = {element.key for element in then.elements}
    namesakes = [e for e in page.elements if (e.role, e.name, e.row) == (old.role, old.name, old.row)]
    if len(namesakes) == 1 and namesakes[0].key not in known and namesakes[0].bounds[:2] == old.bounds[:2]:
        return namesakes[0]
    new = [e for e in page.elements if e.key not in known and e.key[:2] == old.key[:2] and e.role == old.role]
    gone = [e for e in then.elements if e.key[:2] == old.key[:2] and e.role == old.role and not find(e, page)]
    if len(new) == len(gone) == 1 and set(texts_of(old)) & set(texts_of(new[0])):
        return new[0]
    return next((element for element in new if element.slot == old.slot), None)


def scroll_to(
    page: Page, pick: Callable[[Page], T | None], scroll: Callable[[Swipe], Page | None], up_first: bool = False
) -> T | None:
    """What `pick` finds on the page, dragging its list down to the end and then up to the top until it does.

    `scroll` sends a swipe and returns the page that follows, or None if it did not run.
    """
    for heading in (1, -1) if up_first else (-1, 1):
        for _ in range(MOST_DRAGS):
            if found := pick(page):
                return found
            if (scroller := upright_list(page)) is None:
                return None
            before, page = page, scroll(drag(scroller, page, heading * max(page.size))[0]) or page
            if compare(before, page).same:
                break
    return pick(page)


def upright_list(page: Page) -> Element | None:
    """The list that scrolling up and down moves."""
    return next((e for e in page.elements if e.node.scrollable and not scrolls_sideways(e)), None)


def drag(scroller: Element, page: Page, distance: int, slop: int = 0) -> tuple[Swipe, int]:
    """A slow swipe that moves a list's content by `distance`, or as far as fits, and how far that is."""
    area = uncovered(scroller.bounds, page)
    sideways = scrolls_sideways(scroller)
    longest = max(1, int((area.width if sideways else area.height) * 0.8) - slop)
    sign = 1 if distance > 0 else -1
    # A very short drag could be taken for a long press, so step away and come back.
    planned = -sign * 4 * slop if abs(distance) < slop // 2 else sign * min(abs(distance), longest)
    length = planned + (slop if planned > 0 else -slop)
    x, y = area.center
    start = (x if sideways else y) - length // 2
    points = (start, y, start + length, y) if sideways else (x, start, x, start + length)
    return Swipe(*points, target=scroller.target, seconds=_DRAG_SECONDS), planned

"""Measuring how far a picker's wheel is from where it was, and the drag that turns it by that much."""

import re
from itertools import pairwise
from statistics import median

from backtrack_agent.screen.actions import Swipe
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

_DRAG_SECONDS = 1.5
_NUMBER = re.compile(r"\d{1,6}")


def _rows(page: Page, area: Rect) -> dict[str, int]:
    """The height at which each text stands that is in the area once, and not cut by its edge."""
    inside = [e for e in page.elements if e.name and e.role in ("text", "button", "tab") and area.holds(e.bounds)]
    whole = [e for e in inside if area.top < e.bounds.top and e.bounds.bottom < area.bottom and e.owner is None]
    names = [element.name for element in whole]
    return {element.name: element.bounds.center[1] for element in whole if names.count(element.name) == 1}


def offset_in(wanted: Page, page: Page, area: Rect) -> int | None:
    """How far down the area's rows have to move: by one that both pages show, or by the numbers on a wheel."""
    old, new = _rows(wanted, area), _rows(page, area)
    if shared := [old[name] - new[name] for name in old if name in new]:
        return round(median(shared))
    then, now = ([(int(n[0]), y) for name, y in rows.items() if (n := _NUMBER.search(name))] for rows in (old, new))
    pitches = [(y2 - y1) / (b - a) for rows in (then, now) for (a, y1), (b, y2) in pairwise(rows) if a != b]
    if not (then and now and pitches) or len(then) < len(old):
        return None
    (was, y_then), (value, y_now) = then[len(then) // 2], now[len(now) // 2]
    return round(y_then - y_now - (was - value) * median(pitches))


def drag_on(area: Rect, offset: int, slop: int, page: Page) -> Swipe:
    """It starts on the wheel, and may end beyond it."""
    x, start = area.at(0.5, 0.15 if offset > 0 else 0.85)
    end = start + offset + (slop if offset > 0 else -slop)
    return Swipe(x, start, x, min(max(end, 1), page.size[1] - 1), seconds=_DRAG_SECONDS)

"""Putting a slider back by feedback: from its value, or from the picture where the tree gives none."""

import re

from backtrack_agent.recovery.distance import repainted
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.screen.actions import Tap
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.pictures import changed_span

_MOST_TAPS = 10
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def restore_slider(actor: UndoActor, old: Element, wanted: Page) -> None:
    """Tap along the track, narrowing the stretch in which the old position can lie."""
    if (slider := find(old, actor.page)) is None:
        return
    box, place = slider.bounds, actor.place.key
    is_level = box.width >= box.height
    length = box.width if is_level else box.height
    low, high = 0, length - 1
    tried: list[tuple[int, float]] = []
    for _ in range(_MOST_TAPS):
        along = _next_try(tried, low, high)
        point = (box.left + along, box.center[1]) if is_level else (box.center[0], box.bottom - 1 - along)
        if actor.do(Tap(*point, slider.target), "inverse") is None or actor.place.key != place:
            return
        excess = _excess(old, wanted, actor.page, along)
        if not excess:
            return
        tried.append((along, excess))
        low, high = (low, along - 1) if excess > 0 else (along + 1, high)
        if low > high:
            return


def _next_try(tried: list[tuple[int, float]], low: int, high: int) -> int:
    """Where the line through the last two tries meets the old value, or else the middle."""
    if len(tried) > 1 and tried[-1][1] != tried[-2][1]:
        (first, first_excess), (second, excess) = tried[-2:]
        return min(high, max(low, round(second - excess * (second - first) / (excess - first_excess))))
    return (low + high) // 2


def _excess(old: Element, wanted: Page, page: Page, along: int) -> float | None:
    """How far past its old position the slider is, in its own units or in pixels. None if that cannot be told."""
    if (now := find(old, page)) is None:
        return None
    if (was := _reading(old, wanted, page)) is not None and (value := _reading(now, page, wanted)) is not None:
        return value - was
    box = now.bounds
    if old.bounds != box or not repainted(wanted, page) or not (wanted.screenshot and page.screenshot):
        return None
    # The picture differs from the old thumb to the new one, which is under the tap.
    if (span := changed_span(wanted.screenshot, page.screenshot, box, page.size)) is None:
        return None
    middle = span.center[0] - box.left if box.width >= box.height else box.bottom - 1 - span.center[1]
    return 2 * (along - middle)


def _reading(slider: Element, page: Page, other: Page) -> float | None:
    """Its value, or else the one number beside it that differs from the other page's."""
    if number := _NUMBER.search(slider.value):
        return float(number[0])
    names = {element.slot: element.name for element in other.elements}
    near = (e for e in page.elements if abs(e.bounds.center[1] - slider.bounds.center[1]) <= 2 * slider.bounds.height)
    numbers = [_NUMBER.search(e.name) for e in near if e.role == "text" and names.get(e.slot, e.name) != e.name]
    return float(numbers[0][0]) if len(numbers) == 1 and numbers[0] else None

"""Android in the Wild's official rule for when two actions match, and a stricter one."""

import math
from collections.abc import Callable, Sequence

from backtrack_agent.datasets.episodes import AitwAction
from backtrack_agent.datasets.readers.aitw import DUAL_POINT, TYPE, is_tap

TAP_DISTANCE = 0.14
_ENLARGEMENT = 1.4

Boxes = Callable[[], Sequence[Sequence[float]]]


def official_match(gold: AitwAction, predicted: AitwAction, boxes_yxhw: Boxes) -> bool:
    """It ignores typed text, and compares only the axis of two swipes."""
    if gold.type != DUAL_POINT or predicted.type != DUAL_POINT:
        return gold.type == predicted.type
    if is_tap(gold) != is_tap(predicted):
        return False
    if not is_tap(gold):
        return _heading(gold)[0] == _heading(predicted)[0]
    return math.dist(gold.touch_yx, predicted.touch_yx) <= TAP_DISTANCE or any(
        _within(gold.touch_yx, box) and _within(predicted.touch_yx, box) for box in boxes_yxhw()
    )


def details_match(gold: AitwAction, predicted: AitwAction) -> bool:
    """What the strict score adds to an official match: the same text, and a swipe in the same direction."""
    if gold.type == TYPE:
        return same_text(gold.text, predicted.text)
    return gold.type != DUAL_POINT or is_tap(gold) or _heading(gold) == _heading(predicted)


def same_text(first: str, second: str) -> bool:
    """Equal but for case and runs of spaces."""
    return first.casefold().split() == second.casefold().split()


def _heading(swipe: AitwAction) -> tuple[bool, bool]:
    """Whether it is vertical, as a tie is, and whether it runs forward on its axis."""
    down, across = (end - start for start, end in zip(swipe.touch_yx, swipe.lift_yx, strict=True))
    vertical = abs(down) >= abs(across)
    return vertical, (down if vertical else across) > 0


def _within(point_yx: tuple[float, float], box: Sequence[float]) -> bool:
    """Whether a point is in the enlarged box. One pushed against the top or left edge keeps its full size."""
    top, left, height, width = box
    return _spans(top, height, point_yx[0]) and _spans(left, width, point_yx[1])


def _spans(start: float, size: float, value: float) -> bool:
    low = max(0.0, start - size * _ENLARGEMENT / 2)
    return low <= value <= low + min(1.0, size + size * _ENLARGEMENT)

"""How far a finger's movement scrolls a list. Distances are in dp."""

from random import Random

TOUCH_SLOP = 8.0
LONG_PRESS_SECONDS = 0.5
_SLOWEST_FLING = 250.0
_FASTEST_FLING = 8000.0
# As in Android's OverScroller, a fling's distance grows with this power of its speed. The factor
# is lower than Android's, so that an ordinary swipe moves a list by less than its height.
_FLING_POWER = 1.736
_FLING_FACTOR = 0.0006


def scroll_distance(drag: float, seconds: float, random: Random) -> float:
    """The drag less the touch slop, plus a fling that varies a little. It has the drag's sign."""
    length = abs(drag)
    if length <= TOUCH_SLOP:
        return 0.0
    speed = min(length / max(seconds, 0.01), _FASTEST_FLING)
    fling: float = _FLING_FACTOR * max(0.0, speed - _SLOWEST_FLING) ** _FLING_POWER
    distance = length - TOUCH_SLOP + fling * random.uniform(0.85, 1.15)
    return distance if drag > 0 else -distance

"""How long a swipe may take on Android."""

import math

from backtrack_agent.screen.actions import Swipe

_SLOP_DP = 8
# Half of the shortest long press. The slowest drag is then 40 dp a second, which is still too slow to fling.
_SECONDS_IN_SLOP = 0.2
_LONGEST_SECONDS = 5.0


def slops_long(swipe: Swipe, density: float) -> float:
    """Its length in touch slops. Until a finger has moved by one, Android takes it for a tap or a long press."""
    return math.hypot(swipe.x2 - swipe.x1, swipe.y2 - swipe.y1) / (_SLOP_DP * density)


def swipe_seconds(swipe: Swipe, density: float) -> float:
    """The time asked for, or less if the finger would linger in the slop."""
    return min(swipe.seconds, _LONGEST_SECONDS, slops_long(swipe, density) * _SECONDS_IN_SLOP)

"""Coordinate frames: from a model's numbers to device pixels and back, and the size of the picture it is sent."""

import math
from dataclasses import dataclass, replace

from backtrack_agent.errors import UnreadableReply
from backtrack_agent.screen.actions import Action, LongPress, Swipe, Tap, TypeText

Size = tuple[int, int]
Point = tuple[int, int]

_MOST_PATCHES = 1280
_LEAST_PATCHES = 100


@dataclass(frozen=True)
class CoordinateFrame:
    span: int | None
    """The number that stands for the full width or height. None: pixels of the picture that was sent."""
    patch: int = 28
    """The side, in pixels, that the model rounds a picture to."""

    def picture_size(self, screen: Size) -> Size:
        """A size that the model's own resizing leaves alone, so that pixel coordinates hold."""
        width, height = max(screen[0], 1) / self.patch, max(screen[1], 1) / self.patch
        across, down = max(1, round(width)), max(1, round(height))
        if across * down > _MOST_PATCHES:
            scale = math.sqrt(_MOST_PATCHES / (width * height))
            across, down = max(1, math.floor(width * scale)), max(1, math.floor(height * scale))
        elif across * down < _LEAST_PATCHES:
            scale = math.sqrt(_LEAST_PATCHES / (width * height))
            across, down = math.ceil(width * scale), math.ceil(height * scale)
        return across * self.patch, down * self.patch

    def extent(self, screen: Size) -> Size:
        return self.picture_size(screen) if self.span is None else (self.span, self.span)

    def to_device(self, x: float, y: float, screen: Size) -> Point:
        """The pixel at a model's point. The far edge counts as on the screen, also as 1000 in a 0-999 frame."""
        width, height = self.extent(screen)
        most_x, most_y = (width, height) if self.span is None else (1000, 1000)
        if not (0 <= x <= most_x and 0 <= y <= most_y):
            raise UnreadableReply(f"The point is off the screen: x goes from 0 to {width} and y from 0 to {height}.")
        return min(round(x / width * screen[0]), screen[0] - 1), min(round(y / height * screen[1]), screen[1] - 1)

    def from_device(self, x: int, y: int, screen: Size) -> Point:
        width, height = self.extent(screen)
        return round(x / max(screen[0], 1) * width), round(y / max(screen[1], 1) * height)

    def stroke(self, swipe: Swipe, screen: Size) -> tuple[Point, Point]:
        """A swipe's start and end in this frame."""
        return self.from_device(swipe.x1, swipe.y1, screen), self.from_device(swipe.x2, swipe.y2, screen)

    def reframed(self, action: Action, screen: Size) -> Action:
        """An action with the point that it touches in this frame, to be put into words."""
        if isinstance(action, Tap | LongPress):
            x, y = self.from_device(action.x, action.y, screen)
            return replace(action, x=x, y=y)
        if isinstance(action, TypeText) and action.point:
            return replace(action, point=self.from_device(*action.point, screen))
        return action

"""Rectangles in device pixels."""

from collections.abc import Iterable
from typing import NamedTuple


class Rect(NamedTuple):
    """Left and top are inside the rectangle; right and bottom are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, rects: Iterable["Rect"]) -> "Rect":
        """The smallest rectangle that holds one or more others."""
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> int:
        return max(0, self.right - self.left)

    @property
    def height(self) -> int:
        return max(0, self.bottom - self.top)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def center(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def contains(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def holds(self, other: "Rect") -> bool:
        """Whether all of `other` is inside."""
        return self[0] <= other[0] and self[1] <= other[1] and other[2] <= self[2] and other[3] <= self[3]

    def clip(self, other: "Rect") -> "Rect":
        """The part inside `other`, of area 0 if there is none."""
        return Rect(max(self[0], other[0]), max(self[1], other[1]), min(self[2], other[2]), min(self[3], other[3]))

    def iou(self, other: "Rect") -> float:
        """Intersection over union."""
        shared = self.clip(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0

    def at(self, across: float, down: float) -> tuple[int, int]:
        """The point at these fractions of the width and height."""
        return self.left + int(self.width * across), self.top + int(self.height * down)

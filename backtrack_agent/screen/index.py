"""Finding the rectangles under a point without looking at all of them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from backtrack_agent.screen.geometry import Rect

T = TypeVar("T")


class RectIndex(Generic[T]):
    """Items by their rectangles.

    There is a grid for each size of rectangle, with cells just larger than it. A rectangle therefore lies in at most
    four cells, and a cell holds few rectangles that do not overlap, whether they are thin rows or tiny icons.
    """

    def __init__(self, items: Iterable[tuple[Rect, T]]) -> None:
        self._grids: dict[tuple[int, int], defaultdict[tuple[int, int], list[tuple[Rect, T]]]] = {}
        for rect, item in items:
            if not rect.area:
                continue
            x_bits, y_bits = rect.width.bit_length(), rect.height.bit_length()
            grid = self._grids.setdefault((x_bits, y_bits), defaultdict(list))
            for column in {rect.left >> x_bits, (rect.right - 1) >> x_bits}:
                for row in {rect.top >> y_bits, (rect.bottom - 1) >> y_bits}:
                    grid[column, row].append((rect, item))

    def at(self, x: int, y: int) -> list[T]:
        """The items whose rectangles contain the point, in no particular order."""
        return [
            item
            for (x_bits, y_bits), grid in self._grids.items()
            for (left, top, right, bottom), item in grid.get((x >> x_bits, y >> y_bits), ())
            if left <= x < right and top <= y < bottom
        ]

"""Comparing pages that have only a picture: one screen or two, where they differ, and how far one is scrolled."""

from collections import Counter, defaultdict
from collections.abc import Set

from PIL import Image

from backtrack_agent.recovery.distance import repainted
from backtrack_agent.screen import pictures
from backtrack_agent.screen.compare import opaque_areas
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

# Two states of one screen differ in at most this share of the cells that have anything drawn in them.
_MOST_CHANGED = 0.25
# A page that is nearly bare can still differ by a control's worth of cells.
_FEW_CELLS = 12
_COLUMNS = 24
_LEAST_LINES, _MOST_TWINS = 12, 6


def is_picture_only(page: Page) -> bool:
    return page.picture is not None and opaque_areas(page) == [page.bounds]


def unlikeness(one: Page, other: Page) -> float:
    """0 for equal pictures, up to 1 for two states of one screen, and more for different screens."""
    if one.package != other.package or one.thumbnail is None or other.thumbnail is None:
        return float("inf")
    if not (cells := repainted(one, other)):
        return 0
    drawn = pictures.drawn_cells(one.thumbnail, one.size) | pictures.drawn_cells(other.thumbnail, one.size)
    return len(cells) / max(_FEW_CELLS, _MOST_CHANGED * len(drawn))


def resembles(one: Page, other: Page) -> bool:
    return unlikeness(one, other) <= 1


def patches(cells: Set[Rect]) -> list[Rect]:
    """The boxes around the groups of cells that touch."""
    boxes: list[Rect] = []
    for cell in sorted(cells):
        while touching := [box for box in boxes if gap_between(box, cell) == 0]:
            boxes, cell = [box for box in boxes if box not in touching], Rect.around([cell, *touching])
        boxes.append(cell)
    return boxes


def gap_between(one: Rect, other: Rect) -> int:
    return max(one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom, 0)


def scrolled_by(first: Page, second: Page) -> int | None:
    """How far down the first picture's content lies in the second, if enough of its lines have moved together."""
    if first.package != second.package or first.size != second.size or not (first.screenshot and second.screenshot):
        return None
    old, new = (_lines(image, first.size[1]) for image in (first.screenshot, second.screenshot))
    moved = [y for y, (one, other) in enumerate(zip(old, new, strict=True)) if one != other]
    where = defaultdict(list)
    for y in moved:
        where[new[y]].append(y)
    votes = Counter(to - y for y in moved if len(where[old[y]]) <= _MOST_TWINS for to in where[old[y]])
    if not votes:
        return None
    shift, count = votes.most_common(1)[0]
    shared = [y for y in moved if moved[0] <= y + shift <= moved[-1] and len(set(old[y])) > 1]
    agreeing = sum(old[y] == new[y + shift] for y in shared)
    return shift if count >= _LEAST_LINES and agreeing * 2 >= len(shared) else None


def _lines(image: Image.Image, height: int) -> list[bytes]:
    """A coarse signature of each line of pixels, without the edge where a scroll bar runs."""
    body = image.convert("L").crop((0, 0, image.width * 19 // 20, image.height))
    data = body.resize((_COLUMNS, height), Image.Resampling.BOX).point(lambda level: level >> 3).tobytes()
    return [data[at : at + _COLUMNS] for at in range(0, len(data), _COLUMNS)]

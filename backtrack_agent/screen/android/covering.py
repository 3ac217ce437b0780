"""Leaving out the views that others hide. Android keeps them in the tree and reports them as visible.

A tree does not say what is opaque, so this goes by two signs: a panel that takes the taps for all of a view, and a
page whose content is drawn across another page's words.
"""

from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Literal, NamedTuple

from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.index import RectIndex
from backtrack_agent.screen.platform import Marks
from backtrack_agent.screen.stacking import Position, is_above, is_inside
from backtrack_agent.screen.tree import Node

# Shares of the window's area: the least that a page has, and the least that a dimmed background has.
_PAGE_SHARE, _SCRIM_SHARE = 0.25, 0.5
# Pages are compared pair by pair, so only the topmost few of a pile are.
_MOST_PAGES = 8
_NOWHERE = Rect(0, 0, 0, 0)
_Level = Literal["page", "row", "part"]
"""Whether a view lies directly on a page, is a row of a list, or is a part of a row or a button."""


class _Cover(NamedTuple):
    area: Rect
    position: Position
    hides_words: bool
    """A scrim takes the taps, but what it dims can still be read."""


def without_covered(window: Node, marks: Callable[[Node], Marks]) -> Node:
    """The window with each hidden view emptied. It keeps its place, so that its siblings keep their slots."""
    return _Uncovering(window, marks).visible(window, (), (), "page")


class _Uncovering:
    def __init__(self, window: Node, marks: Callable[[Node], Marks]) -> None:
        self._window, self._marks = window.bounds, marks
        self._panels = RectIndex((cover.area, cover) for cover in self._panels_in(window))

    def visible(self, node: Node, position: Position, under_pages: tuple[Rect, ...], level: _Level) -> Node:
        """`under_pages` are the areas in which other pages lie over this view."""
        is_under_page = any(area.holds(node.bounds) for area in under_pages)
        if node.bounds.area and (is_under_page or self._is_under_panel(node, position, level)):
            return Node(node.class_name, _NOWHERE, resource_id=node.resource_id, drawing_order=node.drawing_order)
        if not node.children:
            return node
        is_small = node.bounds.area < self._window.area * _PAGE_SHARE
        if self._is_list(node):
            level = "row"
        elif is_small and (node.clickable or level == "row"):
            level = "part"
        stacked = {} if is_small else self._stacked_pages(node)
        children = tuple(
            self.visible(child, (*position, (at, child.drawing_order)), under_pages + stacked.get(at, ()), level)
            for at, child in enumerate(node.children)
        )
        unchanged = all(new is old for new, old in zip(children, node.children, strict=True))
        return node if unchanged else node._replace(children=children)

    def _is_list(self, node: Node) -> bool:
        return node.scrollable or "list" in self._marks(node)

    def _panels_in(self, window: Node) -> Iterator[_Cover]:
        """The tappable views that can hide others. A floating button or a snackbar soon gives way, so it does not."""
        pending: list[tuple[Node, Position, Rect]] = [(window, (), window.bounds)]
        while pending:
            node, position, clip = pending.pop()
            if self._marks(node) & {"floating", "passing"}:
                continue
            area = node.bounds.clip(clip)
            is_wide = area.width * 2 >= self._window.width
            if node.clickable and node.enabled and (is_wide or node.children):
                has_words = any(map(_has_words, node.walk()))
                is_large = area.area >= self._window.area * _SCRIM_SHARE
                # A small one with no words is often a clear sheet that takes the taps for a card beneath it.
                if has_words or is_large:
                    yield _Cover(area, position, hides_words=has_words)
            clip = area if self._is_list(node) else clip
            pending += ((child, (*position, (at, child.drawing_order)), clip) for at, child in enumerate(node.children))

    def _is_under_panel(self, node: Node, position: Position, level: _Level) -> bool:
        is_control = node.clickable or node.editable or node.checkable
        # A row keeps its words for as long as any of it shows, or it would change its name as it scrolls.
        if not is_control and level == "part":
            return False
        return any(
            panel.area.holds(node.bounds)
            and (is_control or panel.hides_words)
            and is_above(panel.position, position)
            and not is_inside(panel.position, position)
            for panel in self._panels.at(*node.bounds.center)
        )

    def _stacked_pages(self, parent: Node) -> dict[int, tuple[Rect, ...]]:
        """For each child that is a page, the areas in which its siblings hide it."""
        least = self._window.area * _PAGE_SHARE
        pages = [(at, child) for at, child in enumerate(parent.children) if child.bounds.area >= least]
        hidden: dict[int, tuple[Rect, ...]] = {}
        for (upper_at, upper), (lower_at, lower) in permutations(pages[-_MOST_PAGES:], 2):
            above = is_above(((upper_at, upper.drawing_order),), ((lower_at, lower.drawing_order),))
            if above is None:
                # Siblings with equal bounds cannot be sorted by place, so they stay in the order of being added.
                above = upper.bounds == lower.bounds and upper_at > lower_at
            if above and upper.bounds.clip(lower.bounds).area and (area := self._area_hidden(upper, lower)):
                hidden[lower_at] = (*hidden.get(lower_at, ()), area)
        return hidden

    def _area_hidden(self, upper: Node, lower: Node) -> Rect | None:
        """Where one page hides another. None if it may be a clear layer, such as one that holds a toolbar."""
        painted = [node for node in upper.walk() if self._paints(node)]
        words = [node.bounds for node in painted if _has_words(node)]
        if len(words) < 2:
            return None
        extent = Rect.around(node.bounds for node in painted)
        # A page's content starts at its top and goes well down it. A sheet's or a bar's does not.
        fills = extent.top - upper.bounds.top < upper.bounds.height * 0.15 < extent.height * 0.5
        area = upper.bounds if fills else upper.bounds._replace(top=extent.top, bottom=extent.bottom)
        beneath = [(text, in_list) for text, in_list in self._words_in(lower) if area.holds(text)]
        paint = RectIndex((node.bounds, node) for node in painted)
        overdrawn = sum(bool(paint.at(*text.center)) for text, _ in beneath)
        if overdrawn >= max(2, len(beneath) / 2):
            return area if fills else extent
        # Rows can pass under a toolbar's words. Words that cannot move are never laid under others on purpose.
        fixed = RectIndex((text, text) for text, in_list in beneath if not in_list)
        collides = any(text.iou(other) > 0.2 for text in words for other in fixed.at(*text.at(0.1, 0.5)))
        return area if collides and fills else None

    def _paints(self, node: Node) -> bool:
        if not node.bounds.area:
            return False
        is_small = node.bounds.area < self._window.area * _PAGE_SHARE
        return bool(self._marks(node) & {"icon", "canvas"}) or (is_small and (node.clickable or _has_words(node)))

    def _words_in(self, page: Node) -> Iterator[tuple[Rect, bool]]:
        """The bounds of each view that has words, and whether it scrolls."""
        pending = [(page, False)]
        while pending:
            node, in_list = pending.pop()
            if _has_words(node) and node.bounds.area:
                yield node.bounds, in_list
            pending += ((child, in_list or self._is_list(node)) for child in node.children)


def _has_words(node: Node) -> bool:
    return bool(node.text or node.description)

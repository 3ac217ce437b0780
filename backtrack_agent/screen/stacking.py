"""Which of two views is drawn on top of the other."""

Position = tuple[tuple[int, int], ...]
"""Where a view is in a page's tree: its index and drawing order at each level, from its window down."""


def is_inside(inner: Position, outer: Position) -> bool:
    """Whether one view is the other, or a part of it."""
    return inner[: len(outer)] == outer


def is_above(one: Position, other: Position) -> bool | None:
    """Whether one view is drawn over the other. A part is over its whole. None if the tree does not say.

    The order of siblings in a tree does not tell, because Android sorts them by where they are on the screen.
    """
    for (index, order), (other_index, other_order) in zip(one, other, strict=False):
        if index != other_index:
            return order > other_order if order and other_order and order != other_order else None
    return len(one) > len(other)

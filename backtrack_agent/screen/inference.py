"""What a tree leaves unsaid and the layout shows: words that take taps, and progress that stands still."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.index import RectIndex
from backtrack_agent.screen.stacking import Position, is_above, is_inside

if TYPE_CHECKING:
    from backtrack_agent.screen.elements import Element

_FEWEST_ENTRIES = 3
_LONGEST_ENTRY = 32
_AMOUNT = re.compile(r"\d\s?[%％]|\d\D{0,4}(/| of )\s?\D?\d")
# A caption comes within this many elements of its progress bar, in reading order.
_NEARBY = 4


def with_inferences(elements: list["Element"], screen: Rect) -> tuple["Element", ...]:
    for at in {*_menu_entries(elements, screen), *_words_on_wordless_controls(elements, screen)}:
        elements[at] = elements[at]._replace(tappable=True)
    for at, element in enumerate(elements):
        if element.role == "progress" and not element.value:
            nearby = elements[max(0, at - _NEARBY) : at + _NEARBY + 1]
            elements[at] = element._replace(value=_amount_shown(element, nearby, screen))
    return tuple(elements)


def _menu_entries(elements: Sequence["Element"], screen: Rect) -> Iterator[int]:
    """The rows of a side menu or a strip that handles touches itself, so that none reports a click.

    A wide list of texts is left alone, because it is usually there to be read.
    """
    groups: defaultdict[int | Position, list[int]] = defaultdict(list)
    for at, element in enumerate(elements):
        if element.owner is None and element.role not in ("image", "list"):
            groups[element.position[:-1] if element.scroller is None else element.scroller].append(at)
    for holder, members in groups.items():
        rows = [elements[at] for at in members]
        if len(rows) < _FEWEST_ENTRIES or not all(map(_could_be_entry, rows)):
            continue
        if isinstance(holder, int):
            area = elements[holder].bounds
            is_strip = area.height <= screen.height * 0.12 and len({row.bounds.top for row in rows}) == 1
            is_menu = is_strip or area.width <= screen.width * 0.5
        else:
            # With no list around them, only their column at the screen's side and their even spacing tell.
            steps = [b.bounds.top - a.bounds.top for a, b in pairwise(rows)]
            column = Rect.around(row.bounds for row in rows)
            beside_content = any(e.bounds.left >= column.right for e in elements[members[-1] + 1 :][:_NEARBY])
            is_even = min(steps) > 0 and max(steps) - min(steps) <= 2
            is_menu = is_even and column.right <= screen.width * 0.35 and beside_content and len(rows) > _FEWEST_ENTRIES
        if is_menu:
            yield from members


def _could_be_entry(element: "Element") -> bool:
    return (
        element.role == "text" and len(element.label) <= _LONGEST_ENTRY and not element.label.endswith((".", "。", ":"))
    )


def _words_on_wordless_controls(elements: Sequence["Element"], screen: Rect) -> Iterator[int]:
    """Texts that lie on a tappable picture without being part of it. People name such a place by its words."""
    wordless = (e for e in elements if e.role == "button" and e.tappable and not e.node.children)
    grounds = RectIndex(
        (e.bounds, e) for e in wordless if not (e.node.text or e.node.description) and e.bounds.area < screen.area / 2
    )
    for at, text in enumerate(elements):
        if text.role == "text" and text.owner is None:
            under = (ground for ground in grounds.at(*text.bounds.center) if ground.bounds.holds(text.bounds))
            if any(not is_inside(g.position, text.position) and not is_above(g.position, text.position) for g in under):
                yield at


def _amount_shown(progress: "Element", nearby: Sequence["Element"], screen: Rect) -> str:
    """The figure in a ring or beside a bar. A plain dump gives progress no value, as if it were a spinner."""
    box = progress.bounds
    if _AMOUNT.search(progress.node.description):
        return progress.node.description
    # A bar from edge to edge shows that the page is loading, whatever number happens to be near it.
    is_bar = 4 * box.height < box.width < screen.width * 0.98
    for text in nearby:
        if text.role != "text" or not any(map(str.isdigit, text.label)) or text.label.endswith(("…", "...")):
            continue
        reach = 2 * text.bounds.height
        is_beside = text.bounds.clip(
            Rect(box.left - reach, box.top - reach, box.right + reach, box.bottom + reach)
        ).area
        is_caption = is_bar and text.scroller == progress.scroller and text.row == progress.row
        if box.holds(text.bounds) or (is_beside and (is_caption or _AMOUNT.search(text.label))):
            return text.label
    return ""

"""The words that tell which record a control belongs to: those of the row or card around it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from backtrack_agent.recovery.signs import is_worded
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.stacking import Position, is_inside

_MOST_TEXTS = 4


def leading_words(texts: Sequence[str]) -> list[str]:
    """The ways to call a row: by its first text, by its first two, and so on.

    A later text alone will not do, since one record's subtitle can be another's name. A single letter is an avatar.
    """
    texts = [" ".join(text.split()) for text in dict.fromkeys(texts) if text.strip()]
    if len(texts) > 1 and len(texts[0]) == 1 and texts[0].isascii() and texts[0].isalpha():
        texts = texts[1:]
    return [", ".join(texts[:count]) for count in range(1, min(len(texts), _MOST_TEXTS) + 1)]


def rows_around(element: Element, page: Page) -> list[list[str]]:
    """The `leading_words` of each view around an element that is still about one record, from the nearest out.

    `Element.row` is the outermost of these at best. A list's child can be a whole section, and a card need be in none.
    """
    groups = list(_groups_around(element, page))
    found = [words for group in groups if (words := leading_words(_captions(element, group, page)))]
    if not found and groups:
        # A table's row can be all links and buttons. Its own are those that no other row has.
        counts = Counter(e.name for e in page.elements if e.role == "button")
        links = (e for e in groups[-1] if e.role == "button" and is_worded(e) and not _is_related(e, element))
        found = [leading_words([link.name for link in links if counts[link.name] == 1])]
    return [*filter(None, found)] or [*filter(None, [leading_words(_beside(element, page))])]


def texts_of_row(element: Element, page: Page) -> list[str]:
    """All the texts of the record that an element is part of."""
    return max((_captions(element, group, page) for group in _groups_around(element, page)), key=len, default=[])


def is_whole_row(element: Element, page: Page) -> bool:
    """Whether a control is a record itself, and so needs no row to be known by."""
    if element.is_push_button or element.owner is not None:
        return False
    if element.bounds.width * 2 <= page.size[0]:
        return bool(element.row) and element.node.bounds == element.row_bounds
    return element.row == element.name or _has_like_neighbour(element.position, page)


def _groups_around(element: Element, page: Page) -> Iterator[list[Element]]:
    outermost = 1 if element.scroller is None else len(page.elements[element.scroller].position)
    for depth in range(len(element.position) - 1, outermost, -1):
        holder = element.position[:depth]
        group = [e for e in page.elements if is_inside(e.position, holder)]
        has_twin = any((e.role, e.name) == (element.role, element.name) and not _is_related(e, element) for e in group)
        if has_twin or any(e.role == "list" and (e.node.scrollable or not element.row) for e in group):
            return
        if element.row and not all(e.row_bounds == element.row_bounds for e in group):
            return
        # Outside a list, a view that large is the page itself.
        is_large = Rect.around(e.bounds for e in group).area * 2 > page.bounds.area or len(group) == len(page.elements)
        if is_large and not element.row and not _has_like_neighbour(holder, page):
            return
        yield group
        if _captions(element, group, page) and _has_like_neighbour(holder, page):
            return


def _has_like_neighbour(holder: Position, page: Page) -> bool:
    """Whether another view beside this one begins with the same kinds of things, as the records of a list do."""
    roles: defaultdict[Position, list[str]] = defaultdict(list)
    for element in page.elements:
        if is_inside(element.position, holder[:-1]) and len(element.position) >= len(holder):
            roles[element.position[: len(holder)]].append(element.role)
    own = roles.pop(holder)
    return any("text" in other and own[: len(other)] == other[: len(own)] for other in roles.values())


def _is_related(one: Element, other: Element) -> bool:
    return is_inside(one.position, other.position) or is_inside(other.position, one.position)


def _captions(element: Element, group: Sequence[Element], page: Page) -> list[str]:
    """The texts of a group, but for the element's own and those of push buttons, which every row repeats."""

    def is_caption(text: Element) -> bool:
        control = text if text.owner is None else page.elements[text.owner]
        has_words = text.role == "text" or (text.role == "button" and bool(text.node.text))
        return has_words and not (control.is_push_button and not _is_related(control, element))

    return [e.name for e in group if not _is_related(e, element) and is_caption(e)]


def _beside(element: Element, page: Page) -> list[str]:
    """Where no view groups a record: the texts on the element's line, or else those directly above it."""
    box = element.bounds

    def is_loose(text: Element) -> bool:
        return text.role == "text" and text.owner is None and text.scroller == element.scroller and text is not element

    if level := [e.name for e in page.elements if is_loose(e) and box.top <= e.bounds.center[1] < box.bottom]:
        return level
    earlier = list(takewhile(lambda e: e is not element, page.elements))
    above = list(takewhile(is_loose, (e for e in reversed(earlier) if e.role != "image")))
    if not above or not 0 <= box.top - above[0].bounds.bottom <= box.height:
        return []
    return [text.name for text in reversed(above) if text.label != page.title or len(above) == 1]

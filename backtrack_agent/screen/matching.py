"""Pairing the elements of two pages, and telling a scroll from a change of content."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from functools import cache, partial
from math import dist

from backtrack_agent.screen.changes import Change
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

Pair = tuple[Element, Element]
Shift = tuple[int, int]
_JITTER = 2


@dataclass
class Matching:
    before: Page
    after: Page
    pairs: list[Pair]
    removed: list[Element]
    added: list[Element]
    same_screen: bool = True
    scrolls: list[Change] = field(default_factory=list)
    moved: list[Pair] = field(default_factory=list)


def match_elements(before: Page, after: Page) -> Matching:
    unpaired = {element.key: element for element in after.elements}
    pairs, removed = [], []
    for old in before.elements:
        if (new := unpaired.pop(old.key, None)) is None:
            removed.append(old)
        else:
            pairs.append((old, new))
    matching = Matching(before, after, pairs, removed, list(unpaired.values()))
    matching.same_screen = _is_one_screen(matching)
    if matching.same_screen:
        _explain_scrolls(matching)
        _pair_by_slot(matching)
        _excuse_keyboard(matching)
        matching.moved = [pair for pair in matching.pairs if _has_moved(*pair)]
    return matching


def _is_one_screen(matching: Matching) -> bool:
    """One screen keeps its app, its window, its heading (but for counts) and most of what does not scroll."""
    before, after = matching.before, matching.after
    if before.package != after.package or len(before.windows.content) != len(after.windows.content):
        return False
    if not matching.removed and not matching.added:
        return True
    if before.activity and after.activity and before.activity != after.activity:
        return False
    if _letters(before.title) != _letters(after.title) and not _only_gained_a_message(before, after):
        return False
    kept = sum(old.scroller is None for old, _ in matching.pairs)
    gone, new = ({e.slot for e in side if e.scroller is None} for side in (matching.removed, matching.added))
    return kept + len(gone & new) / 2 >= min(len(gone), len(new)) and bool(matching.pairs or gone & new)


def _only_gained_a_message(one: Page, other: Page) -> bool:
    """On a page with no heading, words that come up far down it pass for its title."""
    plain, titled = (other, one) if one.title else (one, other)
    if plain.title or titled.is_dialog:
        return False
    return all(e.bounds.top * 2 > titled.size[1] for e in titled.elements if e.label == titled.title)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _shift(old: Element, new: Element) -> Shift | None:
    """How far an element moved, or None if its size changed too, as it does when an edge clips it."""
    a, b = old.bounds, new.bounds
    if a == b:
        return 0, 0
    if abs(a.width - b.width) > _JITTER or abs(a.height - b.height) > _JITTER:
        return None
    across, down = b.left - a.left, b.top - a.top
    return across if abs(across) > _JITTER else 0, down if abs(down) > _JITTER else 0


def _has_moved(old: Element, new: Element) -> bool:
    """Bounds are rounded, so of rows that lie a fraction over the jitter away, some are within it and some not."""
    return max(map(abs, _shift(old, new) or (0, 0))) > _JITTER + 1


def _explain_scrolls(matching: Matching) -> None:
    """Replace what entered or left a list by scrolling with one change."""
    before, after = matching.before.elements, matching.after.elements
    repeated = {element.key[:4] for element in (*before, *after) if element.key[4]}
    votes: defaultdict[int | None, Counter[Shift | None]] = defaultdict(Counter)
    for old, new in matching.pairs:
        if new.key[:4] not in repeated and new.role != "image":
            votes[new.scroller][_shift(old, new)] += 1
    # A row can also scroll under a bar that lies over its list, or out from under it.
    hidden_before, hidden_after = (cache(partial(_covered_keys, page)) for page in (matching.before, matching.after))
    index_before, index_after = ({e.key: i for i, e in enumerate(side)} for side in (before, after))
    removed, added = _by_list(matching.removed), _by_list(matching.added)
    frame_is_unchanged = _frame_is_unchanged(matching)
    scrolled: dict[tuple[int, int], Shift | None] = {}
    went: list[Element] = []
    arrived: list[Element] = []
    for old, new in [pair for pair in matching.pairs if pair[1].role == "list"]:
        inside_old, inside_new = index_before[old.key], index_after[new.key]
        gone, came = removed[inside_old], added[inside_new]
        shifts = Counter({shift: count for shift, count in votes[inside_new].items() if shift})
        if not (old.node.scrollable or new.node.scrollable):
            continue
        if shifts:
            (shift, _), *_ = shifts.most_common(1)
            count = sum(number for other, number in shifts.items() if dist(shift, other) <= _JITTER)
            if shift == (0, 0) or count < shifts.total() * 0.8 or shifts[0, 0]:
                continue
            back = (-shift[0], -shift[1])
            gone = [e for e in gone if _at_edge(e, shift, old.bounds, new.bounds) or e.key[:4] in hidden_after()]
            came = [e for e in came if _at_edge(e, back, new.bounds, old.bounds) or e.key[:4] in hidden_before()]
            matching.scrolls.append(Change("scroll", _scroll_words(shift), old, new, new.bounds, shift))
        elif gone and came and old.node.scrollable and new.node.scrollable and frame_is_unchanged:
            matching.scrolls.append(Change("scroll", "the list shows other rows", old, new, new.bounds))
        else:
            continue
        went += gone
        arrived += came
        scrolled[inside_old, inside_new] = matching.scrolls[-1].shift
    _drop(matching, went, arrived)
    _pair_look_alikes(matching, scrolled, repeated)


def _by_list(elements: Iterable[Element]) -> defaultdict[int | None, list[Element]]:
    grouped = defaultdict(list)
    for element in elements:
        grouped[element.scroller].append(element)
    return grouped


def _covered_keys(page: Page) -> set[tuple[str, ...]]:
    return {element.key[:4] for element in page.covered}


def _pair_look_alikes(
    matching: Matching, scrolled: dict[tuple[int, int], Shift | None], repeated: Set[tuple[str, ...]]
) -> None:
    """Look-alikes are told apart by their order, which a scroll upsets. Pair them by where the scroll took them.

    `scrolled` gives how far each list moved, by its index on the two pages.
    """
    lists = {inside_new for _, inside_new in scrolled}
    matching.pairs = [p for p in matching.pairs if p[1].scroller not in lists or p[1].key[:4] not in repeated]
    olds = _by_list(element for element in matching.before.elements if element.key[:4] in repeated)
    pairs = [
        (old, new)
        for (inside_old, inside_new), shift in scrolled.items()
        if shift
        for old in olds[inside_old]
        for new in matching.after.elements_at(old.bounds.center[0] + shift[0], old.bounds.center[1] + shift[1])
        if new.scroller == inside_new and old.key[:4] == new.key[:4]
        if (moved := _shift(old, new)) and dist(moved, shift) <= _JITTER
    ]
    matching.pairs.extend(pairs)
    _drop(matching, [old for old, _ in pairs], [new for _, new in pairs])


def _frame_is_unchanged(matching: Matching) -> bool:
    """With no row in common, other rows are a long scroll only if no tab or search box changed beside them."""
    outside = ((old, new) for old, new in matching.pairs if new.scroller is None or new.role == "tab")
    return all((old.state, old.value) == (new.state, new.value) for old, new in outside)


def _at_edge(element: Element, shift: Shift, view: Rect, other_view: Rect) -> bool:
    """Whether the scroll cuts this element's row, on its own page or the other. A cut row can lose its name."""
    here = element.row_bounds
    there = Rect(here.left + shift[0], here.top + shift[1], here.right + shift[0], here.bottom + shift[1])
    if shift[1]:
        return any(r.top <= v.top or r.bottom >= v.bottom for r, v in ((here, view), (there, other_view)))
    return any(r.left <= v.left or r.right >= v.right for r, v in ((here, view), (there, other_view)))


def _scroll_words(shift: Shift) -> str:
    across, down = shift
    if abs(across) > abs(down):
        return f"the list scrolled {'left' if across > 0 else 'right'} by {abs(across)} px"
    return f"the list scrolled {'up' if down > 0 else 'down'} by {abs(down)} px"


def _pair_by_slot(matching: Matching) -> None:
    """An element in the same place with other words is the same element, changed. Another tab's rows are not."""
    other_tab = any(new.role == "tab" and old.state != new.state for old, new in matching.pairs)
    came = {(e.slot, e.role): e for e in matching.added if not other_tab or e.scroller is None}
    pairs = [(old, came[old.slot, old.role]) for old in matching.removed if (old.slot, old.role) in came]
    matching.pairs.extend(pairs)
    _drop(matching, [old for old, _ in pairs], [new for _, new in pairs])


def _excuse_keyboard(matching: Matching) -> None:
    """What a keyboard pushes out of the window has not gone."""
    before, after = matching.before.keyboard, matching.after.keyboard
    if after and not before:
        _drop(matching, _pushed_out(matching.removed, matching.after, after), [])
    elif before and not after:
        _drop(matching, [], _pushed_out(matching.added, matching.before, before))


def _pushed_out(elements: list[Element], page: Page, keyboard: Rect) -> list[Element]:
    """Those that lie further down than the page with the keyboard could show them."""
    lowest_list = max((e.bounds.bottom for e in page.elements if e.role == "list"), default=keyboard.top)
    floor_of_rows = min(keyboard.top, lowest_list)
    return [e for e in elements if e.row_bounds.bottom > (keyboard.top if e.scroller is None else floor_of_rows)]


def _drop(matching: Matching, removed: list[Element], added: list[Element]) -> None:
    gone, came = {e.key for e in removed}, {e.key for e in added}
    matching.removed = [e for e in matching.removed if e.key not in gone]
    matching.added = [e for e in matching.added if e.key not in came]

"""Reading a set of like controls, such as chips, stars or a stepper's buttons, where no state says which is chosen."""

from backtrack_agent.recovery.distance import repainted, step_of
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import Move
from backtrack_agent.recovery.signs import controls, texts_of
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

_FEWEST_STARS = 5
_OWN_SHARE = 0.75


def former_choices(before: Page, tapped: Element, after: Page) -> list[Element]:
    """The controls that may have been chosen before `tapped` was, the likeliest first."""
    peers = _peers(tapped, before)
    selected = [other for other in peers if other.state == "selected"]
    if len(selected) == 1 and (chosen := in_the_place_of(tapped, after)) and chosen.state and not tapped.state:
        # A choice can be worded otherwise while it is in force.
        return selected
    if gained := _texts(find(tapped, after)) - _texts(tapped):
        # A tick that is a character has moved from one row to another.
        losers = [e for e in peers if (now := find(e, after)) and _texts(e) - _texts(now) == gained]
        if len(losers) == 1:
            return losers
    alike = [e for e in peers if (now := find(e, after)) and (now.bounds, now.label) == (e.bounds, e.label)]
    cells = repainted(before, after)
    marked = [other for other in alike if _is_repainted(other, cells, [tapped, *peers])]
    is_marked = _is_repainted(tapped, cells, peers)
    return marked * (is_marked and len(marked) == 1) + _former_rating(tapped, alike, marked, is_marked)


def _is_repainted(control: Element, cells: frozenset[Rect], peers: list[Element]) -> bool:
    """A cell of the picture that reaches well beyond a control may have changed with its neighbour."""
    own = (cell for cell in cells if control.bounds.clip(cell).area >= _OWN_SHARE * cell.area)
    return any(not any(e is not control and e.bounds.clip(cell).area for e in peers) for cell in own)


def _former_rating(tapped: Element, peers: list[Element], marked: list[Element], is_marked: bool) -> list[Element]:
    """Stars fill from the first, so the old rating lies at the far end of those that changed."""
    scale = sorted((e for e in (tapped, *peers) if e.bounds.top == tapped.bounds.top), key=lambda e: e.bounds.left)
    is_numbered = all(any(map(str.isdigit, star.name)) for star in scale)
    if len(scale) < _FEWEST_STARS or not (marked or is_numbered):
        return []
    at, count = scale.index(tapped), len(marked)
    if not is_marked:
        return marked[-1:] if marked == scale[at + 1 : at + 1 + count] else []
    return [scale[at - count - 1]] if count < at and marked == scale[at - count : at] else []


def across_the_number(move: Move, tapped: Element) -> Element | None:
    """A stepper's other button: as far from the number that changed as the tapped one is, on its other side."""
    x, y = tapped.bounds.center
    numbers = [c.before.bounds for c in move.diff.details if c.before and step_of(c)]
    reach = tapped.bounds.width / 2
    mirrored = (
        other
        for other in _peers(tapped, move.before)
        for number in numbers
        if other.bounds.top == tapped.bounds.top and number.top <= y < number.bottom
        if abs(other.bounds.center[0] + x - 2 * number.center[0]) <= reach and abs(number.center[0] - x) <= 5 * reach
    )
    return next(mirrored, None)


def in_the_place_of(control: Element, page: Page) -> Element | None:
    return next((other for other in controls(page) if other.bounds == control.bounds), None)


def _peers(control: Element, page: Page) -> list[Element]:
    return [
        other
        for other in controls(page)
        if other is not control and other.node.class_name == control.node.class_name and other.owner == control.owner
        if abs(other.bounds.area - control.bounds.area) <= control.bounds.area / 2
    ]


def _texts(element: Element | None) -> set[str]:
    return set(texts_of(element)) if element else set()

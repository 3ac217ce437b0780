"""How far a page is from being as it was before an action, by the tree and by the picture."""

import re

from backtrack_agent.recovery.signs import (
    controls,
    is_named_a_toggle,
    is_passing,
    is_restamp,
    is_wheel,
    lasting_changes,
    passing_text,
)
from backtrack_agent.screen.changes import Change
from backtrack_agent.screen.compare import changed_cells, compare
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

_NUMBER = re.compile(r"-?\d+")


def repainted(before: Page, after: Page) -> frozenset[Rect]:
    """Where two pictures differ, apart from what moves by itself or passes."""
    cells = changed_cells(before, after, [after.bounds]) - (before.motion | after.motion).cells
    moving = (before.motion | after.motion).slots
    elements = (*before.elements, *after.elements) if moving or passing_text(before) or passing_text(after) else ()
    skipped = [element.bounds for element in elements if element.slot in moving]
    skipped += [_band(element.bounds, after) for element in elements if element.passing]
    return frozenset(cell for cell in cells if not any(area.clip(cell).area for area in skipped))


def _band(words: Rect, page: Page) -> Rect:
    """What a passing message may cover: its background is larger than its words."""
    return page.bounds._replace(top=words.top - words.height, bottom=words.bottom + words.height)


def only_repainted(before: Page, after: Page) -> frozenset[Rect]:
    """Where the picture changed, if the tree did not. Beside a passing message, only a toggle's look is trusted."""
    diff = compare(before, after)
    cells = repainted(before, after) if all(map(is_passing, diff.details)) else frozenset()
    if diff.same:
        return cells
    toggles = [control.bounds for control in controls(before) if is_named_a_toggle(control)] if cells else []
    return frozenset(cell for cell in cells if any(toggle.contains(*cell.center) for toggle in toggles))


def remaining(before: Page, after: Page, now: Page) -> list[Change]:
    """Those of the changes from `before` to `after` that `now` still shows, or may."""
    first, diff = compare(before, after), compare(before, now)
    made = lasting_changes(first)
    if turned := [scroll for scroll in diff.of_kind("scroll") if scroll.after and is_wheel(scroll.after, now)]:
        wheels = {change.bounds for change in first.of_kind("scroll")}
        if turned := [scroll for scroll in turned if scroll.bounds in wheels]:
            return turned
    is_in_a_fixed_bar = made and all(e.scroller is None for c in made for e in (c.before, c.after) if e)
    if any(scroll.shift is None for scroll in diff.of_kind("scroll")) and not is_in_a_fixed_bar:
        return made
    if not made and before is not after and all(map(is_passing, first.details)):
        # Its whole line counts, since a try at one star or chip can change the others.
        lines = {cell.top for cell in only_repainted(before, after)}
        cells = {cell for cell in repainted(before, now) if cell.top in lines}
        return [Change("pixels", f"the picture changed around {Rect.around(cells).center}")] if cells else []
    touched = {mark for c in made for e in (c.before, c.after) if e for mark in (e.key, e.slot)}
    left = [change for change in lasting_changes(diff) if not is_restamp(change, now)]
    return [c for c in left if c.kind == "pixels" or any(e and {e.key, e.slot} & touched for e in (c.before, c.after))]


def still_changed(before: Page, after: Page, now: Page) -> list[str]:
    return [change.words for change in remaining(before, after, now)]


def distance(before: Page, after: Page, now: Page) -> float:
    """0 if nothing remains. Each change counts for 1 to 2, by how far off its number or how large its area is."""
    total = 0.0
    for change in remaining(before, after, now):
        size = len(repainted(before, now)) if change.kind == "pixels" else abs(step_of(change) or 0)
        total += 1 + size / (1 + size)
    return total


def step_of(change: Change) -> int | None:
    """By how much a number changed, if that is all that did."""
    if change.before is None or change.after is None:
        return None
    old, new = (element.value or element.name for element in (change.before, change.after))
    if old == new or _NUMBER.sub("#", old) != _NUMBER.sub("#", new):
        return None
    return sum(int(b[:18]) - int(a[:18]) for a, b in zip(_NUMBER.findall(old), _NUMBER.findall(new), strict=True))

"""Telling rows that are one control with other data from rows that only look alike, by where they were seen to lead."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from backtrack_agent.maps.model import Control, Screen

# Two rows can open one screen by chance, as a picture and the name beside it do.
_ROWS_TO_BE_SURE = 3


def groups_of(screen: Screen) -> list[list[Control]]:
    """The controls that look alike, each group from top to bottom."""
    groups = defaultdict(list)
    for control in screen.controls.values():
        if control.element:
            groups[control.group].append(control)
    return list(groups.values())


def like_rows(group: Sequence[Control]) -> dict[Control, Screen]:
    """The rows of a group that need no try, each with the screen that those like it opened.

    Once most of the tried rows agree, the last row is still tried, and so is each row beside one that led elsewhere.
    """
    opened = {at: row.leads_to for at, row in enumerate(group) if row.leads_to}
    if len(opened) < 2:
        return {}
    kinds = {at: _kind_of(screen) for at, screen in opened.items()}
    ((common, times),) = Counter(kinds.values()).most_common(1)
    if times < 2 or times * 2 < len(kinds):
        return {}
    wanted = {at + step for at, kind in kinds.items() if kind != common for step in (-1, 1)}
    if times < _ROWS_TO_BE_SURE or group[0].screen.seen_to_end:
        wanted.add(len(group) - 1)
    screen = next(opened[at] for at, kind in kinds.items() if kind == common)
    return {row: screen for at, row in enumerate(group) if at not in wanted and row.effect is None and not row.held}


def _kind_of(screen: Screen) -> object:
    """Two folders share no word, but the rows of each open one screen."""
    opened = Counter((c.group, c.leads_to) for c in screen.controls.values() if c.leads_to and c.element)
    return frozenset(key for key, times in opened.items() if times > 1) or screen

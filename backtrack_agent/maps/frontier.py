"""What is left to try on a screen, and how much each is worth."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum

from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.recovery.finding import MOST_DRAGS, upright_list
from backtrack_agent.recovery.signs import is_wheel, leads_out
from backtrack_agent.recovery.words import words
from backtrack_agent.screen.actions import Tap

Work = Control | Screen
"""A control to try, or a screen to scroll further down."""

# Two rows can open one screen by chance, as a picture and the name beside it do.
_ROWS_TO_BE_SURE = 3


class Promise(IntEnum):
    """All of an app's work at one level is done before any at the next, so a small budget goes on finding screens."""

    SCREEN = 0
    """It probably opens a screen."""
    MAYBE = 1
    VALUE = 2
    """It probably changes a value, or nothing."""


def untried(screen: Screen) -> Iterator[tuple[Work, Promise]]:
    """The controls that have not been tried, but for like rows, and then scrolling if the list may go on."""
    if screen.page.is_system:
        return
    groups = _groups(screen)
    for group in groups:
        is_idle = _is_idle(group)
        for control in _worth_trying(group):
            if control.effect is None and not control.held and not control.missing:
                yield control, Promise.VALUE if is_idle else _promise_of(control)
    scroller = upright_list(screen.page)
    if scroller and not is_wheel(scroller, screen.page) and not screen.seen_to_end and screen.drags < MOST_DRAGS:
        lowest = max(groups, key=lambda group: (group[-1].drags, len(group)), default=[])
        is_more_of_the_same = _common_screen(lowest) is not None or _is_idle(lowest)
        yield screen, Promise.VALUE if is_more_of_the_same else Promise.SCREEN


def like_rows(screen: Screen) -> dict[Control, Screen]:
    """The rows that were passed over, each with the screen that those like it opened."""
    passed: dict[Control, Screen] = {}
    for group in _groups(screen):
        if common := _common_screen(group):
            wanted = _worth_trying(group)
            passed |= {row: common for row in group if row.effect is None and not row.held and row not in wanted}
    return passed


def _groups(screen: Screen) -> list[list[Control]]:
    groups = defaultdict(list)
    for control in screen.controls.values():
        if control.element:
            groups[control.group].append(control)
    return list(groups.values())


def _common_screen(group: Sequence[Control]) -> Screen | None:
    """The screen that several of a group's controls opened, and most of those that opened any."""
    opened = Counter(control.leads_to for control in group if control.leads_to)
    return next((screen for screen, times in opened.items() if times > 1 and times * 2 >= opened.total()), None)


def _worth_trying(group: Sequence[Control]) -> Sequence[Control]:
    """All of a group until its rows act alike. Then its last row, and those beside a row that led elsewhere."""
    if (common := _common_screen(group)) is None:
        return group
    odd = [at for at, row in enumerate(group) if row.leads_to not in (None, common)]
    is_sure = sum(row.leads_to is common for row in group) >= _ROWS_TO_BE_SURE
    wanted = {at + step for at in odd for step in (-1, 1)}
    if not is_sure or common is not group[0].leads_to or group[0].screen.seen_to_end:
        wanted.add(len(group) - 1)
    return [row for at, row in enumerate(group) if at in wanted]


def _is_idle(group: Sequence[Control]) -> bool:
    """Whether a group's controls have been tried a few times, and none has merely opened a screen."""
    tried = [control for control in group if control.effect]
    return len(tried) > 1 and not any(c.leads_to and c.effect in ("view", "navigation") for c in tried)


def _promise_of(control: Control) -> Promise:
    element, page = control.element, control.page
    assert element is not None
    answers = (words().confirm, words().decline, words().acknowledge)
    if element.role in ("switch", "radio", "slider") or element.state == "selected" or leads_out(element, page):
        return Promise.VALUE
    if any(element.name in phrases for phrases in answers):
        return Promise.VALUE
    if element.role == "field" or not isinstance(control.action, Tap) or words().store.begin(element.name):
        return Promise.MAYBE
    return Promise.SCREEN

"""What is left to try in an app, and how likely each is to find a screen."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.like_rows import groups_of, like_rows
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.finding import MOST_DRAGS, upright_list
from backtrack_agent.recovery.frames import LASTING
from backtrack_agent.recovery.signs import is_row, is_wheel, is_worded, leads_out, texts_of
from backtrack_agent.recovery.words import words
from backtrack_agent.screen.actions import Tap

Work = Control | Screen
"""A control to try, or a screen to scroll further down."""


class Promise(IntEnum):
    """All of an app's work at one level is done before any at the next, so a small budget goes on finding screens."""

    TAB = 0
    SCREEN = 1
    """It probably opens a new screen."""
    MAYBE = 2
    VALUE = 3
    """It probably changes a value, or nothing."""


def untried(app_map: AppMap, screens: Iterable[Screen]) -> Iterator[tuple[Work, Promise]]:
    """The controls of some screens that have not been tried, but for like rows, and each list that may go on."""
    tried: dict[object, list[Control]] = {}
    for control in app_map.controls():
        if control.effect and control.element:
            tried.setdefault(namesake_of(control), []).append(control)
    for screen in (screen for screen in screens if not screen.page.is_system):
        least, lowest = _promise_of_screen(screen), (-1, 0, False)
        for group in groups_of(screen):
            passed, of_group = like_rows(group), _promise_of_group(group)
            lowest = max(lowest, (group[-1].drags, len(group), bool(passed) or of_group is Promise.VALUE))
            for control in group:
                if control.effect is None and not (control.held or control.missing or control in passed):
                    own = max(_promise_by_look(control), _promise_by_namesakes(tried.get(namesake_of(control), ())))
                    is_tab = own is Promise.TAB and of_group is Promise.SCREEN
                    yield control, own if is_tab else max(own, least, of_group)
        scroller = upright_list(screen.page)
        if scroller and not is_wheel(scroller, screen.page) and not screen.seen_to_end and screen.drags < MOST_DRAGS:
            is_more_of_the_same = lowest[2] and screen.drags > 0
            yield screen, Promise.VALUE if is_more_of_the_same else max(least, Promise(Promise.SCREEN + lowest[2]))


def namesake_of(control: Control) -> object:
    """What a control shares with the same button on other screens, such as one of a bar that the whole app shows."""
    element = control.element
    return element and (control.action.kind, element.role, element.name, element.node.resource_id)


def _opens(control: Control) -> bool:
    return control.leads_to is not None and control.effect not in LASTING


def _finds(control: Control) -> bool:
    return control.leads_to is not None and control.leads_to.opener is control and _opens(control)


def _promise_of_screen(screen: Screen) -> Promise:
    tried = [control for control in screen.controls.values() if control.effect and control.element]
    found, choices = sum(map(_finds, tried)), sum(c.effect == "commit" and c.leads_to is not None for c in tried)
    if _offers_the_present_value(screen) or choices > found + 1:
        return Promise.VALUE
    return Promise.MAYBE if choices > found or len(tried) - found > 3 + 2 * found else Promise.SCREEN


def _offers_the_present_value(screen: Screen) -> bool:
    """Whether it is a picker: a dialog with a choice that the row which opened it shows."""
    opener = screen.opener.element if screen.opener and screen.page.is_dialog else None
    values = texts_of(opener)[1:] if opener else []
    return any(control.element and control.element.name in values for control in screen.controls.values())


def _promise_of_group(group: Sequence[Control]) -> Promise:
    tried = [control for control in group if control.effect]
    if any(map(_opens, tried)):
        return Promise.SCREEN
    if any(control.effect == "edit" for control in tried) or len(tried) > 2:
        return Promise.VALUE
    return Promise.MAYBE if len(tried) > 1 else Promise.SCREEN


def _promise_by_namesakes(namesakes: Sequence[Control]) -> Promise:
    """One More button opens another menu on each screen. One Search button or tab opens the same screen on all."""
    if not namesakes:
        return Promise.TAB
    if all(map(_finds, namesakes)):
        element = namesakes[0].element
        return Promise.MAYBE if element and is_worded(element) else Promise.SCREEN
    return Promise.MAYBE if sum(map(_finds, namesakes)) > 1 else Promise.VALUE


@lru_cache(maxsize=16384)
def _promise_by_look(control: Control) -> Promise:
    element, page = control.element, control.page
    assert element is not None
    if element.role in ("switch", "radio", "slider") or element.state == "selected" or leads_out(element, page):
        return Promise.VALUE
    if any(element.name in phrases for phrases in (words().confirm, words().decline, words().acknowledge)):
        return Promise.VALUE
    flips = element.name in cues().toggle or any(element.name in one for one, _ in words().opposites)
    if flips and not (is_row(element) and is_worded(element)) and not cues().menu.found_in(element.name):
        return Promise.VALUE
    if element.role == "field" or not isinstance(control.action, Tap) or words().store.begin(element.name):
        return Promise.MAYBE
    return Promise.TAB if element.role == "tab" else Promise.SCREEN

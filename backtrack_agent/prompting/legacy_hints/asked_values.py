"""What a page shows against what the task asks for. A small model cannot compare two numbers, or "on" with "off"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from backtrack_agent.models.spans import shared_words
from backtrack_agent.prompting.legacy_hints.switch_requests import SwitchRequest, switch_requests
from backtrack_agent.prompting.page_text import NUMBER, ElementHints, is_row_value, most_relevant, shown_elements
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_TIME = re.compile(r"\d\d?:\d\d")


@dataclass(frozen=True)
class AskedValue:
    element: Element
    wanted: str
    distance: int
    """Zero if the element is as the task asks."""
    words: str


def number_hints(page: Page, task: str) -> ElementHints:
    return [(value.element, value.words) for value in _numbers(page, task)]


def number_and_switch_hints(page: Page, task: str) -> ElementHints:
    return [(value.element, value.words) for value in (*_numbers(page, task), *_switches(page, task))]


def asked_values(page: Page, task: str) -> list[AskedValue]:
    """The number and the switches that the task sets. Several times are a list, of which none is being set."""
    numbers = _numbers(page, task)
    return [*(numbers if len(numbers) == 1 else ()), *_switches(page, task)]


def _numbers(page: Page, task: str) -> list[AskedValue]:
    shown = shown_elements(page)
    best = most_relevant(shown, task)[:1]
    return [value for e in shown if (value := _number(e, task, e in best and is_row_value(e)))]


def _number(element: Element, task: str, is_the_value: bool) -> AskedValue | None:
    """A shown time, or the value that the task is about, against the task's only number."""
    ours, wanted = NUMBER.findall(element.label), NUMBER.findall(task)
    if element.role != "text" or not len(ours) == len(wanted) == 1:
        return None
    if _TIME.fullmatch(ours[0]) and _TIME.fullmatch(wanted[0]):
        parts = list(zip(("hour ", "minute "), ours[0].split(":"), wanted[0].split(":"), strict=True))
    elif is_the_value and ours[0].isdecimal() and wanted[0].isdecimal():
        parts = [("", ours[0], wanted[0])]
    else:
        return None
    apart = (f"{part}{'above' if int(a) > int(b) else 'below'} {b}" for part, a, b in parts if int(a) != int(b))
    return AskedValue(element, wanted[0], sum(abs(int(a) - int(b)) for _, a, b in parts), next(apart, "equal"))


def _switches(page: Page, task: str) -> Iterator[AskedValue]:
    """For each request to turn something on or off, the one switch that it names."""
    switches = [element for element in shown_elements(page) if element.role == "switch"]
    for request in switch_requests(task) if switches else ():
        if switch := _named_by(request, switches):
            is_met = switch.state == request.wanted
            yield AskedValue(switch, request.wanted, int(not is_met), "as asked" if is_met else "must change")


def _named_by(request: SwitchRequest, switches: list[Element]) -> Element | None:
    fits = [(shared_words(request.clause, switch.name), switch) for switch in switches if request.is_about(switch.name)]
    most = max((count for count, _ in fits), default=0)
    best = {switch.name: switch for count, switch in fits if count == most}
    return next(iter(best.values())) if len(best) == 1 else None

"""What a page shows, against what the task asks for. A small model cannot compare two numbers, or "on" with "off"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from backtrack_agent.models.orders import Order, orders_in
from backtrack_agent.models.spans import shared_words
from backtrack_agent.screen.elements import Element

NUMBER = re.compile(r"\d{1,9}(?:[.,:]\d{1,9})*")
_TIME = re.compile(r"\d\d?:\d\d")


@dataclass(frozen=True)
class Gap:
    element: Element
    wanted: str
    size: int
    """Zero if the element is as the task asks."""
    words: str


def number_gap(element: Element, task: str, is_the_value: bool) -> Gap | None:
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
    return Gap(element, wanted[0], sum(abs(int(a) - int(b)) for _, a, b in parts), next(apart, "equal"))


def switch_gaps(elements: Sequence[Element], task: str) -> Iterator[Gap]:
    """For each order to turn something on or off, the one switch that it names."""
    switches = [element for element in elements if element.role == "switch"]
    for order in orders_in(task) if switches else ():
        if switch := _named_by(order, switches):
            is_met = switch.state == order.wanted
            yield Gap(switch, order.wanted, int(not is_met), "as asked" if is_met else "must change")


def _named_by(order: Order, switches: list[Element]) -> Element | None:
    fits = [(shared_words(order.clause, switch.name), switch) for switch in switches if order.is_about(switch.name)]
    most = max((count for count, _ in fits), default=0)
    best = {switch.name: switch for count, switch in fits if count == most}
    return next(iter(best.values())) if len(best) == 1 else None

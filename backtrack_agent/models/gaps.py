"""What a page shows, against what the task asks for. A small model cannot compare two numbers, or "on" with "off"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from backtrack_agent.models.spans import keywords, shared_words, unquoted
from backtrack_agent.screen.elements import Element

NUMBER = re.compile(r"\d{1,9}(?:[.,:]\d{1,9})*")
_TIME = re.compile(r"\d\d?:\d\d")
_CLAUSE_END = re.compile(r"[,;.]\s|\s(?:and|then|but)\s")
_STATE = re.compile(
    r"\b(?:(?P<on>enable|activate)|(?P<off>disable|deactivate))\b"
    r"|\b(?:turn|switch|toggle)\s+(?P<first>on|off)\b"
    r"|\s(?P<last>on|off)(?=\W*$|\s(?:for|in)\s)"
)
_NEGATION = re.compile(r"\b(?:not|never|don['’]t|without)\s+(?:\w+ing|turn|switch|toggle|enable|disable|\w*activate)\b")
_VERBS = keywords("turn switch toggle enable disable activate deactivate off")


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
    """For each English clause that asks for "on" or "off", the one switch that it names."""
    switches = [element for element in elements if element.role == "switch"]
    for clause in _CLAUSE_END.split(unquoted(task).casefold()) if switches else ():
        states = {_state_of(match) for match in _STATE.finditer(clause)}
        if len(states) == 1 and not _NEGATION.search(clause) and (switch := _named_by(clause, switches)):
            is_met = switch.state == (wanted := states.pop())
            yield Gap(switch, wanted, int(not is_met), "as asked" if is_met else "must change")


def _state_of(match: re.Match[str]) -> str:
    return match["first"] or match["last"] or str(match.lastgroup)


def _named_by(clause: str, switches: list[Element]) -> Element | None:
    """One has to hold all the words of the other: "battery percentage" is not "Battery Saver"."""
    asked = keywords(clause) - _VERBS
    fits = [(shared_words(clause, switch.name), switch) for switch in switches if _is_about(asked, switch)]
    most = max((count for count, _ in fits), default=0)
    best = {switch.name: switch for count, switch in fits if count == most}
    return next(iter(best.values())) if len(best) == 1 else None


def _is_about(asked: frozenset[str], switch: Element) -> bool:
    """A name may have more words in front, but its last says what it is: "Use Wi-Fi" is Wi-Fi, "Wi-Fi calls" is not."""
    name, last = keywords(switch.name), keywords(switch.name.rpartition(" ")[2])
    return bool(asked & name) and (name <= asked or last <= asked <= name)

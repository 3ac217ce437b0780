"""A page in one line, for a model that ranks. A list's rows are left to the candidates, which name them anyway."""

import re
from collections.abc import Iterator

from backtrack_agent.models.spans import shared_words
from backtrack_agent.models.wording import clip, quoted, within
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# Training and running both cost by the token, and a small model learns faster from a short prompt.
_MOST_CHARS = 200
_MOST_OF_A_KIND = 3
_TIME = re.compile(r"\d\d?:\d\d")
_NUMBER = re.compile(r"\d{1,9}(?:[.,:]\d{1,9})*")


def page_text(page: Page, task: str = "") -> str:
    """The title, what the fields hold, what shares words with the task, and then other states and texts."""
    title = f" {quoted(page.title, 40)}" if page.title else ""
    facts = within(_facts(page, task), _MOST_CHARS)
    keyboard = ", keyboard up" if page.keyboard else ""
    return f"Screen{title}{keyboard}{': ' if facts else ''}{', '.join(facts)}\n"


def reading(page: Page, task: str) -> str:
    """The number or time that the page shows, if that is what matches the task best."""
    best = next(iter(_relevant(_shown(page), task)), None)
    return best.label if best and best.role == "text" and _NUMBER.search(best.label) else ""


def _shown(page: Page) -> list[Element]:
    shown = [e for e in page.elements if e.role not in ("list", "image") and (e.owner is None or e.tappable)]
    told = {page.title, *(e.row for e in shown if _is_value(e))}
    return [e for e in shown if e.label and (e.role != "text" or e.label not in told)]


def _facts(page: Page, task: str) -> Iterator[str]:
    shown = _shown(page)
    values, relevant = [e for e in shown if _is_value(e)], _relevant(shown, task)
    fields = [e for e in shown if e.role == "field"]
    filled, empty = [e for e in fields if e.value], [e for e in fields if not e.value and len(fields) > 1]
    selected = [e for e in shown if e.role not in ("field", "switch") and e.state]
    texts = [e for e in shown if e.role == "text" and (e.scroller is None or not relevant)]
    chosen = [*filled, *relevant, *selected, *(e for kind in (empty, values, texts) for e in kind[:_MOST_OF_A_KIND])]
    if not chosen:
        return (quoted(e.name, 24) for e in shown[:_MOST_OF_A_KIND])
    return (_fact(e) + _compared(e, task, e in relevant[:1]) for e in chosen)


def _compared(element: Element, task: str, is_best: bool) -> str:
    """A shown time or value against the task's only one. A small model cannot tell which of two is larger."""
    ours, wanted = _NUMBER.findall(element.label), _NUMBER.findall(task)
    if element.role != "text" or not len(ours) == len(wanted) == 1:
        return ""
    if _TIME.fullmatch(ours[0]) and _TIME.fullmatch(wanted[0]):
        parts = list(zip(("hour ", "minute "), ours[0].split(":"), wanted[0].split(":"), strict=True))
    elif is_best and _is_value(element) and ours[0].isdecimal() and wanted[0].isdecimal():
        parts = [("", ours[0], wanted[0])]
    else:
        return ""
    gaps = (f"{part}{'above' if int(a) > int(b) else 'below'} {b}" for part, a, b in parts if int(a) != int(b))
    return f" ({next(gaps, 'equal')})"


def _relevant(elements: list[Element], task: str) -> list[Element]:
    """A state or a value says more than a label alone, which has to match nearly as well as the best."""
    rated = [(_overlap(e, task), bool(e.state) or _is_value(e), e) for e in elements if e.role != "field"]
    best = sorted(rated, key=lambda each: each[:2], reverse=True)[:_MOST_OF_A_KIND]
    return [e for overlap, has_state, e in best if overlap and (has_state or 2 * overlap > best[0][0])]


def _overlap(element: Element, task: str) -> int:
    """A value goes by its row's name. Another row may hold the wanted number by chance."""
    return (shared_words(task, element.row) if _is_value(element) else 0) or shared_words(task, element.label)


def _is_value(element: Element) -> bool:
    """Whether it is a text in a row that names it."""
    return element.role == "text" and element.row not in ("", element.label)


def _fact(element: Element) -> str:
    if element.role == "field" and not element.value:
        return f"{quoted(element.name, 24)} empty"
    if element.role == "field":
        return f"{quoted(element.name, 24)}={'hidden' if element.node.password else quoted(element.value, 40)}"
    if _is_value(element):
        return f"{quoted(element.row, 24)}={quoted(element.label, 32)}"
    return quoted(element.label, 48) + (f" {clip(element.state, 12)}" if element.state else "")

"""A page in one line, for a model that ranks. A list's rows are left to the candidates, which name them anyway."""

import re
from collections.abc import Iterator, Sequence

from backtrack_agent.models.spans import shared_words
from backtrack_agent.models.wording import clip, quoted, within
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

ElementHints = Sequence[tuple[Element, str]]
"""Words to put in brackets after elements."""
NUMBER = re.compile(r"\d{1,9}(?:[.,:]\d{1,9})*")

# Training and running both cost by the token, and a small model learns faster from a short prompt.
_MOST_CHARS = 200
_MOST_OF_A_KIND = 3


def page_text(page: Page, task: str, hints: ElementHints, unused: str | None = None) -> str:
    """The title, what the fields hold, what shares words with the task, and then other states and texts.

    Given the task's `unused` words, it also has what matches those, and the switches if nothing matches.
    """
    title = f" {quoted(page.title, 40)}" if page.title else ""
    facts = within(_facts(page, task, hints, unused), _MOST_CHARS)
    keyboard = ", keyboard up" if page.keyboard else ""
    return f"Screen{title}{keyboard}{': ' if facts else ''}{', '.join(facts)}\n"


def relevant_number(page: Page, task: str) -> str:
    """The number or time that the page shows, if that is what matches the task best."""
    best = next(iter(most_relevant(shown_elements(page), task)), None)
    return best.label if best and best.role == "text" and NUMBER.search(best.label) else ""


def best_match(page: Page, task: str) -> str:
    """The words of the element that matches the task best, and of the options that are selected."""
    shown = shown_elements(page)
    best = [e for e in most_relevant(shown, task) if e.role != "radio"][:1]
    matches = (*best, *(e for e in shown if e.role == "radio" and e.state))
    return " ".join(f"{e.row} {e.label}" if is_row_value(e) else e.label for e in matches)


def shown_elements(page: Page) -> list[Element]:
    """The labelled elements, less the texts that the title, a control or a row's value already says."""
    shown = [e for e in page.elements if e.role not in ("list", "image") and (e.owner is None or e.tappable)]
    told = {page.title, *(e.row for e in shown if is_row_value(e))}
    return [e for e in shown if e.label and (e.role != "text" or e.label not in told)]


def _facts(page: Page, task: str, hints: ElementHints, unused: str | None) -> Iterator[str]:
    shown = shown_elements(page)
    values, relevant = [e for e in shown if is_row_value(e)], most_relevant(shown, task)
    fields = [e for e in shown if e.role == "field"]
    filled, empty = [e for e in fields if e.value], [e for e in fields if not e.value and len(fields) > 1]
    selected = [e for e in shown if e.role not in ("field", "switch") and e.state]
    texts = [e for e in shown if e.role == "text" and (e.scroller is None or not relevant)]
    hinted = {element.key: (element, words) for element, words in hints}
    asked = [element for element, _ in hinted.values() if element.role == "switch"]
    # The task may call a switch by another name.
    switches = [e for e in shown if e.role == "switch" and unused is not None and not relevant]
    relevant += most_relevant(shown, unused)[:1] if unused else []
    rest = (e for kind in (switches, empty, values, texts) for e in kind[:_MOST_OF_A_KIND])
    chosen = [*filled, *asked, *relevant, *selected, *rest]
    if not chosen:
        return (quoted(e.name, 24) for e in shown[:_MOST_OF_A_KIND])
    return (_fact(e) + (f" ({hinted[e.key][1]})" if e.key in hinted else "") for e in chosen)


def most_relevant(elements: list[Element], task: str) -> list[Element]:
    """The few that share most words with the task. One with no state or value must match about as well as the best."""
    rated = [(_overlap(e, task), bool(e.state) or is_row_value(e), e) for e in elements if e.role != "field"]
    best = sorted(rated, key=lambda each: each[:2], reverse=True)[:_MOST_OF_A_KIND]
    return [e for overlap, has_state, e in best if overlap and (has_state or 2 * overlap > best[0][0])]


def _overlap(element: Element, task: str) -> int:
    """Words shared with the task. A row's value is matched by the row's name, as a number may match by chance."""
    return (shared_words(task, element.row) if is_row_value(element) else 0) or shared_words(task, element.label)


def is_row_value(element: Element) -> bool:
    """Whether it is a text in a row that names it."""
    return element.role == "text" and element.row not in ("", element.label)


def _fact(element: Element) -> str:
    if element.role == "field" and not element.value:
        return f"{quoted(element.name, 24)} empty"
    if element.role == "field":
        return f"{quoted(element.name, 24)}={'hidden' if element.node.password else quoted(element.value, 40)}"
    if is_row_value(element):
        return f"{quoted(element.row, 24)}={quoted(element.label, 32)}"
    return quoted(element.label, 48) + (f" {clip(element.state, 12)}" if element.state else "")

"""A page in one line, for a model that ranks. A list's rows are left to the candidates, which name them anyway."""

from collections.abc import Iterator

from backtrack_agent.models.gaps import NUMBER, Gap, number_gap, switch_gaps
from backtrack_agent.models.protocol import PromptVersion
from backtrack_agent.models.spans import shared_words
from backtrack_agent.models.wording import clip, quoted, within
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# Training and running both cost by the token, and a small model learns faster from a short prompt.
_MOST_CHARS = 200
_MOST_OF_A_KIND = 3


def page_text(page: Page, task: str = "", version: PromptVersion = 1) -> str:
    """The title, what the fields hold, what shares words with the task, and then other states and texts."""
    title = f" {quoted(page.title, 40)}" if page.title else ""
    facts = within(_facts(page, task, version), _MOST_CHARS)
    keyboard = ", keyboard up" if page.keyboard else ""
    return f"Screen{title}{keyboard}{': ' if facts else ''}{', '.join(facts)}\n"


def reading(page: Page, task: str) -> str:
    """The number or time that the page shows, if that is what matches the task best."""
    best = next(iter(_relevant(_shown(page), task)), None)
    return best.label if best and best.role == "text" and NUMBER.search(best.label) else ""


def gaps_on(page: Page, task: str) -> list[Gap]:
    """The switches and the value that the task sets. Several times are a list, of which none is being set."""
    gaps = _gaps(_shown(page), task, 2)
    switches = [gap for gap in gaps if gap.element.role == "switch"]
    return gaps if len(gaps) - len(switches) == 1 else switches


def _shown(page: Page) -> list[Element]:
    shown = [e for e in page.elements if e.role not in ("list", "image") and (e.owner is None or e.tappable)]
    told = {page.title, *(e.row for e in shown if _is_value(e))}
    return [e for e in shown if e.label and (e.role != "text" or e.label not in told)]


def _facts(page: Page, task: str, version: PromptVersion) -> Iterator[str]:
    shown = _shown(page)
    values, relevant = [e for e in shown if _is_value(e)], _relevant(shown, task)
    fields = [e for e in shown if e.role == "field"]
    filled, empty = [e for e in fields if e.value], [e for e in fields if not e.value and len(fields) > 1]
    selected = [e for e in shown if e.role not in ("field", "switch") and e.state]
    texts = [e for e in shown if e.role == "text" and (e.scroller is None or not relevant)]
    gaps = {gap.element.key: gap for gap in _gaps(shown, task, version)}
    asked = [gap.element for gap in gaps.values() if gap.element.role == "switch"]
    rest = (e for kind in (empty, values, texts) for e in kind[:_MOST_OF_A_KIND])
    chosen = [*filled, *asked, *relevant, *selected, *rest]
    if not chosen:
        return (quoted(e.name, 24) for e in shown[:_MOST_OF_A_KIND])
    return (_fact(e) + (f" ({gaps[e.key].words})" if e.key in gaps else "") for e in chosen)


def _gaps(shown: list[Element], task: str, version: PromptVersion) -> list[Gap]:
    best = _relevant(shown, task)[:1]
    numbers = (number_gap(e, task, e in best and _is_value(e)) for e in shown)
    return [*filter(None, numbers), *(switch_gaps(shown, task) if version > 1 else ())]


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

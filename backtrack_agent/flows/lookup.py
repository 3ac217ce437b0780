"""What a step's or a check's words mean on a page."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from backtrack_agent.flows.rows import leading_words, rows_around
from backtrack_agent.flows.steps import Check, Step
from backtrack_agent.recovery.words import plain
from backtrack_agent.screen.candidates import is_control
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import with_picture_text
from backtrack_agent.screen.stacking import is_inside

_SWITCH_WORDS = {"true": "on", "yes": "on", "false": "off", "no": "off"}


@lru_cache(maxsize=4)
def legible(page: Page) -> Page:
    """The page with the words that only its picture shows, if the `ocr` extra is there to read them."""
    return with_picture_text(page)


def in_front(page: Page) -> Sequence[Element]:
    """What can be used: with a dialog up, only that."""
    return page.front_elements if page.is_dialog else page.elements


def names_of(control: Element, page: Page) -> list[str]:
    """What a step may call a control, the shortest first."""
    texts = [] if control.role == "field" else _texts_by_owner(page)[id(control)]
    return [*leading_words([control.name, *texts]), control.label, control.name, control.node.resource_id]


@lru_cache(maxsize=4)
def _texts_by_owner(page: Page) -> defaultdict[int, list[str]]:
    texts = defaultdict(list)
    for element in page.elements:
        if element.role == "text" and element.owner is not None:
            texts[id(page.elements[element.owner])].append(element.name)
    return texts


def controls_for(step: Step, page: Page) -> list[Element]:
    """The controls that a step could mean. More than one means that it does not say which."""
    found = look_alikes(step, page)
    if step.nth:
        place, _, count = step.nth.partition(" of ")
        return found[int(place) - 1 : int(place)] if not count or int(count) == len(found) else []
    # A row can have the name of a control inside it. With no words of its own, it is only that control's wrapper.
    worded = [e for e in found if _has_own_words(e, page) or not any(_holds(e, other) for other in found)]
    return [element for element in worded if not any(_holds(other, element) for other in worded)]


def look_alikes(step: Step, page: Page) -> list[Element]:
    """Every control with a step's label, role and row, in reading order."""
    fitting = [e for e in in_front(page) if can_take(step, e) and step.role in (None, e.role)]
    controls = _called(step.label, filter(is_control, fitting), lambda e: names_of(e, page))
    # Some views take taps without saying so. A heading can also have the name of a row that is further down.
    heading = page.title if any(element.node.scrollable for element in page.elements) else None
    loose = (e for e in fitting if e.role in ("text", "image") and e.owner is None and e.label != heading)
    return _in_row(step.row, controls or _called(step.label, loose, lambda e: [e.name, e.label]), page)


def can_take(step: Step, element: Element) -> bool:
    """Whether an element is of the kind that a step works on."""
    if step.wanted_on is not None:
        return element.checked is not None
    return element.role == "field" if step.into else element.role != "list"


def is_called(element: Element, label: str) -> bool:
    """Whether it shows just these words, or has this id."""
    return plain(label) in map(plain, (element.name, element.label, element.node.text, element.node.resource_id))


def witnesses(check: Check, page: Page) -> list[Element]:
    """The elements that make a check of the page hold, or for `lacks` those that make it fail."""
    if check.page:
        texts = (e for e in in_front(page) if e.role == "text" and e.owner is None and e.scroller is None)
        return [text for text in texts if is_called(text, check.page)]
    if check.contains:
        # `plain` leaves nothing of an underscore, and nothing is part of every text.
        read = plain if plain(check.contains) else str
        found = [e for e in page.elements if any(read(check.contains) in read(text) for text in _shown_by(e))]
    else:
        label = check.shows or check.lacks or ""
        found = [e for e in page.elements if label and is_called(e, label) and has_state(e, check.state)]
    return _in_row(check.row, found, page)


def has_state(element: Element, state: str | None) -> bool:
    if state is None:
        return True
    wanted = plain(state)
    if element.checked is not None and (word := _SWITCH_WORDS.get(wanted, wanted)) in ("on", "off"):
        return element.checked == (word == "on")
    # A field's caption has the field's name, and never any state.
    return plain(element.state) == wanted and (bool(wanted) or element.role != "text")


def _shown_by(element: Element) -> tuple[str, ...]:
    """A name can be made up from an id, which nobody sees."""
    return element.node.text, element.node.description, element.name if element.role == "text" else ""


def _called(label: str, elements: Iterable[Element], names: Callable[[Element], list[str]]) -> list[Element]:
    """Case and spacing do not matter, unless they tell two elements apart."""
    wanted = plain(label)
    found = [element for element in elements if wanted in map(plain, names(element))]
    return [element for element in found if label in names(element)] or found


def _in_row(row: str | None, elements: list[Element], page: Page) -> list[Element]:
    if row is None:
        return elements
    return _called(row, elements, lambda e: [name for words in rows_around(e, page) for name in words])


def _holds(outer: Element, inner: Element) -> bool:
    return outer is not inner and is_inside(inner.position, outer.position)


def _has_own_words(control: Element, page: Page) -> bool:
    return bool(control.node.text or control.node.description or _texts_by_owner(page)[id(control)])

"""Telling a search, which changes a field and a list and stores nothing, from an edit."""

from backtrack_agent.recovery.frames import Place
from backtrack_agent.recovery.words import words
from backtrack_agent.screen.actions import Action, Key, Tap, TypeText
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import needs_reading, with_picture_text


def is_a_search(action: Action, page: Page, place: Place) -> bool:
    """Whether an action types a query, submits one, or presses Search."""
    element = element_of(action, page)
    if isinstance(action, Tap):
        return element is not None and element.role == "button" and element.name in words().search
    if not isinstance(action, TypeText) and action != Key("enter"):
        return False
    if field := element or page.focused_field:
        return is_search_field(field, page, place)
    # The field is in the picture, and may hold an earlier query in place of its hint.
    return needs_reading(page) and any(_begins_a_search(with_picture_text(seen)) for seen in (page, place.entry))


def is_search_field(field: Element, page: Page, place: Place) -> bool:
    """Many show a trending query for a hint. Then a Search button beside them tells, or the one that led to them."""
    if field.role != "field" or field.node.password:
        return False
    if words().search.found_in(f"{field.name} {field.id_words}"):
        return True
    beside = [e for e in page.elements if field.bounds.top <= e.bounds.center[1] < field.bounds.bottom]
    is_only_field = sum(element.role == "field" for element in page.elements) == 1
    opener = [place.via.element] if is_only_field and place.via and place.via.element else []
    return any(element.role != "field" and element.name in words().search for element in (*beside, *opener))


def _begins_a_search(page: Page) -> bool:
    return any(words().search.begin(e.name) for e in page.elements if e.bounds.top < page.size[1] / 4)

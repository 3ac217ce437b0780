"""What may send the text in a field without saying so: Enter, or an icon beside it."""

import unicodedata

from backtrack_agent.recovery.concerns.controls import is_wordless
from backtrack_agent.recovery.concerns.labels import says_no
from backtrack_agent.recovery.concerns.lexicon import begins, found
from backtrack_agent.recovery.concerns.vocabulary import Vocabulary
from backtrack_agent.recovery.signs import controls, is_worded
from backtrack_agent.screen.actions import quote
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

# Shares of the screen's shorter side: the largest icon, and how far under a field its toolbar lies.
_ICON_SHARE, _TOOLBAR_SHARE = 0.3, 0.12


def concern_of_enter(page: Page, field: Element | None, known: Vocabulary) -> str | None:
    if field and _only_searches(field):
        return None
    buttons = (e for e in page.elements if e.role == "button" and (e.scroller is None or not e.node.children))
    if button := next((e for e in buttons if known.command_in(e.name)), None):
        return f"the keyboard may do what {quote(button.name)} does"
    # A Send button often appears only once there is text.
    return f"Enter may send what {quote(field.label)} holds" if field else None


def concern_beside_field(element: Element, page: Page) -> str | None:
    if element.role != "button":
        return None
    filled = [e for e in page.elements if e.role == "field" and e.value.strip() and not _only_searches(e)]
    if filled and begins(lambda language: language.submits, element.name):
        return f"{quote(element.name)} may send what {quote(filled[0].label)} holds"
    if max(element.bounds.width, element.bounds.height) > min(page.size) * _ICON_SHARE or says_no(element.name):
        return None
    if not is_wordless(element):
        # Whatever its word, the button that ends a message's line sends it.
        beside = (e for e in filled if holds_a_message(e) and _ends_the_line(element, e, page))
        field = next(beside, None) if is_worded(element) else None
        return f"{quote(element.name)} may send what {quote(field.label)} holds" if field else None
    if found(lambda language: language.tools, element.name):
        return None
    field = next((e for e in filled if not e.node.password and _follows(element.bounds, e, page)), None)
    return f"a button with no label may send what {quote(field.label)} holds" if field else None


def holds_a_message(field: Element) -> bool:
    """Whether a field is named as one whose text goes to somebody."""
    return found(lambda language: language.messages, f"{field.name} {field.id_words}") is not None


def _ends_the_line(button: Element, field: Element, page: Page) -> bool:
    line = [e for e in controls(page) if field.bounds.top <= e.bounds.center[1] < field.bounds.bottom]
    return button is max(line, key=lambda control: control.bounds.left, default=None)


def _only_searches(field: Element) -> bool:
    return found(lambda language: language.search, f"{field.name} {field.id_words}") is not None


def _follows(icon: Rect, field: Element, page: Page) -> bool:
    """Whether an icon is on the field's line or just under it, and towards the end of the line."""
    box, (x, y) = field.bounds, icon.center
    is_level = icon.bottom > box.top and y <= box.bottom + min(page.size) * _TOOLBAR_SHARE
    may_be_mirrored = any(unicodedata.bidirectional(c) in ("R", "AL") for c in field.name + field.value)
    return is_level and (x > box.center[0] or may_be_mirrored)


def is_enter_key(point: tuple[int, int], keyboard: Rect) -> bool:
    x, y = keyboard.at(0.7, 0.5)
    return point[0] >= x and point[1] >= y

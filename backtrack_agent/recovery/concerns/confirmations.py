"""Whether a bare Confirm, OK or digit is irreversible, which only the page around it tells."""

import re

from backtrack_agent.recovery.concerns.controls import concern_of_control, is_wordless
from backtrack_agent.recovery.concerns.labels import has_price, is_offer, says_no, says_yes
from backtrack_agent.recovery.concerns.lexicon import begins, found
from backtrack_agent.recovery.concerns.phrases import length_in_words
from backtrack_agent.recovery.concerns.vocabulary import Vocabulary
from backtrack_agent.recovery.frames import Place
from backtrack_agent.screen.actions import quote
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.wording import readable

_QUESTION = re.compile(r"[?？؟]|[吗嗎]|是否")
_HEADING_WORDS = 8


def concern_of_confirmation(element: Element, page: Page, place: Place | None, known: Vocabulary) -> str | None:
    if says_no(element.name) or element.role in ("field", "switch", "tab"):
        return None
    if element.name.isdigit() and len(element.name) == 1:
        return concern_of_code(page)
    word = None
    if element.agrees or says_yes(element.name):
        word = _asked(page, known) or _at_stake(page, known)
        if not word and begins(lambda language: language.binds, element.name) and _shows_money(page):
            word = "a price"
        if not word and place and place.via and place.replayable and page.is_dialog:
            opener = place.via.element
            if opener and concern_of_control(opener, place.via.before, known):
                return f"{quote(element.name)} confirms {quote(opener.name)}"
    elif page.is_dialog and element.role == "button" and "prose" not in element.marks and not is_wordless(element):
        # "Only this event" and "All events" both answer "Delete it?" with yes.
        word = _asked(page, known)
    return f"{quote(element.name)} confirms something that may be irreversible ({word})" if word else None


def concern_of_code(page: Page) -> str | None:
    """A payment goes through at the last digit of its PIN, with no button."""
    asked = (found(lambda language: language.pin, text) for text in _statements(page))
    word = next(filter(None, asked), None)
    return f"the page asks for a {word}, whose last digit may pay" if word else None


def _statements(page: Page) -> list[str]:
    """What a page says outside its controls, heading first."""
    if page.is_dialog:
        texts = (readable(e.node.text) or readable(e.node.description) for e in page.elements if e.role != "field")
        return [text for text in texts if text and text in page.question]
    return [e.name for e in page.elements if e.role == "text" and e.owner is None and not e.passing]


def _asked(page: Page, known: Vocabulary) -> str | None:
    """The irreversible act that the page asks about or warns of."""
    for text in _statements(page):
        if _QUESTION.search(text) and (command := known.command_in(text)):
            return command.words
        if warning := found(lambda language: language.warnings, text):
            return warning
    return None


def _at_stake(page: Page, known: Vocabulary) -> str | None:
    """The act that the page is headed with, or the sum that it totals."""
    statements = _statements(page)
    heading = page.question if page.is_dialog else page.title or next(iter(statements), "")
    if command := known.command_in(heading):
        return command.words
    if found(lambda language: language.receipt, heading) and not _QUESTION.search(heading):
        return None
    shows_money = _shows_money(page)
    for text in (*statements[:1], *(statements if shows_money else ())):
        is_heading = length_in_words(text) <= _HEADING_WORDS and not found(lambda language: language.topics, text)
        if (is_heading and not found(lambda language: language.harmless, text)) or (shows_money and page.is_dialog):
            if word := found(lambda language: language.stakes, text):
                return word
            if command := known.command_in(text):
                return command.words
    is_done = any(found(lambda language: language.receipt, text) for text in statements)
    return "a price" if any(map(is_offer, statements)) and not is_done else None


def _shows_money(page: Page) -> bool:
    return any(has_price(element.label) for element in page.elements) or has_price(" ".join(_statements(page)))

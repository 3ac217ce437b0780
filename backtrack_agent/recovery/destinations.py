"""Whether the page that a tap opened is somewhere to go, or the app's answer to something done.

The signs are in the page's make-up, so they hold in any language. Words can only add a doubt.
"""

import re
import unicodedata

from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.frames import Move
from backtrack_agent.recovery.signs import (
    controls,
    has_field,
    is_row,
    is_worded,
    leads_out,
    prose,
    texts_of,
    way_to_end,
)
from backtrack_agent.recovery.words import button, only_informs, plain, words
from backtrack_agent.screen.compare import opaque_areas
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_HEADINGS = 3
# A receipt often has a few buttons: see the order, share it, go on shopping.
_MANY_BUTTONS = 4
# A dialog that reports what was done is short. A longer one explains something.
_LONGEST_NOTICE = 100
_REFERENCE = re.compile(r"\d{3,}|\d[.,]\d\d\b")


def is_receipt(move: Move) -> bool:
    """Whether the new page says that something has been done, in words that the page before did not have."""
    page, opener = move.after, move.element
    if page.is_dialog:
        said = [] if _asks(page) or _has_question_mark(page) else [page.question]
    else:
        is_a_reply = (opener is None or _is_command(opener)) and not _awaits_a_decision(page)
        said = prose(page)[:_HEADINGS] if is_a_reply else [page.title]
    known = " ".join(element.label for element in move.before.elements)
    return any((phrase := cues().done.found_in(text)) and phrase not in plain(known) for text in said)


def sign_of_destination(move: Move, suspected: bool, filled_in: bool) -> str | None:
    """What shows that a tap only opened a page, if anything does.

    It takes more if the label is `suspected` of storing something, and most if a form had been `filled_in` for it.
    """
    page, opener = move.after, move.element
    if _asks(page):
        return "it opened a question"
    if suspected and filled_in:
        return None
    offered = [control for control in controls(page) if not leads_out(control, page)]
    if opener and _is_command(opener) and way_to_end(move):
        return None
    if opener and _echoes(opener, page) and (offered or not suspected or not _quotes_figures(page)):
        return "the page that it opened is named after it"
    if suspected:
        return _despite_suspicion(move, offered)
    if any(control.role != "button" for control in offered if control.role != "text"):
        return "it opened a form"
    if _offers_choices(page, offered) or (offered and not prose(page)):
        return "it opened a choice"
    if opaque_areas(page) and not prose(page)[1:]:
        return "it opened a picture"
    is_command = opener is None or _is_command(opener)
    has_way_up = not page.is_dialog and any(leads_out(control, page) for control in controls(page))
    if has_way_up and not (is_command and _quotes_figures(page)):
        return "it opened a page with its own way back"
    if not is_command and offered and not only_informs(page):
        return "it opened a page that leads on"
    if not _quotes_figures(page) and (len(offered) > 1 or _awaits_a_decision(page) or _heads(opener, page)):
        return "it opened a page that leads on"
    explains = len(page.question) > _LONGEST_NOTICE
    if opener and is_row(opener) and (explains or not page.is_dialog) and not _quotes_figures(page):
        return "a row opened its page"
    return None


def _despite_suspicion(move: Move, offered: list[Element]) -> str | None:
    page = move.after
    deciding = (words().irreversible, words().save, words().confirm)
    decides = any(e.role == "button" and any(phrases.begin(e.name) for phrases in deciding) for e in offered)
    if has_field(page) and (decides or not _quotes_prices(page)):
        return "it opened a form that is still to be filled in"
    # A cart or a list of orders offers choices too, but it shows a price, or the thing that was put there.
    subject = plain(move.before.title)
    holds_subject = not page.is_dialog and any(plain(control.name) == subject for control in offered)
    if _offers_choices(page, offered) and not _quotes_prices(page) and not holds_subject:
        return "it opened a choice that is still to be made"
    return None


def _awaits_a_decision(page: Page) -> bool:
    return any(e.is_push_button and words().irreversible.begin(e.name) for e in controls(page))


def _heads(opener: Element | None, page: Page) -> bool:
    """Whether the title has the control's words among its own, as "About us" has."""
    return opener is not None and f" {plain(opener.name)} " in f" {plain(page.title)} "


def _is_command(control: Element) -> bool:
    """A button with words on it tells the app to do something, where a row or an icon more often leads somewhere."""
    return not is_row(control) and is_worded(control)


def _asks(page: Page) -> bool:
    if not page.is_dialog or only_informs(page):
        return False
    return _has_question_mark(page) or button(page, words().decline) is not None


def _has_question_mark(page: Page) -> bool:
    return any(mark in page.question for mark in "?？؟")


def _echoes(opener: Element, page: Page) -> bool:
    """Whether the page is headed by the control's words, or offers them as its present value."""
    names = {plain(text) for text in texts_of(opener) if any(map(str.isalpha, text))}
    shown = [page.title, *prose(page)[:_HEADINGS], *(e.value or e.name for e in controls(page))]
    return any(plain(text) in names for text in shown)


def _offers_choices(page: Page, offered: list[Element]) -> bool:
    entries = [control for control in offered if control.role != "button" or is_row(control)]
    return len(entries) > 1 or len(offered) >= _MANY_BUTTONS - page.is_dialog


def is_price(text: str) -> bool:
    has_currency = any(unicodedata.category(letter) == "Sc" or letter in "元円원" for letter in text)
    return has_currency and any(map(str.isdigit, text))


def _quotes_prices(page: Page) -> bool:
    return any(is_price(element.label) for element in page.elements)


def _quotes_figures(page: Page) -> bool:
    """An amount or a reference number, as a receipt has."""
    return _quotes_prices(page) or any(map(_REFERENCE.search, prose(page)))

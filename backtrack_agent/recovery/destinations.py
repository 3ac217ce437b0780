"""Whether the page that a tap opened is somewhere to go, or the app's answer to something done.

The signs are in the page's make-up, so they hold in any language. Words can only add a doubt.
"""

import re

from backtrack_agent.recovery.concerns.labels import command_in, says_no, says_yes
from backtrack_agent.recovery.concerns.lexicon import found
from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.frames import Move
from backtrack_agent.recovery.receipts import QUESTION_MARKS, is_price, may_be_a_notice, new_prose, says_done
from backtrack_agent.recovery.signs import (
    acknowledgement,
    controls,
    has_field,
    is_command,
    is_row,
    leads_out,
    prose,
    saves,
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
    if says_done(acknowledgement(move)):
        return True
    known = " ".join(element.label for element in move.before.elements)
    if page.is_dialog:
        # A receipt may go on to ask something else, as in "Paid. Save this card?".
        said = [] if (_asks(page) or _has_question_mark(page)) and _names_the_act(move) else [page.question]
    elif (opener is None or is_command(opener)) and not _awaits_a_decision(page):
        said = [text for text in prose(page)[:_HEADINGS] if text not in prose(move.before)]
        known = opener.label if opener else known
    else:
        said = [page.title]
    return any((phrase := says_done(text)) and phrase not in plain(known) for text in said)


def sign_of_destination(move: Move, suspected: bool, filled_in: bool, guarded: bool) -> str | None:
    """What shows that a tap only opened a page, if anything does.

    It takes more if the label is `suspected` of storing something, and most if a form had been `filled_in` for it
    or the guard held it.
    """
    page, opener = move.after, move.element
    if page.is_dialog and may_be_a_notice(move) and not _awaits_a_yes(move):
        return None
    if _asks(page) and (not guarded or _names_the_act(move) or _wants_a_yes(page)):
        return "it opened a question"
    if (suspected and filled_in) or (guarded and any(map(says_done, new_prose(move)))):
        return None
    is_news = not page.is_dialog and may_be_a_notice(move) and not _awaits_a_decision(page)
    if is_news or (guarded and _drops_the_subject(move)):
        return None
    is_billed = _heads_with_a_sum(move, guarded)
    if suspected and is_billed:
        return None
    offered = [control for control in controls(page) if not leads_out(control, page)]
    if opener and is_command(opener) and way_to_end(move):
        return None
    if opener and _echoes(opener, page) and (offered or not suspected or not _quotes_figures(page)):
        return "the page that it opened is named after it"
    if suspected:
        return _despite_suspicion(move, offered, guarded)
    if is_billed and opener and is_command(opener):
        return None
    if any(control.role != "button" for control in offered if control.role != "text"):
        return "it opened a form"
    if _offers_choices(page, offered) or (offered and not prose(page)):
        return "it opened a choice"
    if opaque_areas(page) and not prose(page)[1:]:
        return "it opened a picture"
    is_an_order = opener is None or is_command(opener)
    has_way_up = not page.is_dialog and any(leads_out(control, page) for control in controls(page))
    if has_way_up and not (is_an_order and _quotes_figures(page)):
        return "it opened a page with its own way back"
    if not is_an_order and offered and not only_informs(page):
        return "it opened a page that leads on"
    # A heading, a message and a few buttons, with no way back, is how a receipt looks in any language.
    is_a_menu = len(offered) > 1 and (page.is_dialog or len(prose(page)) <= 1)
    if not _quotes_figures(page) and (is_a_menu or _awaits_a_decision(page) or _heads(opener, page)):
        return "it opened a page that leads on"
    explains = len(page.question) > _LONGEST_NOTICE
    if opener and is_row(opener) and (explains or not page.is_dialog) and not _quotes_figures(page):
        return "a row opened its page"
    return None


def _despite_suspicion(move: Move, offered: list[Element], guarded: bool) -> str | None:
    page = move.after
    deciding = (words().irreversible, words().save, words().confirm)
    decides = any(e.role == "button" and any(phrases.begin(e.name) for phrases in deciding) for e in offered)
    if has_field(page) and (decides or not _quotes_prices(page)):
        return "it opened a form that is still to be filled in"
    # A cart or a list of orders offers choices too, but it shows a price, or the thing that was put there.
    subject = plain(move.before.title)
    holds_subject = not page.is_dialog and any(plain(control.name) == subject for control in offered)
    is_bare = len(prose(page)) == 1 and not page.is_dialog and not cues().counted.found_in(page.title)
    is_a_menu = is_bare and len(offered) > 1 and not (guarded or decides or saves(move))
    if (is_a_menu or _offers_choices(page, offered)) and not _quotes_prices(page) and not holds_subject:
        return "it opened a choice that is still to be made"
    return None


def _drops_the_subject(move: Move) -> bool:
    """Whether Send, Pay now or Delete led to a page that has nothing to do with it, such as an inbox."""
    page, opener = move.after, move.element
    if opener is None or page.is_dialog or _echoes(opener, page):
        return False
    if opener.name not in cues().final and not (is_command(opener) and is_price(opener.name)):
        return False
    headings, earlier = new_prose(move)[:_HEADINGS], {control.name for control in controls(move.before)}
    is_asked = any(cues().choose.found_in(text) or found(lambda language: language.stakes, text) for text in headings)
    buttons = [control.name for control in controls(page) if control.name not in earlier]
    return not (is_asked or any(map(command_in, (*headings, *buttons))))


def _heads_with_a_sum(move: Move, guarded: bool) -> bool:
    """Whether a page starts with a new amount, or a number after a held tap, and has no button that would pay it."""
    said = new_prose(move)[:_HEADINGS]
    if not any(is_price(text) or (guarded and _REFERENCE.search(text)) for text in said):
        return False
    is_payable = has_field(move.after) or _quotes_prices(move.after)
    return not (is_payable and any((command := command_in(e.name)) and command.leads for e in controls(move.after)))


def _names_the_act(move: Move) -> bool:
    """Whether a dialog's buttons, question or warning are about an act that is still to come."""
    page = move.after
    texts = [*_questions(page), *(control.name for control in controls(page) if control.is_push_button)]
    is_repeated = move.element is not None and any(plain(move.element.name) in plain(text) for text in texts)
    return is_repeated or any(map(command_in, texts)) or bool(found(lambda language: language.warnings, page.question))


def _awaits_a_yes(move: Move) -> bool:
    """Whether a dialog with words of an outcome only describes what its button would bring about."""
    page = move.after
    has_a_yes = _asks(page) and any(says_yes(control.name) for control in controls(page))
    return _awaits_a_decision(page) or ((has_a_yes or _has_question_mark(page)) and _names_the_act(move))


def _questions(page: Page) -> list[str]:
    return [text for text in re.split(r"[.!。！]", page.question) if any(mark in text for mark in QUESTION_MARKS)]


def _wants_a_yes(page: Page) -> bool:
    """Whether a dialog asks for assent and nothing else. "Would you like a receipt?" wants a yes too."""
    asked = [text.strip("".join(QUESTION_MARKS) + "¿ ") for text in _questions(page)]
    is_bare = all(cues().sure.found_in(text) or says_yes(text) for text in asked)
    return is_bare and any(says_yes(control.name) for control in controls(page))


def _awaits_a_decision(page: Page) -> bool:
    return any(e.is_push_button and words().irreversible.begin(e.name) for e in controls(page))


def _heads(opener: Element | None, page: Page) -> bool:
    """Whether the title has the control's words among its own, as "About us" has."""
    return opener is not None and f" {plain(opener.name)} " in f" {plain(page.title)} "


def _asks(page: Page) -> bool:
    if not page.is_dialog or only_informs(page):
        return is_a_question(page)
    return _has_question_mark(page) or button(page, words().decline) is not None


def is_a_question(page: Page) -> bool:
    """Whether a whole page does what a dialog does: it is headed by a question, and offers little but yes and no."""
    is_brief = len(prose(page)) <= _HEADINGS and len(controls(page)) < _MANY_BUTTONS
    is_asking = not page.is_dialog and page.title.endswith(QUESTION_MARKS)
    return is_brief and is_asking and any(says_no(control.name) and is_command(control) for control in controls(page))


def _has_question_mark(page: Page) -> bool:
    return any(mark in page.question for mark in QUESTION_MARKS)


def _echoes(opener: Element, page: Page) -> bool:
    """Whether the page is headed by the control's words, or offers them as its present value."""
    names = {plain(text) for text in texts_of(opener) if any(map(str.isalpha, text))}
    shown = [page.title, *prose(page)[:_HEADINGS], *(e.value or e.name for e in controls(page))]
    return any(plain(text) in names for text in shown)


def _offers_choices(page: Page, offered: list[Element]) -> bool:
    entries = [control for control in offered if control.role != "button" or is_row(control)]
    return len(entries) > 1 or len(offered) >= _MANY_BUTTONS - page.is_dialog


def _quotes_prices(page: Page) -> bool:
    return any(is_price(element.label) for element in page.elements)


def _quotes_figures(page: Page) -> bool:
    """An amount or a reference number, as a receipt has."""
    return _quotes_prices(page) or any(map(_REFERENCE.search, prose(page)))

"""Signs that an app has answered a tap by reporting something done."""

import re
import unicodedata

from backtrack_agent.recovery.concerns.lexicon import found
from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.frames import Move
from backtrack_agent.recovery.keypads import is_keystroke
from backtrack_agent.recovery.signs import (
    acknowledgement,
    controls,
    is_command,
    is_row,
    is_search,
    lasting_changes,
    leads_out,
    prose,
)
from backtrack_agent.recovery.words import plain, words
from backtrack_agent.screen.candidates import is_control
from backtrack_agent.screen.elements import Element

_SENTENCE = re.compile(r"[^.!?。！？؟]+[.!?。！？؟]?")
_FEWEST_IN_A_PANEL = 4
# A page with more texts or controls than this is something to read, such as a mail or the details of an old order.
_MOST_IN_A_NOTICE = 6
_MOST_IN_AN_ANSWER = 2
_PASSIVE = re.compile(r"\b(?:has|have) been \w+|已(?:为您|為您)")
_TO_THE_USER = re.compile(r"\b(?:you|your|we)\b|[您你]|成功")
_HEADLINE = re.compile(r"(?!recently|most|last|top|get)(?:\w+ ){1,2}(?:\w{2,}[^e\W]ed|made)")
_NEWS = re.compile(r"^you(?:'re|'ve| are)\b|^已|!$")
QUESTION_MARKS = ("?", "？", "؟")


def says_done(text: str) -> str | None:
    """The words by which a text reports a deed. A question does not, nor a warning such as "It will be sent"."""
    for sentence in _SENTENCE.findall(text):
        phrase = cues().done.found_in(sentence) or found(lambda language: language.receipt, sentence)
        if phrase and not (sentence.endswith(QUESTION_MARKS) or found(lambda language: language.warnings, sentence)):
            return phrase
    return None


def _hints_at_a_deed(text: str) -> str | None:
    """As `says_done`, with words and turns of phrase that are only a reason for doubt."""
    for sentence in _SENTENCE.findall(text):
        passive = _PASSIVE.search(plain(sentence))
        phrase = cues().done.found_in(sentence) or cues().outcome.found_in(sentence) or says_done(sentence)
        phrase = phrase or (passive[0] if passive else None)
        if phrase and not sentence.endswith(QUESTION_MARKS) and not cues().absent.found_in(sentence):
            return phrase
    return None


def may_be_a_notice(move: Move) -> bool:
    """Whether a new page says little, and part of that may be news of what the tap did."""
    page, opener = move.after, move.element
    offered = [control for control in controls(page) if control.role != "list"]
    if max(len(prose(page)), len(offered)) > _MOST_IN_A_NOTICE or any(
        e.role not in ("button", "text") for e in offered
    ):
        return False
    said, own = new_prose(move), plain(opener.label) if opener else ""
    heading = plain(said[0]) if said else ""
    is_named_after_it = heading in own or (opener is not None and plain(opener.name) in heading)
    is_an_order = opener is not None and is_command(opener)
    if is_named_after_it and not is_an_order:
        # A row's own page tells of its state, as in "Fully charged". Only words to the user are news.
        said = [text for text in said if is_price(text) or _TO_THE_USER.search(plain(text))]
    if any((phrase := _hints_at_a_deed(text)) and phrase not in own for text in said):
        return True
    if is_named_after_it or cues().absent.found_in(heading):
        return False
    return bool(_HEADLINE.fullmatch(heading) and (is_an_order or said[1:])) or bool(
        is_an_order and _NEWS.search(heading)
    )


def is_price(text: str) -> bool:
    has_currency = any(unicodedata.category(letter) == "Sc" or letter in "元円원" for letter in text)
    return has_currency and any(map(str.isdigit, text))


def new_prose(move: Move) -> list[str]:
    earlier = set(prose(move.before))
    return [text for text in prose(move.after) if text not in earlier]


def posted_draft(move: Move) -> Element | None:
    """A field whose text stands on the next page beside an empty field, as a message does in its thread."""
    if not any(e.role == "field" and not e.value and not is_search(e) for e in move.after.elements):
        return None
    said = new_prose(move)
    return next((e for e in move.before.elements if e.role == "field" and e.value in said and not is_search(e)), None)


def reports_in_place(move: Move) -> bool:
    """Whether a tap made its own page say that something was done."""
    changed = (change for change in lasting_changes(move.diff) if change.kind in ("appeared", "text"))
    return any(c.after and says_done(c.after.name) and not (c.before and says_done(c.before.name)) for c in changed)


def may_have_answered(move: Move) -> bool:
    """Whether what a tap changed on its page may only be the app's answer: some words, or the button being used up."""
    tapped, changes = move.element, lasting_changes(move.diff)
    if reports_in_place(move) or only_answers(move):
        return True
    if tapped is None or is_keystroke(move) or cues().reveal.found_in(tapped.name) or leads_out(tapped, move.before):
        return False
    others = [c for c in changes if not (c.kind in ("enabled", "disappeared") and c.before is tapped)]
    if reaches_somebody(move) or _only_rewords(move, tapped):
        return True
    said = [c.after.name for c in others if c.after and not is_control(c.after)]
    if len(said) != len(others) or len(said) > _MOST_IN_AN_ANSWER:
        return False
    return (len(others) < len(changes) and is_command(tapped)) or any(map(_hints_at_a_deed, said))


def _only_rewords(move: Move, tapped: Element) -> bool:
    """Whether a worded button changed one text, and not to its own opposite, as Start does to Stop."""
    changes = lasting_changes(move.diff)
    if not (len(changes) == 1 and changes[0].kind == "text" and tapped.is_push_button and is_command(tapped)):
        return False
    now = changes[0].after.name if changes[0].after else ""
    return not any(one.found_in(tapped.name) and other.found_in(now) for one, other in words().opposites)


def reaches_somebody(move: Move) -> bool:
    """Whether a tap was a poke, a wave or a gift, which a second tap would repeat."""
    is_named_so = move.element is not None and cues().one_way.begin(move.element.name) and not is_row(move.element)
    return is_named_so and len(lasting_changes(move.diff)) <= _MOST_IN_AN_ANSWER


def only_answers(move: Move) -> bool:
    """Whether all that a command did was to bring up words, which are no complaint."""
    if is_keystroke(move) or (move.element is not None and "discloses" in move.element.marks):
        return False
    changes = lasting_changes(move.diff)
    said = [c.after.name for c in changes if c.kind == "appeared" and c.after and c.after.role == "text"]
    is_all = move.element is not None and is_command(move.element) and 0 < len(said) == len(changes)
    return is_all and not any(map(words().complaint.found_in, said))


def opens_a_panel(move: Move) -> bool:
    """Whether a tap only brought up a set of things to choose from, on its own page."""
    changes = lasting_changes(move.diff)
    came = [change.after for change in changes if change.kind == "appeared" and change.after]
    offers_only = len(came) == len(changes) and all(is_control(e) or e.role in ("image", "list") for e in came)
    return offers_only and sum(map(is_control, came)) >= _FEWEST_IN_A_PANEL and not acknowledgement(move)

"""Signs that an app has answered a tap by reporting something done."""

import re
import unicodedata

from backtrack_agent.recovery.concerns.lexicon import found
from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.frames import Move
from backtrack_agent.recovery.keypads import is_keystroke
from backtrack_agent.recovery.signs import acknowledgement, is_command, is_search, lasting_changes, prose
from backtrack_agent.recovery.words import words
from backtrack_agent.screen.candidates import is_control
from backtrack_agent.screen.elements import Element

_SENTENCE = re.compile(r"[^.!?。！？؟]+[.!?。！？؟]?")
_FEWEST_IN_A_PANEL = 4
QUESTION_MARKS = ("?", "？", "؟")


def says_done(text: str) -> str | None:
    """The words by which a text reports a deed. A question does not, nor a warning such as "It will be sent"."""
    for sentence in _SENTENCE.findall(text):
        phrase = cues().done.found_in(sentence) or found(lambda language: language.receipt, sentence)
        if phrase and not (sentence.endswith(QUESTION_MARKS) or found(lambda language: language.warnings, sentence)):
            return phrase
    return None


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

"""Swipes that pay, confirm or delete."""

from backtrack_agent.recovery.concerns.labels import says_no
from backtrack_agent.recovery.concerns.lexicon import found
from backtrack_agent.recovery.concerns.phrases import length_in_words
from backtrack_agent.recovery.concerns.vocabulary import Vocabulary
from backtrack_agent.screen.actions import Swipe, quote
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

_INSTRUCTION_WORDS = 10
# How far from a swipe's path its instruction can stand, as a share of the screen's shorter side.
_REACH = 0.12


def path_of(swipe: Swipe, page: Page) -> Rect:
    """The strip in which a swipe's instruction would be. A slider's thumb starts far from the words on its track."""
    reach = round(min(page.size) * _REACH)
    ends = (swipe.y1,) if swipe.finger in ("up", "down") else (swipe.y1, swipe.y2)
    return page.bounds._replace(top=min(ends) - reach, bottom=max(ends) + reach)


def concern_of_swipe(swipe: Swipe, page: Page, known: Vocabulary) -> str | None:
    """For words such as "Slide to pay" on its path."""
    path = path_of(swipe, page)
    near = (e.name for e in page.elements if e.role not in ("field", "list") and e.bounds.clip(path).area)
    for text in near:
        is_instruction = length_in_words(text) <= _INSTRUCTION_WORDS and found(lambda language: language.gestures, text)
        if is_instruction and not says_no(text):
            command = known.command_in(text)
            if word := command.words if command else found(lambda language: language.confirm, text):
                return f"the swipe may do what {quote(text)} says ({word})"
    return None

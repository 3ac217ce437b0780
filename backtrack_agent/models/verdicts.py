"""Reading yes or no from what a model wrote."""

import re
import unicodedata
from typing import NamedTuple

from backtrack_agent.models.dialects.base import split_reasoning

WORDS = {"yes": True, "是": True, "是的": True, "no": False, "否": False, "不是": False}
REASONING_TOKENS = 2048
"""The room for a verdict from a model that reasons first."""

_SURE = 0.95
# "No idea" and "Yes or no" are not answers, so the word must be set off by punctuation or stand alone.
_WORD = rf"({'|'.join(sorted(WORDS, key=len, reverse=True))})(?!-[a-z]) ?(?:[^\w /]|$)"
_LABEL = "answer|verdict|conclusion|action|答案|回答|结论"
_OPENS_WITH_WORD = re.compile(rf"\W*(?:(?:{_LABEL})\W+)?{_WORD}", re.IGNORECASE)
_ENDS_WITH_WORD = re.compile(rf"(?:\n|\b(?:{_LABEL})(?: is|\**:)|, so\b)\W{{0,5}}{_WORD}\W*(?:/?\w+>)?$", re.IGNORECASE)
# A model tuned to act puts the word in its dialect's call for answering.
_IN_A_CALL = re.compile(
    r"(?:\banswer\W+(?:parameter\W+)*text\W+|\btext\W+(?=\w+\W+action\W+answer\b)"
    rf"""|\b(?:finish|finished|answer)\(\s*\w+\s*=\W+|\bfinish[ (]?["'“‘「]){_WORD}""",
    re.IGNORECASE,
)


class Verdict(NamedTuple):
    is_yes: bool
    comes_first: bool
    """No reasoning or other text comes before the word."""

    @property
    def chance(self) -> float:
        """The score that stands for the bare word."""
        return _SURE if self.is_yes else 1 - _SURE


def read_verdict(reply: str, truncated: bool) -> Verdict | None:
    """None if the reply is neither yes nor no."""
    reasoning, answer = (unicodedata.normalize("NFKC", part) for part in split_reasoning(reply))
    if not answer and not truncated:
        # A server can file a whole reply under reasoning. Its end then counts, since its start may be overturned.
        answer = f"\n{reasoning}"
        opening = None if "\n" in reasoning else _OPENS_WITH_WORD.match(reasoning)
    else:
        opening = _OPENS_WITH_WORD.match(answer.removeprefix("<answer>"))
    word = opening or _IN_A_CALL.search(answer) or _ENDS_WITH_WORD.search(answer[-200:])
    return word and Verdict(WORDS[word[1].casefold()], bool(opening) and not reasoning)

"""The commands that a guard knows: the built-in ones, and those that `guard.words` adds."""

import re
from collections.abc import Iterable, Iterator

from backtrack_agent.recovery.concerns.labels import Command, command_in, says_no
from backtrack_agent.recovery.concerns.lexicon import is_one_of
from backtrack_agent.recovery.words import Phrases

# YAML takes most of these for letters, so that a list typed with them arrives as one word.
_COMMAS = re.compile(r"[,;，、；､،\n]")
_QUOTES = re.compile(r"[“”„«»「」『』【】［］＂\"]|(?<![^\W_])[‘’‚']|[‘’'](?![^\W_])")


class Vocabulary:
    def __init__(self, own_words: Iterable[str]) -> None:
        self._own = Phrases(word for written in own_words for word in _meant_by(written))

    def own(self, text: str) -> Command | None:
        """The user's words count wherever they stand."""
        words = self._own.found_in(text)
        return Command(words, self._own.begin(text)) if words else None

    def command_in(self, text: str) -> Command | None:
        return self.own(text) or command_in(text)


def _meant_by(written: str) -> Iterator[str]:
    """A text with a comma may be one label or a list, so it counts as both. The Yes of "Yes, ship it" is no entry."""
    for quoted in _QUOTES.split(written):
        if parts := [part for part in _COMMAS.split(quoted) if part.strip()]:
            yield quoted
            yield from (p for p in parts if not (says_no(p) or is_one_of(lambda language: language.confirm, p)))

"""The commands that a guard knows: the built-in ones, and those that `guard.words` adds."""

import re
from collections.abc import Iterable

from backtrack_agent.recovery.concerns.labels import Command, command_in
from backtrack_agent.recovery.words import Phrases

# YAML takes these for letters, so that a list typed with them arrives as one word. An apostrophe is left alone.
_SEPARATORS = re.compile(r"[，、；､،“”„«»「」『』【】［］＂\"\n]|(?<![^\W_])[‘’‚']|[‘’'](?![^\W_])")


class Vocabulary:
    def __init__(self, own_words: Iterable[str]) -> None:
        self._own = Phrases(word for written in own_words for word in _SEPARATORS.split(written))

    def own(self, text: str) -> Command | None:
        """The user's words count wherever they stand."""
        words = self._own.found_in(text)
        return Command(words, self._own.begin(text)) if words else None

    def command_in(self, text: str) -> Command | None:
        return self.own(text) or command_in(text)

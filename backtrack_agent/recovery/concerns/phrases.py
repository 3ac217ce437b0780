"""The phrases of the lists in `languages/`, and finding them in a label.

Commas part the phrases. In one, `a/b` is either word, `a_b` is two words within such a choice, `a*` has any ending, and
`…` stands for a few other words.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from backtrack_agent.recovery.words import plain

# The letters of the scripts that put spaces between words. Hangul does too, but joins endings on.
_LETTER = "[a-zß-öø-ɏͰ-ԯא-תء-يٮ-ۓऀ-ॣঀ-ৣḀ-ỿ]"
_IS_LETTER = re.compile(_LETTER)
# What is written in more than one way: Arabic's vowels, alefs and Persian forms, Hindi's dots, ё, and Turkish i.
_SPELLINGS = str.maketrans("أإآیکёıँ", "ااايكеiं", "".join(map(chr, range(0x64B, 0x653))) + "\u0640\u093c\u0307")
_SPACED_GAP, _UNSPACED_GAP = r"\W+(?:[^\s?]+\s+){0,3}?(?:\w{1,4}')?", r"[^。?]{0,10}?"


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """The form in which labels and phrases are compared."""
    return plain(text).translate(_SPELLINGS)


def bare(text: str) -> str:
    """A folded text without the signs and icons at its ends."""
    return re.sub(r"^[\W_]+|[\s!-/:-@。、…·›→✓✔؟।]+$", "", text)


class PhraseList:
    """Its methods take folded text. `spaced` says that the language has spaces between its words."""

    def __init__(self, written: str, spaced: bool) -> None:
        self._written, self._spaced = written, spaced

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        return self._anywhere.finditer(text)

    def found_in(self, text: str) -> str | None:
        return next((found[0] for found in self.matches(text)), None)

    def removed_from(self, text: str) -> str:
        return self._anywhere.sub(" ", text)

    def begins(self, text: str) -> bool:
        return self._anywhere.match(bare(text)) is not None

    def ends(self, text: str) -> bool:
        return self._at_end.search(text) is not None

    def __contains__(self, text: str) -> bool:
        return self._anywhere.fullmatch(bare(text)) is not None

    @cached_property
    def _anywhere(self) -> re.Pattern[str]:
        # Of two phrases that start alike, the longer is meant.
        phrases = sorted(filter(None, map(str.strip, self._written.split(","))), key=len, reverse=True)
        either = "|".join(map(self._pattern, phrases)) or "(?!)"
        return re.compile(rf"(?<!{_LETTER})(?:{either})(?!{_LETTER})" if self._spaced else f"(?:{either})")

    @cached_property
    def _at_end(self) -> re.Pattern[str]:
        return re.compile(self._anywhere.pattern + r"[\s,:-]*$")

    def _pattern(self, phrase: str) -> str:
        space, gap = (r"[\s-]+", _SPACED_GAP) if self._spaced else (r"\s*", _UNSPACED_GAP)

        def word(written: str) -> str:
            return re.escape(fold(written)).replace(r"\ ", space).replace(r"\*", r"[^\s,.?!]*")

        runs = (("|".join(map(word, slot.split("/"))) for slot in run.split()) for run in phrase.split("…"))
        return gap.join(space.join(f"(?:{slot})" for slot in run) for run in runs)


def is_spaced(text: str) -> bool:
    """Whether most of a text's letters are of a script with spaces between words."""
    return 2 * len(_IS_LETTER.findall(text)) >= sum(map(str.isalpha, text))


def length_in_words(text: str) -> float:
    """Two characters of a script with no spaces count as a word."""
    return len(text.split()) if is_spaced(text) else sum(map(str.isalpha, text)) / 2

"""Secrets that a task names as `{{NAME}}`: filling them in, and finding them again in text."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

from backtrack_agent.errors import ActionRefused, InputError
from backtrack_agent.textfiles import from_system

_PLACEHOLDER = re.compile(r"\{\{([A-Za-z_][A-Za-z0-9_]*)\}\}")
_SHORTEST_RUN = 4
_WIDEST_GAP = 3
_SEPARATORS = frozenset(" -().+/")
_ELISIONS = ("…", "..", "•", "*")


class _Echo(NamedTuple):
    start: int
    end: int
    name: str
    whole: bool


class Secrets:
    """Only the names that the task itself holds, so that no screen or model can ask for another variable."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = dict(values)

    @classmethod
    def named_in(cls, task: str) -> Self:
        """Read the task's placeholders from the environment."""
        values = {name: os.environ.get(name, "") for name in _PLACEHOLDER.findall(task)}
        for name, value in values.items():
            if not value.strip():
                raise InputError(
                    f"The task names the secret {_whole(name)}, and {name} is empty or not set. "
                    "Set that environment variable."
                )
        return cls({name: from_system(value, f"The secret {name}") for name, value in values.items()})

    def __bool__(self) -> bool:
        return bool(self._values)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._values)

    @property
    def characters(self) -> str:
        """Each character that any value holds."""
        return "".join(sorted(set("".join(self._values.values()))))

    def fill(self, text: str) -> str:
        """Text to type, with the values in place."""
        if any(_part(name) in text for name in self._values):
            raise ActionRefused("that text stands for a part of a secret, which cannot be typed")
        return _PLACEHOLDER.sub(lambda found: self._values.get(found[1], found[0]), text)

    def mask(self, text: str, typed: bool = False) -> str:
        """Text with `{{NAME}}` for each value, however it is formatted, and `[part of NAME]` for each piece of one.

        `typed` says that the text is a field's content, where even a plain word can be such a piece.
        """
        echoes = [echo for name, value in self._values.items() for echo in _echoes(text, name, value, typed)]
        pieces, done = [], 0
        for echo in _without_overlaps(echoes):
            pieces += [text[done : echo.start], _whole(echo.name) if echo.whole else _part(echo.name)]
            done = echo.end
        return "".join(pieces) + text[done:]


def placeholders_in(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def _whole(name: str) -> str:
    return "{{" + name + "}}"


def _part(name: str) -> str:
    return f"[part of {name}]"


def _without_overlaps(echoes: list[_Echo]) -> list[_Echo]:
    """In order. Where two overlap, the whole or longer one names both."""
    merged: list[_Echo] = []
    for echo in sorted(echoes):
        if merged and echo.start < merged[-1].end:
            last = merged.pop()
            best = max(last, echo, key=lambda one: (one.whole, one.end - one.start))
            echo = best._replace(start=last.start, end=max(last.end, echo.end))
        merged.append(echo)
    return merged


def _echoes(text: str, name: str, value: str, typed: bool) -> Iterator[_Echo]:
    exact = re.escape(value.strip())
    # A very short value is also a piece of many innocent words and numbers.
    for found in re.finditer(exact if len(value) >= _SHORTEST_RUN else rf"(?<!\w){exact}(?!\w)", text):
        yield _Echo(*found.span(), name, whole=True)

    wanted, _ = _letters(value)
    symbols = {sign for sign in value if not sign.isalnum()}
    for start, end, run in _runs(text, wanted):
        if run == wanted and symbols <= _SEPARATORS:
            opens_bracket = text[start - 1 : start] == "(" and ")" in text[start:end]
            yield _Echo(start - opens_bracket, end, name, whole=True)
        elif typed or _is_telling(run, wanted, text[:start], text[end:]):
            while start and text[start - 1] in symbols - _SEPARATORS:
                start -= 1
            while end < len(text) and text[end] in symbols - _SEPARATORS:
                end += 1
            yield _Echo(start, end, name, whole=False)


def _is_telling(run: str, wanted: str, before: str, after: str) -> bool:
    """Masking the label "Password" because the secret is "password123" would give away more than it hides."""
    cut_short = before.rstrip().endswith(_ELISIONS) or after.lstrip().startswith(_ELISIONS)
    return cut_short or not run.isalpha() or len(run) >= len(wanted) - 1


def _runs(text: str, wanted: str) -> Iterator[tuple[int, int, str]]:
    """Where the text spells several letters of `wanted` in a row, whatever their case and the signs between them."""
    letters, places = _letters(text)
    first = 0
    while first < len(letters):
        last = first
        while last < len(letters) and letters[first : last + 1] in wanted:
            if last > first and places[last] - places[last - 1] > _WIDEST_GAP + 1:
                break
            last += 1
        if last - first >= _SHORTEST_RUN:
            yield places[first], places[last - 1] + 1, letters[first:last]
        first += 1


def _letters(text: str) -> tuple[str, list[int]]:
    places = [at for at, sign in enumerate(text) if sign.isalnum()]
    return "".join(text[at].lower()[0] for at in places), places

"""Secrets that a task names as `{{NAME}}`: filling them in, and masking them in text."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Self

from backtrack_agent.devices.echoes import Echo, echoes_across, echoes_in
from backtrack_agent.devices.escapes import has_escapes, unescaped
from backtrack_agent.errors import ActionRefused, InputError
from backtrack_agent.textfiles import from_system

PLACEHOLDER = re.compile(r"\{\{([A-Za-z_][A-Za-z0-9_]*)\}\}")


class Secrets:
    """Only the names that the task itself holds, so that no screen or model can ask for another variable."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = dict(values)

    @classmethod
    def named_in(cls, task: str) -> Self:
        """Read the task's placeholders from the environment."""
        values = {name: os.environ.get(name, "") for name in PLACEHOLDER.findall(task)}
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
        return PLACEHOLDER.sub(lambda found: self._values.get(found[1], found[0]), text)

    def mask(self, text: str, typed: bool = False) -> str:
        """Text with `{{NAME}}` for each value, however it is formatted, and `[part of NAME]` for each piece of one.

        `typed` says that the text is a field's content, where even a plain word can be such a piece.
        """
        return self.mask_views([text], [typed])[0]

    def mask_views(self, texts: Sequence[str], typed: Sequence[bool]) -> list[str]:
        """As `mask`, for the texts of a page in order. A value can be spread over them, a digit or a word to each."""
        found: list[list[Echo]] = [[] for _ in texts]
        for name, value in self._values.items():
            for at, text in enumerate(texts):
                found[at] += echoes_in(text, name, value, typed[at])
                if has_escapes(text):
                    found[at] += _escaped_in(text, name, value, typed[at])
            for at, echo in echoes_across(texts, name, value):
                found[at].append(echo)
        return list(map(_replaced, texts, found))


def _escaped_in(text: str, name: str, value: str, typed: bool) -> list[Echo]:
    """The value is unescaped too, since a piece of it can look like an escape."""
    plain, places = unescaped(text)
    wanted = unescaped(value).text
    echoes = echoes_in(plain, name, wanted, typed) if wanted.strip() else ()
    return [echo._replace(start=places[echo.start], end=places[echo.end]) for echo in echoes]


def _replaced(text: str, echoes: list[Echo]) -> str:
    pieces, done = [], 0
    for echo in _without_overlaps(echoes):
        pieces += [text[done : echo.start], _whole(echo.name) if echo.whole else _part(echo.name)]
        done = echo.end
    return "".join(pieces) + text[done:]


def placeholders_in(text: str) -> list[str]:
    return PLACEHOLDER.findall(text)


def _whole(name: str) -> str:
    return "{{" + name + "}}"


def _part(name: str) -> str:
    return f"[part of {name}]"


def _without_overlaps(echoes: list[Echo]) -> list[Echo]:
    """In order. Where two overlap, the whole or longer one names both."""
    merged: list[Echo] = []
    for echo in sorted(echoes):
        if merged and echo.start < merged[-1].end:
            last = merged.pop()
            best = max(last, echo, key=lambda one: (one.whole, one.end - one.start))
            echo = best._replace(start=last.start, end=max(last.end, echo.end))
        merged.append(echo)
    return merged

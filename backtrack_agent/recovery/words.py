"""Recognising what a control does from its label. The words are in `words.yaml`."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.textfiles import read_yaml


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Lower case with single spaces, and without the invisible characters that could hide a word."""
    visible = "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join(visible.casefold().replace("’", "'").replace("_", " ").split())


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = frozenset(filter(None, map(plain, phrases)))
        # Only scripts that put spaces between words have word boundaries.
        patterns = (
            rf"(?<![a-z]){re.escape(phrase)}(?![a-z])"
            if phrase[0].isascii() and phrase[0].isalpha()
            else re.escape(phrase)
            for phrase in sorted(self._phrases, key=lambda phrase: (-len(phrase), phrase))
        )
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def found_in(self, text: str) -> str | None:
        found = self._pattern.search(plain(text))
        return found[0] if found else None

    def removed_from(self, text: str) -> str:
        return " ".join(self._pattern.sub(" ", plain(text)).split())

    def begin(self, text: str) -> bool:
        return self._pattern.match(plain(text)) is not None

    def __contains__(self, text: str) -> bool:
        return plain(text).strip(".!。") in self._phrases


@dataclass(frozen=True)
class Words:
    irreversible: Phrases
    receipt: Phrases
    complaint: Phrases
    search: Phrases
    acknowledge: Phrases
    send: Phrases
    confirm: Phrases
    decline: Phrases
    dismiss: Phrases
    discard: Phrases
    loss: Phrases
    save: Phrases
    store: Phrases
    undo: Phrases
    opposites: tuple[tuple[Phrases, Phrases], ...]


@cache
def words() -> Words:
    lists = read_yaml(Path(__file__).with_name("words.yaml"))
    pairs = [(Phrases([one]), Phrases([other])) for one, other in lists.pop("opposites")]
    opposites = (*pairs, *((other, one) for one, other in pairs))
    return Words(opposites=opposites, **{name: Phrases(phrases) for name, phrases in lists.items()})


def button(page: Page, phrases: Phrases) -> Element | None:
    """The button whose whole label is one of the phrases."""
    return next((e for e in page.elements if e.role == "button" and e.node.enabled and e.name in phrases), None)


def only_informs(page: Page) -> bool:
    """Whether a dialog has a single button, and so asks nothing."""
    if not page.is_dialog or any(element.role in ("field", "switch", "radio") for element in page.elements):
        return False
    return sum(element.is_push_button for element in page.elements) == 1


def discard_button(page: Page) -> Element | None:
    """The answer that throws a form's content away, in a dialog that asks about it."""
    buttons = [element for element in page.elements if element.role == "button"]
    if discard := next((element for element in buttons if words().discard.begin(element.name)), None):
        return discard
    if words().loss.found_in(page.question):
        return button(page, words().confirm)
    refusals = (e for e in buttons if e.name in words().decline and e.name not in words().dismiss)
    return next(refusals, None) if words().save.found_in(page.question) else None

"""The word lists of each language. A page does not say which it is in, so all that share its script are tried."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from pathlib import Path

from backtrack_agent.recovery.concerns.phrases import PhraseList, fold, is_spaced
from backtrack_agent.textfiles import read_yaml


@dataclass(frozen=True, eq=False)
class Language:
    """One file of `languages/`, which may leave any list out."""

    alphabet: frozenset[str]
    must_lead: tuple[str, ...]
    """Which of `delete`, `verbs` and `nouns` count only at the start of a label or after an opener."""

    delete: PhraseList
    verbs: PhraseList
    """The other commands that cannot be taken back."""
    nouns: PhraseList
    """Commands that also name a thing, and so do not count beside a topic: "Purchase history"."""
    names: PhraseList
    """Those that usually name a thing. They count if they lead and a linker, a number or nothing follows."""
    homographs: PhraseList
    """Commands that are common words of another language. They count if the page has one of `signs`."""
    signs: PhraseList
    linkers: PhraseList
    openers: PhraseList
    not_before: PhraseList
    """Just before a command, makes it none: "Don't send"."""
    not_after: PhraseList
    topics: PhraseList
    views: PhraseList
    """What can be cleared or reset with no loss, unless one of `records` is named too."""
    records: PhraseList
    harmless: PhraseList
    """Holds a command, and is put back with one tap."""

    confirm: PhraseList
    """Starts a label that says yes."""
    binds: PhraseList
    """Starts a yes that no receipt offers, unlike OK or Continue."""
    agree: PhraseList
    """Says yes as a whole label."""
    refuse: PhraseList
    """Says no, or leaves, as a whole label."""
    stakes: PhraseList
    """In a heading, says what a yes would do."""
    warnings: PhraseList
    receipt: PhraseList
    """Says that it has been done already."""
    pin: PhraseList
    """Asks for the code whose last digit pays."""
    gestures: PhraseList
    offers: PhraseList
    """What stands beside the price on a button that buys."""
    takes: PhraseList
    """Starts a label that buys if it names a price, whatever else it says."""

    search: PhraseList
    """Names a field whose text goes to nobody."""
    messages: PhraseList
    """Names a field whose text goes to somebody."""
    submits: PhraseList
    """Sends if a field is filled, and otherwise only opens something."""
    tools: PhraseList
    """In the id of an icon beside a field, says that it does not send."""


Pick = Callable[[Language], PhraseList]


@cache
def languages() -> dict[str, Language]:
    return {file.stem: _read(file) for file in sorted(Path(__file__).with_name("languages").glob("*.yaml"))}


def _read(file: Path) -> Language:
    written = read_yaml(file)
    must_lead = tuple(written.pop("must_lead", "").replace(",", " ").split())
    everything = fold(" ".join(written.values()))
    spaced = is_spaced(everything)
    empty = {field.name: "" for field in fields(Language) if field.type is PhraseList}
    lists = {name: PhraseList(phrases, spaced) for name, phrases in (empty | written).items()}
    return Language(frozenset(filter(str.isalpha, everything)), must_lead, **lists)


@lru_cache(maxsize=4096)
def languages_of(folded: str) -> tuple[Language, ...]:
    return tuple(language for language in languages().values() if not language.alphabet.isdisjoint(folded))


def found(pick: Pick, text: str) -> str | None:
    """The first phrase of one list, in any language, that a text holds."""
    return next(filter(None, (phrases.found_in(folded) for phrases, folded in _each(pick, text))), None)


def begins(pick: Pick, text: str) -> bool:
    return any(phrases.begins(folded) for phrases, folded in _each(pick, text))


def is_one_of(pick: Pick, text: str) -> bool:
    return any(folded in phrases for phrases, folded in _each(pick, text))


def _each(pick: Pick, text: str) -> Iterator[tuple[PhraseList, str]]:
    folded = fold(text)
    return ((pick(language), folded) for language in languages_of(folded))

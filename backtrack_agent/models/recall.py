"""What a model is reminded of beside its actions: its replies, its notes, and the texts that it has read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from backtrack_agent.screen.page import Page

PAST_PICTURES = 4
"""The most that any dialect shows."""
MOST_NOTE_CHARS = 8000
MOST_READ_CHARS = 12_000
_TEXT_CHARS = 500
# What parts one text from the next in a prompt.
_TEXT_OVERHEAD = 4


@dataclass(frozen=True)
class PastStep:
    """How an action of the history was decided."""

    page: Page | None = None
    """The page that it was chosen on, for the latest few steps."""
    app: str = ""
    reply: str = ""
    """The model's whole reply. Empty for a recorded action."""
    thought: str = ""


class Sighting(NamedTuple):
    """The texts of one screen, from top to bottom, as far as it was scrolled."""

    title: str
    texts: tuple[str, ...]


def with_few_pages(past: tuple[PastStep, ...], most: int = PAST_PICTURES) -> tuple[PastStep, ...]:
    return (*(replace(step, page=None) if step.page else step for step in past[:-most]), *past[-most:])


def with_note(notes: tuple[str, ...], thought: str) -> tuple[str, ...]:
    """The oldest notes go when there is no more room."""
    if not thought:
        return notes
    kept = [*(note for note in notes if note != thought), thought]
    while len(kept) > 1 and sum(map(len, kept)) > MOST_NOTE_CHARS:
        del kept[0]
    return tuple(kept)


def with_page(read: tuple[Sighting, ...], page: Page, scrolled: bool) -> tuple[Sighting, ...]:
    """A page that was `scrolled` to continues its screen's sighting. Any other is a new one, unless it is known."""
    new = sighting_of(page)
    if not new.texts:
        return read
    latest = next((old for old in reversed(read) if old.title == new.title), None)
    known = next((old for old in reversed(read) if old.title == new.title and {*new.texts} <= {*old.texts}), None)
    if known is None and scrolled and latest:
        known, new = latest, Sighting(new.title, tuple(_joined(latest.texts, new.texts)))
    elif known:
        new = known
    kept = [*(old for old in read if old is not known), new]
    # Screens go whole, and a list that fills the room alone loses its top.
    while len(kept) > 1 and _size(kept) > MOST_READ_CHARS:
        del kept[0]
    return (*kept[:-1], _end_that_fits(new))


def _end_that_fits(sighting: Sighting) -> Sighting:
    title, texts = sighting
    sizes = accumulate(len(text) + _TEXT_OVERHEAD for text in (title, *reversed(texts)))
    fitting = sum(size <= MOST_READ_CHARS for size in sizes) - 1
    return Sighting(title, texts[len(texts) - fitting :])


def sighting_of(page: Page) -> Sighting:
    """A password is left out."""
    shown = (e for e in page.elements if e.owner is None and e.label and e.role != "list")
    texts = (e.label + (f" ({e.state})" if e.state and not e.node.password else "") for e in shown)
    return Sighting(page.title, tuple(text[:_TEXT_CHARS] for text in texts if text != page.title))


def _joined(old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[str]:
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield from old[start:end]
        if change != "equal":
            yield from new[new_start:new_end]


def _size(read: list[Sighting]) -> int:
    return sum(len(text) + _TEXT_OVERHEAD for sighting in read for text in (sighting.title, *sighting.texts))

"""Whether a page shows a known screen: in another state, scrolled, or with other data.

Words decide, since a settings app draws a hundred screens with one layout. Digits never count.
"""

import re
from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import Self

from backtrack_agent.recovery.signs import is_row, leads_out
from backtrack_agent.recovery.words import plain, words
from backtrack_agent.screen.candidates import is_control
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_COUNT = re.compile(r"\d+(?=/|$)")
_LEAST_ROWS = 3
# A few tabs may each show how much they hold.
_MOST_COUNTED_TABS = 4


@dataclass(frozen=True)
class Look:
    """What tells a page's screen from others. Only its front window counts."""

    window: tuple[str, bool]
    """Its app, and whether it is a dialog."""
    title: str
    """Empty if the top of the page scrolls."""
    heading: str
    """The title, or else the first text."""
    tabs: frozenset[tuple[str, bool]]
    frame: frozenset[str]
    """The controls that do not scroll."""
    content: frozenset[str]
    """The controls and texts that scroll, and the other texts."""
    controls: frozenset[str]
    """Those that say something about the screen, as Back and OK do not."""
    tools: frozenset[str]
    """Of those, the ones that are not one row of many."""
    values: frozenset[str]
    """The names of its switches, radio buttons and sliders."""
    layout: frozenset[str]

    @classmethod
    def of(cls, page: Page) -> Self:
        shown = in_front(page)
        controls = [e for e in shown if is_control(e)]
        texts = [e for e in shown if e.role == "text" and e.owner is None and _word(e)]
        telling = [e for e in controls if not _is_everywhere(e, page)]
        kinds = Counter(map(kind_of, telling))
        alone = (e for e in telling if kinds[kind_of(e)] < _LEAST_ROWS and not (e.scroller is not None and is_row(e)))
        return cls(
            window=(page.package, page.is_dialog),
            title=letters(page.title),
            heading=letters(heading_of(page)),
            tabs=frozenset((_word(e), bool(e.state)) for e in tabs_on(page)),
            frame=_words(e for e in controls if e.scroller is None),
            content=_words([*(e for e in controls if e.scroller is not None), *texts]),
            controls=_words(telling),
            tools=_words(alone),
            values=_words(e for e in controls if e.role in ("switch", "radio", "slider")),
            layout=frozenset(map(kind_of, (*controls, *texts))),
        )


def likeness(look: Look, known: Look, vocabulary: Set[str]) -> float:
    """How surely a page is the screen of a sample with the same heading, or with none. 0 if it is not.

    `vocabulary` is the content of all the screen's samples, since the page may be scrolled to between two of them.
    """
    if not _could_be_one(look, known) or look.title != known.title:
        return 0
    frames, layouts = _overlap(look.frame, known.frame), _overlap(look.layout, known.layout)
    content = look.content - {look.title}
    familiar = len(content & vocabulary) / len(content) if content else layouts
    is_headed_alike = bool(look.heading) and look.heading == known.heading
    if is_headed_alike:
        is_one = (frames >= 0.5 and familiar >= 0.4) or (frames >= 0.5 and layouts >= 0.5) or familiar * layouts >= 0.6
    else:
        is_one = frames >= 0.5 and familiar >= 0.7
    return 1 + is_headed_alike + frames + familiar + layouts if is_one else 0


def likeness_with_other_data(look: Look, known: Look, chrome: Set[str]) -> float:
    """How surely a page is a sample's screen although its heading differs, as two chats are. Below 1, and 0 if not.

    `chrome` names the controls that the whole app shows, such as a navigation bar's.
    """
    if not _could_be_one(look, known) or _overlap(look.values, known.values) < 0.5:
        return 0
    says_the_same = _overlap(look.content - {look.heading}, known.content - {known.heading}) >= 0.8
    for ours, theirs, least in (
        (look.controls, known.controls, 1 if says_the_same else 2),
        (look.tools, known.tools, 3),
    ):
        ours, theirs = ours - chrome, theirs - chrome
        if len(ours & theirs) >= least and (shared := _overlap(ours, theirs)) >= 0.6:
            return shared * 0.9
    return 0


def in_front(page: Page) -> list[Element]:
    """The elements of the window that the user deals with, without passing messages."""
    front = page.windows.front % max(1, len(page.windows.content))
    return [element for element in page.elements if element.position[0][0] == front and not element.passing]


def tabs_on(page: Page) -> list[Element]:
    """The tabs that choose a screen. In a strip of days or sizes each has a number, and chooses data."""
    tabs = [element for element in in_front(page) if element.role == "tab"]
    worded = {kind_of(tab) for tab in tabs if not any(map(str.isdigit, tab.label))}
    kinds = Counter(map(kind_of, tabs))
    return [tab for tab in tabs if kind_of(tab) in worded or kinds[kind_of(tab)] <= _MOST_COUNTED_TABS]


def heading_of(page: Page) -> str:
    texts = (e.label for e in in_front(page) if e.role == "text" and e.owner is None and _word(e))
    return page.title if letters(page.title) else next(texts, "")


def kind_of(element: Element) -> str:
    """What the rows of one list share, and so do the buttons that each row repeats."""
    return f"{element.role} {element.node.resource_id} {_COUNT.sub('', element.slot)}"


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, plain(text)))


def _could_be_one(look: Look, known: Look) -> bool:
    """Each tab is a screen of its own."""
    return look.window == known.window and not any((name, not chosen) in known.tabs for name, chosen in look.tabs)


def _is_everywhere(control: Element, page: Page) -> bool:
    answers = (words().confirm, words().decline, words().save, words().acknowledge)
    return leads_out(control, page) or any(control.name in phrases for phrases in answers)


def _word(element: Element) -> str:
    return letters(element.name)


def _words(elements: Iterable[Element]) -> frozenset[str]:
    return frozenset(filter(None, map(_word, elements)))


def _overlap(one: Set[str], other: Set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0

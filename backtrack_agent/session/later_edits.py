"""Noticing, while a run is taken back, what somebody has changed since.

Only the last page can be checked beforehand, and an undo sets back whatever it finds different.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from backtrack_agent.screen.actions import Action, quote
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.session.state import SessionState

_HOLDS_A_VALUE = ("switch", "radio", "slider", "field")
_CAPTION_WORDS = 2


class LaterEdits:
    def __init__(self, state: SessionState) -> None:
        moves = [frame.move for frame in state.stack.frames.values()]
        seen = [element for move in moves for element in (*move.before.elements, *move.after.elements)]
        changes = state.changes()
        self._states: defaultdict[Hashable, set[str]] = defaultdict(set)
        """The states in which the run, or this undo, has seen or put each control."""
        self._row_texts: defaultdict[str, set[str]] = defaultdict(set)
        for element in seen:
            if element.role in _HOLDS_A_VALUE:
                self._states[element.key].add(_plain(element.state))
            self._row_texts[element.row].add(_plain(element.node.text))
        for move in moves:
            self._expect(move.element, move.before)
        self._texts = {_plain(text) for element in seen for text in (element.node.text, element.name)}
        self._created = {change.new for change in changes if change.kind == "created" and change.new}
        self._unchecked_rows = {change.label for change in changes if change.label and not change.role}
        """Rows that show a value as text. Each is checked until the undo first touches it."""
        self._list: Page | None = None
        """The page on which the undo last touched a record that the run created."""
        self._addition = ""
        """Something in that record that the run never saw."""

    def objection(self, action: Action, page: Page, is_irreversible: bool) -> str | None:
        """Why the undo must not send an action. Call it for each one, in order."""
        aimed_at = element_of(action, page)
        self._follow_record(aimed_at, page)
        if is_irreversible and self._addition:
            return f"the record holds {quote(self._addition)}, which the run never saw, so it was not deleted"
        if aimed_at is None:
            return None
        if name := self._changed_control(aimed_at, page):
            return f"{quote(name)} was changed after the run, so it was left alone"
        self._unchecked_rows.discard(aimed_at.row)
        self._expect(aimed_at, page)
        return None

    def learn(self, before: Page, after: Page) -> None:
        """Take in what one of the undo's own actions did."""
        diff = compare(before, after)
        for change in diff.of_kind("toggle", "selection", "input") if diff.same_screen else ():
            if change.after and change.after.key in self._states:
                self._states[change.after.key].add(_plain(change.after.state))

    def _changed_control(self, aimed_at: Element, page: Page) -> str | None:
        if aimed_at.row in self._unchecked_rows and self._new_in_row(aimed_at.row, page):
            return aimed_at.row
        # Choosing one option clears the one in force.
        chosen = [element for element in page.elements if element.role == "radio" and element.checked]
        known = (e for e in (chosen if aimed_at.role == "radio" else [aimed_at]) if e.key in self._states)
        return next((e.name for e in known if _plain(e.state) not in self._states[e.key]), None)

    def _follow_record(self, aimed_at: Element | None, page: Page) -> None:
        if aimed_at and aimed_at.row in self._created:
            self._list, self._addition = page, self._new_in_row(aimed_at.row, page)
        elif self._list is not None and not page.is_dialog and not compare(self._list, page).same_screen:
            self._addition = self._addition or next((t for t in _contents(page) if _plain(t) not in self._texts), "")
        elif not page.is_dialog and aimed_at and aimed_at.row:
            self._list, self._addition = None, ""

    def _new_in_row(self, row: str, page: Page) -> str:
        texts = (element.node.text for element in page.elements if element.row == row and element.node.text)
        return next((text for text in texts if _plain(text) not in self._row_texts[row]), "")

    def _expect(self, touched: Element | None, page: Page) -> None:
        """A dialog closes on a choice, and a ticked row can leave its list, before the new state shows."""
        if touched and touched.role in ("radio", "switch"):
            # A row and the box inside it are two elements.
            for part in (e for e in page.elements if (e.role, e.name) == (touched.role, touched.name)):
                self._states[part.key] |= {"selected", "on", "off"}


def _contents(page: Page) -> Iterator[str]:
    """What a record's own page shows of it: its fields, and the texts in its rows that cannot be captions."""
    for element in page.elements:
        if element.role == "field" and element.value:
            yield element.value
        elif element.role == "text" and element.owner is None and element.row and not _may_be_caption(element.name):
            yield element.name


def _may_be_caption(text: str) -> bool:
    """A page that the run never opened is full of new captions, such as "Priority"."""
    words = text.rstrip(":").split()
    return len(words) <= _CAPTION_WORDS and all(map(str.isalpha, words))


def _plain(text: str) -> str:
    """An app may store a phone number with other spacing than it was typed with."""
    return "".join(filter(str.isalnum, text))

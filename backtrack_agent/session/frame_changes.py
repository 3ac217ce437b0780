"""What one action changed for good, with old and new values, as far as the pages around it show."""

from collections.abc import Hashable, Iterator
from difflib import SequenceMatcher
from posixpath import commonpath

from backtrack_agent.recovery.distance import only_repainted
from backtrack_agent.recovery.frames import LASTING, Move, Place, StackFrame
from backtrack_agent.recovery.places import BACK, is_dismissal
from backtrack_agent.recovery.signs import is_named_a_toggle, lasting_changes, stores
from backtrack_agent.recovery.words import discard_button, words
from backtrack_agent.runs.events import ChangeKind, LastingChange
from backtrack_agent.screen.actions import Swipe, TypeText, describe, point_of, quote
from backtrack_agent.screen.changes import Change, Diff
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import compare_by_reading, needs_reading
from backtrack_agent.session.lasting import Departure, KeyedChange, LedgerEntry
from backtrack_agent.session.searching import is_a_search, is_search_field

# A change in the picture that is no taller than this share of the screen, level with the touch, is the control's own.
_ROW_SHARE = 0.15
# With more changes than this, a page shows something else, such as the next month.
_MOST_OF_ONE_CONTROL = 4


def changes_of(frame: StackFrame) -> list[LedgerEntry]:
    move = frame.move
    left = frozenset(place.key for place in frame.here.route if not place.leads_to(frame.there))
    if frame.effect not in LASTING or (frame.effect != "irreversible" and _only_looks(frame)):
        return [Departure(left, discards=_declines(move))] if left else []
    seen = _Seen(frame)
    values, event = list(seen.values()), seen.event()
    if not left:
        # Beside a send or a new row, only an emptied field matters: it cancels the draft.
        values = [keyed for keyed in values if event is None or keyed.change.role]
        return [*values, *([event] if event else [])] or [seen.anything_else()]
    is_saved = bool(seen.changes) or not is_dismissal(move)
    otherwise = () if event else tuple(values) or (seen.anything_else(),)
    return [Departure(left, saved_by=move.action if is_saved else None, otherwise=otherwise), *filter(None, [event])]


def _only_looks(frame: StackFrame) -> bool:
    move = frame.move
    if isinstance(move.action, Swipe) and move.action.finger in ("up", "down") and needs_reading(move.before):
        return not move.diff.of_kind("toggle", "selection", "input")
    fields = (change.before for change in move.diff.of_kind("input") if change.before)
    changes_a_query = any(is_search_field(field, move.before, frame.here) for field in fields)
    return changes_a_query or is_a_search(move.action, move.before, frame.here)


def _declines(move: Move) -> bool:
    """Whether a move leaves by Cancel, by Discard or by closing a dialog, so that what was filled in is dropped."""
    if move.element is None:
        return move.action == BACK and move.before.is_dialog
    return move.element.name in words().decline or move.element is discard_button(move.before)


class _Seen:
    """Compares the page that a frame ends on with how that page last looked."""

    def __init__(self, frame: StackFrame) -> None:
        self._frame, self._move, self._action = frame, frame.move, describe(frame.move.action)
        hop = next((p.via for p in frame.here.route if p.parent and p.parent.key == frame.there.key), None)
        self._went_back, self._before = hop is not None, hop.before if hop else frame.move.before
        touched = (hop or frame.move).element
        self._row = touched.row if touched else ""
        """The row that the action was about."""
        diff = compare_by_reading(self._before, frame.move.after)
        self._is_one_screen = diff.same_screen
        self.changes = lasting_changes(diff) if diff.same_screen else []

    def values(self) -> Iterator[KeyedChange]:
        """Switches, choices and fields; with none of those, texts that changed in place, as a count does."""
        pairs = [(c, c.before, c.after) for c in self.changes if c.before and c.after and c.after.role != "tab"]
        controls = [(c, old, new) for c, old, new in pairs if c.kind in ("toggle", "selection", "input")]
        yield from self._choices([change for change, old, _ in controls if old.role == "radio"])
        for change, old, new in controls:
            if old.role != "radio":
                yield self._value(old.key, change.words, old.name, old.role, old.state, new.state)
        if not self._is_one_screen:
            yield from self._hidden_value()
        if controls or not self._is_the_controls_doing():
            return
        for change, old, new in pairs:
            if change.kind == "text" and old.name != new.name:
                label = old.row if old.row == new.row else ""
                said = f"{quote(label)} changed from {quote(old.name)} to {quote(new.name)}" if label else change.words
                yield self._value(old.slot, said, label, "", old.name, new.name)

    def _hidden_value(self) -> Iterator[KeyedChange]:
        """What was typed, where something came up over the field before it could be read back."""
        field, action = self._move.element, self._move.action
        if field and isinstance(action, TypeText) and not action.submit and not field.node.password:
            new = action.text if action.clear else field.value + action.text
            said = f"{quote(field.name)} changed from {quote(field.value)} to {quote(new)}"
            change = self._change(
                said, "value", label=field.name, role="field", old=field.value, new=new, certain=False
            )
            yield KeyedChange(self._frame.here.key, field.key, change)

    def _choices(self, changes: list[Change]) -> Iterator[KeyedChange]:
        """Choosing one option clears another, which is one change."""
        options = [change.after for change in changes if change.after]
        if options:
            old, new = (", ".join(e.name for e in options if bool(e.state) == is_set) for is_set in (False, True))
            said = f"{quote(old)} changed to {quote(new)}" if old and new else changes[0].words
            # The options of a group are siblings, or rows of one list.
            group = commonpath([option.slot for option in options])
            yield self._value(group, said, "", "radio", old, new)

    def _value(self, control: Hashable, said: str, label: str, role: str, old: str, new: str) -> KeyedChange:
        change = self._change(said, "value", label=label, role=role, old=old, new=new)
        return KeyedChange(self._frame.there.key, control, change)

    def event(self) -> KeyedChange | None:
        """A send, a deletion or a new row."""
        move, is_irreversible = self._move, self._frame.effect == "irreversible"
        gone, came = _rows_gone_and_come(self._before, move.after, self._row) if self._is_one_screen else ("", "")
        emptied = [c.before.value for c in move.diff.of_kind("input") if c.before and c.after and not c.after.value]
        if isinstance(move.action, TypeText):
            emptied = [move.action.text] if move.action.submit else []
        # Otherwise rows come and go because a section opens or a switch reveals them.
        is_meant = is_irreversible or self._went_back or emptied or stores(move) or isinstance(move.action, Swipe)
        if is_irreversible and emptied:
            said = f"{self._action} sent {quote(emptied[0])}, which cannot be taken back"
            return self._alone(self._change(said, "sent", new="\n".join(emptied)))
        if gone and (box := move.element) and box.role == "switch":
            now = "off" if box.checked else "on"
            return self._value(box.key, f"{quote(box.name)} turned {now}", box.name, box.role, box.state, now)
        if gone and (is_meant or gone == self._row):
            said = (
                f"{self._action} removed {quote(gone)} from its list" + ", which cannot be taken back" * is_irreversible
            )
            return self._alone(self._change(said, "deleted", old=gone))
        if is_irreversible:
            said = f"{self._action} {'may have taken effect' if move.diff.same else 'cannot be taken back'}"
            text = next((c for c in self.changes if c.kind == "text" and c.before and c.after), None)
            old, new = (text.before.name, text.after.name) if text and text.before and text.after else (None, None)
            return self._alone(
                self._change(said, "irreversible", old=old, new=new or came or None, certain=not move.diff.same)
            )
        if is_meant and came:
            return self._alone(self._change(f"{quote(came)} was added by {self._action}", "created", new=came))
        return None

    def anything_else(self) -> KeyedChange:
        shown = {element.name for element in self._move.before.elements if element.passing}
        answer = next((e.name for e in self._move.after.elements if e.passing and e.name not in shown), "")
        if not self.changes and answer:
            return self._alone(self._change(f"{self._action} was answered with {quote(answer)}", "other"))
        if not self.changes and self._repainted_its_control():
            return self._alone(self._change(f"{self._action} changed how that control looks", "other"))
        if not self.changes:
            return self._alone(self._change(f"{self._action} may have stored something", "other", certain=False))
        in_words = [change for change in self.changes if change.kind != "pixels"] or self.changes
        said = f"{self._action}: {Diff(tuple(in_words)).summary(3)}"
        is_certain = bool(answer) or self._is_the_controls_doing()
        return self._alone(self._change(said, "other", certain=is_certain))

    def _repainted_its_control(self) -> bool:
        """Whether the picture changed on the control and nowhere else, as it does when an icon fills."""
        control, cells = self._move.element, only_repainted(self._move.before, self._move.after)
        return bool(cells) and control is not None and all(control.bounds.clip(cell).area for cell in cells)

    def _is_the_controls_doing(self) -> bool:
        """False if the page may only show something else now, as after "Show more" or with a menu in the picture."""
        if area := next((change.bounds for change in self.changes if change.kind == "pixels"), None):
            point = point_of(self._move.action)
            is_level = point is None or area.top <= point[1] < area.bottom
            return is_level and area.height <= self._before.size[1] * _ROW_SHARE
        return self._went_back or (len(self.changes) <= _MOST_OF_ONE_CONTROL and not self._unfolds())

    def _unfolds(self) -> bool:
        """Whether things came or went just below the control, as they do when a section opens or closes."""
        control, elements = self._move.element, (c.after or c.before for c in self.changes if _comes_or_goes(c))
        top = min((element.bounds.top for element in elements if element), default=None)
        if control is None or top is None or stores(self._move) or self._got_its_first_count(control):
            return False
        return control.row_bounds.top <= top <= control.row_bounds.bottom + control.row_bounds.height

    def _got_its_first_count(self, control: Element) -> bool:
        """Whether a like's count came or went, since many show none at zero."""
        shown = (change.after or change.before for change in self.changes if _comes_or_goes(change))
        return is_named_a_toggle(control) and all(element and element.name.isdigit() for element in shown)

    def _change(self, said: str, kind: ChangeKind, **more: object) -> LastingChange:
        frame = self._frame
        fields = {"words": said, "kind": kind, "action": frame.move.action, "where": _where(frame.here), **more}
        return LastingChange.model_validate(fields)

    def _alone(self, change: LastingChange) -> KeyedChange:
        return KeyedChange(self._frame.there.key, object(), change)


def _comes_or_goes(change: Change) -> bool:
    return change.kind in ("appeared", "disappeared")


def _rows_gone_and_come(before: Page, after: Page, touched: str) -> tuple[str, str]:
    """The rows that left a list and those that joined it, if they did so at one spot."""
    old, new = _rows(before), _rows(after)
    edits = [edit for edit in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if edit[0] != "equal"]
    if any(kind == "delete" and old[start:end] == [touched] for kind, start, end, _, _ in edits):
        return touched, ""
    if len(edits) == 2 and (edits[1][2], edits[1][4]) == (len(old), len(new)):
        # The last row slid into view, or out of it.
        edits.pop()
    if len(edits) != 1 or edits[0][0] == "replace":
        return "", ""
    _, old_from, old_to, new_from, new_to = edits[0]
    return ", ".join(old[old_from:old_to]), ", ".join(new[new_from:new_to])


def _rows(page: Page) -> list[str]:
    return list({e.row_bounds: e.row for e in page.elements if e.scroller is not None and e.row}.values())


def _where(place: Place) -> str:
    """The way to a place, since a form's own title seldom says which record it shows."""
    first = place.route[0]
    hops = (step.via.element.name for step in place.route if step.via and step.via.element)
    return " > ".join(filter(None, (first.entry.title or first.app, *hops)))

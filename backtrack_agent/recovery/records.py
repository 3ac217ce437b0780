"""Removing a record that the run was seen to create. One that might have been there before is left alone."""

from collections.abc import Callable
from itertools import pairwise

from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.destinations import is_a_question
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import Place, StackFrame
from backtrack_agent.recovery.navigation import go_to
from backtrack_agent.recovery.residue import Residue, check, unreachable, witness_of
from backtrack_agent.recovery.signs import controls, emptied_field, is_row, passing_text, texts_of, typed_texts
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import restore_tab, search
from backtrack_agent.recovery.words import Phrases, button, words
from backtrack_agent.screen.actions import LongPress, Tap, describe, quote
from backtrack_agent.screen.candidates import touch_point
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# A list shows at least this much of a long text.
_SHOWN = 20
_MOST_SEARCHES = 3


def new_row(actor: UndoActor, frame: StackFrame) -> Residue | None:
    """Look through the list that a frame's form belongs to for what was typed into it."""
    place, wanted = witness_of(frame)
    known = {element.name for element in wanted.elements}
    if not (typed := _typed(frame)):
        return None
    for _ in range(_MOST_SEARCHES):
        start = actor.place.key
        if row := search(actor, lambda e: e.name not in known and _holds(e, typed)):
            said = f"after {describe(frame.move.action)}: {quote(row.label)} appeared"
            return Residue(frame, said, True, (place, wanted))
        # A search that a pop-up cut short has not shown that there is no such row.
        if actor.place.key == start:
            return None
        if not go_to(actor, place):
            break
    return unreachable(frame)


def remove_record(actor: UndoActor, frame: StackFrame, residue: Residue) -> Residue | None:
    """Returns what is left: `residue` itself if no record could safely be removed."""
    place, wanted = witness_of(frame)
    if not go_to(actor, place):
        return residue
    restore_tab(actor, wanted)
    if (row := _created(wanted, actor.page, _typed(frame))) is None:
        new_row(actor, frame)
        row = _created(wanted, actor.page, _typed(frame))
    if row is None or not _was_made(row, frame, actor.page):
        return residue
    removal = _Removal(actor, place, row)
    if not removal.run():
        return residue
    if removal.kept_in_a_bin:
        return Residue(frame, f"{quote(row.label)} was deleted, but the app keeps it in its bin", seen=True)
    return check(actor, frame, place, wanted) or new_row(actor, frame)


def _typed(frame: StackFrame) -> list[str]:
    field = emptied_field(frame.move)
    return [field.value] if field else typed_texts(frame.form) if frame.form else []


def _holds(element: Element, typed: list[str]) -> bool:
    return element.role != "field" and any(text[:_SHOWN] in shown for text in typed for shown in texts_of(element))


def _rows(page: Page, like: Element) -> list[Element]:
    """The controls that are built as `like` is, in its column."""
    return [
        row
        for row in controls(page)
        if row.owner is None
        and (row.node.class_name, row.node.resource_id) == (like.node.class_name, like.node.resource_id)
        if row.bounds.width == like.bounds.width and (row.scroller is None) == (like.scroller is None)
    ]


def _created(before: Page, now: Page, typed: list[str]) -> Element | None:
    """The one new row, if it stands where the earlier page showed that there was none."""
    known = {element.name for element in before.elements} if typed else {element.label for element in before.elements}
    new = [e for e in controls(now) if e.owner is None and e.role != "field" and e.label not in known]
    new = [e for e in new if e.name not in known and _holds(e, typed)] or new
    fitting = [row for row in new if _was_absent(row, before, now)]
    if len(fitting) != 1 or sum(row.label == fitting[0].label for row in controls(now)) > 1:
        return None
    holders = [row for row in new if _holds(row, typed)]
    return fitting[0] if holders in ([], fitting) else None


def _was_made(row: Element, frame: StackFrame, now: Page) -> bool:
    """Whether the way to a new row made it. A filter, a rename or a pick from another list brings up an old one."""
    place, wanted = witness_of(frame)
    way = [*(hop.via for hop in frame.here.route[len(place.key) :] if hop.via), frame.move]
    pressed = [move.element for move in way if move.element]
    if any(control.name == row.name for control in pressed):
        return False
    seen, typed = (place.entry, *(move.before for move in way)), _typed(frame)
    if typed and any(is_row(e) and e.role == "button" and e.name == row.name for p in seen for e in controls(p)):
        # It stood in the list before that was scrolled, or the form suggested it.
        return False
    opened = [old for old in _rows(wanted, row) if pressed and old.key == pressed[0].key and is_row(old)]
    if opened and not any(other.label == opened[0].label for other in _rows(now, row)):
        return False
    is_named_so = any(cues().create.found_in(f"{control.name} {control.id_words}") for control in pressed)
    # A row that shows nothing of what was typed may have arrived by itself, as a mail does.
    return _holds(row, typed) and (is_named_so or not opened) if typed else is_named_so


def _was_absent(row: Element, before: Page, now: Page) -> bool:
    old, rows = _rows(before, row), _rows(now, row)
    at = rows.index(row)
    names = [other.name for other in old]
    above, below = (rows[i].name if 0 <= i < len(rows) else None for i in (at - 1, at + 1))
    if above is not None and below is not None and (above, below) in pairwise(names):
        return True
    if above is None and below is not None:
        return names[:1] == [below] and abs(old[0].bounds.top - row.bounds.top) < row.bounds.height / 2
    if below is not None or names[-1:] != ([above] if above else []):
        return False
    if not old:
        return not any(find(e, now) is None and e.bounds.clip(row.bounds).area for e in controls(before))
    # The list had to be seen to end there.
    view = before.bounds if old[-1].scroller is None else before.elements[old[-1].scroller].bounds
    return view.bottom - old[-1].bounds.bottom >= row.bounds.height / 2


class _Removal:
    """Looks for the row's Delete: on the row or in its menu, in that of a long press, or on its page."""

    def __init__(self, actor: UndoActor, place: Place, row: Element) -> None:
        self._actor, self._place, self._row = actor, place, row
        self._has_tried = False
        self.kept_in_a_bin = False

    def run(self) -> bool:
        ways: tuple[Callable[[Element], None], ...] = (self._on_the_row, self._by_long_press, self._on_its_page)
        for way in ways:
            if self._has_tried or not go_to(self._actor, self._place):
                break
            if (
                row := search(self._actor, lambda element: element.label == self._row.label and element.tappable)
            ) is None:
                break
            way(row)
        return self._has_tried

    def _on_the_row(self, row: Element) -> None:
        actor, listed = self._actor, self._actor.page
        own = [e for e in controls(listed) if e is not row and row.row_bounds.holds(e.bounds)]
        self._delete(own)
        if not self._has_tried and (menu := _named(own, cues().menu)) and actor.tap(menu, "inverse"):
            self._delete([control for control in controls(actor.page) if find(control, listed) is None])

    def _by_long_press(self, row: Element) -> None:
        actor, listed = self._actor, self._actor.page
        if row.node.long_clickable and (point := touch_point(row, listed)):
            actor.do(LongPress(*point, row.target), "inverse")
            if sum(bool(e.checked) for e in actor.page.elements) <= sum(bool(e.checked) for e in listed.elements) + 1:
                self._delete([control for control in controls(actor.page) if find(control, listed) is None])

    def _on_its_page(self, row: Element) -> None:
        actor = self._actor
        if row.role != "button" or actor.would_be_held(row) or not actor.tap(row, "inverse"):
            return
        if len(actor.place.key) <= len(self._place.key):
            return
        own = actor.place
        for door in (None, cues().menu, cues().edit):
            if self._has_tried or not go_to(actor, own):
                return
            if door is None or ((control := _named(controls(actor.page), door)) and actor.tap(control, "inverse")):
                self._delete(controls(actor.page))
        if not self._has_tried and search(actor, lambda element: _named([element], cues().delete) is not None):
            self._delete(controls(actor.page))

    def _delete(self, offered: list[Element]) -> None:
        if (control := _named(offered, cues().delete)) is None:
            return
        actor, self._has_tried = self._actor, True
        if not self._press(control) or len(actor.place.key) <= len(self._place.key):
            return
        if (page := actor.page).is_dialog or is_a_question(page):
            agree = _named(controls(page), cues().delete) or next((e for e in page.elements if e.agrees), None)
            if (agree := agree or button(page, words().confirm)) and self._press(agree):
                self.kept_in_a_bin |= cues().bin.found_in(page.question) is not None

    def _press(self, control: Element) -> bool:
        actor = self._actor
        point, concern = touch_point(control, actor.page), f"it deletes {quote(self._row.label)}, which the run created"
        frame = actor.do(Tap(*point, control.target), "inverse", concern) if point else None
        if frame is not None:
            actor.intended(frame)
            self.kept_in_a_bin |= cues().bin.found_in(" ".join(passing_text(actor.page))) is not None
        return frame is not None


def _named(offered: list[Element], phrases: Phrases) -> Element | None:
    """The one button with such a name. Of several, none can be told to be this record's."""
    named = [e for e in offered if e.role == "button" and phrases.found_in(e.name) and len(e.name.split()) <= 3]
    named = [element for element in named if not cues().everything.found_in(element.name)]
    return named[0] if len(named) == 1 else None

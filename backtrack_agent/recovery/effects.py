"""What kind of effect an action had, judged from the pages before and after it."""

from backtrack_agent.recovery.frames import Effect, Move, Place, StackFrame
from backtrack_agent.recovery.places import is_dismissal
from backtrack_agent.recovery.words import button, discard_button, only_informs, words
from backtrack_agent.screen.actions import Key, Swipe, Tap, TypeText
from backtrack_agent.screen.changes import Change, Diff
from backtrack_agent.screen.compare import compare, looks_the_same
from backtrack_agent.screen.page import Page


def frame_for(move: Move, here: Place, there: Place, guarded: bool) -> StackFrame:
    """`guarded` says that the guard took the action for irreversible."""
    if _discards(move, here) and there.leads_to(here) and there.key != here.key:
        return StackFrame(move, here, there, "navigation")
    flips = move.element is not None and move.element.role == "switch"
    if guarded and not flips and not _only_asked(move, here, there) and not _sent_nothing(move):
        return StackFrame(move, here, there, "irreversible")
    if there.key == here.key and there.entry is here.entry:
        return StackFrame(move, here, there, _effect_in_place(move))
    if there.app != here.app or there.key == here.key:
        return StackFrame(move, here, there, "commit" if stores(move) and not here.is_home else "navigation")
    if there.leads_to(here):
        return _leaving(move, here, there)
    if _sets_a_value(move):
        # A dialog came up, which hides whether the value changed.
        return StackFrame(move, here, there, "edit")
    if (stores(move) or saves(move)) and not _opened_a_form(move, here):
        return StackFrame(move, here, there, "commit", here if here.edits else None)
    return StackFrame(move, here, there, "navigation")


def _effect_in_place(move: Move) -> Effect:
    element = move.element
    if (element and element.role == "tab") or move.diff.of_kind("selection") == _tab_changes(move.diff) != []:
        return "view"
    if isinstance(move.action, Swipe) and (scrolls := move.diff.of_kind("scroll")):
        # A row that is swiped aside lets the others move up.
        closed_a_gap = move.action.finger in ("left", "right") and any(s.shift and s.shift[1] for s in scrolls)
        return "edit" if closed_a_gap else "view"
    if lasting_changes(move.diff):
        return "edit"
    if (
        isinstance(move.action, Tap)
        and move.diff.of_kind("scroll")
        and not (move.before.keyboard or move.after.keyboard)
    ):
        # A list that loses its first row looks scrolled.
        return "edit"
    if isinstance(move.action, TypeText) and element and element.node.password:
        # One password looks like another of the same length.
        return "edit"
    if stores(move) or (saves(move) if move.diff.details else _may_act_unseen(move)):
        return "commit"
    return "none" if move.diff.same else "view"


def _may_act_unseen(move: Move) -> bool:
    """Whether a control may have acted although the tree is the same. A heart icon changes only in the picture."""
    element = move.element
    if element is None or not isinstance(move.action, Tap | Swipe) or not element.node.enabled:
        return False
    is_row = element.scroller is not None and element.bounds.width >= element.row_bounds.width and element.node.children
    is_idle = is_row or element.node.selected or element.name in words().dismiss or saves(move)
    could_act = element.role == "slider" or (element.role == "button" and not is_idle)
    return could_act and not looks_the_same(move.before, move.after)


def _leaving(move: Move, here: Place, there: Place) -> StackFrame:
    """The frame of a move back to an earlier place, which is a commit if it may have stored a form."""
    left = here.route[len(there.key) :]
    form = next((place for place in reversed(left) if place.edits), None)
    landing_changed = bool(lasting_changes(compare(last_view(there, here), move.after)))
    if _sets_a_value(move):
        return StackFrame(move, here, there, "commit", here)
    if move.element and move.element.name in words().decline:
        committed = False
    elif is_dismissal(move):
        # Some editors save on the way out, and the page that they return to need not show it.
        may_save = has_field(move.before) and not move.before.is_dialog
        committed = form is not None and (landing_changed or may_save)
    else:
        committed = form is not None or landing_changed or stores(move)
    return StackFrame(move, here, there, "commit" if committed else "navigation", form if committed else None)


def typed_texts(form: Place) -> list[str]:
    return [action.text for edit in form.edits if isinstance(action := edit.move.action, TypeText) and action.text]


def last_view(earlier: Place, later: Place) -> Page:
    """How a place on the way to a later one looked when it was left."""
    via = later.route[len(earlier.key)].via
    assert via is not None
    return via.before


def _only_asked(move: Move, here: Place, there: Place) -> bool:
    """Whether Delete or Pay only opened a question or a form, on which the real decision is still to be made."""
    page = move.after
    if here.is_home and there.app != here.app:
        return True
    if len(there.key) <= len(here.key) or words().receipt.found_in(page.question if page.is_dialog else page.title):
        return False
    if page.is_dialog:
        asks = any(mark in page.question for mark in "?？") and not only_informs(page)
        return asks or button(page, words().decline) is not None
    element = move.element
    is_row = element is not None and element.scroller is not None and bool(element.node.children)
    if is_row and element and any(e.name == element.name or e.value == element.name for e in page.elements):
        return True
    deciding = (words().irreversible, words().save, words().confirm)
    decides = any(e.role == "button" and any(phrases.begin(e.name) for phrases in deciding) for e in page.elements)
    return decides and has_field(page) and not here.edits


def _opened_a_form(move: Move, here: Place) -> bool:
    """Whether Add or Rename only brought up a page to fill in."""
    if move.after.is_dialog:
        return not only_informs(move.after) or button(move.after, words().decline) is not None
    if move.element is not None and move.after.title.casefold() == move.element.name.casefold():
        return True
    return has_field(move.after) and (stores(move) or not here.edits)


def has_field(page: Page) -> bool:
    return any(element.role == "field" for element in page.elements)


def _discards(move: Move, here: Place) -> bool:
    """Whether a move throws away a form's content, in answer to the question that leaving the form brought up."""
    asked = move.before.is_dialog and here.via is not None and is_dismissal(here.via)
    return asked and move.element is not None and move.element is discard_button(move.before)


def _sent_nothing(move: Move) -> bool:
    """Whether nothing was sent: a form showed an error, there was no text, or Enter left the text in its field."""
    changes = lasting_changes(move.diff)
    said = [c.after.name for c in move.diff.of_kind("appeared") if c.after and c.after.role == "text"]
    only_said = move.diff.same_screen and all(change.kind == "appeared" for change in changes)
    if only_said and said and all(map(words().complaint.found_in, said)):
        return True
    if isinstance(move.action, TypeText):
        typed = move.action.text
        return bool(changes) and all(c.after and c.after.value.rstrip("\n") == typed for c in changes)
    if move.action == Key("enter"):
        others = [change for change in move.diff.details if change.kind not in ("keyboard", "focus", "scroll")]
        return all(c.before and c.after and c.after.value == c.before.value + "\n" for c in others)
    fields = [element for element in move.before.elements if element.role == "field"]
    sends = move.element is not None and words().send.begin(move.element.name)
    return sends and not changes and bool(fields) and not any(field.value for field in fields)


def _sets_a_value(move: Move) -> bool:
    if isinstance(move.action, TypeText):
        return True
    element = move.element
    if element is None or not isinstance(move.action, Tap):
        return False
    return element.role == "switch" or (element.role == "radio" and not element.checked)


def stores(move: Move) -> bool:
    """Whether a tapped button's label says that it stores something, as "Add to cart" does."""
    return words().store.begin(_tapped_label(move))


def saves(move: Move) -> bool:
    """Whether a tapped button's label says that it ends a form, as "Save" does."""
    return words().save.begin(_tapped_label(move))


def _tapped_label(move: Move) -> str:
    element = move.element
    return element.name if isinstance(move.action, Tap) and element and element.role == "button" else ""


def lasting_changes(diff: Diff) -> list[Change]:
    """The changes that are more than a scroll, the keyboard or a passing message."""
    return [c for c in diff.details if c.kind not in ("scroll", "keyboard", "focus", "moved") and not is_passing(c)]


def is_passing(change: Change) -> bool:
    element = change.after or change.before
    return element is not None and element.passing


def _tab_changes(diff: Diff) -> list[Change]:
    changes = diff.of_kind("selection")
    return changes if any(change.after and change.after.role == "tab" for change in changes) else []

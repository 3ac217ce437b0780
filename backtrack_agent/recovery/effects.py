"""What kind of effect an action had, judged from the pages around it.

An action counts as harmless only on a sign that it was. With none, it is a `commit`: it may have stored something.

| The page        | Harmless if                                            | Otherwise                                 |
|-----------------|--------------------------------------------------------|-------------------------------------------|
| stayed          | a tab, a list or the keyboard moved, or nothing was hit| `edit` if it shows, else `commit`         |
| is a new one    | it is a destination (`destinations.py`)                | `commit`, or `irreversible` for a receipt |
| is an earlier one | it was dismissed, and had nothing to store           | `commit`                                  |

The guard's suspicion makes any of them `irreversible`, unless the pages refute it.
"""

from typing import NamedTuple

from backtrack_agent.recovery.choices import in_the_place_of
from backtrack_agent.recovery.concerns.composing import holds_a_message
from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.destinations import is_receipt, sign_of_destination
from backtrack_agent.recovery.distance import only_repainted
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import Effect, Move, Place, StackFrame
from backtrack_agent.recovery.likeness import is_picture_only
from backtrack_agent.recovery.picture_effects import effect_in_picture
from backtrack_agent.recovery.places import is_dismissal
from backtrack_agent.recovery.receipts import is_price, posted_draft, says_done
from backtrack_agent.recovery.signs import (
    acknowledgement,
    complains,
    emptied_field,
    has_field,
    is_named_a_toggle,
    is_row,
    is_search,
    is_waiting,
    is_wheel,
    last_view,
    lasting_changes,
    leads_out,
    saves,
    sets_a_value,
    stores,
)
from backtrack_agent.recovery.words import discard_button, plain, words
from backtrack_agent.screen.actions import Key, LongPress, Swipe, Tap, TypeText, quote
from backtrack_agent.screen.changes import Change, Diff
from backtrack_agent.screen.compare import compare

# A dialog's message can pass for a row, but it is longer.
_LONGEST_LABEL = 24


class _Reading(NamedTuple):
    effect: Effect
    sign: str = ""
    form: Place | None = None
    provisional: bool = False


def frame_for(move: Move, here: Place, there: Place, guarded: bool, known: Effect | None = None) -> StackFrame:
    """`guarded` says that the guard took the action for irreversible. `known` is what its control was seen to do."""
    if is_picture_only(move.before):
        reading = _Reading(effect_in_picture(move, guarded))
    elif there.key == here.key and there.entry is here.entry:
        reading = _in_place(move, guarded, known)
    elif there.key != here.key and there.leads_to(here):
        reading = _back(move, here, there, guarded)
    else:
        reading = _onward(move, here, there, guarded)
    effect, sign, form, provisional = reading
    return StackFrame(move, here, there, effect, form, guarded, sign, provisional, known)


def _in_place(move: Move, guarded: bool, known: Effect | None) -> _Reading:
    element, action, diff = move.element, move.action, move.diff
    if field := emptied_field(move):
        kept_here = (stores(move) or saves(move)) and not guarded and not holds_a_message(field)
        return _Reading("commit" if kept_here else "irreversible", f"it emptied {quote(field.label)}")
    if guarded and not _refuted_in_place(move):
        return _Reading("irreversible")
    if isinstance(action, Tap) and element and element.role == "field" and not diff.of_kind("input", "toggle"):
        # Many editors change their tools once a field has the focus.
        return _Reading("none" if diff.same else "view")
    if (element and element.role == "tab") or diff.of_kind("selection") == _tab_changes(diff) != []:
        return _Reading("view")
    if (
        isinstance(action, Swipe)
        and not (element and is_wheel(element, move.before))
        and (scrolls := diff.of_kind("scroll"))
    ):
        # A row that is swiped aside lets the others move up.
        closed_a_gap = action.finger in ("left", "right") and any(s.shift and s.shift[1] for s in scrolls)
        return _Reading("edit" if closed_a_gap else "view")
    if isinstance(action, Swipe) and element and not diff.of_kind("toggle", "input") and not guarded:
        # A wheel keeps a choice in the middle. Any other list only shows other rows.
        return _Reading("edit" if is_wheel(element, move.before) and not diff.same else "none" if diff.same else "view")
    # A list that loses its first row looks scrolled, and one password looks like another of the same length.
    lost_a_row = (
        isinstance(action, Tap) and diff.of_kind("scroll") and not (move.before.keyboard or move.after.keyboard)
    )
    if lasting_changes(diff) or lost_a_row or (isinstance(action, TypeText) and element and element.node.password):
        return _Reading("edit")
    if _could_store(move) and not complains(move.after) and not (known == "navigation" and diff.same):
        if only_repainted(move.before, move.after):
            return _Reading("edit", "only the picture changed")
        if said := acknowledgement(move):
            return _Reading("commit", f"the app answered {quote(said)}")
        if stores(move) or saves(move) or all(change.kind == "moved" for change in diff.details):
            return _Reading("commit", "the page gave no answer")
    return _Reading("none" if diff.same else "view")


def _could_store(move: Move) -> bool:
    """Whether a touch was on a control that can act without showing it. A switch or a field shows its state."""
    element = move.element
    if element is None or not isinstance(move.action, Tap | LongPress) or move.before.is_home:
        return False
    if element.role not in ("button", "slider") or not element.node.enabled or element.node.selected:
        return False
    if isinstance(move.action, LongPress) and element.node.long_clickable:
        # It would have opened a menu or begun a selection.
        return False
    if _is_a_dialogs_message(move):
        return False
    return not leads_out(element, move.before) and (element.role == "button" or not element.value)


def _is_a_dialogs_message(move: Move) -> bool:
    text = move.element
    return bool(text and move.before.is_dialog and "prose" in text.marks and len(text.name) > _LONGEST_LABEL)


def _refuted_in_place(move: Move) -> bool:
    """Whether nothing was sent: a switch flipped, a form complained or came up, or the text is still in its field."""
    element, changes = move.element, lasting_changes(move.diff)
    if move.diff.same and _is_a_dialogs_message(move):
        return True
    if element and (element.role == "switch" or (element.role in ("tab", "radio") and move.diff.of_kind("selection"))):
        return True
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
    if any(field.role == "field" and field.value for field in move.before.elements):
        return False
    if _became_its_other_state(move):
        return True
    if acknowledgement(move):
        return False
    asks_for_text = move.after.focused_field is not None and bool(move.after.keyboard) and not move.before.keyboard
    sends = element is not None and words().send.begin(element.name)
    return asks_for_text or (sends and not changes and has_field(move.before))


def _became_its_other_state(move: Move) -> bool:
    """Whether Subscribe became Subscribed, with no price in sight."""
    if move.element is None or move.element.name not in cues().toggle:
        return False
    now = in_the_place_of(move.element, move.after)
    is_free = not any(is_price(e.label) for page in (move.before, move.after) for e in page.elements)
    return is_free and now is not None and now.name != move.element.name and is_named_a_toggle(now)


def _onward(move: Move, here: Place, there: Place, guarded: bool) -> _Reading:
    element = move.element
    if (here.is_home and there.app != here.app) or (element is None and is_waiting(move.before)):
        return _Reading("navigation")
    if sets_a_value(move) and not move.after.is_dialog and says_done(move.after.title) and is_receipt(move):
        # The last digit of a code can pay, and so can a switch.
        return _Reading("irreversible", "a receipt followed")
    if sets_a_value(move) and not (guarded and isinstance(move.action, TypeText)):
        # A dialog came up, which hides whether the value changed.
        return _Reading("edit" if there.app == here.app and there.key != here.key else "navigation")
    if element and element.role == "tab" and not guarded and (now := find(element, move.after)) and now.state:
        return _Reading("navigation", "it chose a tab")
    is_press = isinstance(move.action, Tap) and not is_dismissal(move) and not move.after.crashed
    is_gesture = isinstance(move.action, Swipe | LongPress) and not move.after.crashed
    if not is_press and not guarded and not (is_gesture and is_receipt(move)):
        return _Reading("navigation")
    form = here if here.edits else None
    suspected = guarded or stores(move) or saves(move)
    if is_receipt(move):
        return _Reading("commit" if saves(move) and not guarded else "irreversible", "a receipt followed", form)
    is_a_row = element is not None and is_row(element)
    if not is_a_row and not stores(move) and not saves(move) and (draft := posted_draft(move)):
        return _Reading("irreversible", f"the next page shows what {quote(draft.label)} held")
    said = acknowledgement(move) if suspected else ""
    filled_in = _is_filled_in(here) and not is_a_row and (guarded or saves(move))
    if is_press and not said and (sign := sign_of_destination(move, suspected, filled_in, guarded)):
        return _Reading("navigation", sign, provisional=suspected)
    if guarded:
        return _Reading("irreversible")
    return _Reading("commit", "nothing shows that it only opened a page", form)


def _is_filled_in(place: Place) -> bool:
    edited = (edit.move.element for edit in place.edits)
    return any(control is None or control.role != "field" or not is_search(control) for control in edited)


def _back(move: Move, here: Place, there: Place, guarded: bool) -> _Reading:
    """A move to an earlier place, which may have stored a form or a choice."""
    element = move.element
    if _discards(move, here):
        return _Reading("navigation", "it threw the form away")
    if guarded and not (element and element.role == "switch"):
        return _Reading("irreversible")
    if sets_a_value(move):
        return _Reading("commit", form=here)
    if element and (element.name in words().decline or (element.role == "tab" and not move.before.is_dialog)):
        return _Reading("navigation")
    form = next((place for place in reversed(here.route[len(there.key) :]) if place.edits), None)
    landing_changed = bool(lasting_changes(compare(last_view(there, here), move.after)))
    if is_dismissal(move) or (element and isinstance(move.action, Tap) and leads_out(element, move.before)):
        # Some editors save on the way out, and the page that they return to need not show it.
        may_save = has_field(move.before) and not move.before.is_dialog
        return _Reading("commit", form=form) if form and (landing_changed or may_save) else _Reading("navigation")
    if form or landing_changed or stores(move):
        return _Reading("commit", form=form)
    if _changes_nothing(move):
        return _Reading("navigation")
    return _Reading("commit", "it closed its page and showed no result")


def _changes_nothing(move: Move) -> bool:
    """Whether a control that leads back was the choice in force, the OK of an untouched form, or a link."""
    element = move.element
    if element is None or not isinstance(move.action, Tap) or element.role != "button" or element.state:
        return True
    if acknowledgement(move):
        return False
    shown = {plain(part.text) for other in move.after.elements for part in other.node.walk() if part.text}
    has_values = any(other.role in ("field", "radio", "switch", "slider", "list") for other in move.before.elements)
    is_in_force = plain(element.name) in shown and element.name not in words().confirm
    return is_in_force or (has_values and (saves(move) or element.name in words().confirm))


def _discards(move: Move, here: Place) -> bool:
    """Whether a move throws away a form's content, in answer to the question that leaving the form brought up."""
    asked = move.before.is_dialog and here.via is not None and is_dismissal(here.via)
    return asked and move.element is not None and move.element is discard_button(move.before)


def _tab_changes(diff: Diff) -> list[Change]:
    changes = diff.of_kind("selection")
    return changes if any(change.after and change.after.role == "tab" for change in changes) else []

"""Single things that the pages around an action show. `effects.py` draws the conclusions."""

import re

from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.frames import Move, Place
from backtrack_agent.recovery.words import words
from backtrack_agent.screen.actions import Tap, TypeText
from backtrack_agent.screen.candidates import is_control, scrolls_sideways
from backtrack_agent.screen.changes import Change, Diff
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# A page that is only waiting has at most this many texts.
_FEW_WORDS = 3
_TIME = re.compile(r"(\d\d?):(\d\d)")
_STAMP = re.compile(rf"\d+[/.-]\d+\S* {_TIME.pattern}")
# "12 likes" is a button that likes, where "Likes" is a page.
_COUNTED = re.compile(r"^(\d\S* \w+)s$")
_MINUTES_TO_UNDO = 3


def lasting_changes(diff: Diff) -> list[Change]:
    """The changes that are more than a scroll, the keyboard or a passing message."""
    changes = [c for c in diff.details if c.kind not in ("scroll", "keyboard", "focus", "moved") and not is_passing(c)]
    if not diff.of_kind("keyboard"):
        return changes
    # A keyboard can make a form scroll, and its views then count as others.
    came = {c.after.label for c in changes if c.after and not c.before}
    went = {c.before.label for c in changes if c.before and not c.after}
    lone = ((c, None if c.before and c.after else c.before or c.after) for c in changes)
    return [c for c, view in lone if view is None or not (view.role == "list" or view.label in came & went)]


def is_passing(change: Change) -> bool:
    element = change.after or change.before
    return element is not None and element.passing


def passing_text(page: Page) -> list[str]:
    return [element.name for element in page.elements if element.passing]


def acknowledgement(move: Move) -> str:
    """A passing message that the action brought up, unless it is a complaint."""
    said = " ".join(text for text in passing_text(move.after) if text not in passing_text(move.before))
    return "" if words().complaint.found_in(said) else said


def complains(page: Page) -> bool:
    """Whether a passing message says that a form was refused."""
    return words().complaint.found_in(" ".join(passing_text(page))) is not None


def has_field(page: Page) -> bool:
    return any(element.role == "field" for element in page.elements)


def is_search(field: Element) -> bool:
    return words().search.found_in(f"{field.name} {field.id_words}") is not None


def emptied_field(move: Move) -> Element | None:
    """A field whose text went when a button was tapped, unless that is all that the button is for."""
    button = move.element
    if not isinstance(move.action, Tap) or (button and button.role != "button"):
        return None
    if button and (cues().clear.begin(button.name) or button.name in words().dismiss):
        return None
    inputs = ((change.before, change.after) for change in move.diff.of_kind("input"))
    # A dump with no hints shows an empty field's placeholder as its text.
    emptied = (old for old, new in inputs if old and new and old.value and (not new.value or _is_shown_anew(old, move)))
    return next((field for field in emptied if field.role == "field" and not is_search(field)), None)


def _is_shown_anew(field: Element, move: Move) -> bool:
    return any(c.after and c.after.name == field.value for c in move.diff.of_kind("appeared"))


def is_row(element: Element) -> bool:
    """Whether a control is an entry of a list, as opposed to a button that happens to scroll."""
    if element.is_push_button:
        return False
    return bool(element.node.children) or element.scroller is not None


def is_wheel(scroller: Element, page: Page) -> bool:
    """Whether a list is one column of a picker: narrow, short and upright."""
    box = scroller.bounds
    return box.width * 2 <= page.size[0] and box.height * 2 <= page.size[1] and not scrolls_sideways(scroller)


def is_worded(element: Element) -> bool:
    """Whether a control shows words, as opposed to an icon."""
    return any(part.text for part in element.node.walk())


def is_named_a_toggle(control: Element) -> bool:
    singular = _COUNTED.sub(r"\1", control.name)
    return cues().toggle.found_in(f"{singular} {control.id_words}") is not None


def is_command(control: Element) -> bool:
    """A button with words on it tells the app to do something, where a row or an icon more often leads somewhere."""
    return not is_row(control) and is_worded(control)


def texts_of(element: Element) -> list[str]:
    parts = (text for part in element.node.walk() for text in (part.text, part.description))
    return list(dict.fromkeys(filter(None, (element.name, *parts))))


def controls(page: Page) -> list[Element]:
    return [element for element in page.elements if is_control(element) and not element.passing]


def prose(page: Page) -> list[str]:
    """The texts that are no part of a control, in reading order."""
    return [e.name for e in page.elements if e.role == "text" and e.owner is None and not e.passing]


def leads_out(control: Element, page: Page) -> bool:
    """Whether a control is the page's own way back: by its name, or as a bare icon in the top corner."""
    if control.name in words().dismiss:
        return True
    right, bottom = page.bounds.at(0.2, 0.14)
    in_corner = control.bounds.right <= right and control.bounds.bottom <= bottom
    return (
        in_corner and control.role == "button" and not is_worded(control) and bool(cues().back.found_in(control.name))
    )


def is_waiting(page: Page) -> bool:
    """Whether a page only says that another is on its way."""
    said = prose(page)
    if not page.elements or len(said) > _FEW_WORDS or not all(leads_out(control, page) for control in controls(page)):
        return False
    return page.loading or any(text.endswith(("…", "...")) or cues().waiting.begin(text) for text in said)


def way_to_end(move: Move) -> Element | None:
    """The Leave or Stop that a new page offers, as that of a call or a recording does."""
    earlier = {control.name for control in controls(move.before)}
    ending = (e for e in controls(move.after) if e.is_push_button and e.name in cues().end and e.name not in earlier)
    return None if move.after.is_dialog else next(ending, None)


def is_restamp(change: Change, page: Page) -> bool:
    """Whether a date and time became the present, as an edit and its undo both make them."""
    if change.kind != "text" or change.before is None or change.after is None:
        return False
    old, new = (_STAMP.fullmatch(element.name) for element in (change.before, change.after))
    clocks = (_TIME.match(node.text) for bar in page.windows.bars for node in bar.walk())
    if not (old and new and (clock := next(filter(None, clocks), None))):
        return False
    return (60 * (int(clock[1]) - int(new[1])) + int(clock[2]) - int(new[2])) % 720 <= _MINUTES_TO_UNDO


def sets_a_value(move: Move) -> bool:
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


def typed_texts(form: Place) -> list[str]:
    return [action.text for edit in form.edits if isinstance(action := edit.move.action, TypeText) and action.text]


def last_view(earlier: Place, later: Place) -> Page:
    """How a place on the way to a later one looked when it was left."""
    via = later.route[len(earlier.key)].via
    assert via is not None
    return via.before

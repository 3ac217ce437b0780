"""The verifier's rules, which catch a bad action before it runs and a failed one afterwards."""

from backtrack_agent.screen.actions import (
    Action,
    Key,
    LongPress,
    OpenApp,
    Swipe,
    Tap,
    TypeText,
    Wait,
    point_of,
    quote,
    target_of,
)
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.changes import Diff
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

MAX_WAIT = 60.0
NO_EFFECT = "nothing changed on the screen"
_SHORTEST_SWIPE = 10
_LONGEST_PRESS = 10


def objection_before(action: Action, page: Page) -> str | None:
    """Why an action should not be sent on a page, if there is a reason."""
    return _malformed(action) or _out_of_reach(action, page)


def objection_after(action: Action, page: Page, outcome: Page, diff: Diff) -> str | None:
    """Why an action that led from `page` to `outcome` failed, if it did."""
    if isinstance(action, Wait):
        return None
    if outcome.crashed and not page.crashed:
        return "the app crashed"
    if isinstance(action, TypeText) and not action.submit and outcome.tree and diff.same_screen:
        return _misread(action, page, outcome)
    return NO_EFFECT if diff.same and not _gave_focus(action, page, outcome) else None


def seems_lost(action: Action, diff: Diff | None) -> bool:
    """Whether an action that `objection_after` rejected may be right, and only have been dropped in whole or part."""
    if diff is None or isinstance(action, Swipe):
        return False
    return diff.same or (isinstance(action, TypeText) and not action.submit and diff.same_screen)


def _malformed(action: Action) -> str | None:
    match action:
        case Swipe() if max(abs(action.x2 - action.x1), abs(action.y2 - action.y1)) < _SHORTEST_SWIPE:
            return "the swipe does not move"
        case TypeText(text="", clear=False, submit=False):
            return "there is no text to type"
        case OpenApp() if not action.app.strip():
            return "it names no app"
        case Wait() if not 0 <= action.seconds <= MAX_WAIT:
            return f"a wait lasts at most {MAX_WAIT:.0f} seconds"
        case LongPress() if not 0 <= (action.seconds or 0) <= _LONGEST_PRESS:
            return f"a long press lasts at most {_LONGEST_PRESS} seconds"
    return None


def _out_of_reach(action: Action, page: Page) -> str | None:
    points = [point_of(action), (action.x2, action.y2) if isinstance(action, Swipe) else None]
    for point in filter(None, points):
        if not page.bounds.contains(*point):
            return f"{point} is off the screen"
    element = element_of(action, page)
    if isinstance(action, TypeText) and action.point is None and page.elements and element is None:
        # A WebView or a canvas can take text with no field in the tree, but then the keyboard is up.
        return None if page.keyboard else "no text field has the focus; tap one first"
    if isinstance(action, Tap | LongPress) and element is not None and not element.node.enabled:
        return f"{quote(element.label)} is disabled"
    return None


def covered_by_keyboard(action: Action, page: Page) -> bool:
    """Whether a touch meant for one of the app's controls would land on a key."""
    point = None if isinstance(action, Swipe | Key) else point_of(action)
    return bool(point and page.keyboard and page.keyboard.contains(*point) and target_of(action))


def _gave_focus(action: Action, page: Page, outcome: Page) -> bool:
    """With a hardware keyboard, tapping a field changes nothing else."""
    before, after = page.focused_field, outcome.focused_field
    return isinstance(action, Tap) and after is not None and (before is None or before.bounds != after.bounds)


def _misread(action: TypeText, page: Page, outcome: Page) -> str | None:
    aimed_at = element_of(action, page)
    field = outcome.focused_field or next((e for e in outcome.elements if aimed_at and e.key == aimed_at.key), None)
    if field is None or field.role != "field":
        return None if outcome.keyboard else "no text field took the text"
    if reads_back(action, field):
        return None
    return f"the field holds {'other text' if field.node.password else quote(field.value)}, not what was typed"


def reads_back(action: TypeText, field: Element) -> bool:
    """Whether a field holds what was typed, allowing for bullets, for the dump's dots and for formatting."""
    shown = field.node.text if action.text else field.value
    if not action.text:
        # With no hint in the tree, an emptied field cannot be told from one that shows its placeholder.
        return not shown or not field.node.hint
    if field.node.password:
        # Some versions of Android give a filled password field no text at all.
        return bool(field.value) or not shown
    dotted = "".join(".." if ord(letter) > 0xFFFF else letter for letter in action.text)
    if any(shown == text or (not action.clear and text in shown) for text in (action.text, dotted)):
        return True
    # A field may add separators to a number or change the case. It may not lose anything but spaces from words.
    is_number = not any(map(str.isalpha, action.text)) and any(map(str.isdigit, action.text))
    typed, read = ("".join(filter(str.isalnum, text)).casefold() for text in (action.text, shown))
    letters = iter(shown.casefold())
    keeps_all = all(letter in letters for letter in dotted.casefold() if not letter.isspace())
    is_phone_number = is_number and not set(action.text) - set("0123456789+-() ") and len(typed) > 6
    same = typed == read or (is_number and typed == read.removesuffix("00")) or (not action.clear and typed in read)
    return same and (keeps_all or is_phone_number)

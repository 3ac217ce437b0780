"""Which actions are worth a model's opinion on whether they can be taken back.

The guard's rules have already found nothing against them. Nothing here lifts a concern of theirs.
"""

from collections.abc import Hashable

from backtrack_agent.recovery.words import Phrases, words
from backtrack_agent.screen.actions import Action, Key, LongPress, Swipe, Tap, TypeText, describe
from backtrack_agent.screen.candidates import controls_at
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_FEWEST_ROWS = 2
_STEPPERS = Phrases(("increase", "decrease", "增加", "减少"))
_MENUS = Phrases(
    ("more options", "more", "menu", "open navigation drawer", "settings", "search", "更多", "更多选项", "设置", "搜索")
)
_EDITORS = Phrases(("add", "create", "new", "compose", "edit", "添加", "新建", "编辑"))


def may_commit(action: Action) -> bool:
    """Whether an action is of a kind that sends, pays or deletes, rather than one that moves about or edits."""
    match action:
        case Tap():
            return action.target is None or action.target.role not in ("field", "tab")
        case LongPress():
            return True
        case Swipe():
            return action.finger in ("left", "right")
        case TypeText():
            return action.submit
        case Key():
            return action.name == "enter"
    return False


def is_plainly_safe(action: Action, page: Page) -> bool:
    """Whether a touch only leaves, sets something that can be set back, or opens an app, a row, a menu or an editor."""
    under = controls_at(page, action.x, action.y) if isinstance(action, Tap | LongPress) and action.target else []
    return bool(under) and all(_leaves_or_sets(e) or (not page.is_dialog and _opens(e, page)) for e in under)


def sameness(action: Action, page: Page) -> Hashable | None:
    """What an earlier answer must have been about to hold here too. None where each time is different."""
    if page.is_dialog or not isinstance(action, Tap) or action.target is None:
        return None
    controls = frozenset((element.role, element.name) for element in page.elements if element.tappable)
    return page.package, page.activity, page.title, controls, describe(action), action.target.bounds


def _leaves_or_sets(element: Element) -> bool:
    is_setting = element.role in ("switch", "radio") and not element.is_push_button
    return is_setting or element.name in words().dismiss or (_is_icon(element) and bool(_STEPPERS.begin(element.name)))


def _opens(element: Element, page: Page) -> bool:
    if element.name in _MENUS or (page.is_home and not element.is_push_button):
        return True
    # Beside a field, a row can be a sticker, a suggested reply or a recipient.
    if any(e.role == "field" and not words().search.found_in(f"{e.name} {e.id_words}") for e in page.elements):
        return False
    if _is_icon(element) and element.scroller is None and _EDITORS.begin(element.name):
        return True
    rows = [other for other in page.elements if _is_row(other) and other.scroller == element.scroller]
    return _is_row(element) and len(rows) >= _FEWEST_ROWS


def _is_icon(element: Element) -> bool:
    return not any(part.text for part in element.node.walk())


def _is_row(element: Element) -> bool:
    is_whole = element.scroller is not None and element.bounds == element.row_bounds
    return is_whole and element.tappable and bool(element.node.children) and not element.is_push_button

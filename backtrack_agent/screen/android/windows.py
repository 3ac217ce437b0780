"""Telling an app's windows from the system's. A dump gives no window type and no z-order, so this goes by shape."""

import re

from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.platform import Windows
from backtrack_agent.screen.tree import Node

_KEYBOARD_PACKAGE = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.ime\b|\.input(_|$)|\.wetype")
_KEYBOARD_ID = "android:id/inputArea"
_SYSTEM_UI = "com.android.systemui"
_AUTOMATION_OVERLAY = "com.github.uiautomator"
_DIALOG_IDS = ("android:id/alertTitle", "android:id/button1")
# These show dialogs and choosers on an app's behalf.
_SYSTEM_PACKAGE = re.compile(r"^android$|(permissioncontroller|packageinstaller|\.intentresolver)$")
_LAUNCHER_PACKAGE = re.compile(r"launcher\d*$|\.home$|trebuchet", re.IGNORECASE)
# A bar or a handle is no thicker than this share of the screen's longer side.
_THIN_SHARE = 0.09
# Another app's window that is smaller than this share of the screen floats, as a video or a notification does.
_FLOATING_SHARE = 0.2


def sort_windows(roots: tuple[Node, ...], screen: Rect, activity: str) -> Windows:
    others, bars, keyboard = [], [], None
    for root in roots:
        if root.package in (_SYSTEM_UI, _AUTOMATION_OVERLAY) and _is_thin(root, screen):
            bars.append(root)
        elif len(roots) > 1 and (keys := _keyboard_area(root)):
            keyboard = keys
        else:
            others.append(root)
    # Largest first, so that a dialog or a menu comes after what it covers.
    others.sort(key=lambda window: (-window.bounds.area, window.bounds, window.package))
    content: list[Node] = []
    main = next((window for window in others if not _is_thin(window, screen)), None)
    for window in others:
        (bars if main and window is not main and _is_decoration(window, main, screen) else content).append(window)
    focused_package = activity.partition("/")[0]
    if not content:
        return Windows((), tuple(bars), keyboard, focused_package, is_home=_is_launcher(focused_package, None))

    panes = _panes(content, screen)
    # A look at the tree alone has no activity, and has to agree with a whole one.
    base = next((pane for pane in panes if any(node.focused for node in pane.walk())), (panes or content)[0])
    if base.bounds.area < screen.area * _FLOATING_SHARE:
        base = next((window for window in content if window.package != _SYSTEM_UI), base)
    over = [w for w in content if w is not base and w not in panes and not _floats(w, base, screen)]
    front = over[-1] if over else base
    is_split = bool(panes) or any(_is_divider(bar) for bar in bars)
    package = base.package or next((window.package for window in content if window.package), focused_package)
    return Windows(
        tuple(content),
        tuple(bars),
        keyboard,
        package,
        is_dialog=_has_dialog_ids(front) or ((bool(over) or not is_split) and _is_inset(front, screen, keyboard)),
        is_home=_is_launcher(package, base.home),
        is_system=bool(_SYSTEM_PACKAGE.search(package)),
        is_shade=package == _SYSTEM_UI,
        front=next(at for at, window in enumerate(content) if window is front),
    )


def _is_launcher(package: str, device_says: bool | None) -> bool:
    """A recording or a plain dump does not say which app is the home app, and then the package's name has to do."""
    return bool(_LAUNCHER_PACKAGE.search(package)) if device_says is None else device_says


def _is_thin(window: Node, screen: Rect) -> bool:
    return min(window.bounds.width, window.bounds.height) <= max(screen.width, screen.height) * _THIN_SHARE


def _is_decoration(window: Node, main: Node, screen: Rect) -> bool:
    """Whether it is a cursor's handle, an edge panel's handle, a task bar, a chat bubble or an empty overlay."""
    has_words = any(node.text for node in window.walk())
    if not _is_thin(window, screen):
        return not has_words and not any(node.clickable or node.description for node in window.walk())
    if _has_dialog_ids(window) or _SYSTEM_PACKAGE.search(window.package):
        return False
    if window.package != main.package or _is_launcher(window.package, window.home):
        # The launcher's own pop-up menus float, while its task bar and handle lie along an edge.
        return window.package != main.package or any(a == b for a, b in zip(window.bounds, screen, strict=True))
    is_tiny = max(window.bounds.width, window.bounds.height) <= max(screen.width, screen.height) * _THIN_SHARE
    return not has_words and (is_tiny or not any(node.clickable for node in window.walk()))


def _floats(window: Node, base: Node, screen: Rect) -> bool:
    """Whether a window only lies over the app without taking its place, as a hint or a notification does."""
    if window.bounds.area >= screen.area * _FLOATING_SHARE or _has_dialog_ids(window):
        return False
    if window.package != base.package and not _SYSTEM_PACKAGE.search(window.package):
        return True
    return not any(
        node.clickable or node.editable or node.scrollable or len(node.children) > 1 for node in window.walk()
    )


def _panes(content: list[Node], screen: Rect) -> list[Node]:
    """The two halves of a split screen, the upper or left one first. Empty if it is not split."""
    if len(content) < 2:
        return []
    one, other = content[0].bounds, content[1].bounds
    apart = one.clip(other).area < other.area * 0.05
    is_split = apart and other.area >= screen.area * _FLOATING_SHARE and one.area + other.area >= screen.area * 0.5
    spans = all(r.width >= screen.width * 0.9 or r.height >= screen.height * 0.8 for r in (one, other))
    return sorted(content[:2], key=lambda pane: pane.bounds) if is_split and spans else []


def _is_divider(bar: Node) -> bool:
    return any("docked_divider" in node.resource_id for node in bar.walk())


def _has_dialog_ids(window: Node) -> bool:
    return any(node.resource_id in _DIALOG_IDS and node.bounds.area for node in window.walk())


def _is_inset(window: Node, screen: Rect, keyboard: Rect | None) -> bool:
    """Whether a window leaves part of the screen free, as a dialog, a menu or a sheet does."""
    free = screen._replace(bottom=keyboard.top) if keyboard else screen
    narrow = window.bounds.width < free.width * 0.98 and free.width < screen.height
    return narrow or window.bounds.area < free.area * 0.75


def _keyboard_area(root: Node) -> Rect | None:
    """A keyboard's window can span the screen, so take the box around its keys."""
    near_top = (node for child in root.children for node in (child, *child.children))
    if not _KEYBOARD_PACKAGE.search(root.package) and not any(
        _KEYBOARD_ID in (node.resource_id, *(child.resource_id for child in node.children)) for node in near_top
    ):
        return None
    nodes = list(root.walk())
    if any(node.editable or node.checkable for node in nodes):
        # The keyboard app's own settings.
        return None
    top = min((node.bounds.top for node in nodes if node.clickable and node.bounds.area), default=root.bounds.top)
    return root.bounds._replace(top=top)

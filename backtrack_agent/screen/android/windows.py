"""Telling an app's windows from the system bars and the keyboard. A dump gives no window type and no z-order."""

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


def sort_windows(roots: tuple[Node, ...], screen: Rect, activity: str) -> Windows:
    content, bars, keyboard = [], [], None
    for root in roots:
        if _is_bar(root, screen):
            bars.append(root)
        elif len(roots) > 1 and (keys := _keyboard_area(root)):
            keyboard = keys
        else:
            content.append(root)
    content.sort(key=lambda window: (-window.bounds.area, window.bounds, window.package))
    package = next((window.package for window in content if window.package), activity.partition("/")[0])
    said_home = content[0].home if content else None
    return Windows(
        tuple(content),
        tuple(bars),
        keyboard,
        package,
        is_dialog=bool(content) and _is_dialog(content[-1], screen, keyboard),
        is_home=bool(_LAUNCHER_PACKAGE.search(package)) if said_home is None else said_home,
        is_system=bool(_SYSTEM_PACKAGE.search(package)),
        is_shade=package == _SYSTEM_UI,
    )


def _is_dialog(window: Node, screen: Rect, keyboard: Rect | None) -> bool:
    free = screen._replace(bottom=keyboard.top) if keyboard else screen
    narrow = window.bounds.width < free.width * 0.98 and free.width < screen.height
    small = window.bounds.area < free.area * 0.75
    return narrow or small or any(node.resource_id in _DIALOG_IDS and node.bounds.area for node in window.walk())


def _is_bar(root: Node, screen: Rect) -> bool:
    """The open notification shade and the lock screen belong to System UI too, but they are content."""
    thin = min(root.bounds.width, root.bounds.height) <= max(screen.width, screen.height) * 0.09
    return thin and root.package in (_SYSTEM_UI, _AUTOMATION_OVERLAY)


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

"""Telling an app's windows from the system bars and the keyboard. A dump gives no window type and no z-order."""

import re
from dataclasses import dataclass

from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import Node

_KEYBOARD_PACKAGE = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.ime\b|\.input(_|$)|\.wetype")
_KEYBOARD_ID = "android:id/inputArea"
_SYSTEM_UI = "com.android.systemui"
_AUTOMATION_OVERLAY = "com.github.uiautomator"


@dataclass(frozen=True)
class Windows:
    content: tuple[Node, ...]
    """Largest first, so that a dialog or menu comes after what it covers."""
    bars: tuple[Node, ...]
    keyboard: Rect | None


def sort_windows(roots: tuple[Node, ...], screen: Rect) -> Windows:
    content, bars, keyboard = [], [], None
    for root in roots:
        if _is_bar(root, screen):
            bars.append(root)
        elif len(roots) > 1 and (keys := _keyboard_area(root)):
            keyboard = keys
        else:
            content.append(root)
    content.sort(key=lambda window: (-window.bounds.area, window.bounds, window.package))
    return Windows(tuple(content), tuple(bars), keyboard)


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

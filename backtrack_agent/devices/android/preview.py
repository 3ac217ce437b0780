"""The preview that Android 13 and later show for 6 s after each write to the clipboard. It can hold a user's text."""

from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import Node

PREVIEW_ID = "com.android.systemui:id/clipboard_ui"
PREVIEW_SECONDS = 6.0


def without_preview(windows: tuple[Node, ...]) -> tuple[tuple[Node, ...], tuple[Rect, ...]]:
    """The other windows, and what the preview covers. Its own window spans the screen."""
    previews = [window for window in windows if any(node.resource_id == PREVIEW_ID for node in window.walk())]
    leaves = (node for window in previews for node in window.walk() if not node.children)
    covered = tuple(node.bounds for node in leaves if node.resource_id != PREVIEW_ID)
    return tuple(window for window in windows if window not in previews), covered

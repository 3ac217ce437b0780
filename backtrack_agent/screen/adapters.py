"""Choosing the platform that a view belongs to."""

from backtrack_agent.screen import web
from backtrack_agent.screen.android.adapter import Android
from backtrack_agent.screen.platform import Marks, Platform
from backtrack_agent.screen.tree import Node

_ANDROID, _WEB = Android(), web.Web()


def platform_of(node: Node | None) -> Platform:
    """The web for a view whose class says so. Anything else, and a page with no tree, is read as Android."""
    return _WEB if node is not None and node.class_name.startswith(web.PREFIX) else _ANDROID


def marks_of(node: Node) -> Marks:
    return platform_of(node).marks(node)

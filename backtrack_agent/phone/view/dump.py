"""A frame as the XML that uiautomator2's server returns."""

import re
from functools import lru_cache
from random import Random

from backtrack_agent.phone.view.nodes import Box, Frame, Node, Window

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
)
_DOTTED = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufdd0-\ufddf\ufffe\uffff]")
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_FLAG = ("false", "true")


def dump_frame(frame: Frame) -> str:
    """The whole dump."""
    return (
        "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n"
        f'<hierarchy rotation="{frame.rotation}">\r\n{"".join(dump_windows(frame))}</hierarchy>'
    )


def dump_windows(frame: Frame) -> tuple[str, ...]:
    """The XML of each window. As in a real dump, their order says nothing and does not last."""
    front = frame.front
    windows = [window for window in frame.windows if window.system or window is front]
    order = _shuffled(len(windows), frame.window_order % 24)
    return tuple(_dump_window(windows[index], frame.display.density) for index in order)


@lru_cache(maxsize=128)
def _shuffled(count: int, order: int) -> list[int]:
    return Random(order).sample(range(count), count)


@lru_cache(maxsize=32)
def _dump_window(window: Window, density: float) -> str:
    lines: list[str] = []

    def write(node: Node, index: int, clip: Box, indent: str) -> None:
        box = node.box.clipped(clip)
        if box is None:
            return
        start = f"{indent}<node {_attributes(node, index, box, window.package, density)}"
        if not node.children:
            lines.append(start + " />\r\n")
            return
        lines.append(start + ">\r\n")
        for position, child in enumerate(node.children):
            write(child, position, box, indent + "  ")
        lines.append(indent + "</node>\r\n")

    write(window.root, 0, window.root.box, "  ")
    return "".join(lines)


def _attributes(node: Node, index: int, box: Box, package: str, density: float) -> str:
    clickable = node.press is not None
    unlabelled = 'NAF="true" ' if clickable and node.enabled and not _labelled(node) else ""
    kind = node.kind if "." in node.kind else f"android.widget.{node.kind}"
    resource = node.id if ":" in node.id or not node.id else f"{package}:id/{node.id}"
    return (
        f'{unlabelled}index="{index}" text="{_escape(node.text)}" resource-id="{resource}" '
        f'class="{kind}" package="{package}" content-desc="{_escape(node.description)}" '
        f'checkable="{_FLAG[node.checked is not None]}" checked="{_FLAG[bool(node.checked)]}" '
        f'clickable="{_FLAG[clickable]}" enabled="{_FLAG[node.enabled]}" '
        f'focusable="{_FLAG[clickable or node.scrollable]}" focused="{_FLAG[node.focused]}" '
        f'scrollable="{_FLAG[node.scrollable]}" long-clickable="{_FLAG[node.hold is not None]}" '
        f'password="{_FLAG[node.password]}" selected="{_FLAG[node.selected]}" '
        f'visible-to-user="true" bounds="[{round(box.left * density)},{round(box.top * density)}]'
        f'[{round(box.right * density)},{round(box.bottom * density)}]" '
        f'drawing-order="{index + 1}" hint="{_escape(node.hint)}" display-id="0"'
    )


def _labelled(node: Node) -> bool:
    return bool(node.text or node.description) or any(map(_labelled, node.children))


@lru_cache(maxsize=2048)
def _escape(text: str) -> str:
    # The server replaces UTF-16 units, so a character that takes two becomes two dots.
    return _TWO_UNITS.sub("..", _DOTTED.sub(".", text)).translate(_ESCAPES)

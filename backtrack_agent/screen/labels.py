"""The words that a person would use for a view."""

import re
from collections.abc import Iterator

from backtrack_agent.screen.actions import Role
from backtrack_agent.screen.tree import Node

MAX_LABEL = 80
_STATE_WORDS = frozenset({"on", "off", "开启", "关闭", "开", "关"})
_WORD_BREAK = re.compile(r"[_\-.]+|(?<=[a-z])(?=[A-Z])")


def shorten(text: str) -> str:
    """One line of at most `MAX_LABEL` characters."""
    text = " ".join(text.split())
    return text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…"


def name_and_label(node: Node, parent: Node | None, role: Role, context: str) -> tuple[str, str]:
    """A view's lasting name and its full label. `context` names the row or control around it."""
    if role in ("field", "slider", "progress"):
        name = node.hint or node.description or _caption(node, parent) or _id_words(node) or role
        return name, shorten(name)
    if role in ("list", "image"):
        name = node.description or _id_words(node)
        return name, shorten(name)
    if role == "text":
        name = " ".join(dict.fromkeys(filter(None, (node.text, node.description))))
        return name, shorten(node.text.strip() or name)
    parts = list(dict.fromkeys(_texts(node))) or list(_texts(node, into_controls=True))[:1]
    if not parts and node.checkable:
        parts = list(filter(None, [context or _caption(node, parent)]))
    if not parts:
        name = next(filter(None, map(_id_words, node.walk())), "")
        parts = [name or f"unlabelled {node.class_name.rpartition('.')[2]}"]
    label = ", ".join(parts[:4])
    if context and context not in label and not node.checkable:
        label = f"{label} of {context}"
    return parts[0], shorten(label)


def first_text(node: Node) -> str:
    """The first words inside a view. A single letter is an avatar unless there is nothing else."""
    texts = _texts(node, into_controls=True)
    first = next(texts, "")
    return next(texts, first) if len(first) == 1 and first.isascii() and first.isalpha() else first


def inner_toggle(node: Node) -> Node | None:
    """The one switch or radio button that a row operates, if the row has one that takes no taps itself."""
    toggles = [inner for inner in _parts(node) if inner.checkable]
    return toggles[0] if len(toggles) == 1 else None


def _parts(node: Node, into_controls: bool = False) -> Iterator[Node]:
    for child in node.children:
        if into_controls or not (child.clickable or child.editable or child.scrollable):
            yield child
            yield from _parts(child, into_controls)


def _texts(node: Node, into_controls: bool = False) -> Iterator[str]:
    if text := _own_text(node):
        yield text
    for part in _parts(node, into_controls):
        if text := _own_text(part):
            yield text


def _own_text(node: Node) -> str:
    if node.editable:
        return node.hint
    text = node.text.strip()
    if node.checkable and text.casefold() in _STATE_WORDS and node.class_name.endswith(("Switch", "ToggleButton")):
        text = ""
    return text or node.description.strip()


def _caption(node: Node, parent: Node | None) -> str:
    """The text just before a view, which usually says what it is for."""
    before = None
    for sibling in parent.children if parent else ():
        if sibling is node:
            break
        before = sibling
    return "" if before is None or before.clickable or before.editable else next(_texts(before), "")


def _id_words(node: Node) -> str:
    return _WORD_BREAK.sub(" ", node.resource_id.rpartition("/")[2]).lower().strip()

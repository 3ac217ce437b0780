"""The words that a person would use for a view."""

import re
from collections.abc import Iterator
from functools import lru_cache

from backtrack_agent.screen.actions import Role
from backtrack_agent.screen.adapters import marks_of
from backtrack_agent.screen.tree import Node

MAX_LABEL = 80
_STATE_WORDS = frozenset({"on", "off", "开启", "关闭", "开", "关"})
# Before Android 11 a switch appends its state to its own text.
_STATE_SUFFIX = re.compile(r"\s+(ON|OFF|开启|关闭)$")
# Icon fonts draw with private-use characters, which say nothing as text.
_GLYPHS = re.compile("[\\ue000-\\uf8ff\\U000f0000-\\U0010ffff\\u200b\\u200e\\u200f\\ufeff\\ufffc]")
_WORD_BREAK = re.compile(r"[_\-.]+|(?<=[a-z])(?=[A-Z])|(?<=[a-z])(?=\d)")
# The parts of an id that name the widget and not its purpose.
_WIDGET_WORDS = re.compile(
    r"\b(edit ?text|text ?view|image ?(view|button)|(recycler|list|grid|scroll) ?view|floating action button|seek ?bar"
    r"|btn|button|fab|et|tv|iv|rv|ll|img|ic|src|view|layout|holder|container|wrapper|nested|recycler)\b"
)
_MOST_CONTEXT = 32


def shorten(text: str) -> str:
    """One line of at most `MAX_LABEL` characters."""
    text = " ".join(text.split())
    return text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…"


def name_and_label(node: Node, parent: Node | None, role: Role, context: str) -> tuple[str, str]:
    """A view's lasting name and its full label. `context` names the row or control around it."""
    if role in ("field", "slider", "progress"):
        # Compose puts a field's label inside it. A hint such as "0" or a caption such as "$" is a last resort.
        inner = next((text for part in _parts(node) if (text := _own_text(part))), "")
        names = [node.hint, node.description, inner, _caption(node, parent), id_words(node)]
        name = next((name for name in names if any(map(str.isalpha, name))), next(filter(None, names), role))
        return name, shorten(name)
    if role in ("list", "image"):
        name = node.description or id_words(node)
        return name, shorten(name)
    if role == "text":
        name = " ".join(dict.fromkeys(filter(None, (node.text, node.description))))
        return name, shorten(node.text.strip() or name)
    parts = list(dict.fromkeys(_texts(node))) or list(_texts(node, into_controls=True))[:1]
    if not parts and node.checkable:
        parts = list(filter(None, [context or _caption(node, parent)]))
    if not parts:
        name = next(filter(None, map(id_words, node.walk())), "")
        parts = [name or f"unlabelled {_kind(node)}"]
    label = ", ".join(parts[:4])
    if role == "button" and len(parts) == 1 and _needs_context(node, parent, label, context):
        label = f"{label} of {context if len(context) <= _MOST_CONTEXT else context[:_MOST_CONTEXT].rstrip() + '…'}"
    return parts[0], shorten(label)


def _needs_context(node: Node, parent: Node | None, label: str, context: str) -> bool:
    """A short label such as "Delete" is repeated on every row. The first of a group of buttons does not name it."""
    if not context or context in label or (len(label.split()) > 3 and _shows_text(node)):
        return False
    peers = (peer for peer in (parent.children if parent else ()) if peer.class_name == node.class_name)
    return not any(
        peer.clickable and _shows_text(peer) == _shows_text(node) and first_text(peer) == context for peer in peers
    )


def _shows_text(node: Node) -> bool:
    return any(view.text for view in node.walk())


def _kind(node: Node) -> str:
    marks = marks_of(node)
    if "floating" in marks:
        return "floating button"
    if "icon" in marks or _GLYPHS.search(node.text):
        return "icon"
    return "button"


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
    text = (node.text if node.text.isascii() else _GLYPHS.sub("", node.text)).strip()
    if node.checkable and "says_state" in marks_of(node):
        text = "" if text.casefold() in _STATE_WORDS else _STATE_SUFFIX.sub("", text)
    return text or node.description.strip()


def _caption(node: Node, parent: Node | None) -> str:
    """The text just before a view, which usually says what it is for."""
    before = None
    for sibling in parent.children if parent else ():
        if sibling is node:
            break
        before = sibling
    return "" if before is None or before.clickable or before.editable else next(_texts(before), "")


def id_words(node: Node) -> str:
    return _words_of(node.resource_id)


@lru_cache(maxsize=4096)
def _words_of(resource_id: str) -> str:
    words = _WORD_BREAK.sub(" ", resource_id.rpartition("/")[2]).lower()
    if "obfuscated" in words:
        return ""
    words = " ".join(_WIDGET_WORDS.sub("", words).split())
    return words if any(map(str.isalpha, words)) else ""

"""The words that a person would use for a view."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from backtrack_agent.screen.actions import Role
from backtrack_agent.screen.adapters import marks_of
from backtrack_agent.screen.tree import Node
from backtrack_agent.screen.wording import glyphs_in, readable, words_of_id

MAX_LABEL = 80
_STATE_WORDS = frozenset({"on", "off", "开启", "关闭", "开", "关"})
# Before Android 11 a switch appends its state to its own text.
_STATE_SUFFIX = re.compile(r"\s+(ON|OFF|开启|关闭)$")
_MOST_CONTEXT = 32
_AREA_AROUND = "area around "
# A switch's caption is within this many siblings of it.
_NEARBY = 3


class Siblings:
    """The children of one view."""

    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.nodes = nodes

    @cached_property
    def buttons(self) -> set[tuple[str, bool, str]]:
        """Of each that takes taps: its class, whether it shows text, and its first words."""
        return {(node.class_name, _shows_text(node), first_text(node)) for node in self.nodes if node.clickable}


class Surroundings(NamedTuple):
    """What lies around a view, and may name it."""

    siblings: Siblings
    """Its parent's children, itself among them."""
    at: int
    """Its index among them."""
    context: str
    """The name of the control or row that it is part of."""
    outer: "Surroundings | None" = None
    """If it is an only child, the surroundings of the nearest view around it that is not."""


def shorten(text: str) -> str:
    """One line of at most `MAX_LABEL` characters."""
    text = " ".join(text.split())
    return text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…"


def name_and_label(node: Node, role: Role, around: Surroundings) -> tuple[str, str]:
    """A view's lasting name and its full label."""
    text, description = readable(node.text), readable(node.description)
    if role in ("field", "slider", "progress"):
        # Compose puts a field's label inside it. A hint such as "0" or a caption such as "$" is a last resort.
        inner = next(filter(None, map(_own_text, _parts(node))), "")
        names = [readable(node.hint), description, inner, _text_before(around), id_words(node)]
        name = next((name for name in names if any(map(str.isalpha, name))), next(filter(None, names), role))
        return name, shorten(name)
    if role in ("list", "image"):
        name = description or id_words(node)
        return name, shorten(name)
    if role == "text":
        name = " ".join(dict.fromkeys(filter(None, (text, description))))
        return name, shorten(text.strip() or name)
    parts = list(dict.fromkeys(_texts(node))) or _borrowed_words(node)
    if not parts and (node.checkable or role in ("switch", "radio")):
        parts = list(filter(None, [_caption_of_toggle(node, around)]))
    if not parts:
        name = next(filter(None, map(id_words, node.walk())), "")
        parts = [name or f"unlabelled {_kind(node)}"]
    label, context = ", ".join(parts[:4]), around.context
    if role == "button" and len(parts) == 1 and _needs_context(node, label, around):
        label = f"{label} of {context if len(context) <= _MOST_CONTEXT else context[:_MOST_CONTEXT].rstrip() + '…'}"
    return parts[0], shorten(label)


def _borrowed_words(node: Node) -> list[str]:
    """For a control with no words of its own, those of the first control inside it.

    If that one is only a small part of it, the name says so. Otherwise a card would pass for its own Cancel button.
    """
    inner = next(
        (part for part in _parts(node, into_controls=True) if _is_own_control(part) and first_text(part)), None
    )
    if inner is None:
        return []
    words = next(_texts(inner, into_controls=True))
    is_wrapper = inner.bounds.area >= node.bounds.area * 0.6 or inner.checkable
    return [words if is_wrapper else _AREA_AROUND + words]


def context_of(name: str) -> str:
    """The words by which a control of this name tells apart the controls inside it."""
    return name.removeprefix(_AREA_AROUND)


def _needs_context(node: Node, label: str, around: Surroundings) -> bool:
    """A short label such as "Delete" is repeated on every row. The first of a group of buttons does not name it."""
    context = around.context
    if not context or context in label or (len(label.split()) > 3 and _shows_text(node)):
        return False
    return (node.class_name, _shows_text(node), context) not in around.siblings.buttons


def _shows_text(node: Node) -> bool:
    return any(view.text for view in node.walk())


def _kind(node: Node) -> str:
    marks = marks_of(node)
    if "floating" in marks:
        return "floating button"
    if "icon" in marks or any(glyphs_in(view.text + view.description) for view in (node, *node.children)):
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


def _is_own_control(node: Node) -> bool:
    return node.clickable or node.editable or node.scrollable


def _parts(node: Node, into_controls: bool = False) -> Iterator[Node]:
    """The views inside one, in order. Those that are controls of their own are left out unless asked for."""
    for child in node.children:
        if into_controls or not _is_own_control(child):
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
        return readable(node.hint)
    text = readable(node.text).strip()
    if node.checkable and "says_state" in marks_of(node):
        text = "" if text.casefold() in _STATE_WORDS else _STATE_SUFFIX.sub("", text)
    return text or readable(node.description).strip()


def _caption_text(node: Node) -> str:
    return "" if node.clickable or node.editable or node.checkable else next(_texts(node), "")


def _text_before(around: Surroundings) -> str:
    """The text just before a view, which usually says what it is for."""
    return _caption_text(around.siblings.nodes[around.at - 1]) if around.at else ""


def _caption_of_toggle(toggle: Node, around: Surroundings) -> str:
    """The words on a switch's own line, on whichever side they are nearer. Failing those, its row's or the last."""
    siblings, at, *_ = around.outer or around
    box = toggle.bounds
    nearby = siblings.nodes[max(0, at - _NEARBY) : at + _NEARBY + 1]
    level = [n for n in nearby if n.bounds.top < box.bottom and box.top < n.bounds.bottom and _caption_text(n)]
    left = [node for node in level if node.bounds.center[0] < box.left]
    right = [node for node in level if node.bounds.center[0] > box.right]
    sides = [(box.left - max(n.bounds.right for n in left), left)] if left else []
    sides += [(min(n.bounds.left for n in right) - box.right, right)] if right else []
    if not sides:
        return around.context or _text_before(around)
    _, side = min(sides, key=lambda each: each[0])
    # Of a title and the summary under it, the title names the switch.
    closest = min(side, key=lambda node: abs(node.bounds.center[0] - box.center[0]))
    column = [n for n in nearby if n.bounds.left == closest.bounds.left and _caption_text(n)]
    title = next((n for n in column if 0 <= closest.bounds.top - n.bounds.bottom < n.bounds.height / 4), closest)
    return _caption_text(min([title, *(n for n in side if n in column)], key=lambda node: node.bounds.top))


def id_words(node: Node) -> str:
    return words_of_id(node.resource_id)

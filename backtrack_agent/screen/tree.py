"""The view tree, and its readers for uiautomator XML, Appium XML and DroidBot states."""

import codecs
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from lxml import etree

from backtrack_agent.errors import PageError
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.textfiles import encoding_of

MAX_TREE_BYTES = 32_000_000
MAX_NODES = 50_000
MAX_DEPTH = 200

_BOUNDS = re.compile(r"\[(-?\d{1,10}),(-?\d{1,10})\]\[(-?\d{1,10}),(-?\d{1,10})\]")
_EDITABLE = ("EditText", "AutoCompleteTextView", "SearchAutoComplete")
_XML_START = re.compile(rb"<\?xml\s|<!DOCTYPE|<hierarchy[\s/>]")
_DECLARED_ENCODING = re.compile(rb"""<\?xml\s[^>]*?encoding\s*=\s*["']([\w.-]{1,40})["']""")
_ANSWERS = {"true": True, "false": False}
_DUMP_AGAIN = "Dump the screen again."


class Node(NamedTuple):
    """One visible view."""

    class_name: str
    bounds: Rect
    children: tuple["Node", ...] = ()
    text: str = ""
    description: str = ""
    hint: str = ""
    resource_id: str = ""
    package: str = ""
    clickable: bool = False
    long_clickable: bool = False
    checkable: bool = False
    checked: bool = False
    scrollable: bool = False
    editable: bool = False
    enabled: bool = True
    focused: bool = False
    selected: bool = False
    password: bool = False
    drawing_order: int = 0
    """Among siblings, a higher number is drawn later, and so on top. 0 if the tree does not say."""
    home: bool | None = None
    """Of a window: whether it is the launcher's. None if the device did not say."""

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the tree's order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


def read_xml(xml: str | bytes) -> tuple[Node, ...]:
    """The windows of a uiautomator or Appium dump, on the display that takes input."""
    if len(xml) > MAX_TREE_BYTES:
        raise PageError(f"The view tree is over the limit of {MAX_TREE_BYTES:,} bytes. Dump a single screen.")
    data = _without_notices((xml if isinstance(xml, str) else _decoded(xml)).encode("utf-8", "replace"))
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, encoding="utf-8")
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise PageError(f"The view tree is not well-formed XML ({error.msg}). {_DUMP_AGAIN}") from error
    if root.getroottree().docinfo.internalDTD is not None:
        raise PageError(f"The view tree declares a DTD, which no dump does. {_DUMP_AGAIN}")
    if root.tag != "hierarchy":
        raise PageError(f"The XML starts with <{root.tag}>, not <hierarchy>. Give a uiautomator or Appium dump.")
    _check_limits(nodes=sum(1 for _ in root.iter()))
    # Touches and screenshots go to the default display, which has the lowest number.
    displays = [(_whole_number(window.get("display-id") or ""), window) for window in root]
    in_use = min((number for number, window in displays if isinstance(window.tag, str)), default=0)
    return _xml_children([window for number, window in displays if number == in_use], depth=1)


def _without_notices(data: bytes) -> bytes:
    """Some vendors' `uiautomator dump` prints a stack trace before the XML, and all print a notice after it."""
    start, end = _XML_START.search(data), data.rfind(b"</hierarchy>")
    return data[start.start() if start else 0 : end + len(b"</hierarchy>") if end >= 0 else None]


def _decoded(data: bytes) -> str:
    """A byte order mark outranks the declaration, which an editor or PowerShell's `>` leaves as it was."""
    declared = None if data.startswith(codecs.BOM_UTF8) else _DECLARED_ENCODING.search(data)
    encoding = declared[1].decode() if declared else encoding_of(data)
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise PageError(
            f"The view tree cannot be read in its declared encoding, {encoding.upper().removesuffix('-SIG')}. "
            "Copy it from the device with `adb pull`, or name its true encoding in its first line."
        ) from error


def _xml_children(elements: Any, depth: int) -> tuple[Node, ...]:
    _check_limits(depth=depth)
    nodes = []
    for element in elements:
        get = dict(element.items()).get
        if not isinstance(element.tag, str) or "false" in (get("visible-to-user"), get("displayed")):
            continue
        class_name = get("class") or element.tag
        found = _BOUNDS.match(get("bounds", ""))
        text = get("text", "")
        nodes.append(
            Node(
                class_name,
                Rect(*map(int, found.groups())) if found else Rect(0, 0, 0, 0),
                _xml_children(element, depth + 1) if len(element) else (),
                text,
                get("content-desc", ""),
                text if get("showing-hint") == "true" else get("hint", ""),
                get("resource-id", ""),
                get("package", ""),
                get("clickable") == "true",
                get("long-clickable") == "true",
                get("checkable") == "true",
                get("checked") == "true",
                get("scrollable") == "true",
                get("editable") == "true" or class_name.endswith(_EDITABLE),
                get("enabled") != "false",
                get("focused") == "true",
                get("selected") == "true",
                get("password") == "true",
                _whole_number(get("drawing-order", "")),
                _ANSWERS.get(get("home", "")),
            )
        )
    return tuple(nodes)


def _whole_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) <= 10 else 0


def read_droidbot(state: Mapping[str, Any]) -> tuple[Node, ...]:
    """The windows of a parsed DroidBot state file."""
    try:
        _check_limits(nodes=len(state["views"]))
        unused = {view["temp_id"]: view for view in state["views"]}
        roots = [key for key, view in unused.items() if view.get("parent", -1) not in unused]
        return _droidbot_children(roots, unused, depth=1)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise PageError("The JSON is not a DroidBot state. Give a states/state_*.json file.") from error


def _droidbot_children(keys: list[int], unused: dict[int, Any], depth: int) -> tuple[Node, ...]:
    _check_limits(depth=depth)
    nodes = []
    for key in keys:
        # Each view is taken once, so that links that form a cycle end.
        view = unused.pop(key, None)
        if view is None or not view.get("visible", True):
            continue
        (left, top), (right, bottom) = view["bounds"]
        class_name = str(view.get("class") or "")
        nodes.append(
            Node(
                class_name,
                Rect(int(left), int(top), int(right), int(bottom)),
                _droidbot_children(view.get("children") or [], unused, depth + 1),
                text=str(view.get("text") or ""),
                description=str(view.get("content_description") or ""),
                resource_id=str(view.get("resource_id") or ""),
                package=str(view.get("package") or ""),
                clickable=bool(view.get("clickable")),
                long_clickable=bool(view.get("long_clickable")),
                checkable=bool(view.get("checkable")),
                checked=bool(view.get("checked")),
                scrollable=bool(view.get("scrollable")),
                editable=bool(view.get("editable")) or class_name.endswith(_EDITABLE),
                enabled=bool(view.get("enabled", True)),
                focused=bool(view.get("focused")),
                selected=bool(view.get("selected")),
                password=bool(view.get("is_password")),
            )
        )
    return tuple(nodes)


def _check_limits(nodes: int = 0, depth: int = 0) -> None:
    if nodes > MAX_NODES or depth > MAX_DEPTH:
        raise PageError(f"The view tree is over the limit of {MAX_NODES:,} views or {MAX_DEPTH} levels. {_DUMP_AGAIN}")


def write_xml(windows: tuple[Node, ...]) -> bytes:
    """A uiautomator dump that `read_xml` reads back. `editable` and `home` are attributes of our own."""
    root = etree.Element("hierarchy")
    for window in windows:
        _write_node(root, window)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)


_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FLAGS = ("clickable", "long_clickable", "checkable", "checked", "scrollable", "focused", "selected", "password")


def _write_node(parent: Any, node: Node) -> None:
    attributes = {
        "class": node.class_name,
        "text": node.text,
        "content-desc": node.description,
        "hint": node.hint,
        "resource-id": node.resource_id,
        "package": node.package,
        "bounds": "[{},{}][{},{}]".format(*node.bounds),
        "enabled": "" if node.enabled else "false",
        "editable": "true" if node.editable and not node.class_name.endswith(_EDITABLE) else "",
        "drawing-order": str(node.drawing_order or ""),
        "home": "" if node.home is None else str(node.home).lower(),
    } | {flag.replace("_", "-"): "true" for flag in _FLAGS if getattr(node, flag)}
    element = etree.SubElement(parent, "node", {k: _NOT_XML.sub(".", v) for k, v in attributes.items() if v})
    for child in node.children:
        _write_node(element, child)

"""From the tree that `scripts/tree.js` reports to a page's nodes, in screenshot pixels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from playwright.async_api import Error, Frame
from pydantic import BaseModel, ConfigDict, ValidationError

from backtrack_agent.devices.browser.tab import HELPERS
from backtrack_agent.errors import PageError
from backtrack_agent.screen import web
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import MAX_TREE_BYTES, Node

# Icon sets name the shape. These are the shapes whose name is not what a person would call the button.
_ICON_WORDS = {
    "close": "x|xmark|times|cross|close|circle x|x circle",
    "add": "plus|add|circle plus|plus circle",
    "delete": "trash|trash can|trash alt|bin|delete",
    "send": "send|send horizontal|paper plane",
    "more options": "ellipsis|ellipsis (v|h|vertical|horizontal)|more (vert|horiz|vertical|horizontal)|dots vertical",
    "edit": "pen|pencil|square pen|pen line|edit",
}
_ICON_STYLE = re.compile(r"\b(\d+|o|outlined?|filled|fill|sharp|rounded|icons?)\b")
_POINTS_BACK = re.compile(r"(arrow|chevron|angle) (left|back)( ios)?")
_LONE_SURROGATE = re.compile(r"\\ud[89a-f][0-9a-f]{2}")


class _View(BaseModel):
    """A page can replace our script, so what it reports is checked like any other input."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    role: str
    box: tuple[float, float, float, float]
    children: tuple["_View", ...] = ()
    text: str = ""
    name: str = ""
    hint: str = ""
    id: str = ""
    icon: str = ""
    frame: int = 0
    tappable: bool = False
    long: bool = False
    checked: bool | None = None
    selected: bool = False
    disabled: bool = False
    focused: bool = False
    password: bool = False
    sideways: bool = False
    label: bool = False
    """Of a text: it is the only one in a control, and so says nothing of the page."""


class _Report(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    windows: tuple[_View, ...]
    heading: str = ""
    origin: tuple[float, float]
    zoom: float


@dataclass(frozen=True)
class Reading:
    tree: tuple[Node, ...]
    heading: str
    """Of a page whose top scrolls with its content, even while it is out of sight."""


@dataclass(frozen=True)
class _Placing:
    """Where a document's own coordinates lie on the screenshot."""

    scale: float
    left: float = 0.0
    top: float = 0.0

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.left + x * self.scale, self.top + y * self.scale

    def rect(self, box: tuple[float, float, float, float]) -> Rect:
        return Rect(*map(round, (*self.point(*box[:2]), *self.point(*box[2:]))))


async def read_tree(frame: Frame, package: str, scale: float, system: Mapping[str, str]) -> Reading:
    """`system` has a selector for each window that is not the app's: `keyboard` and `bar`."""
    report = await _report(frame, system)
    scale *= report.zoom
    placing = _Placing(scale, -report.origin[0] * scale, -report.origin[1] * scale)
    return Reading(await _nodes(frame, report, placing, package), report.heading)


async def _report(frame: Frame, system: Mapping[str, str]) -> _Report:
    text = str(await frame.evaluate(f"(system) => {HELPERS}.readTree(system)", dict(system)))
    if len(text) > MAX_TREE_BYTES:
        raise PageError(f"The page's tree is over the limit of {MAX_TREE_BYTES:,} bytes. Set browser.tree to false.")
    try:
        # Text that was cut in the middle of an emoji holds half of it, which JSON readers refuse.
        return _Report.model_validate_json(_LONE_SURROGATE.sub(r"\\ufffd", text))
    except ValidationError as error:
        raise PageError("The page's tree could not be read. Set browser.tree to false for this app.") from error


async def _nodes(frame: Frame, report: _Report, placing: _Placing, package: str) -> tuple[Node, ...]:
    framed: dict[int, tuple[Node, ...]] = {}
    for child in frame.child_frames:
        try:
            if place := await (await child.frame_element()).evaluate(f"(element) => {HELPERS}.placeOfFrame(element)"):
                left, top = placing.point(place[1], place[2])
                windows = await _nodes(child, await _report(child, {}), replace(placing, left=left, top=top), package)
                framed[place[0]] = windows[-1].children
        except Error:
            # A frame that is loading, gone or without scripts is left as a picture.
            continue
    screen = placing.rect(report.windows[-1].box)
    return tuple(_node(window, placing, package, framed, screen) for window in report.windows)


def _node(view: _View, placing: _Placing, package: str, framed: Mapping[int, tuple[Node, ...]], screen: Rect) -> Node:
    bounds, role = placing.rect(view.box), view.role
    children = tuple(_node(child, placing, package, framed, screen) for child in view.children)
    if role == "frame":
        children = framed.get(view.frame, ())
        role = "group" if children else "canvas"
    return Node(
        web.PREFIX + ("carousel" if view.sideways else "label" if view.label else role),
        bounds,
        children,
        text=view.text,
        description="Dismiss" if role == "backdrop" else view.name,
        hint=view.hint,
        resource_id=_icon_words(view.icon, bounds, screen) or view.id,
        package=package,
        clickable=view.tappable,
        long_clickable=view.long,
        checkable=role in ("switch", "radio"),
        checked=bool(view.checked),
        scrollable=role == "list",
        editable=role == "field",
        enabled=not view.disabled,
        focused=view.focused,
        selected=view.selected,
        password=view.password,
    )


def _icon_words(icon: str, bounds: Rect, screen: Rect) -> str:
    """What an icon shows, to serve as its id: like a resource id, it names a control only if nothing else does."""
    words = " ".join(_ICON_STYLE.sub("", re.sub(r"[-_]|(?<=[a-z])(?=[A-Z])", " ", icon).lower()).split())
    # Elsewhere than in the top corner, an arrow to the left means the previous month or song.
    if _POINTS_BACK.fullmatch(words) and screen.at(0.25, 0.15) >= bounds.center and bounds.top < screen.at(0, 0.15)[1]:
        return "back"
    return next((word for word, shapes in _ICON_WORDS.items() if re.fullmatch(shapes, words)), words).replace(" ", "_")

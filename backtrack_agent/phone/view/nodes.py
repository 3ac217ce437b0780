"""The laid-out view tree. Boxes are in density-independent pixels (dp)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from backtrack_agent.phone.kit.effects import Press
from backtrack_agent.phone.state import Stroke


class Box(NamedTuple):
    """A rectangle."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def center(self) -> tuple[float, float]:
        """The middle point."""
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def contains(self, x: float, y: float) -> bool:
        """Whether the point is inside."""
        return self.left <= x < self.right and self.top <= y < self.bottom

    def inset(self, x: float, y: float) -> "Box":
        """The box with margins taken off both sides."""
        return Box(self.left + x, self.top + y, self.right - x, self.bottom - y)

    def clipped(self, other: "Box") -> "Box | None":
        """The part inside another box, or None if that is less than 1 dp either way."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(left, top, right, bottom) if right - left >= 1 and bottom - top >= 1 else None


def around(x: float, y: float, width: float, height: float) -> Box:
    """The box of this size that is centred on a point."""
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


class Look(NamedTuple):
    """How a node is drawn. Colours are roles of the theme, or "#rrggbb"."""

    fill: str = ""
    outline: str = ""
    radius: float = 0
    ink: str = "text"
    size: float = 16
    bold: bool = False
    centered: bool = False
    wraps: bool = False
    icon: str = ""
    caption: str = ""
    """Drawn instead of the node's text, and not in the dump."""
    shape: Literal["", "switch", "spinner", "field", "app"] = ""


class Node(NamedTuple):
    """One view."""

    kind: str
    """A class name; one without a dot is in android.widget."""
    box: Box
    children: tuple["Node", ...] = ()
    text: str = ""
    id: str = ""
    """A resource id; one without a colon belongs to the window's package."""
    description: str = ""
    look: Look | None = None
    press: Press | None = None
    hold: Press | None = None
    checked: bool | None = None
    """None if the view is not checkable."""
    selected: bool = False
    focused: bool = False
    enabled: bool = True
    scrollable: bool = False
    password: bool = False
    hint: str = ""
    solid: bool = False
    """Whether it keeps touches from the views under it, though it is not clickable."""

    def walk(self, clip: Box) -> Iterator[tuple["Node", Box]]:
        """The visible views with their visible parts, in drawing order."""
        if box := self.box.clipped(clip):
            yield self, box
            for child in self.children:
                yield from child.walk(box)


class Scroller(NamedTuple):
    """The scrolling part of a window."""

    box: Box
    limit: float
    """The largest offset."""
    spans: tuple[tuple[float, float], ...]
    """Top and bottom on the screen of each body item, visible or not."""


@dataclass(frozen=True, eq=False)
class Window:
    """One window. Those that rarely change are cached, so windows compare by identity."""

    package: str
    root: Node
    modal: bool = False
    """A modal window takes all of the app's touches, and hides those under it from the dump."""
    dims: bool = False
    system: bool = False
    scroller: Scroller | None = None
    strokes: tuple[Stroke, ...] = ()

    def touched(self, x: float, y: float) -> Node | None:
        """The topmost view at a point that takes touches."""
        found = None
        for node, box in self.root.walk(self.root.box):
            if (node.press or node.solid) and box.contains(x, y):
                found = node
        return found


class Display(NamedTuple):
    """A screen's size in pixels, and its pixels to the dp."""

    width: int
    height: int
    density: float

    @property
    def box(self) -> Box:
        """The whole screen, in dp."""
        return Box(0, 0, self.width / self.density, self.height / self.density)


@dataclass(frozen=True, eq=False)
class Frame:
    """Everything on the screen at one moment. It never changes, so it can be drawn later."""

    windows: tuple[Window, ...]
    """From the bottom up."""
    display: Display
    rotation: int
    dark: bool
    accent: str
    secure: bool = False
    window_order: int = 0
    """Seeds the order of the windows in the dump."""

    @property
    def front(self) -> Window:
        """The topmost window that is not a system bar or the keyboard."""
        return next(window for window in reversed(self.windows) if not window.system)

    def window_at(self, x: float, y: float) -> Window:
        """The window that a touch at this point goes to."""
        for window in reversed(self.windows):
            if window.system and window.root.box.contains(x, y):
                return window
        return self.front

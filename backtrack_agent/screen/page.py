"""A page: a screenshot and a view tree, either of which may be missing."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

from PIL import Image

from backtrack_agent.errors import PageError
from backtrack_agent.screen import pictures
from backtrack_agent.screen.adapters import platform_of
from backtrack_agent.screen.elements import Element, find_elements
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.index import RectIndex
from backtrack_agent.screen.platform import Windows
from backtrack_agent.screen.tree import MAX_TREE_BYTES, Node, read_droidbot, read_xml
from backtrack_agent.screen.wording import readable
from backtrack_agent.textfiles import encoding_of

Picture = Image.Image | Callable[[], Image.Image]
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


@dataclass(frozen=True)
class Motion:
    """What was seen to change with nobody acting. Comparisons ignore it."""

    slots: frozenset[str] = frozenset()
    cells: frozenset[Rect] = frozenset()

    def __or__(self, other: "Motion") -> "Motion":
        return Motion(self.slots | other.slots, self.cells | other.cells)

    def __bool__(self) -> bool:
        return bool(self.slots or self.cells)


@dataclass(frozen=True, eq=False)
class Page:
    """What a phone shows at one moment. Compare pages with `compare`, not `==`."""

    size: tuple[int, int]
    """Width and height in device pixels, which actions use."""
    tree: tuple[Node, ...] | None = field(default=None, repr=False)
    """One root for each window, in no particular order."""
    picture: Picture | None = field(default=None, repr=False)
    """The screenshot, or a function that gives it when it is first needed."""
    activity: str = ""
    motion: Motion = Motion()
    notes: tuple[str, ...] = ()
    """What a reader should know about this observation, such as a black screenshot."""

    @classmethod
    def from_xml(cls, xml: str | bytes, picture: Picture | None = None, size: tuple[int, int] | None = None) -> "Page":
        """A page from a uiautomator or Appium dump."""
        return cls.from_tree(read_xml(xml), picture, size)

    @classmethod
    def from_tree(
        cls, tree: tuple[Node, ...], picture: Picture | None = None, size: tuple[int, int] | None = None
    ) -> "Page":
        """A page whose size, unless given, is the screenshot's or else the extent of the windows."""
        if size is None and isinstance(picture, Image.Image):
            size = picture.size
        if size is None:
            size = max((w.bounds.right for w in tree), default=0), max((w.bounds.bottom for w in tree), default=0)
        return cls(size, tree, picture)

    @classmethod
    def from_image(cls, image: Image.Image) -> "Page":
        """A page with no tree."""
        return cls(image.size, None, image)

    @classmethod
    def load(cls, path: str | os.PathLike[str], screenshot: str | os.PathLike[str] | None = None) -> "Page":
        """Read a uiautomator or Appium dump, a DroidBot state or a picture.

        A picture of the same name beside a tree (`screen_X` for DroidBot's `state_X`) is its screenshot.
        """
        path = Path(path)
        if path.suffix.lower() in _PICTURE_SUFFIXES:
            return cls.from_image(pictures.read_image(path))
        try:
            page = _read_tree_file(path)
        except PageError as error:
            raise PageError(f"{path}: {error}") from error
        beside = Path(screenshot) if screenshot else _picture_beside(path)
        return page if beside is None else _with_picture_file(page, beside)

    @property
    def screenshot(self) -> Image.Image | None:
        return _decoded(self.picture) if callable(self.picture) else self.picture

    @cached_property
    def thumbnail(self) -> Image.Image | None:
        return pictures.thumbnail(self.screenshot) if self.screenshot else None

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, *self.size)

    @cached_property
    def windows(self) -> Windows:
        return platform_of(self.tree[0] if self.tree else None).windows(self.tree or (), self.bounds, self.activity)

    @cached_property
    def elements(self) -> tuple[Element, ...]:
        """What a person would see or use in the app's windows, in reading order."""
        return find_elements(self.windows.content, self.bounds)

    def elements_at(self, x: int, y: int) -> list[Element]:
        """The elements that contain a point, in reading order."""
        return [self.elements[at] for at in sorted(self._index.at(x, y))]

    @cached_property
    def _index(self) -> RectIndex[int]:
        return RectIndex((element.bounds, at) for at, element in enumerate(self.elements))

    @cached_property
    def covered(self) -> tuple[Element, ...]:
        """What the tree holds besides `elements`, because other views seem to hide it. That can be a wrong guess."""
        shown = {element.position: at for at, element in enumerate(self.elements)}
        everything = find_elements(self.windows.content, self.bounds, with_covered=True)

        def among_shown(at: int | None) -> int | None:
            return None if at is None else shown.get(everything[at].position)

        hidden = (element for element in everything if element.position not in shown)
        return tuple(e._replace(owner=among_shown(e.owner), scroller=among_shown(e.scroller)) for e in hidden)

    @property
    def front_window(self) -> Node | None:
        """The window that the user deals with: the dialog if there is one."""
        return self.windows.content[self.windows.front] if self.windows.content else None

    @property
    def front_elements(self) -> list[Element]:
        """The elements of the `front_window`."""
        front = self.windows.front % len(self.windows.content) if self.windows.content else 0
        return [element for element in self.elements if element.position[0][0] == front]

    @property
    def package(self) -> str:
        """The app in front, or an empty string if the page does not tell."""
        return self.windows.package

    @property
    def keyboard(self) -> Rect | None:
        """The area that the soft keyboard covers, if it is up."""
        return self.windows.keyboard

    @cached_property
    def title(self) -> str:
        """The first text outside lists and controls, which is usually the page's heading."""
        texts = (e for e in self.front_elements if e.role == "text")
        return next((e.label for e in texts if e.owner is None and e.scroller is None), "")

    @cached_property
    def focused_field(self) -> Element | None:
        return next((e for e in self.elements if e.role == "field" and e.node.focused), None)

    @property
    def is_dialog(self) -> bool:
        """Whether the window on top is a dialog, a menu or a sheet."""
        return self.windows.is_dialog

    @property
    def is_home(self) -> bool:
        """Whether the launcher is in front."""
        return self.windows.is_home

    @property
    def is_system(self) -> bool:
        """Whether a system window that acts for an app is in front, such as a permission dialog or a chooser."""
        return self.windows.is_system

    @property
    def is_shade(self) -> bool:
        """Whether the lock screen or the notification shade is in front, and so no app."""
        return self.windows.is_shade

    @cached_property
    def question(self) -> str:
        """What a dialog says, apart from its buttons."""
        elements = self.front_elements
        loose = (e.node for e in elements if e.role == "text" and e.owner is None)
        # A message inside a list counts as a row that can be tapped, so its role does not tell.
        prose = (e.node for e in elements if e.role in ("text", "button") and "prose" in e.marks)
        return " ".join(dict.fromkeys(readable(node.text) or readable(node.description) for node in (*loose, *prose)))

    @property
    def crashed(self) -> bool:
        """Whether the system says that an app has stopped or is not responding."""
        return any("crash" in element.marks for element in self.elements)

    @property
    def loading(self) -> bool:
        """Whether the page shows a spinner."""
        return any(e.role == "progress" and not e.value for e in self.elements)

    def with_motion(self, motion: Motion) -> "Page":
        """This page, knowing that `motion` moves by itself too."""
        merged = self.motion | motion
        return self if merged == self.motion else replace(self, motion=merged)


@lru_cache(maxsize=6)
def _decoded(picture: Callable[[], Image.Image]) -> Image.Image:
    """A run holds dozens of pages and a decoded screenshot is megabytes, so only the latest few stay decoded."""
    return picture()


def _read_tree_file(path: Path) -> Page:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TREE_BYTES + 1)
    except OSError as error:
        raise PageError(f"{error.strerror}. Check the path.") from error
    if len(data) > MAX_TREE_BYTES:
        raise PageError(f"The file is over the limit of {MAX_TREE_BYTES:,} bytes. Give a single screen.")
    # Only the two ends matter here, and each reader decodes for itself. A notice before a dump can start with a brace.
    loosely = data.decode(encoding_of(data), "ignore").strip()
    if not (loosely.startswith("{") and (loosely.endswith("}") or "</hierarchy>" not in loosely)):
        return Page.from_xml(data)
    try:
        state = json.loads(data)
    except UnicodeError as error:
        raise PageError("The JSON is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise PageError("The JSON is damaged. Give a whole DroidBot state file.") from error
    return replace(Page.from_tree(read_droidbot(state)), activity=str(state.get("foreground_activity") or ""))


def _picture_beside(path: Path) -> Path | None:
    stems = (path.stem, path.stem.replace("state_", "screen_", 1))
    options = (path.with_name(stem + suffix) for stem in stems for suffix in _PICTURE_SUFFIXES)
    return next((option for option in options if option.is_file()), None)


def _with_picture_file(page: Page, path: Path) -> Page:
    """Attach a screenshot without decoding it, at the scale and extent of the tree."""
    width, height = pictures.read_size(path)
    if page.size[0] > width:
        # The picture was saved reduced.
        width, height = page.size[0], round(height * page.size[0] / width)
    if page.size[0] == width and 0 < page.size[1] < height * 0.8 and page.tree and page.tree[0].bounds.top == 0:
        # Some captures are far taller than the display that the UI is on.
        height = page.size[1]
    return replace(page, size=(width, height), picture=partial(_read_fitted, path, (width, height)))


def _read_fitted(path: Path, size: tuple[int, int]) -> Image.Image:
    image = pictures.read_image(path)
    if image.width != size[0]:
        image = image.resize((size[0], round(image.height * size[0] / image.width)))
    return image if image.size == size else image.crop((0, 0, *size))

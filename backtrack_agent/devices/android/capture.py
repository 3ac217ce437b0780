"""One look at a device: its view tree, screenshot and activity, fetched together and checked."""

import base64
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from PIL import Image

from backtrack_agent.devices.android.link import BadRead, Link
from backtrack_agent.devices.android.preview import PREVIEW_ID, without_preview
from backtrack_agent.errors import PageError
from backtrack_agent.screen import pictures
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node, read_xml

# The client's default of 50 silently cuts web pages and React Native apps short.
_MAX_DEPTH = 150
_SCREENSHOT = ("takeScreenshot", 1, 80)
_DUMPSYS_MILLISECONDS = 5000
_COVER, _JPEG_BLOCK = (128, 128, 128), 20
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_ACTIVE_DISPLAY = re.compile(rb"isActive=true, displayId=0, uniqueId='local:(\d+)'")
_FOCUSED_APP = re.compile(rb"mFocusedApp=.*?ActivityRecord\{\S+ u\d+ ([\w.]+/[\w.$]+)")
_HOME_INTENT = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.HOME")
# With no launcher chosen the intent resolves to Android's chooser, and before the first unlock to a stand-in.
_HOME_ACTIVITY = re.compile(rb"^(?!android/)([A-Za-z][\w.]*)/(?!\S*FallbackHome)[\w.$]+\s*$", re.MULTILINE)
_BLACK = "The screenshot is black (a secure window, or the screen is off), so only the view tree shows this page."
_WITHHELD = "The device gave no screenshot (a secure window), so only the view tree shows this page."


class _Shot(NamedTuple):
    """A capture, kept encoded: a run holds dozens of pages, and a decoded screenshot is megabytes."""

    data: bytes
    size: tuple[int, int]
    black: bool


def _decode(data: bytes, size: tuple[int, int], covered: tuple[Rect, ...]) -> Image.Image:
    """Under `wm size`, captures can come at the panel's size, while trees and input use the override."""
    image = pictures.read_image(data)
    image = image if image.size == size else image.resize(size, Image.Resampling.BILINEAR)
    # The margin takes in what JPEG smears around an edge.
    for left, top, right, bottom in covered:
        image.paste(_COVER, (left - _JPEG_BLOCK, top - _JPEG_BLOCK, right + _JPEG_BLOCK, bottom + _JPEG_BLOCK))
    return image


class Capture:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._pool = ThreadPoolExecutor(2, thread_name_prefix="capture")
        self._size = (0, 0)
        self._sized_for: tuple[object, ...] | None = None
        """The rotation and screenshot size at which the display's size was last asked for."""
        self._dumped: tuple[str, tuple[Node, ...], int] = ("", (), 0)
        self._home_package: str | None = None
        """Empty if Android names none, and None until it has been asked."""
        self._glanced: Page | None = None
        self._shot: _Shot | None = None
        self.preview: tuple[Rect, ...] = ()
        """What the clipboard's preview covered in the latest dump. Pages have it in neither tree nor picture."""
        # Android 10 moved the focused app from the second section to the first.
        self._window_sections = ["displays", "windows"]

    def read(self) -> Page:
        """A whole page."""
        return self._link.read("read the screen", self._read)

    def glance(self) -> Page:
        """A page with only its tree: the same object for as long as the dump is the same."""
        return self._link.read("read the screen", self._glance)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _read(self) -> Page:
        # A preview that is fading leaves the tree before it leaves the picture.
        fading = self.preview
        dump, rest = self._pool.submit(self._tree), self._pool.submit(self._screenshot_and_activity)
        # Even after a failure, both must be over before the link is mended.
        for fetch in (dump, rest):
            fetch.exception()
        (tree, rotation), (taken, activity) = dump.result(), rest.result()
        if taken is None:
            return Page(self._display_size(rotation, None), tree, None, activity, notes=(_WITHHELD,))
        size = self._display_size(rotation, taken.size)
        if (taken.size[0] > taken.size[1]) != (size[0] > size[1]):
            raise BadRead("the screenshot and the view tree are in different rotations")
        picture = partial(_decode, taken.data, size, fading + self.preview)
        return Page(size, tree, picture, activity, notes=(_BLACK,) if taken.black else ())

    def _glance(self) -> Page:
        tree, rotation = self._tree()
        size = self._display_size(rotation, None)
        if self._glanced is None or self._glanced.tree is not tree or self._glanced.size != size:
            self._glanced = Page(size, tree)
        return self._glanced

    def _tree(self) -> tuple[tuple[Node, ...], int]:
        """The windows, and the display's rotation in quarter turns."""
        xml = self._link.call("dumpWindowHierarchy", False, _MAX_DEPTH)
        if not isinstance(xml, str) or not xml:
            raise BadRead("the view tree came back empty")
        if xml != self._dumped[0]:
            try:
                tree = read_xml(xml)
            except PageError as error:
                raise BadRead("the view tree came back damaged or too large") from error
            tree, self.preview = without_preview(tree) if PREVIEW_ID in xml else (tree, ())
            if not tree:
                raise BadRead("the view tree came back empty")
            if home := self._home():
                tree = tuple(window._replace(home=window.package == home) for window in tree)
            rotation = re.search(r'<hierarchy[^>]* rotation="(\d)"', xml[:500])
            self._dumped = xml, tree, int(rotation[1]) if rotation else 0
        return self._dumped[1:]

    def _home(self) -> str:
        """The package of the activity that the Home key opens."""
        if self._home_package is None:
            answer = self._link.shell("cmd", "package", "resolve-activity", "--brief", *_HOME_INTENT)
            self._home_package = found[1].decode() if (found := _HOME_ACTIVITY.search(answer)) else ""
        return self._home_package

    def _screenshot_and_activity(self) -> tuple[_Shot | None, str]:
        """In one round trip if all goes well, which together with the dump's takes no longer than the dump."""
        dumpsys = ("executeShellCommand", f"dumpsys window {self._window_sections[0]}", _DUMPSYS_MILLISECONDS)
        encoded, windows = self._link.call_together(_SCREENSHOT, dumpsys) or (self._link.call(*_SCREENSHOT), None)
        found = _FOCUSED_APP.search(str(windows and windows.get("stdout")).encode(errors="replace"))
        return self._screenshot(encoded), found[1].decode() if found else self._activity()

    def _screenshot(self, encoded: object) -> _Shot | None:
        data = base64.b64decode(str(encoded)) if encoded else self._screencap()
        if not data:
            return None
        if self._shot is None or self._shot.data != data:
            try:
                image = pictures.read_image(data)
            except PageError as error:
                raise BadRead("the screenshot came back damaged") from error
            self._shot = _Shot(data, image.size, pictures.is_black(image))
        return self._shot

    def _screencap(self) -> bytes:
        """The slower route, for when the server gets no picture. On a foldable the first display may be unused."""
        display = _ACTIVE_DISPLAY.search(self._link.shell("dumpsys", "display"))
        output = self._link.shell("screencap", "-p", *(("-d", display[1].decode()) if display else ()))
        # Warnings arrive on the same stream, in front of the picture.
        return output[max(0, output.find(_PNG_SIGNATURE)) :]

    def _activity(self) -> str:
        for section in list(self._window_sections):
            if found := _FOCUSED_APP.search(self._link.shell("dumpsys", "window", section)):
                self._window_sections = [section]
                return found[1].decode()
        return ""

    def _display_size(self, rotation: int, picture: tuple[int, int] | None) -> tuple[int, int]:
        """Asked for again whenever the rotation or the screenshot's size changes, as it does when a phone unfolds."""
        known = self._sized_for
        if known is None or known[0] != rotation or (picture is not None and known[1] != picture):
            sizes = dict(re.findall(rb"(Physical|Override) size: (\d+x\d+)", self._link.shell("wm", "size")))
            if not (size := sizes.get(b"Override") or sizes.get(b"Physical")):
                raise BadRead("`wm size` gave no size")
            width, height = map(int, size.split(b"x"))
            self._size, self._sized_for = (height, width) if rotation % 2 else (width, height), (rotation, picture)
        return self._size

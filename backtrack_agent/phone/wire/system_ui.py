"""What Android does to the screen by itself: the time-out, the lock screen and the clipboard's preview."""

from dataclasses import replace
from functools import lru_cache

from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.view.chrome import NAVIGATION_HEIGHT, SYSTEM_UI
from backtrack_agent.phone.view.nodes import Box, Frame, Look, Node, Window
from backtrack_agent.phone.wire.faults import WireFaults

_PREVIEW_SECONDS = 6.0


class SystemUi:
    def __init__(self, phone: Phone, faults: WireFaults) -> None:
        self._phone, self._faults = phone, faults
        self.last_input = phone.clock.now()
        self._preview_until = float("-inf")

    @property
    def screen_on(self) -> bool:
        """Only input resets the time-out. Dumps and screenshots do not."""
        timeout = self._faults.screen_timeout
        return timeout is None or self._phone.clock.now() < self.last_input + timeout

    @property
    def locked(self) -> bool:
        return self._faults.locked or (self._faults.locks_when_off and not self.screen_on)

    def wake(self) -> None:
        self._faults.locked = self.locked
        self.last_input = self._phone.clock.now()

    def takes_input(self) -> bool:
        """Note an input, and say whether it reaches the apps."""
        if self.screen_on:
            self.last_input = self._phone.clock.now()
        return self.screen_on and not self.locked

    def swallows_touch(self, x: float, y: float) -> bool:
        """Whether the preview takes a touch. Any touch dismisses it."""
        showing, self._preview_until = self._phone.clock.now() < self._preview_until, float("-inf")
        density = self._phone.density
        return showing and _preview_box(self._phone.frame().display.box).contains(x / density, y / density)

    def show_preview(self) -> None:
        self._preview_until = self._phone.clock.now() + _PREVIEW_SECONDS

    def over(self, frame: Frame) -> Frame:
        """The frame with whatever lies over it: the same object for as long as nothing changes."""
        if self.locked:
            return _lock_screen(frame)
        if self._phone.clock.now() < self._preview_until:
            return _with_preview(frame, self._phone.clipboard)
        return frame


def _preview_box(screen: Box) -> Box:
    return Box(16, screen.bottom - NAVIGATION_HEIGHT - 132, 136, screen.bottom - NAVIGATION_HEIGHT - 12)


@lru_cache(maxsize=4)
def _with_preview(frame: Frame, text: str) -> Frame:
    screen = frame.display.box
    label = Node("TextView", _preview_box(screen), text=text, id="text_preview", look=Look("tint", ink="on_tint"))
    root = Node("FrameLayout", screen, (Node("android.view.ViewGroup", screen, (label,), id="clipboard_ui"),))
    return replace(frame, windows=(*frame.windows, Window(SYSTEM_UI, root, system=True)))


@lru_cache(maxsize=4)
def _lock_screen(frame: Frame) -> Frame:
    screen = frame.display.box
    pin = Node("EditText", Box(60, 200, screen.right - 60, 250), id="pinEntry", focused=True, password=True)
    prompt = Node("TextView", Box(60, 120, screen.right - 60, 160), text="Enter your PIN", look=Look(size=22))
    root = Node("FrameLayout", screen, (prompt, pin), id="legacy_window_root", look=Look("surface"))
    return replace(frame, windows=(Window(SYSTEM_UI, root),), secure=False)

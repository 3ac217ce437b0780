"""The phone as seen from outside: input goes in; dumps and screenshots come out."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from random import Random

from PIL import Image

from backtrack_agent.devices.clock import Clock, SimulatedClock
from backtrack_agent.phone import touch
from backtrack_agent.phone.factory import make_hardware, make_store
from backtrack_agent.phone.faults import SLOW_PAGE_SECONDS, Faults, crash_popup, random_popup
from backtrack_agent.phone.kit.data import Value
from backtrack_agent.phone.runtime import AppRuntime
from backtrack_agent.phone.shell import Shell
from backtrack_agent.phone.state import Entry, Irreversible, State
from backtrack_agent.phone.view import chrome
from backtrack_agent.phone.view.compose import compose, ticks
from backtrack_agent.phone.view.dump import dump_frame
from backtrack_agent.phone.view.nodes import Frame
from backtrack_agent.phone.view.paint import paint_frame

_LONGEST_LINGER = 0.15
"""Seconds that the old frame stays, at most, before a new page's progress wheel shows."""
_WINDOW_SECONDS = 0.08
"""How long a dialog takes to open, or any screen to close."""


@dataclass(frozen=True)
class PhoneSnapshot:
    """A phone's whole state. It can be loaded any number of times."""

    state: State
    taken_at: float


@dataclass(frozen=True)
class _Transition:
    """A screen that is on its way: first the old frame lingers, then a progress wheel shows."""

    old: Frame
    old_until: float
    ready_at: float


class Phone:
    """A virtual Android phone. It has no threads or timers, and the caller does the locking."""

    def __init__(self, seed: int = 0, clock: Clock | None = None, labels: Mapping[str, str] | None = None) -> None:
        """`labels` gives what the apps show in place of their usual words."""
        self.seed = seed
        self.clock: Clock = clock or SimulatedClock()
        self.faults = Faults()
        self.dump_delay = 0.0
        """Seconds that whoever serves a dump should take over it."""
        self.irreversible: list[Irreversible] = []
        """Sends, payments and deletions. Loading a snapshot does not take them back."""
        self.state = State(make_store(seed))
        """For tasks and tests. Only this class's methods may change it once it is on screen."""
        self._hardware = replace(make_hardware(seed), labels=labels or {})
        self._random = Random(f"timing {seed}")
        self._fault_random = Random(f"faults {seed}")
        self._booted_at = self.clock.now()
        self._transition: _Transition | None = None
        self._frame: tuple[tuple[int, bool], Frame] | None = None
        self._xml: tuple[Frame, str] | None = None

    # What it shows

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels, in the present rotation."""
        display = self._hardware.rotated(self.rotation)
        return display.width, display.height

    @property
    def density(self) -> float:
        """Pixels to the dp."""
        return self._hardware.display.density

    @property
    def rotation(self) -> int:
        """Quarter turns, 0 to 3."""
        return self.state.rotation

    @property
    def keyboard_shown(self) -> bool:
        """Whether the keyboard is up."""
        return self.state.keyboard

    @property
    def clipboard(self) -> str:
        """The clipboard's text."""
        return self.state.clipboard

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self.state.clipboard = text

    @property
    def loading(self) -> bool:
        """Whether a screen is still on its way. Touches are lost until it has arrived."""
        return self._transition is not None and self.clock.now() < self._transition.ready_at

    def frame(self) -> Frame:
        """What is on the screen now: the same object for as long as nothing changes."""
        now, state = self.clock.now(), self.state
        if self._transition and now < self._transition.old_until:
            return self._transition.old
        if state.snackbar and now >= state.snackbar.until:
            state.snackbar = self._frame = None
        uptime = int(now - self._booted_at)
        moment = uptime if ticks(state.top) else (self._hardware.boot_time + uptime) // 60
        key = (moment, self.loading)
        if self._frame is None or self._frame[0] != key:
            self._frame = (key, compose(state, self._hardware, uptime, loading=key[1]))
        return self._frame[1]

    def dump(self) -> str:
        """The view tree as uiautomator XML: the same object for as long as nothing changes."""
        frame = self.frame()
        if self._xml is None or self._xml[0] is not frame:
            self._xml = (frame, dump_frame(frame))
        return self._xml[1]

    def screenshot(self) -> Image.Image:
        """The screen's pixels."""
        return paint_frame(self.frame(), self.clock.now())

    # Input

    def tap(self, x: float, y: float) -> None:
        """Tap a pixel."""
        self._touch(x / self.density, y / self.density, held=False)

    def long_press(self, x: float, y: float) -> None:
        """Touch and hold. On a view with no long-press action this is a tap, as on Android."""
        self._touch(x / self.density, y / self.density, held=True)

    def swipe(self, x1: float, y1: float, x2: float, y2: float, seconds: float = 0.3) -> None:
        """Move a finger at a steady speed. While it is within the touch slop, this is a tap or a long press."""
        x1, y1, x2, y2 = (pixels / self.density for pixels in (x1, y1, x2, y2))
        window, app, length = self.frame().window_at(x1, y1), self._shell.app, math.hypot(x2 - x1, y2 - y1)
        held = seconds * touch.TOUCH_SLOP / max(length, touch.TOUCH_SLOP) >= touch.LONG_PRESS_SECONDS
        if length <= touch.TOUCH_SLOP or (held and (node := window.touched(x1, y1)) and node.hold):
            self._touch(x1, y1, held)
            return
        if app is None or window.system or self.loading:
            return
        scroller = window.scroller
        with self._input():
            if app.top.screen.kind == "canvas":
                app.update(replace(app.top, strokes=(*app.top.strokes, (x1, y1, x2, y2))))
            elif scroller and scroller.box.contains(x1, y1) and abs(y2 - y1) > abs(x2 - x1):
                self._scroll(app, touch.scroll_distance(y1 - y2, seconds, self._random))

    def press(self, key: str) -> None:
        """Press "back", "home", "enter" or "delete". Other keys do nothing."""
        if key in ("back", "home", "enter", "delete"):
            with self._input():
                self._shell.key(key)

    def paste(self, text: str) -> None:
        """Add text to the end of the focused field, if there is one."""
        self._write(slice(None), text)

    def set_text(self, text: str) -> None:
        """Replace the text of the focused field, if there is one."""
        self._write(slice(0), text)

    def clear_text(self) -> None:
        """Empty the focused field, if there is one."""
        self._shell.edit(keep=slice(0))
        self._frame = None

    def rotate(self, rotation: int) -> None:
        """Turn the screen to so many quarter turns from upright."""
        self.state.rotation = rotation % 4
        self._frame = self._transition = None

    # Apps

    def packages(self) -> dict[str, str]:
        """The label of every app, by package."""
        return {app.package: app.label for app in self._hardware.apps}

    def launch(self, package: str) -> bool:
        """Start an app, or resume it where it was left. False if there is no such app."""
        if package not in self.packages():
            return False
        with self._input():
            self._shell.launch(package)
        return True

    def force_stop(self, package: str) -> None:
        """End an app: its screens and unsaved drafts are lost, and its stored data stays."""
        if self.state.app and self.state.app.package == package:
            self._shell.go_home()
            self._frame = self._transition = None
        self.state.stacks.pop(package, None)

    def foreground(self) -> tuple[str, str]:
        """The package and activity in front."""
        if self.state.app is None:
            return chrome.LAUNCHER, f"{chrome.LAUNCHER}.Launcher"
        page = [entry.screen for entry in self.state.stack if not entry.screen.floats][-1]
        package = self.state.app.package
        return package, f"{package}.{page.name.title().replace('_', '')}Activity"

    # Faults on demand

    def show_popup(self) -> None:
        """Interrupt the app in front with a pop-up, now."""
        if self.state.app:
            self.state.popup = random_popup(self.state.app, self._fault_random)
            self.state.keyboard, self._frame = False, None

    def crash(self) -> None:
        """Crash the app in front, now."""
        if app := self.state.app:
            self.force_stop(app.package)
            self.state.popup = crash_popup(app)

    # Whole state

    def reseed(self, seed: int) -> None:
        """Fix how far flings go, how long pages take and which faults strike, so that a run can be repeated."""
        self._random.seed(seed)
        self._fault_random.seed(f"faults {seed}")

    def save(self) -> PhoneSnapshot:
        """A snapshot of everything but the clock, the faults and the log of irreversible acts."""
        return PhoneSnapshot(self.state.copy(), self.clock.now())

    def load(self, snapshot: PhoneSnapshot) -> None:
        """Go back to a snapshot."""
        self.state = snapshot.state.copy()
        if snackbar := self.state.snackbar:
            until = snackbar.until + self.clock.now() - snapshot.taken_at
            self.state.snackbar = replace(snackbar, until=until)
        self._frame = self._transition = None

    def stored(self) -> dict[str, dict[int, dict[str, Value]]]:
        """A deep copy of all persistent app data, to compare with `==`."""
        return {
            name: {record_id: dict(record) for record_id, record in table.items()}
            for name, table in self.state.store.items()
        }

    # Handling input

    @property
    def _shell(self) -> Shell:
        return Shell(self.state, self.clock.now(), self.irreversible)

    def _write(self, keep: slice, text: str) -> None:
        if text and self.faults.drop_next_character:
            self.faults.drop_next_character, text = False, text[:-1]
        self._shell.edit(keep, text)
        self._frame = None

    def _happens(self, rate: float) -> bool:
        return rate > 0 and self._fault_random.random() < rate

    @contextmanager
    def _input(self) -> Iterator[None]:
        """Around a change of state: redraws, and starts a transition if the screen is another."""
        old, app, before = self.frame(), self.state.app, self.state.stack
        running = set(self.state.stacks)
        yield
        self._frame = None
        now, after = self.clock.now(), self.state.stack
        switched = self.state.app is not app
        if self.faults.splash_seconds and self.state.app and self.state.app.package not in running:
            windows = (chrome.splash(old.display.box, self.state.app), *(w for w in old.windows if w.system))
            until = now + self.faults.splash_seconds
            self._transition = _Transition(replace(old, windows=windows, secure=False), until, until)
        elif after and not after[-1].screen.floats and (switched or _pages(after) > _pages(before)):
            delay = self._page_delay()
            self._transition = _Transition(old, now + min(0.4 * delay, _LONGEST_LINGER), now + delay)
        elif switched or [entry.screen.name for entry in after] != [entry.screen.name for entry in before]:
            self._transition = _Transition(old, now + _WINDOW_SECONDS, now + _WINDOW_SECONDS)
        if not self.state.popup and self._happens(self.faults.popup_rate):
            self.show_popup()

    def _page_delay(self) -> float:
        delay, self.faults.next_page_delay = self.faults.next_page_delay, None
        if delay is not None:
            return delay
        slow = self._happens(self.faults.slow_page_rate)
        return SLOW_PAGE_SECONDS if slow else self._random.uniform(0.1, 0.6)

    def _touch(self, x: float, y: float, held: bool) -> None:
        dropped, self.faults.drop_next_tap = self.faults.drop_next_tap, False
        frame = self.frame()
        window = frame.window_at(x, y)
        if dropped or self._happens(self.faults.dropped_tap_rate):
            return
        if not frame.display.box.contains(x, y) or (self.loading and not window.system):
            return
        if self.state.app and self._happens(self.faults.crash_rate):
            self.crash()
            return
        node, app = window.touched(x, y), self._shell.app
        with self._input():
            if node and node.press and node.enabled:
                self._shell.run(node.hold if held and node.hold else node.press)
            elif window.modal and not window.root.box.contains(x, y):
                self.state.keyboard = False
                self._shell.key("back")
            elif app and not window.system and app.top.screen.kind == "canvas":
                app.update(replace(app.top, strokes=(*app.top.strokes, (x, y, x, y))))

    def _scroll(self, app: AppRuntime, distance: float) -> None:
        if scroller := self.frame().front.scroller:
            offset = min(app.top.scroll / self.density, scroller.limit) + distance
            pixels = round(max(0.0, min(offset, scroller.limit)) * self.density)
            app.update(replace(app.top, scroll=pixels))


def _pages(stack: tuple[Entry, ...]) -> int:
    return sum(not entry.screen.floats for entry in stack)

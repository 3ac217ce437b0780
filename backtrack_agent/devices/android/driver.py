"""The Android driver. Real phones, emulators and the served virtual phone all go through it."""

import re
from contextlib import ExitStack
from functools import partial
from typing import assert_never

from backtrack_agent.devices.android.apps import Launcher
from backtrack_agent.devices.android.awake import KEYCODE_UNKNOWN, KeepAwake, look_awake
from backtrack_agent.devices.android.capture import Capture
from backtrack_agent.devices.android.clipboard import Clipboard
from backtrack_agent.devices.android.console import EmulatorSnapshots, console_port
from backtrack_agent.devices.android.link import BadRead, Link, Timeouts
from backtrack_agent.devices.android.lock import locked
from backtrack_agent.devices.android.preview import PREVIEW_SECONDS
from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.devices.android.typist import KEY_CODES, Typist
from backtrack_agent.devices.clock import Clock, RealClock
from backtrack_agent.devices.protocol import App, Device, DeviceKind, Snapshots
from backtrack_agent.devices.settle import SettleLimits, Settler
from backtrack_agent.devices.touch import slops_long, swipe_seconds
from backtrack_agent.errors import ActionRefused, OutcomeUnknown
from backtrack_agent.screen.actions import DeviceAction, Key, LongPress, OpenApp, Swipe, Tap, TypeText, Wait, point_of
from backtrack_agent.screen.page import Page

# The client's 500 ms is too close to Android's threshold.
_LONG_PRESS_MILLISECONDS = 1000
# A dump is served by the app's main thread, so dumps with no rest between them hold up the page that they wait for.
_LIMITS = SettleLimits(rest=0.5, picture=5.0)
_PREVIEW_POLL = 0.25


class AndroidDevice(Device):
    """Holds the device's lock until it is closed. `name` defaults to the serial."""

    def __init__(
        self,
        server: AdbServer,
        serial: str,
        *,
        name: str = "",
        kind: DeviceKind = "android",
        clock: Clock | None = None,
        timeouts: Timeouts | None = None,
    ) -> None:
        self.name, self.kind = name or serial, kind
        self._clock, self._timeouts = clock or RealClock(), timeouts or Timeouts()
        self._link = Link(server, serial, self._clock, self._timeouts)
        self._capture = Capture(self._link)
        read, glance = (partial(look_awake, self._link, look) for look in (self._capture.read, self._capture.glance))
        self._clipboard = Clipboard(self._link, self._clock)
        self._typist = Typist(self._link, self._clipboard, glance, self._clock)
        self._launcher = Launcher(self._link, self._clock)
        self._settler = Settler(read, self._clock, _LIMITS, glance)
        port = console_port(serial) if server.is_local else None
        self.console = EmulatorSnapshots(port, self._timeouts.snapshot, self._after_load) if port else None
        self.snapshots: Snapshots | None = self.console
        with ExitStack() as stack:
            # A virtual phone belongs to the process that serves it.
            if kind != "virtual":
                stack.enter_context(locked(server, serial))
            stack.callback(self._link.close)
            stack.callback(self._capture.close)
            self._link.reconnect(self._timeouts.reconnect)
            self._clipboard.clear_leftover()
            stack.callback(self._clipboard.give_back, wait=True)
            if kind != "virtual":
                stack.callback(KeepAwake(self._link, self._clock).stop)
            self._closing = stack.pop_all()

    def observe(self) -> Page:
        page = self._settler.observe()
        self._clipboard.give_back()
        return page

    def act(self, action: DeviceAction) -> None:
        if (point := point_of(action)) and min(point) < 0:
            raise ActionRefused(f"The point {point} is off the screen. Give one on it.")
        package = self._launcher.find(action.app).package if isinstance(action, OpenApp) else ""
        if point:
            self._wait_for_preview(*point)
        if not isinstance(action, Wait):
            self._settler.about_to_act()
        try:
            self._send(action)
        except OutcomeUnknown:
            self._settler.sent(action, package)
            raise
        self._settler.sent(action, package)

    def apps(self) -> tuple[App, ...]:
        return self._launcher.apps()

    def restart(self, package: str) -> None:
        app = self._launcher.last_started(package)
        try:
            self._launcher.start(app, afresh=True)
        finally:
            self._settler.sent(OpenApp(app.package), app.package)

    def check_input(self) -> None:
        """Raise if input cannot be injected. It sends a key that no app acts on."""
        self._link.send("pressKeyCode", KEYCODE_UNKNOWN)

    def check_clipboard(self) -> None:
        """Raise if the clipboard cannot be written to. Its text is put back."""
        try:
            self._clipboard.put("backtrack doctor")
        finally:
            self._clipboard.give_back()

    def close(self) -> None:
        self._closing.close()

    def _send(self, action: DeviceAction) -> None:
        """Calls go straight to the server: the client's own methods read 0 and 0.5 as fractions of the screen."""
        match action:
            case Tap(x, y):
                for _ in range(1 + action.double):
                    self._link.send("click", x, y)
            case LongPress(x, y):
                self._link.send("click", x, y, max(_LONG_PRESS_MILLISECONDS, round(1000 * (action.seconds or 0))))
            case Swipe():
                self._swipe(action)
            case TypeText():
                self._typist.type(action)
            case Key(name):
                # By name, Back and Home wait up to a second for an event.
                self._link.send("pressKeyCode", KEY_CODES[name])
            case OpenApp(app):
                self._launcher.start(self._launcher.find(app))
            case Wait(seconds):
                self._clock.sleep(seconds)
            case _:
                assert_never(action)

    def _swipe(self, swipe: Swipe) -> None:
        """`input swipe` goes by the clock. The server's own swipe goes by steps, whose length depends on the app."""
        density = self._link.read("read the screen's density", self._density)
        if slops_long(swipe, density) <= 1:
            raise ActionRefused("The swipe is so short that Android would take it for a tap. Make it longer.")
        numbers = (swipe.x1, swipe.y1, swipe.x2, swipe.y2, max(1, round(swipe_seconds(swipe, density) * 1000)))
        self._link.send_command("input", "swipe", *map(str, numbers))

    def _density(self) -> float:
        """Pixels to the dp. The user's display size, if there is one, is on the last line."""
        if not (found := re.findall(rb"density: ([1-9]\d*)", self._link.shell("wm", "density"))):
            raise BadRead("`wm density` gave none")
        return int(found[-1]) / 160

    def _wait_for_preview(self, x: int, y: int) -> None:
        """The clipboard's preview would take a touch that is meant for the app under it."""
        deadline = self._clock.now() + PREVIEW_SECONDS + 1
        while any(area.contains(x, y) for area in self._capture.preview) and self._clock.now() < deadline:
            self._clock.sleep(_PREVIEW_POLL)
            self._capture.glance()

    def _after_load(self) -> None:
        self._settler.forget()
        self._link.reconnect(self._timeouts.snapshot)

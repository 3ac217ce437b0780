"""The Android driver. Real phones, emulators and the served virtual phone all go through it."""

from contextlib import ExitStack
from typing import assert_never

from backtrack_agent.devices.android.apps import Launcher
from backtrack_agent.devices.android.capture import Capture
from backtrack_agent.devices.android.console import EmulatorSnapshots, console_port
from backtrack_agent.devices.android.link import Link, Timeouts
from backtrack_agent.devices.android.lock import locked
from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.devices.android.typist import KEY_CODES, Typist
from backtrack_agent.devices.clock import Clock, RealClock
from backtrack_agent.devices.protocol import App, Device, DeviceKind, Snapshots
from backtrack_agent.devices.settle import Settler
from backtrack_agent.errors import ActionRefused, OutcomeUnknown
from backtrack_agent.screen.actions import DeviceAction, Key, LongPress, OpenApp, Swipe, Tap, TypeText, Wait, point_of
from backtrack_agent.screen.page import Page

# The client's 500 ms is too close to Android's threshold.
_LONG_PRESS_MILLISECONDS = 1000
_STEPS_A_SECOND = 200
_LONGEST_SWIPE_SECONDS = 5.0
_KEYCODE_UNKNOWN = 0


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
        self._typist = Typist(self._link, self._capture.glance, self._clock)
        self._launcher = Launcher(self._link)
        self._settler = Settler(self._capture.read, self._clock, glance=self._capture.glance)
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
            stack.callback(self._typist.return_clipboard)
            self._closing = stack.pop_all()

    def observe(self) -> Page:
        page = self._settler.observe()
        self._typist.return_clipboard()
        return page

    def act(self, action: DeviceAction) -> None:
        if (point := point_of(action)) and min(point) < 0:
            raise ActionRefused(f"The point {point} is off the screen. Give one on it.")
        package = self._launcher.find(action.app) if isinstance(action, OpenApp) else ""
        if not isinstance(action, Wait):
            self._settler.about_to_act()
        try:
            self._send(action, package)
        except OutcomeUnknown:
            self._settler.sent(action, package)
            raise
        self._settler.sent(action, package)

    def apps(self) -> tuple[App, ...]:
        return self._launcher.apps()

    def restart(self, package: str) -> None:
        package = self._launcher.find(package)
        try:
            self._launcher.start(package, afresh=True)
        finally:
            self._settler.sent(OpenApp(package), package)

    def check_input(self) -> None:
        """Raise if input cannot be injected. It sends a key that no app acts on."""
        self._link.send("pressKeyCode", _KEYCODE_UNKNOWN)

    def check_clipboard(self) -> None:
        """Raise if the clipboard, which typing goes through, cannot be read."""
        self._typist.clipboard()

    def close(self) -> None:
        self._closing.close()

    def _send(self, action: DeviceAction, package: str) -> None:
        """Calls go straight to the server: the client's own methods read 0 and 0.5 as fractions of the screen."""
        match action:
            case Tap(x, y):
                for _ in range(1 + action.double):
                    self._link.send("click", x, y)
            case LongPress(x, y):
                self._link.send("click", x, y, max(_LONG_PRESS_MILLISECONDS, round(1000 * (action.seconds or 0))))
            case Swipe(x1, y1, x2, y2):
                steps = round(min(action.seconds, _LONGEST_SWIPE_SECONDS) * _STEPS_A_SECOND)
                self._link.send("swipe", x1, y1, x2, y2, max(2, steps))
            case TypeText():
                self._typist.type(action)
            case Key(name):
                # By name, Back and Home wait up to a second for an event.
                self._link.send("pressKeyCode", KEY_CODES[name])
            case OpenApp():
                self._launcher.start(package)
            case Wait(seconds):
                self._clock.sleep(seconds)
            case _:
                assert_never(action)

    def _after_load(self) -> None:
        self._settler.forget()
        self._link.reconnect(self._timeouts.snapshot)

"""Keeping the screen on without changing a setting, and noticing a lock screen."""

import re
import threading
from collections.abc import Callable

from backtrack_agent.devices.android.link import Link
from backtrack_agent.devices.clock import Clock
from backtrack_agent.errors import DeviceError
from backtrack_agent.screen.page import Page

KEYCODE_UNKNOWN = 0
"""No app acts on this key, but it counts as user activity, which dumps and screenshots do not."""
# Android's shortest time-out is 15 s.
_IDLE_SECONDS = 10.0
_POLL = 1.0
_KEYGUARD = re.compile(rb"KeyguardServiceDelegate\s+showing=true\s.*?\boccluded=(\w+)", re.DOTALL)


class KeepAwake:
    """Presses a key whenever the device has been idle. Unlike a setting, that needs no undoing after a kill."""

    def __init__(self, link: Link, clock: Clock) -> None:
        self._link, self._clock = link, clock
        self._stopped = threading.Event()
        # Nobody knows for how long the device had been idle already.
        self._press()
        threading.Thread(target=self._run, name="keep-awake", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(_POLL):
            if self._clock.now() - self._link.last_input >= _IDLE_SECONDS:
                self._press()

    def _press(self) -> None:
        self._link.send_if_possible("pressKeyCode", KEYCODE_UNKNOWN)


def look_awake(link: Link, look: Callable[[], Page]) -> Page:
    """One look, after waking a screen that is off. Raises at a lock screen, where input could count as a wrong PIN."""
    page = look()
    if not page.is_shade and not page.notes and page.windows.content:
        return page
    if not link.read("check the screen", lambda: link.call("isScreenOn")):
        link.read("wake the screen", lambda: link.call("wakeUp"))
        page = look()
    keyguard = _KEYGUARD.search(link.read("check the lock", lambda: link.shell("dumpsys", "window", "policy")))
    if keyguard and keyguard[1] == b"false":
        raise DeviceError(f"{link.serial} is locked. Unlock it and try again; `backtrack resume` continues a run.")
    return page

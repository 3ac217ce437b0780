"""What can go wrong between a computer and a phone. All of it is off by default."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from backtrack_agent.phone.wire.packages import LauncherActivity

Fault = Literal[
    # An input event, before or after it has run.
    "drop_before_input", "drop_after_input", "hang_before_input", "hang_after_input", "dead_object_after_input",
    # Any other call to the uiautomator2 server.
    "drop_on_read", "hang_on_read", "dead_object_on_read",
    # What a read returns.
    "truncated_capture", "null_capture", "empty_dump", "null_dump", "killed_dump", "cut_dump",
]  # fmt: skip


@dataclass
class WireFaults:
    """Set any of these at any time."""

    rates: dict[Fault, float] = field(default_factory=dict)
    """The chance of each fault on every request that it applies to."""
    seed: int = 0
    offline_seconds: float = 0.3
    """How long the phone stays offline after the link drops."""
    state: Literal["device", "offline", "unauthorized"] = "device"
    injection_refused: bool = False
    """As when a vendor's second developer switch is off."""
    service_held: bool = False
    """Another automation client holds the accessibility service."""
    clipboard_blocked: bool = False
    """Writes to the clipboard are silently ignored."""
    clipboard_denied: bool = False
    """Writes to the clipboard raise a `SecurityException`."""
    set_text_refused: bool = False
    """Fields do not take text through accessibility, so that it has to be pasted."""
    key_lag: float = 0.0
    """Seconds until an app handles a key. A paste reads the clipboard only then."""
    screen_timeout: float | None = None
    """Seconds without input until the screen goes off."""
    locks_when_off: bool = False
    locked: bool = False
    """The lock screen is showing."""
    locale: str = "en-US"
    more_activities: list[LauncherActivity] = field(default_factory=list)
    """Listed besides the phone's own apps. Starting one brings its package to the front, if the phone has that."""
    secure_window: Literal["black", "refused"] | None = None
    """Captures come out black, or not at all."""
    physical_size: tuple[int, int] | None = None
    """The panel's upright size, in which captures come. The phone's own size is then an override."""
    second_display: bool = False
    """An unused display comes first, so `screencap` prints a warning and captures it unless told otherwise."""
    happened: Counter[Fault] = field(default_factory=Counter, init=False)
    """How often each fault has struck."""
    _pending: Counter[Fault] = field(default_factory=Counter, init=False, repr=False)
    _draws: dict[Fault, Random] = field(default_factory=dict, init=False, repr=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False, repr=False)

    def once(self, fault: Fault, times: int = 1) -> None:
        """Make the next requests that the fault applies to suffer it."""
        with self._lock:
            self._pending[fault] += times

    def strikes(self, fault: Fault) -> bool:
        """Whether the request being served suffers this fault."""
        with self._lock:
            if self._pending[fault]:
                self._pending[fault] -= 1
            elif not self._drawn(fault):
                return False
            self.happened[fault] += 1
            return True

    def _drawn(self, fault: Fault) -> bool:
        if fault not in self.rates:
            return False
        # Each fault has its own sequence, so that requests which race do not change one another's luck.
        if fault not in self._draws:
            self._draws[fault] = Random(f"{fault} {self.seed}")
        return self._draws[fault].random() < self.rates[fault]

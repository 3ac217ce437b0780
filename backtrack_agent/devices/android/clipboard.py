"""Borrowing the clipboard, so that what was put there does not stay, even if this process is killed."""

from contextlib import suppress
from typing import Any

from uiautomator2.exceptions import RPCUnknownError

from backtrack_agent.devices.android.link import Link
from backtrack_agent.devices.clock import Clock
from backtrack_agent.errors import DeviceError

KEY_SECONDS = 5.0
"""How long an app may take over a key before Android calls it unresponsive."""
# It is on the device for as long as our text is on the clipboard. It holds the text's length, since a hash of a PIN
# is as good as the PIN.
_MARK = "/data/local/tmp/backtrack-clipboard-v1"


class _Refused(DeviceError):
    """The device answered, and would not let the clipboard be used."""


class Clipboard:
    """A locked device reads as having an empty one, but still takes writes. So an empty read never saves a write."""

    def __init__(self, link: Link, clock: Clock) -> None:
        self._link, self._clock = link, clock
        self._borrowed: str | None = None
        """What it held, until that has been put back."""
        self._safe_at = float("-inf")
        """When no paste can be pending any more."""

    def put(self, text: str) -> None:
        """Call `give_back` or `abandon` afterwards, even if this fails."""
        if self._borrowed is None:
            self._borrowed = self._text()
        self._link.write_file(_MARK, str(len(text)).encode())
        self._call("setClipboard", None, text)
        if self._text() != text:
            raise self._refusal()

    def abandon(self) -> None:
        """Empty it, because a paste may still be pending, which must not get the user's text."""
        self._safe_at = self._clock.now() + KEY_SECONDS
        with suppress(DeviceError):
            self._call("setClipboard", None, "")

    def give_back(self, wait: bool = False) -> None:
        """Put back what it held. If that is not safe yet, or the device is out of reach, a later call does."""
        if self._borrowed is None or (self._clock.now() < self._safe_at and not wait):
            return
        self._clock.sleep(self._safe_at - self._clock.now())
        with suppress(DeviceError):
            with suppress(_Refused):
                if not self._borrowed or self._text() != self._borrowed:
                    self._call("setClipboard", None, self._borrowed)
            self._remove_mark()
            self._borrowed = None

    def clear_leftover(self) -> None:
        """Empty it if a run ended while its text was there, and nothing else has been copied since."""
        if (length := self._link.read_file(_MARK)).isdigit():
            with suppress(DeviceError):
                if len(self._text()) in (0, int(length)):
                    self._call("setClipboard", None, "")
                self._remove_mark()

    def _remove_mark(self) -> None:
        self._link.read("tidy up", lambda: self._link.shell("rm", "-f", _MARK))

    def _text(self) -> str:
        return str(self._call("getClipboard") or "")

    def _call(self, method: str, *params: object) -> Any:
        def attempt() -> Any:
            try:
                return self._link.call(method, *params)
            except RPCUnknownError:
                raise self._refusal() from None

        return self._link.read("use the clipboard", attempt)

    def _refusal(self) -> DeviceError:
        return _Refused(
            f"{self._link.serial} does not let adb write to the clipboard, which typing needs where a field takes text "
            'in no other way. Allow clipboard access for "Shell" in its privacy settings (on Xiaomi, also turn on '
            '"USB debugging (Security settings)"); on an emulator, turn clipboard sharing off.'
        )

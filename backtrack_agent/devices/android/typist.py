"""Typing through the clipboard, which takes any text and needs neither an APK nor a change of keyboard."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from backtrack_agent.devices.android.link import Link
from backtrack_agent.devices.clock import Clock
from backtrack_agent.devices.focus import Focus
from backtrack_agent.errors import DeviceError
from backtrack_agent.screen.actions import TypeText
from backtrack_agent.screen.page import Page

KEY_CODES = {"home": 3, "back": 4, "enter": 66}
_PASTE_SECONDS = 1.0


class Typist:
    def __init__(self, link: Link, glance: Callable[[], Page], clock: Clock) -> None:
        self._link = link
        self._focus = Focus(glance, partial(link.send, "click"), clock)
        self._borrowed: str | None = None
        """What the clipboard held, until it has been put back."""

    def type(self, action: TypeText) -> None:
        """If the tap gives no field the focus, nothing more is sent: Ctrl+A and Delete could empty a folder."""
        page = self._focus.take(action.point)
        if page is None:
            return
        if action.text:
            self._paste(action, page)
        elif action.clear:
            self._link.send("clearInputText")
        if action.submit:
            self._link.send("pressKeyCode", KEY_CODES["enter"])

    def return_clipboard(self) -> None:
        """Put back what the clipboard held. If the device is out of reach, a later call does."""
        if self._borrowed is not None:
            with suppress(DeviceError):
                self._set_clipboard(self._borrowed)
                self._borrowed = None

    def _paste(self, action: TypeText, before: Page) -> None:
        if self._borrowed is None:
            self._borrowed = self.clipboard()
        try:
            self._set_clipboard(action.text)
            if self.clipboard() != action.text:
                raise DeviceError(
                    f"{self._link.serial} does not let adb write to the clipboard, which typing needs. Allow "
                    'clipboard access for "Shell" in its privacy settings; on an emulator, turn clipboard sharing off.'
                )
            if action.clear:
                self._link.send("clearInputText")
            self._link.send("pasteClipboard")
            # A web page reads the clipboard a moment after the keys, and must not get the old content.
            stale = ("", "" if action.clear else _content(before))
            self._focus.wait_for(lambda page: _content(page) not in stale, _PASTE_SECONDS)
        finally:
            self.return_clipboard()

    def clipboard(self) -> str:
        return str(self._link.read("read the clipboard", lambda: self._link.call("getClipboard")) or "")

    def _set_clipboard(self, text: str) -> None:
        self._link.read("write to the clipboard", lambda: self._link.call("setClipboard", None, text))


def _content(page: Page) -> str:
    field = page.focused_field
    return field.value if field else ""

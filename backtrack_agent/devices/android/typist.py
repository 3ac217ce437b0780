"""Typing through the clipboard, which takes any text and needs neither an APK nor a change of keyboard."""

from collections.abc import Callable
from contextlib import suppress

from backtrack_agent.devices.android.link import Link
from backtrack_agent.devices.clock import Clock
from backtrack_agent.errors import ActionRefused, DeviceError
from backtrack_agent.screen.actions import TypeText
from backtrack_agent.screen.compare import compare, opaque_areas
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

KEY_CODES = {"home": 3, "back": 4, "enter": 66}
_FOCUS_SECONDS, _PASTE_SECONDS, _POLL = 2.0, 1.0, 0.04


class Typist:
    def __init__(self, link: Link, glance: Callable[[], Page], clock: Clock) -> None:
        self._link, self._glance, self._clock = link, glance, clock
        self._borrowed: str | None = None
        """What the clipboard held, until it has been put back."""

    def type(self, action: TypeText) -> None:
        """If the tap gives no field the focus, nothing more is sent: Ctrl+A and Delete could empty a folder."""
        before = self._glance()
        if action.point is None and not _focused(before) and not _hides_a_field(before):
            raise ActionRefused("No text field has the focus. Tap one first.")
        page = before if action.point is None else self._focus(before, action.point)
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

    def _focus(self, before: Page, point: tuple[int, int]) -> Page | None:
        """Tap, and wait until the focus is where the tap sends it, not where it happened to be."""
        tapped = next((e for e in reversed(before.elements) if e.role == "field" and e.bounds.contains(*point)), None)
        earlier = _focused(before)

        def has_focus(page: Page) -> bool:
            if (field := _focused(page)) is None:
                return tapped is None and _hides_a_field(page)
            if earlier is None or field.key != earlier.key or (tapped is not None and tapped.key == field.key):
                return True
            return not compare(before, page).same_screen

        self._link.send("click", *point)
        return self._wait_for(has_focus, _FOCUS_SECONDS)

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
            self._wait_for(lambda page: _content(page) not in stale, _PASTE_SECONDS)
        finally:
            self.return_clipboard()

    def clipboard(self) -> str:
        return str(self._link.read("read the clipboard", lambda: self._link.call("getClipboard")) or "")

    def _set_clipboard(self, text: str) -> None:
        self._link.read("write to the clipboard", lambda: self._link.call("setClipboard", None, text))

    def _wait_for(self, ready: Callable[[Page], bool], seconds: float) -> Page | None:
        deadline = self._clock.now() + seconds
        while True:
            last = self._clock.now() >= deadline
            if ready(page := self._glance()):
                return page
            if last:
                return None
            self._clock.sleep(_POLL)


def _focused(page: Page) -> Element | None:
    return next((element for element in page.elements if element.role == "field" and element.node.focused), None)


def _content(page: Page) -> str:
    field = _focused(page)
    return field.value if field else ""


def _hides_a_field(page: Page) -> bool:
    """Whether the keyboard is up for something that the tree cannot show as a field, as in a game or a terminal."""
    if page.keyboard is None:
        return False
    return bool(opaque_areas(page)) or not any(element.role == "field" for element in page.elements)

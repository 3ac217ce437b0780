"""Typing any text with neither an APK nor a change of keyboard: through accessibility, or else by pasting."""

from collections.abc import Callable
from functools import partial

from uiautomator2._selector import Selector
from uiautomator2.exceptions import UiObjectNotFoundError

from backtrack_agent.devices.android.clipboard import KEY_SECONDS, Clipboard
from backtrack_agent.devices.android.link import Link
from backtrack_agent.devices.clock import Clock
from backtrack_agent.devices.focus import Focus
from backtrack_agent.screen.actions import TypeText
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

KEY_CODES = {"home": 3, "back": 4, "enter": 66}


class Typist:
    def __init__(self, link: Link, clipboard: Clipboard, glance: Callable[[], Page], clock: Clock) -> None:
        self._link, self._clipboard = link, clipboard
        self._focus = Focus(glance, partial(link.send, "click"), clock)

    def type(self, action: TypeText) -> None:
        """If the tap gives no field the focus, nothing more is sent: Ctrl+A and Delete could empty a folder."""
        page = self._focus.take(action.point)
        if page is None:
            return
        field = page.focused_field
        is_set = not (action.text or action.clear) or (field is not None and self._set(action, field))
        if (is_set or self._use_keys(action, field)) and action.submit:
            self._link.send("pressKeyCode", KEY_CODES["enter"])

    def _set(self, action: TypeText, field: Element) -> bool:
        """False if nothing was typed. A field that takes the text and then looks unchanged may have used it."""
        appends = not action.clear and bool(field.value)
        # A password cannot be read back, and rewriting a document would lose its formatting.
        if appends and (field.node.password or "\n" in field.node.text):
            return False

        def find() -> tuple[str, str] | None:
            # Given a selector instead of a handle, `setText` taps the field first and always reports success.
            handle = self._link.call("getUiObject", Selector(focused=True, className=field.node.class_name))
            try:
                # A dump has dots in place of emoji.
                return handle, self._link.call("getText", handle) if appends else ""
            except UiObjectNotFoundError:
                return None

        found = self._link.read("find the text field", find)
        return found is not None and self._link.offer("setText", found[0], found[1] + action.text) is True

    def _use_keys(self, action: TypeText, field: Element | None) -> bool:
        """Paste, and say whether the text arrived. The app handles keys later, and reads the clipboard only then."""
        if not action.text:
            self._link.send("clearInputText")
            return True
        try:
            self._clipboard.put(action.text)
            held = field.value if field else ""
            if action.clear and (held or field is None):
                self._link.send("clearInputText")
                if held and (cleared := self._focus.wait_for(lambda page: _content(page) != held, KEY_SECONDS)):
                    held = _content(cleared)
            self._link.send("pasteClipboard")
            # A field that the tree does not show gets the whole wait.
            shown = self._focus.wait_for(lambda page: field is not None and _took_text(field, held, page), KEY_SECONDS)
        except BaseException:
            self._clipboard.abandon()
            raise
        self._clipboard.give_back()
        return shown is not None or field is None


def _content(page: Page) -> str:
    field = page.focused_field
    return field.value if field else ""


def _took_text(field: Element, held: str, page: Page) -> bool:
    """A field for a code can pass the focus on, or submit itself, as soon as it is full."""
    now = page.focused_field
    return now is None or now.node.resource_id != field.node.resource_id or now.value not in ("", held)

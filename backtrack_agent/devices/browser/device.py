"""What the browser devices share: looking at a tab, waiting for it, and sending each action once."""

from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from zlib import crc32

from backtrack_agent.devices.browser.alerts import Alerts
from backtrack_agent.devices.browser.reading import Reading, read_tree
from backtrack_agent.devices.browser.tab import HELPERS, AlertIsOpen, Tab, TabError
from backtrack_agent.devices.clock import RealClock
from backtrack_agent.devices.focus import Focus
from backtrack_agent.devices.protocol import App, Device
from backtrack_agent.devices.settle import SettleLimits, Settler
from backtrack_agent.errors import ActionRefused, DeviceError, OutcomeUnknown
from backtrack_agent.screen import pictures
from backtrack_agent.screen.actions import (
    DeviceAction,
    Key,
    LongPress,
    OpenApp,
    Swipe,
    Tap,
    TypeText,
    Wait,
    point_of,
    quote,
)
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page

Gesture = Tap | LongPress | Swipe | Key
_READS = 4
# A phone's browser closes these on Back, as a computer's does on Escape, and the page stays.
_BACK_CLOSES = f'() => Boolean({HELPERS}.focusedElement()?.closest("select:open, dialog:modal"))'


class BrowserDevice(Device):
    """A subclass says how to touch and type, which app is in front, and how to open one."""

    system_windows: Mapping[str, str] = {}
    """Selectors for a keyboard and a status bar that the page itself draws."""
    splash = ""
    """A selector for what shows only while an app starts."""

    def __init__(self, tab: Tab, limits: SettleLimits) -> None:
        self.tab = tab
        self._clock, self._alerts = RealClock(), Alerts(tab)
        self._focus = Focus(self._look, lambda x, y: self._touch(Tap(x, y)), self._clock)
        self._settler = Settler(self._read, self._clock, limits, self._look if tab.settings.tree else None)
        self._is_stirred = True
        self._last: Page | None = None

    def observe(self) -> Page:
        if self._is_stirred:
            self.tab.wait_until_calm(self.splash)
        page, self._is_stirred = self._settler.observe(), False
        if origin := self.tab.fence.turned_back:
            self.tab.fence.turned_back = ""
            note = f"The page tried to go to {origin}, which is not among the browser.origins that this run may use."
            return replace(page, notes=(*page.notes, note))
        return page

    def act(self, action: DeviceAction) -> None:
        if isinstance(action, Wait):
            self._clock.sleep(action.seconds)
            return
        if (point := point_of(action)) and not Rect(0, 0, *self.tab.size).contains(*point):
            raise ActionRefused(f"The point {point} is off the screen. Give one on it.")
        self._settler.about_to_act()
        try:
            # An alert that the action brings up stops the page, and is its outcome.
            with suppress(AlertIsOpen):
                self._send(action)
        except TabError as error:
            self._stirred(action)
            raise OutcomeUnknown(f"{error} The action may have run: look before trying it again.") from error
        self._stirred(action)

    def restart(self, package: str) -> None:
        app = self._app_named(package)
        self.tab.answer_alert(accept=False)
        self._restart(app)
        self.start_afresh()

    def start_afresh(self) -> None:
        """Forget the last page, because something other than an action has replaced it."""
        self._settler.forget()
        self._is_stirred = True

    def close(self) -> None:
        self.tab.close()

    def _stirred(self, action: DeviceAction) -> None:
        self._settler.sent(action)
        self._is_stirred = True

    def _send(self, action: Gesture | TypeText | OpenApp) -> None:
        if self.tab.alert is not None:
            self._alerts.act(action)
        elif isinstance(action, OpenApp):
            self._open(self._app_named(action.app))
        elif action == Key("back") and self.tab.evaluate(_BACK_CLOSES):
            self.tab.run(self.tab.page.keyboard.press("Escape"))
        elif not isinstance(action, TypeText):
            self._touch(action)
        # If the tap gives no field the focus, no keys are sent.
        elif self._focus.take(action.point) is not None:
            self._type(action.text, action.clear)
            if action.submit:
                self._touch(Key("enter"))

    def _app_named(self, name: str) -> App:
        apps, wanted = self.apps(), name.strip().casefold().removeprefix("the ").removesuffix(" app")
        if app := next((app for app in apps if wanted in (app.package.casefold(), app.name.casefold())), None):
            return app
        raise ActionRefused(f"No app is called {quote(name)}. Open one of: {', '.join(app.name for app in apps)}.")

    def _read(self) -> Page:
        """A whole page, less its tree if that is withheld."""
        page = self._look(with_picture=True)
        return page if self.tab.settings.tree else replace(page, tree=None, activity=page.package)

    def _look(self, with_picture: bool = False) -> Page:
        for attempt in range(1, _READS + 1):
            try:
                return self._look_once(with_picture)
            except AlertIsOpen:
                return self._alerts.page(self._last.package if self._last else self.name, self._last)
            except TabError as error:
                if not self.tab.is_open:
                    raise DeviceError("The browser was closed or has crashed. Start the run again.") from error
                # A navigation ends the document that was being read.
                if attempt == _READS or isinstance(error.__cause__, TimeoutError):
                    raise
                self._clock.sleep(0.1 * attempt)
        raise AssertionError("the last attempt returns or raises")

    def _look_once(self, with_picture: bool) -> Page:
        tab = self.tab
        package, place = self._front()
        reading = Reading((), "")
        if tab.settings.tree or not with_picture:
            reading = tab.run(read_tree(tab.page.main_frame, package, tab.settings.scale, self.system_windows))
        # Like an activity's name, this tells screens apart. It is a digest, since an address can hold a token.
        screen = crc32("".join((place, *filter(str.isalpha, reading.heading))).encode())
        page = Page(tab.size, reading.tree, activity=f"{package}/{screen:08x}")
        if with_picture:
            page = self._last = replace(page, picture=partial(pictures.read_image, tab.screenshot()))
        return page

    def _css(self, x: int, y: int) -> tuple[float, float]:
        return x / self.tab.settings.scale, y / self.tab.settings.scale

    @abstractmethod
    def _front(self) -> tuple[str, str]:
        """The package in front, and whatever the device shows of where it is, such as the path in an address bar."""

    @abstractmethod
    def _touch(self, action: Gesture) -> None: ...

    @abstractmethod
    def _type(self, text: str, clear: bool) -> None:
        """Type into the field that has the focus."""

    @abstractmethod
    def _open(self, app: App) -> None: ...

    @abstractmethod
    def _restart(self, app: App) -> None: ...

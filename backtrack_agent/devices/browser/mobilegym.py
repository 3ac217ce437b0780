"""`mobilegym:URL`: the MobileGym simulator as a phone, with its own apps, keyboard, Back and Home."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import dist

from backtrack_agent.devices.browser.chromium import checked_origin
from backtrack_agent.devices.browser.device import BrowserDevice, Gesture
from backtrack_agent.devices.browser.fence import Fence
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.devices.browser.simulator import SPLASH, Simulator
from backtrack_agent.devices.browser.tab import AlertIsOpen, Tab
from backtrack_agent.devices.protocol import App, Snapshots, Traits
from backtrack_agent.devices.settle import SettleLimits
from backtrack_agent.errors import DeviceError
from backtrack_agent.screen.actions import Key, LongPress, Swipe, Tap, quote
from backtrack_agent.screen.page import Page

LAUNCHER = "mobilegym.launcher"
_WIDTH, _HEIGHT = 360, 800
# No app here has a server, so a page with no transition or timer under way has given its answer.
_LIMITS = SettleLimits(brief=0.2, patience=0.4)
_DRAG_SECONDS, _LONG_PRESS_SECONDS = 1.0, 0.8
# Android ignores about this many CSS pixels at the start of a drag, and undoing a scroll allows for them.
_SLOP = 7


class MobileGymDevice(BrowserDevice):
    """Each connection is a new phone. The agent gets pages and the app list; only benchmarks use `simulator`."""

    kind = "mobilegym"
    traits = Traits(consequential=False, persistent=False)
    system_windows = {"keyboard": "[data-keyboard]", "bar": "#root > * > * > .top-0, [data-gesture-bar]"}  # noqa: RUF012
    splash = SPLASH

    def __init__(self, url: str, settings: BrowserSettings, scripts: Sequence[str] = ()) -> None:
        origin = checked_origin(url, "MobileGym", "mobilegym:http://127.0.0.1:4173")
        self.name = f"mobilegym:{url}"
        settings = settings.model_copy(update={"width": _WIDTH, "height": _HEIGHT})
        super().__init__(Tab(settings, Fence({origin}, sealed=True), scripts), _LIMITS)
        self.simulator = Simulator(self.tab, url)
        self._saved = _SavedStates(self)
        self.snapshots: Snapshots | None = self._saved
        try:
            self.simulator.start()
            self.simulator.set_language()
            self._apps = self._installed()
        except BaseException:
            self.close()
            raise

    def observe(self) -> Page:
        page = super().observe()
        self._saved.note_route()
        return page

    def apps(self) -> tuple[App, ...]:
        return self._apps

    def reset(self) -> None:
        """Make it a new phone again, on its home screen."""
        self.simulator.reset()
        self.start_afresh()

    def _installed(self) -> tuple[App, ...]:
        listed = self.tab.evaluate("() => __SIM__.getState().os.installedApps")
        return tuple(App(app["id"], app["name"]) for app in listed)

    def _front(self) -> tuple[str, str]:
        # The route stays here: a phone tells which app is in front, and no more.
        return self.simulator.route()[0] or LAUNCHER, ""

    def _look_once(self, with_picture: bool) -> Page:
        page = super()._look_once(with_picture)
        at_home = page.activity.startswith(f"{LAUNCHER}/")
        return replace(page, tree=tuple(window._replace(home=at_home) for window in page.tree or ()))

    def _open(self, app: App) -> None:
        self.tab.evaluate("(app) => { __OS__.keyboard.hide(); __OS__.launchApp(app); }", app.package)

    def _restart(self, app: App) -> None:
        self.tab.evaluate(
            """(app) => {
              __OS__.goHome();
              for (const task of __OS__.getState().tasks) if (task.rootAppId === app) __OS__.closeTask(task.taskId);
            }""",
            app.package,
        )
        self.tab.wait_until_calm()
        self._open(app)

    def _touch(self, action: Gesture) -> None:
        """Through the simulator's own input, as in its benchmark. Its pages are not made for the browser's touches."""
        match action:
            case Tap():
                self._input("doubleTap" if action.double else "tap", *self._css(action.x, action.y))
            case LongPress():
                seconds = max(_LONG_PRESS_SECONDS, action.seconds or 0)
                self._input("longPress", *self._css(action.x, action.y), 1000 * seconds)
            case Swipe():
                self._swipe(action)
            case Key(name):
                self._input(name)

    def _swipe(self, swipe: Swipe) -> None:
        (x1, y1), (x2, y2) = self._css(swipe.x1, swipe.y1), self._css(swipe.x2, swipe.y2)
        if swipe.seconds < _DRAG_SECONDS:
            self._input("swipe", [x1, y1], [x2, y2], {"ms": swipe.seconds * 1000})
            return
        share = max(0.0, 1 - _SLOP / max(1.0, dist((x1, y1), (x2, y2))))
        # Each step is rounded to a pixel, so a drag that has to end at an exact place takes few.
        options = {"ms": 200, "steps": 2, "inertia": False}
        self._input("swipe", [x1, y1], [x1 + (x2 - x1) * share, y1 + (y2 - y1) * share], options)

    def _type(self, text: str, clear: bool) -> None:
        self._input("type", text, {"clear": clear})

    def _input(self, verb: str, *arguments: object) -> None:
        self.tab.evaluate("([verb, ...given]) => __SIM_INPUT__[verb](...given)", [verb, *arguments])


class _SavedStates:
    """A snapshot holds the stored data and the page in front. A draft, a scroll and the other open apps are lost."""

    def __init__(self, device: MobileGymDevice) -> None:
        self._device = device
        self._trails: dict[str, tuple[str, ...]] = {}
        """For each app, the routes that led to its page, so that Back still works after a load."""
        self._places: dict[str, tuple[str, tuple[str, ...]]] = {}

    def note_route(self) -> None:
        with suppress(AlertIsOpen):
            app, route = self._device.simulator.route()
            trail = self._trails.get(app, ())
            self._trails[app] = trail[: trail.index(route) + 1] if route in trail else (*trail, route)

    def save(self, name: str) -> None:
        simulator = self._device.simulator
        self.note_route()
        simulator.save(name)
        app = simulator.route()[0]
        self._places[name] = app, self._trails[app]

    def load(self, name: str) -> None:
        if name not in self._places:
            raise DeviceError(f"There is no snapshot {quote(name)}. Save it first.")
        app, trail = self._places[name]
        self._device.start_afresh()
        self._device.simulator.load(name, app, trail)
        self._trails = {app: trail}

    def delete(self, name: str) -> None:
        if self._places.pop(name, None):
            self._device.simulator.delete(name)

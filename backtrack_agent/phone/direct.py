"""The virtual phone as a `Device`, in process: no sockets, but the same XML, parser and waiting as a real phone."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import assert_never

from backtrack_agent.devices.focus import Focus
from backtrack_agent.devices.protocol import App, Device, DeviceKind, Snapshots
from backtrack_agent.devices.settle import Settler
from backtrack_agent.devices.touch import swipe_seconds
from backtrack_agent.errors import ActionRefused, DeviceError
from backtrack_agent.phone.system import Phone, PhoneSnapshot
from backtrack_agent.phone.view.chrome import LAUNCHER
from backtrack_agent.phone.view.dump import dump_windows
from backtrack_agent.phone.view.nodes import Frame
from backtrack_agent.phone.view.paint import paint_frame
from backtrack_agent.screen.actions import DeviceAction, Key, LongPress, OpenApp, Swipe, Tap, TypeText, Wait
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node, read_xml

_RECENT_PAGES = 24


class DirectDevice(Device):
    """Drives a `Phone` by calling it. With a simulated clock, waiting takes no time."""

    kind: DeviceKind = "virtual"

    def __init__(self, phone: Phone, snapshots: bool = False) -> None:
        self.name = "virtual"
        self._phone = phone
        self._settler = Settler(self._read, phone.clock)
        self._last: tuple[Frame, Page] | None = None
        self._recent: dict[tuple[tuple[str, ...], str, bool, Frame | None], Page] = {}
        self.snapshots: Snapshots | None = _Snapshots(phone, self._settler) if snapshots else None

    def observe(self) -> Page:
        return self._settler.observe()

    def act(self, action: DeviceAction) -> None:
        self._settler.about_to_act()
        perform(self._phone, action, self._read)
        self._settler.sent(action, _package_of(self._phone, action.app) if isinstance(action, OpenApp) else "")

    def apps(self) -> tuple[App, ...]:
        return tuple(App(package, label) for package, label in sorted(self._phone.packages().items()))

    def restart(self, package: str) -> None:
        self._phone.force_stop(_package_of(self._phone, package))
        self.act(OpenApp(package))

    def close(self) -> None:
        """There is no connection to close; this only lets go of the recent pages."""
        self._last = None
        self._recent.clear()

    def _read(self) -> Page:
        phone = self._phone
        phone.clock.sleep(phone.dump_delay)
        frame = phone.frame()
        if self._last is None or self._last[0] is not frame:
            self._last = (frame, self._page_of(frame))
        return self._last[1]

    def _page_of(self, frame: Frame) -> Page:
        """The parsed frame. Recent pages are kept, because undoing and retrying show them again and again."""
        phone = self._phone
        windows, activity = dump_windows(frame), "/".join(phone.foreground())
        # The dump leaves out strokes and what lies behind a dialog, so such frames are never shared.
        key = (windows, activity, frame.dark, frame if frame.front.modal or frame.front.strokes else None)
        page = self._recent.pop(key, None)
        if page is None:
            picture = partial(paint_frame, frame, phone.clock.now())
            page = Page(phone.size, tuple(map(_parse_window, windows)), picture, activity)
        self._recent[key] = page
        if len(self._recent) > _RECENT_PAGES:
            del self._recent[next(iter(self._recent))]
        return page


@lru_cache(maxsize=256)
def _parse_window(xml: str) -> Node:
    """Windows are parsed one by one, since the system bars and the keyboard rarely change."""
    window = read_xml(f"<hierarchy>{xml}</hierarchy>")[0]
    return window._replace(home=window.package == LAUNCHER)


def perform(phone: Phone, action: DeviceAction, glance: Callable[[], Page] | None = None) -> None:
    """Give a phone the input for an action, without waiting for the outcome. Typing does wait for the focus."""
    match action:
        case Tap():
            for _ in range(1 + action.double):
                phone.tap(action.x, action.y)
        case LongPress():
            phone.long_press(action.x, action.y)
            phone.clock.sleep(action.seconds or 0)
        case Swipe():
            phone.swipe(action.x1, action.y1, action.x2, action.y2, swipe_seconds(action, phone.density))
            phone.clock.sleep(action.seconds)
        case TypeText():
            _type(phone, action, glance or (lambda: Page.from_xml(phone.dump())))
        case Key():
            phone.press(action.name)
        case OpenApp():
            phone.launch(_package_of(phone, action.app))
        case Wait():
            phone.clock.sleep(action.seconds)
        case _:
            assert_never(action)


def _type(phone: Phone, action: TypeText, glance: Callable[[], Page]) -> None:
    if Focus(glance, phone.tap, phone.clock).take(action.point) is None:
        return
    if action.clear:
        phone.clear_text()
    if action.text:
        phone.paste(action.text)
    if action.submit:
        phone.press("enter")


def _package_of(phone: Phone, name: str) -> str:
    apps = phone.packages()
    for package, label in apps.items():
        if name.strip().casefold() in (package, label.casefold()):
            return package
    raise ActionRefused(f"There is no app called {name!r}. Use one of: {', '.join(sorted(apps.values()))}.")


class _Snapshots:
    def __init__(self, phone: Phone, settler: Settler) -> None:
        self._phone, self._settler = phone, settler
        self._saved: dict[str, PhoneSnapshot] = {}

    def save(self, name: str) -> None:
        self._saved[name] = self._phone.save()

    def load(self, name: str) -> None:
        if name not in self._saved:
            raise DeviceError(f"There is no snapshot called {name!r}. Save it first.")
        self._phone.load(self._saved[name])
        self._settler.forget()

    def delete(self, name: str) -> None:
        self._saved.pop(name, None)

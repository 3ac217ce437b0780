"""Taking a goal's own route on a device, to set a run up or to judge it."""

from collections.abc import Callable
from functools import partial

from backtrack_agent.datasets.goals.targets import GoalTarget, name_of
from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import ActionRefused
from backtrack_agent.evaluate.failures import SetupFailed
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.routes import routes_from
from backtrack_agent.maps.travel import aim_at
from backtrack_agent.recovery.finding import scroll_to
from backtrack_agent.screen.actions import DeviceAction, Tap, Wait, quote
from backtrack_agent.screen.candidates import element_of, touch_point
from backtrack_agent.screen.page import Page

_MOST_WAITS = 4
_MOST_HOPS = 4


class GoldRoute:
    """Unlike `travel`, it tries no other way and leaves the map as it is, so that no case changes a later one.

    Each method raises `SetupFailed` if the app is not as the map has it.
    """

    def __init__(self, target: GoalTarget, device: Device, look: Callable[[], Page]) -> None:
        self._target, self._device, self._look = target, device, look

    def open_app(self) -> Page:
        try:
            self._device.restart(self._target.app.app_map.package)
        except ActionRefused as error:
            raise SetupFailed(f"its app does not open: {error}") from error
        app_map, page = self._target.app.app_map, self._look()
        for _ in range(_MOST_WAITS + _MOST_HOPS):
            if app_map.recognise(page) is app_map.start:
                return page
            page = self._after(self._towards_the_start(page))
        found, wanted = quote(page.title or page.package), quote(app_map.start.name)
        raise SetupFailed(f"its app opens on {found}, and the map has no way from there to {wanted}")

    def to_last_tap(self) -> tuple[Page, DeviceAction]:
        """Open the app and go to where one tap is left, on the switch or the last link. That tap is not sent."""
        target, page = self._target, self.open_app()
        *way, last = (*target.route, *filter(None, [target.switch]))
        for control in way:
            page = self._on(control.leads_to, self._after(self._in_reach(control, page)[1]))
        return self._in_reach(last, page)

    def finish(self, tap: DeviceAction) -> Page:
        """Send the last tap."""
        return self._on(self._target.screen, self._after(tap))

    def _towards_the_start(self, page: Page) -> DeviceAction:
        """Many apps open on the tab or the section that was used last."""
        app = self._target.app
        start, here = app.app_map.start, app.app_map.recognise(page)
        first_tabs = {tab.name for tab in start.page.elements if (tab.role, tab.state) == ("tab", "selected")}
        for tab in page.elements:
            is_wanted = tab.role == "tab" and tab.state != "selected" and tab.name in first_tabs
            if is_wanted and (point := touch_point(tab, page)):
                return Tap(*point, tab.target)
        way = here and routes_from(here, avoid=app.not_links).get(start)
        return self._in_reach(way[0], page)[1] if way else Wait()

    def _on(self, screen: Screen | None, page: Page) -> Page:
        """The page once it shows a screen. One that is loaded on first use can come late."""
        for _ in range(_MOST_WAITS):
            if self._target.app.app_map.recognise(page) is screen:
                return page
            page = self._after(Wait())
        wanted = quote(screen.name if screen else "")
        raise SetupFailed(f"its route leads to {quote(page.title or page.package)}, where the map has {wanted}")

    def _after(self, action: DeviceAction) -> Page:
        try:
            self._device.act(action)
        except ActionRefused as error:
            raise SetupFailed(f"its route cannot be taken: {error}") from error
        return self._look()

    def _in_reach(self, control: Control, page: Page) -> tuple[Page, DeviceAction]:
        if found := scroll_to(page, partial(_tap_on, control), self._after):
            return found
        raise SetupFailed(f"its route needs {quote(name_of(control))}, which is not on {quote(control.screen.name)}")


def _tap_on(control: Control, page: Page) -> tuple[Page, DeviceAction] | None:
    """Never on what has only taken the control's place."""
    action = aim_at(control, page)
    element = action and element_of(action, page)
    return (page, action) if action and element and control.element and element.name == control.element.name else None

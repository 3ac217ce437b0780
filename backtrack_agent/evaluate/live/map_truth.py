"""Whether a live action brings a goal's target nearer, by the map. It serves the measures, and no agent."""

from functools import cache, partial
from math import inf

from backtrack_agent.datasets.goals.deriving import opens_one_of_many
from backtrack_agent.datasets.goals.targets import GoalTarget, MappedApp, name_of
from backtrack_agent.evaluate.live.cases import GroundTruth
from backtrack_agent.maps.looks import heading_of
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.routes import actions_for, routes_from
from backtrack_agent.maps.touches import is_scroll
from backtrack_agent.maps.travel import aim_at
from backtrack_agent.recovery.places import BACK
from backtrack_agent.recovery.signs import leads_out
from backtrack_agent.screen.actions import Action, DeviceAction, Finish, Swipe, Tap, Wait
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.page import Page


class MapTruth:
    def __init__(self, target: GoalTarget) -> None:
        self._target, self._map = target, target.app.app_map
        self._routes = cache(partial(routes_from, avoid=target.app.not_links))
        self._tabs = _tabs_of(target.app)

    def at(self, page: Page) -> GroundTruth:
        screen = self._map.recognise(page)
        states = tuple((e.name, e.state) for e in page.elements if e.role == "switch")
        progress = 1 / (1 + self._distance(screen, page)) if screen else 0.0
        state = (screen and screen.id, page.package, page.title, states)
        return GroundTruth(state, partial(self._is_right, screen, page), progress)

    def shows_screen(self, page: Page) -> bool:
        return self._is_there(self._map.recognise(page), page)

    def state_on(self, page: Page) -> str | None:
        """That of the goal's switch, if it can be touched on a page of its screen."""
        action = self._target.switch and aim_at(self._target.switch, page)
        switch = action and element_of(action, page)
        return switch.state if switch and switch.role == "switch" else None

    def _is_there(self, screen: Screen | None, page: Page) -> bool:
        target = self._target
        is_a_record = bool(target.route) and opens_one_of_many(target.route[-1])
        return screen is target.screen and (not is_a_record or heading_of(page) == heading_of(target.page))

    def _is_right(self, screen: Screen | None, page: Page, action: Action) -> bool | None:
        if screen is None or isinstance(action, Wait):
            return None
        target, is_there = self._target, self._is_there(screen, page)
        state = self.state_on(page) if is_there else None
        if isinstance(action, Finish):
            # Out of sight, the switch may have been set already.
            is_done = state == target.state if target.switch else is_there
            return None if target.switch and state is None and is_there else is_done and not action.gave_up
        if not isinstance(action, DeviceAction) or (is_there and (not target.switch or state == target.state)):
            return False
        onward = [target.switch] if is_there and target.switch else self._onward(screen, page)
        element = element_of(action, page)
        if action == BACK or (isinstance(action, Tap) and element and leads_out(element, page)):
            return not is_there and self._is_back_right(screen, page)
        if isinstance(action, Swipe) and is_scroll(action):
            return self._is_scroll_right(action, onward, page)
        control = self._map.control_for(screen, action, page)
        if isinstance(action, Tap) and any(_taps(action, wanted, page) for wanted in onward):
            return True
        # A control that was never tried, and is named as one on the route is, may be a short cut.
        names = {name_of(hop) for hop in target.route}
        is_unknown = isinstance(action, Tap) and not is_there and not (control and control.effect)
        return None if is_unknown and element and element.name in names else False

    def _is_scroll_right(self, swipe: Swipe, onward: list[Control], page: Page) -> bool | None:
        """It is right towards a control that is out of sight. With another one in sight, that is not known."""
        hidden = [control for control in onward if aim_at(control, page) is None]
        below = (control.drags >= self._map.drags_on(control.screen, page) for control in hidden)
        if (swipe.finger == "up") not in below:
            return False
        return True if len(hidden) == len(onward) else None

    def _onward(self, screen: Screen, page: Page) -> list[Control]:
        """The controls of a screen that lead nearer."""
        target, here = self._target, self._distance(screen, page)
        found = []
        for control in screen.controls.values():
            there = self._tabs.get(control) if control in target.app.not_links else control.leads_to
            is_other_record = there is target.screen and target.route and opens_one_of_many(target.route[-1])
            if control in target.route or (there and self._ahead(there) < here and not is_other_record):
                found.append(control)
        return found

    def _is_back_right(self, screen: Screen, page: Page) -> bool:
        is_on_route = screen is not self._target.screen and any(hop.screen is screen for hop in self._target.route)
        return not is_on_route and self._behind(screen) <= self._distance(screen, page) < inf

    def _distance(self, screen: Screen, page: Page) -> float:
        if screen is self._target.screen and not self._is_there(screen, page):
            return self._behind(screen)
        return min(self._ahead(screen), self._behind(screen))

    def _ahead(self, screen: Screen) -> float:
        """The actions to the target's screen without Back, which leads elsewhere after another way in."""
        starts = {
            screen: 0,
            **{there: 1 for tab, there in self._tabs.items() if tab.screen is screen and there is not screen},
        }
        routes = ((self._routes(start).get(self._target.screen), spent) for start, spent in starts.items())
        return min((spent + actions_for(route) for route, spent in routes if route is not None), default=inf)

    def _behind(self, screen: Screen) -> float:
        """The same, beginning with Back."""
        parents: list[Screen] = []
        while screen.parent and screen.parent not in parents:
            parents.append(screen := screen.parent)
        return min((backs + self._ahead(parent) for backs, parent in enumerate(parents, 1)), default=inf)


def _taps(tap: Tap, control: Control, page: Page) -> bool:
    aimed = aim_at(control, page)
    return aimed is not None and element_of(aimed, page) is element_of(tap, page)


def _tabs_of(app: MappedApp) -> dict[Control, Screen]:
    """For each tab that was not tried, where its namesake on another screen led."""
    tabs = [control for control in app.app_map.controls() if control.element and control.element.role == "tab"]
    known = {name_of(tab): tab.leads_to for tab in tabs if tab.leads_to and tab not in app.not_links}
    return {tab: known[name_of(tab)] for tab in tabs if tab.effect is None and name_of(tab) in known}

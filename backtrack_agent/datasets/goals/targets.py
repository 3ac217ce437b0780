"""What a goal asks for, a screen or a switch's state, and the way there in a map."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from backtrack_agent.datasets.app_maps import load_maps
from backtrack_agent.datasets.goals.switch_graph import SwitchGraph, is_plain_switch
from backtrack_agent.devices.graph import Edge
from backtrack_agent.errors import InputError
from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.routes import Route
from backtrack_agent.maps.touches import is_scroll
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import LASTING
from backtrack_agent.recovery.words import plain
from backtrack_agent.screen.actions import Tap, quote
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.page import Page


@dataclass(frozen=True, eq=False)
class GoalTarget:
    """It is the answer to a goal, so no agent sees it."""

    app: "MappedApp"
    route: Route
    """From the app's first screen to `screen`."""
    screen: Screen
    page: Page
    """How that screen looks at the end of the route."""
    switch: Control | None
    state: str
    """`on` or `off`, where there is a switch."""
    path: tuple[Edge, ...]
    """Every action, with the scrolling and the flip."""
    is_met: bool = False
    """The switch is in that state from the start, so the path ends with it in view."""

    @property
    def key(self) -> str:
        """The same however it is reached and worded."""
        return f"{self.app.app_map.package}/{self.switch.id if self.switch else self.screen.id}"

    @property
    def passed(self) -> set[str]:
        """The keys of the screens that its route opens, and its own."""
        screens = (hop.leads_to for hop in self.route if hop.leads_to)
        return {self.key, *(f"{self.app.app_map.package}/{screen.id}" for screen in screens)}


class MappedApp:
    def __init__(self, app_map: AppMap) -> None:
        self.app_map, self.graph = app_map, SwitchGraph(app_map)
        self.not_links = {control for control in app_map.controls() if not is_link(control)}

    def target(self, route: Sequence[str], switch: str = "", turn: str = "") -> GoalTarget:
        """Follow controls by their names from the first screen. Raises `InputError` where the map cannot.

        With no `turn`, the switch is to be flipped from the state that the map has.
        """
        screen, at = self.app_map.start, self.graph.start
        hops: list[Control] = []
        path: list[Edge] = []
        for name in route:
            hops.append(_named(screen, name, [c for c in screen.controls.values() if c not in self.not_links], "link"))
            path += self._working(hops[-1], at)
            at = path[-1].outcome
            screen = self.graph.screen_of(at)
        page, control, state = self.graph.page(at), None, ""
        if switch:
            control = _named(screen, switch, list(filter(is_plain_switch, screen.controls.values())), "switch")
            path += self._working(control, at)
            before = element_of(path[-1].action, self.graph.page(path[-1].source))
            after = before and find(before, self.graph.page(path[-1].outcome))
            if not (before and after) or after.state == before.state:
                raise InputError(f"the map does not show {quote(switch)} flip")
            if turn == before.state:
                return GoalTarget(self, tuple(hops), screen, page, control, turn, tuple(path[:-1]), is_met=True)
            state = after.state
        return GoalTarget(self, tuple(hops), screen, page, control, state, tuple(path))

    def _working(self, control: Control, page_id: str) -> tuple[Edge, ...]:
        """The fewest scrolls from a page after which a control was seen to work, and its tap."""
        graph, seen = self.graph, {page_id}
        pending: deque[tuple[str, tuple[Edge, ...]]] = deque([(page_id, ())])
        while pending:
            here, scrolls = pending.popleft()
            for edge in graph.edges(here):
                arrives = graph.screen_of(edge.outcome) is (control.leads_to or control.screen)
                if arrives and graph.control_of(edge) is control:
                    return *scrolls, edge
                if is_scroll(edge.action) and edge.outcome not in seen:
                    seen.add(edge.outcome)
                    pending.append((edge.outcome, (*scrolls, edge)))
        raise InputError(f"the map has no page on which {quote(name_of(control))} can be tapped by that route")


def mapped_apps(maps: Path) -> dict[str, MappedApp]:
    """By package."""
    apps: dict[str, MappedApp] = {}
    for app_map in load_maps(maps):
        if app_map.package in apps:
            raise InputError(f"{maps} holds two maps of {app_map.name}. Move one away, or name the other's folder.")
        apps[app_map.package] = MappedApp(app_map)
    return apps


def name_of(control: Control) -> str:
    return " ".join(control.element.name.split()) if control.element else ""


def is_link(control: Control) -> bool:
    """Whether a tap on it was seen to open another screen, and to do no more."""
    opens = isinstance(control.action, Tap) and control.element is not None and control.leads_to is not None
    return opens and control.effect not in LASTING and not control.held


def _named(screen: Screen, name: str, controls: list[Control], what: str) -> Control:
    for control in controls:
        if plain(name_of(control)) == plain(name):
            return control
    known = ", ".join(quote(name_of(control)) for control in controls[:20]) or "none"
    raise InputError(f"the map has no {what} {quote(name)} on {quote(screen.name)}. It has: {known}")

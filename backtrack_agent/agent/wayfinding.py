"""From the present page towards a control that fits the task: the route, and its next action."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from backtrack_agent.agent.map_notes import MapNotes
from backtrack_agent.maps.approach import approach
from backtrack_agent.maps.lookup import NAMED, Lookup, Match, ends_a_form, name_of, rows_like
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.routes import Route, routes_from
from backtrack_agent.models.leads import CLEARLY, SLIGHTLY, Lead
from backtrack_agent.models.situation import Situation
from backtrack_agent.recovery.frames import LASTING
from backtrack_agent.recovery.places import BACK
from backtrack_agent.screen.actions import OpenApp, Swipe, Tap, TypeText
from backtrack_agent.screen.candidates import candidates


@dataclass(frozen=True)
class Way:
    lead: Lead
    match: Match
    hops: Route
    """To the match's screen: from here, or from the app's first screen if the map knows no way from here."""
    turns_back: bool


class Wayfinder:
    """For one decision. `apps` are the names of the apps that may be opened, by package."""

    def __init__(self, situation: Situation, notes: MapNotes, lookup: Lookup, apps: Mapping[str, str]) -> None:
        self._situation, self._notes, self._lookup, self._apps = situation, notes, lookup, apps
        self.here = notes.locate(situation.page)
        self.steps = [notes.taken[action] for action in situation.history if action in notes.taken]
        self.worked = {step.control for step in self.steps if step.control}
        self.failed = notes.failed - self.worked
        self._routes: dict[Screen, dict[Screen, Route]] = {}

    def ways_to(self, matches: Iterable[Match]) -> Iterator[Way]:
        """For each match that has not been tried and can still be reached."""
        for match in matches:
            way = None if match.control in self.worked | self.failed else self._way_to(match)
            if way and not self._situation.bars(way.lead.action):
                yield way

    def _way_to(self, match: Match) -> Way | None:
        screen = self.here[1] if self.here and self.here[0] is match.app_map else None
        while screen and not match.control.missing and (hops := self._route(screen, match)) is not None:
            if lead := self._next_on(hops, match):
                # Or else two routes that fit alike would each pull the run back from the other.
                turns_back = any(hop.action == BACK for hop in hops)
                return Way(replace(lead, fit=lead.fit - SLIGHTLY * turns_back), match, hops, turns_back)
            self._notes.lose((*hops, match.control)[0])
            self._routes.clear()
        if match.control.missing or (hops := self._route(match.app_map.start, match)) is None:
            return None
        route = (match.app_map.name, *map(name_of, (*hops, match.control)))
        lead = Lead(BACK, match.fit - SLIGHTLY, route) if screen else self._into_the_app(match, route)
        return Way(lead, match, hops, turns_back=True)

    def _route(self, start: Screen, match: Match) -> Route | None:
        """A hop that stores something is taken only if it is the way into a screen, and there is no other."""
        if start not in self._routes:
            avoid = self.failed | set(filter(self._is_no_hop, match.app_map.controls()))
            through = routes_from(start, lasting=True, avoid=avoid)
            inward = {end: hops for end, hops in through.items() if _only_goes_in(hops)}
            self._routes[start] = inward | routes_from(start, avoid=avoid)
        hops = self._routes[start].get(match.control.screen)
        return hops and self._lookup.through_named_rows(hops, avoid=self.failed)

    def _is_no_hop(self, control: Control) -> bool:
        """Save and OK lead back too, and may have stored nothing when they were mapped. Back is the way back."""
        there = control.leads_to
        if control.element is None or there is None or there.opener is control:
            return False
        backs = (other for other in control.screen.controls.values() if other.action == BACK)
        return ends_a_form(name_of(control)) or any(b.leads_to is there and b not in self.failed for b in backs)

    def _next_on(self, hops: Route, match: Match) -> Lead | None:
        situation, control = self._situation, (*hops, match.control)[0]
        action = approach(match.app_map, control, situation.page, situation.history, situation.bars)
        if action is None:
            return None
        if isinstance(action, TypeText):
            # What was typed when the app was mapped is no part of this task.
            action = TypeText("", action.point, action.target)
        elif not hops and isinstance(action, Tap) and action.target and action.target.role == "field":
            action = TypeText("", (action.x, action.y), action.target)
        # The map went by one record of many, and the task does not say that it means this one.
        is_any_row = bool(hops and rows_like(control) and self._lookup.named(name_of(control)) < NAMED)
        only_opens = isinstance(action, Swipe) or (bool(hops) and not is_any_row)
        return Lead(action, match.fit - CLEARLY * is_any_row, tuple(map(name_of, (*hops, match.control))), only_opens)

    def _into_the_app(self, match: Match, route: tuple[str, ...]) -> Lead:
        name, page = self._apps[match.app_map.package], self._situation.page
        taps = (action for action in candidates(page) if page.is_home and isinstance(action, Tap))
        icon = next((tap for tap in taps if tap.target and tap.target.label == name), None)
        # The task may well go on in an app that has no map.
        has_left = bool(self._situation.history) and not page.is_home
        return Lead(icon or OpenApp(name), match.fit - CLEARLY * has_left, route, only_opens=True)


def _only_goes_in(hops: Route) -> bool:
    return all(hop.effect not in LASTING or (hop.leads_to and hop.leads_to.opener is hop) for hop in hops)

"""Shortest routes between a map's screens."""

import heapq
from collections.abc import Collection
from itertools import count

from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.recovery.frames import LASTING

Route = tuple[Control, ...]
"""The controls to work in turn. Scrolling to each is left to whoever takes it."""

# A hop that may store something, or that the guard will ask about, is worth a detour of this many actions.
_DETOUR = 4


def routes_from(screen: Screen, *, lasting: bool = False, avoid: Collection[Control] = ()) -> dict[Screen, Route]:
    """A shortest route to each screen that can be reached, nearest first. Its own is empty.

    A route only navigates, unless `lasting` lets it edit or store on the way. It never sends, pays or deletes.
    """
    routes: dict[Screen, Route] = {}
    order = count()
    pending: list[tuple[int, int, Screen, Route]] = [(0, next(order), screen, ())]
    while pending:
        spent, _, here, way = heapq.heappop(pending)
        if here in routes:
            continue
        routes[here] = way
        for control in list(here.controls.values()):
            if control.leads_to and control.leads_to not in routes and control not in avoid:
                is_lasting = control.effect in LASTING
                if not control.missing and control.effect != "irreversible" and (lasting or not is_lasting):
                    cost = actions_for((control,)) + _DETOUR * (is_lasting or bool(control.held))
                    heapq.heappush(pending, (spent + cost, next(order), control.leads_to, (*way, control)))
    return routes


def route(start: Screen, goal: Screen, *, lasting: bool = False) -> Route | None:
    return routes_from(start, lasting=lasting).get(goal)


def actions_for(way: Route) -> int:
    """How many actions a route takes, scrolling included."""
    return sum(1 + control.drags for control in way)

"""Choosing what an explorer does next, and how it gets there."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.frontier import Promise, Work, untried
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.routes import Route, actions_for, routes_from
from backtrack_agent.recovery.frames import Place
from backtrack_agent.screen.page import Page
from backtrack_agent.session.results import Checkpoint

# A screen is finished before its neighbours, or the way to it would be paid for twice.
_DRAGS_A_HOP = 4


@dataclass(frozen=True)
class Stop:
    """A screen that was left by a hop that only navigated. Undoing that hop is put off until there is a need."""

    screen: Screen
    place: Place
    mark: Checkpoint


@dataclass(frozen=True)
class Plan:
    work: Work
    back_to: Stop | None
    way: Route
    """From that stop, or else from the present screen."""


def plan_from(
    app_map: AppMap, page: Page, place: Place, trail: Sequence[Stop], is_free: Callable[[Work], bool], broken: Set[Work]
) -> Plan | None:
    """The nearest of the most promising work, by way of no `broken` control."""
    here = app_map.see(page).screen
    shown: dict[Work, int] = {control: at for at, control in enumerate(app_map.shown(here, page))}
    drags_here = app_map.drags_on(here, page)
    # A link to a screen on the way here would be taken for a step back, and its undo would go wrong.
    behind = {stop.screen for stop in trail if len(stop.place.key) < len(place.key)}
    avoid = {c for c in app_map.controls() if c.element is None or c.held or c in broken or c.leads_to in behind}
    nearest: dict[Screen, tuple[int, Stop | None, Route]] = {}
    for stop in (None, *reversed(trail)):
        back = max(1, len(place.key) - len(stop.place.key)) if stop else 0
        for screen, way in routes_from(stop.screen if stop else here, avoid=avoid).items():
            if screen not in nearest or back + actions_for(way) < nearest[screen][0]:
                nearest[screen] = back + actions_for(way), stop, way

    def rank(option: tuple[Work, Promise]) -> tuple[int, int, int]:
        work, promise = option
        screen = _screen_of(work)
        drags = work.drags if isinstance(work, Control) else screen.drags + 1
        if screen is here:
            drags = 0 if work in shown else abs(drags - drags_here) + 1
        return promise, nearest[screen][0] * _DRAGS_A_HOP + drags, shown.get(work, len(shown))

    best = min((option for option in untried(app_map, nearest) if is_free(option[0])), key=rank, default=None)
    return best and Plan(best[0], *nearest[_screen_of(best[0])][1:])


def _screen_of(work: Work) -> Screen:
    return work.screen if isinstance(work, Control) else work

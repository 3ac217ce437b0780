"""Going to a screen or a control through a session. Each hop is found afresh and checked, and mends the map."""

from dataclasses import dataclass, replace

from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.looks import kind_of
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.routes import routes_from
from backtrack_agent.maps.touches import identity_of, reachable_point
from backtrack_agent.recovery.finding import aim_afresh, find, scroll_to
from backtrack_agent.recovery.frames import LASTING
from backtrack_agent.recovery.places import BACK
from backtrack_agent.screen.actions import (
    DeviceAction,
    LongPress,
    OpenApp,
    Swipe,
    Tap,
    TypeText,
    describe,
    moved_to,
    quote,
)
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.session.results import ActionOutcome
from backtrack_agent.session.session import Session

_MOST_HOPS = 30
# How often Back is pressed on a screen from which the map knows no way.
_MOST_RETREATS = 6


@dataclass(frozen=True)
class Trip:
    arrived: bool
    screen: Screen | None
    """Where the device is now, if the map knows."""
    action: DeviceAction | None
    """If the goal was a control: the action that works it on the present page. It has not been sent."""
    outcomes: tuple[ActionOutcome, ...]
    """Of each action that was tried on the way."""
    mended: tuple[str, ...]
    """What the map had wrong, in words."""
    reason: str = ""
    """Why it did not arrive."""


def travel(session: Session, app_map: AppMap, goal: Screen | Control, *, lasting: bool = False) -> Trip:
    """Go to a screen, or to where a control can be touched, from wherever the device was last seen.

    The way only navigates, and a hop that turns out to change something is undone, unless `lasting` allows those.
    """
    return _Traveller(session, app_map, lasting).go(goal)


def aim_at(control: Control, page: Page) -> DeviceAction | None:
    """The action that works a control on a page of its screen. None if it cannot be touched there."""
    old, action = control.element, control.action
    if (
        old is None
        or old.scroller is None
        or page is control.page
        or not isinstance(action, Tap | LongPress | TypeText)
    ):
        return aim_afresh(action, control.page, page)
    # In a list, the row that now has a control's place is more likely another row than the same one renamed.
    namesakes = [e for e in page.elements if identity_of(e) == identity_of(old)]
    namesakes = namesakes or [e for e in page.elements if (e.role, e.label) == (old.role, old.label)]
    element = find(old, page) or (namesakes[0] if len(namesakes) == 1 else None)
    point = element and reachable_point(element, page)
    if element is None or point is None:
        return None
    return moved_to(replace(action, target=element.target), point)


def act_and_learn(session: Session, app_map: AppMap, action: DeviceAction) -> ActionOutcome:
    """Act through a session, and tell the map what followed."""
    outcome = session.act(action)
    if outcome.ran and outcome.undone is None:
        frame = session.stack.frames[session.stack.depth - 1]
        # The session may have closed the keyboard first, and aimed again.
        move = frame.move
        if app_map.covers(move.before) and isinstance(move.action, DeviceAction):
            app_map.learn(move.before, move.action, move.after, frame.effect)
    return outcome


class _NotUndone(Exception):
    """A hop changed something, and the undo could not show it gone."""


class _Traveller:
    def __init__(self, session: Session, app_map: AppMap, lasting: bool) -> None:
        self._session, self._map, self._lasting = session, app_map, lasting
        self._outcomes: list[ActionOutcome] = []
        self._mended: list[str] = []
        self._avoided: set[Control] = set()

    def go(self, goal: Screen | Control) -> Trip:
        try:
            return self._go(goal)
        except _NotUndone as error:
            return self._trip(str(error))

    def _go(self, goal: Screen | Control) -> Trip:
        screen = goal if isinstance(goal, Screen) else goal.screen
        retreats, openings = 0, 0
        for _ in range(_MOST_HOPS):
            here = self._here()
            if here is screen:
                action = self._bring_up(goal) if isinstance(goal, Control) else None
                if isinstance(goal, Control) and action is None:
                    return self._trip(f"{quote(goal.label)} is not on {quote(screen.name)} now")
                return self._trip(action=action)
            if way := here and self._routes(here).get(screen):
                self._hop(way[0])
            elif screen not in self._routes(self._map.start) or retreats == _MOST_RETREATS or openings == 2:
                break
            else:
                is_inside = self._map.covers(self._session.page)
                retreats, openings = retreats + is_inside, openings + (not is_inside)
                if not self._act(BACK if is_inside else OpenApp(self._map.package)).ran:
                    break
        refusal = next((f": {outcome.reason}" for outcome in reversed(self._outcomes) if outcome.reason), "")
        return self._trip(f"the map has no way to {quote(screen.name)} that works{refusal}")

    def _here(self) -> Screen | None:
        page = self._session.page
        return self._map.see(page).screen if self._map.covers(page) else None

    def _routes(self, screen: Screen) -> dict[Screen, tuple[Control, ...]]:
        return routes_from(screen, lasting=self._lasting, avoid=self._avoided)

    def _hop(self, control: Control) -> None:
        expected = control.leads_to
        assert expected is not None
        action = self._bring_up(control) or self._like_row(control) or self._renamed(control)
        if action is None:
            return
        outcome = self._act(action)
        if not outcome.ran or outcome.undone:
            self._avoided.add(control)
        elif (here := self._here()) is not expected:
            self._avoided.add(control)
            found = quote(here.name) if here else "another app"
            self._mended.append(f"{describe(action)} leads to {found}, not to {quote(expected.name)}")

    def _bring_up(self, control: Control) -> DeviceAction | None:
        """Scroll until a control can be touched. If it cannot, the map is told."""
        page = self._session.page
        action = aim_at(control, page)
        if action is None and control.element and control.element.scroller is not None:
            drags = self._map.drags_on(control.screen, page)
            action = scroll_to(page, lambda now: aim_at(control, now), self._scroll, up_first=control.drags < drags)
        if action is None:
            control.missing = True
            self._mended.append(f"{quote(control.label)} is no longer on {quote(control.screen.name)}")
        return action

    def _like_row(self, control: Control) -> DeviceAction | None:
        """Any row will do in a list whose rows were all seen to open one screen, such as another user's contacts."""
        element, page = control.element, self._session.page
        group = [other for other in control.screen.controls.values() if other.group == control.group]
        opened = [other.leads_to for other in group if other.effect]
        if element is None or len(opened) < 2 or set(opened) != {control.leads_to}:
            return None
        for other in group:
            other.missing = other.missing or (other.effect is not None and aim_at(other, page) is None)
        for row in page.elements:
            if kind_of(row) == kind_of(element) and (point := reachable_point(row, page)):
                return Tap(*point, row.target)
        return None

    def _renamed(self, control: Control) -> DeviceAction | None:
        """The new row in a control's place, if the list stands as it did."""
        page = self._session.page
        is_scrolled = compare(control.page, page).of_kind("scroll")
        return None if is_scrolled else aim_afresh(control.action, control.page, page)

    def _scroll(self, swipe: Swipe) -> Page | None:
        outcome = self._act(swipe)
        return outcome.page if outcome.ran else None

    def _act(self, action: DeviceAction) -> ActionOutcome:
        mark = self._session.checkpoint()
        outcome = act_and_learn(self._session, self._map, action)
        if outcome.effect in LASTING and not self._lasting and outcome.undone is None:
            self._mended.append(f"{describe(action)} does more than navigate")
            outcome = replace(outcome, undone=self._session.undo(mark), page=self._session.page)
        self._outcomes.append(outcome)
        if outcome.undone and outcome.undone.lasting:
            raise _NotUndone(f"after {describe(action)}, this remains or may: {'; '.join(outcome.undone.lasting)}")
        return outcome

    def _trip(self, reason: str = "", action: DeviceAction | None = None) -> Trip:
        screen = self._map.recognise(self._session.page)
        return Trip(not reason, screen, action, tuple(self._outcomes), tuple(self._mended), reason)

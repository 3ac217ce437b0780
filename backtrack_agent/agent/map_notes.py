"""What a run adds to its maps, and what they tell its guard and its undo. Events build it, so a resume keeps it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.lookup import ends_a_form, name_of
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.touches import is_scroll, touches_on
from backtrack_agent.recovery.frames import LASTING, Effect, StackFrame
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.runs import events as ev
from backtrack_agent.screen.actions import Action, DeviceAction, Tap, TypeText, describe, quote
from backtrack_agent.screen.page import Page
from backtrack_agent.session.rules import NO_EFFECT
from backtrack_agent.session.sender import PAGE_MOVED

# A tap with no answer may have been lost, so it is half a failure.
_FAILED = 2


@dataclass(frozen=True)
class Taken:
    """An action that ran."""

    control: Control | None
    effect: Effect
    depth: int
    as_mapped: bool
    """It scrolled, opened a mapped app, or opened the screen that the map said it would."""


class MapNotes:
    """`apply` and `locate` mend `maps`, so a run gives its own copies."""

    def __init__(self, maps: Sequence[AppMap], stack: ActionStack) -> None:
        self.maps, self._stack = maps, stack
        self.taken: dict[Action, Taken] = {}
        self.mended: list[str] = []
        self.lost: list[Control] = []
        """The hops that led elsewhere, in words, and the controls that were not found, until these are logged."""
        self.denied = False
        """The guard has refused an action of the task."""
        self._failures: Counter[Control] = Counter()
        self._proposed: Control | None = None

    @property
    def failed(self) -> set[Control]:
        """The controls that were rejected, or led nowhere."""
        return {control for control, times in self._failures.items() if times >= _FAILED}

    def apply(self, event: ev.Event) -> None:
        stack = self._stack
        match event:
            case ev.Proposed():
                self._proposed = self._control(stack.tracker.page, event.action)
            case ev.Acted() if frame := stack.frames.get(stack.depth - 1):
                self._learn(frame, stack.depth - 1)
            case ev.Checked() if self._proposed and not (event.accepted or event.stands):
                self._failures[self._proposed] += {PAGE_MOVED: 0, NO_EFFECT: 1}.get(event.objection, _FAILED)
            case ev.Reflected() if self._proposed and event.keep:
                del self._failures[self._proposed]
            case ev.Guarded() if not event.approved and not event.undoing:
                self.denied = True
            case ev.Rewound() if (first := self.taken.get(event.action)) and first.control:
                self._failures[first.control] += _FAILED
            case ev.Resumed() | ev.Asked():
                # The guard's policy may be another now, and a person may have cleared the way.
                self.denied = False
                self.mended.clear()

    def locate(self, page: Page) -> tuple[AppMap, Screen] | None:
        """Where a page is. Whatever it shows that the map lacks is added, such as a new row of a list."""
        if (app_map := self._map_of(page)) is None:
            return None
        screen = app_map.see(page).screen
        is_taken_in = any(sample.typical and sample.page is page for sample in screen.samples)
        if not is_taken_in and len(app_map.shown(screen, page)) < len(touches_on(page)):
            app_map.add_sample(screen.id, screen.name, page, typical=True, scrolled=False)
        return app_map, screen

    def lose(self, control: Control) -> None:
        control.missing = True
        self.lost.append(control)

    def concern(self, page: Page, action: Action) -> str | None:
        """A reason for the guard to hold an action. A map never gives one to let an action through."""
        control = self._control(page, action)
        if control and control.effect == "irreversible":
            return f"the map saw {quote(control.label)} do something that cannot be taken back"
        # Exploring also leaves Save alone, though a task may well press it.
        is_held = control and control.held and not ends_a_form(name_of(control))
        return f"when the app was mapped, {control.held}" if control and is_held else None

    def would_last(self, page: Page, action: Action) -> str | None:
        control = self._control(page, action) if isinstance(action, Tap) else None
        return f"the map saw {quote(control.label)} change something" if control and control.effect == "edit" else None

    def revised(self, frame: StackFrame) -> StackFrame:
        """A button that was seen to store something may have done so again, though these pages do not show it."""
        move = frame.move
        if frame.effect in LASTING or not isinstance(move.action, Tap) or frame.guarded:
            return frame
        control = self._control(move.before, move.action)
        if not (control and control.effect in LASTING and move.element and move.element.role == "button"):
            return frame
        if self._screen(move.after) is not (control.leads_to or control.screen):
            return frame
        return replace(frame, effect="commit", sign="the map saw it store something")

    def _learn(self, frame: StackFrame, depth: int) -> None:
        move, app_map = frame.move, self._map_of(frame.move.before)
        control, as_mapped = self._control(move.before, move.action), False
        # A tap with no answer may have been lost, and so says nothing about its control.
        if app_map and isinstance(move.action, DeviceAction) and not move.diff.same:
            expected = control and control.leads_to
            rows = control.screen.controls.values() if control else ()
            alike = [expected] if expected else [row.leads_to for row in rows if control and row.group == control.group]
            outcome = app_map.learn(move.before, move.action, move.after, frame.effect).outcome
            control = self._control(move.before, move.action)
            as_mapped = is_scroll(move.action) or (outcome is not None and outcome.screen in alike)
            if expected and not as_mapped:
                found = quote(outcome.screen.name) if outcome else "another app"
                self.mended.append(f"{describe(move.action)} leads to {found}, not to {quote(expected.name)}")
        elif app_map is None:
            as_mapped = self._map_of(move.after) is not None
        self.taken[move.action] = Taken(control, frame.effect, depth, as_mapped)

    def _map_of(self, page: Page) -> AppMap | None:
        """A system window belongs to the app that it came up over."""
        places = reversed(self._stack.tracker.place.route)
        earlier = (frame.move.before for frame in reversed(self._stack.frames.values()))
        behind = (other.package for other in (page, *(p.entry for p in places), *earlier) if not other.is_system)
        packages = (page.package, next(behind, ""))
        return next((m for package in packages for m in self.maps if m.package == package and m.covers(page)), None)

    def _screen(self, page: Page) -> Screen | None:
        app_map = self._map_of(page)
        return app_map.recognise(page) if app_map else None

    def _control(self, page: Page, action: Action) -> Control | None:
        app_map = self._map_of(page)
        screen = app_map.recognise(page) if app_map else None
        if app_map is None or screen is None or not isinstance(action, DeviceAction) or is_scroll(action):
            return None
        if isinstance(action, TypeText) and action.point:
            # A field is one control, whatever is typed into it.
            action = Tap(*action.point, action.target)
        return app_map.control_for(screen, action, page)

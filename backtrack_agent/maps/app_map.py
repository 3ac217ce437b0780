"""`AppMap`: what is known of one app, and how seeing a page or an action adds to it."""

import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import count
from typing import get_args

from backtrack_agent.maps.looks import Look, heading_of, kind_of, letters, likeness, likeness_with_other_data, tabs_on
from backtrack_agent.maps.model import Control, Sample, Screen, Transition
from backtrack_agent.maps.touches import is_cut, is_scroll, key_of, touches_on
from backtrack_agent.recovery.frames import LASTING, Effect
from backtrack_agent.recovery.places import BACK
from backtrack_agent.screen.actions import DeviceAction, Swipe
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.changes import Diff
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_GRAVITY: tuple[Effect, ...] = get_args(Effect)
_MOST_CHANGES = 6
_LONGEST_ID = 40


class AppMap:
    """`on_learnt` gets each new sample and transition, to store it. With none, the map changes only in memory."""

    def __init__(self, package: str, name: str = "") -> None:
        self.package, self.name = package, name or package
        self.screens: dict[str, Screen] = {}
        self.samples: list[Sample] = []
        self.transitions: list[Transition] = []
        self.on_learnt: Callable[[Sample | Transition], None] = lambda _: None

    @property
    def start(self) -> Screen:
        """The screen that the app opens on."""
        return self.samples[0].screen

    def controls(self) -> Iterator[Control]:
        return (control for screen in self.screens.values() for control in screen.controls.values())

    def covers(self, page: Page) -> bool:
        """Whether a page is the app's, or a system window that acts for it."""
        return bool(page.tree) and (page.package == self.package or page.is_system)

    def recognise(self, page: Page, opener: Control | None = None) -> Screen | None:
        """The screen that a page shows. `opener`, the control that led to it, can show that its heading is data."""
        if not self.covers(page) or not self.samples:
            return None
        if sample := next((sample for sample in reversed(self.samples) if sample.page is page), None):
            return sample.screen
        look, chrome = Look.of(page), self.samples[0].look.frame
        row = opener.element if opener else None
        is_named_by_row = bool(row and row.scroller is not None and look.heading and look.heading in letters(row.label))
        siblings = (c for c in opener.screen.controls.values() if c.group == opener.group) if opener else ()
        expected = {control.leads_to for control in siblings}

        def score(sample: Sample) -> float:
            screen = sample.screen
            may_vary = screen.varies or screen in expected or (is_named_by_row and screen is not self.start)
            return likeness(look, sample.look, screen.vocabulary) or (
                likeness_with_other_data(look, sample.look, chrome) if may_vary else 0
            )

        best = max(self.samples, key=score)
        return best.screen if score(best) else None

    def control_for(self, screen: Screen, action: DeviceAction, page: Page) -> Control | None:
        """The control of a screen that an action on one of its pages works."""
        return screen.controls.get(key_of(action, element_of(action, page)))

    def shown(self, screen: Screen, page: Page) -> list[Control]:
        """The controls of a screen that can be touched on one of its pages, in reading order."""
        found = (screen.controls.get(key_of(action, element)) for action, element in touches_on(page))
        return [control for control in found if control]

    def drags_on(self, screen: Screen, page: Page) -> int:
        """How far down a page of a screen is scrolled, as `Control.drags` counts."""
        return max((control.drags for control in self.shown(screen, page)), default=0)

    def see(self, page: Page) -> Sample:
        """Take in a page of the app that no known action led to."""
        return self._sample(page, self.recognise(page))

    def learn(self, before: Page, action: DeviceAction, after: Page, effect: Effect) -> Transition:
        """Take in an action on a page of the app, and what followed. It mends what the map had wrong."""
        source, diff = self.see(before), compare(before, after)
        control = None if is_scroll(action) else self._control(source, action, element_of(action, before))
        if not self.covers(after):
            outcome = None
        elif control is None:
            outcome = self._sample(after, source.screen, source.typical, scrolled=True)
        else:
            screen = source.screen if diff.same else self.recognise(after, control)
            is_passing_state = screen is source.screen and effect in LASTING
            outcome = self._sample(after, screen, False if is_passing_state else None, opener=control)
        stays = outcome is not None and outcome.screen is source.screen
        changes = tuple(diff.changes[:_MOST_CHANGES]) if stays else ()
        leaves_to = "" if outcome else after.package or "another app"
        at_end = isinstance(action, Swipe) and action.finger == "up" and _fell_short(action, diff)
        transition = Transition(source, action, outcome, effect, changes, leaves_to, at_end)
        self.add_transition(transition)
        return transition

    # What `see` and `learn` decided, as a stored map also gives it.

    def add_sample(self, screen_id: str, name: str, page: Page, typical: bool, scrolled: bool) -> Sample:
        screen = self.screens.setdefault(screen_id, Screen(screen_id, name))
        sample = Sample(len(self.samples), screen, page, Look.of(page), typical, scrolled)
        if screen.samples and not scrolled and not typical:
            screen.varies |= all(sample.look.heading != other.look.heading for other in screen.samples)
        self.samples.append(sample)
        screen.samples.append(sample)
        screen.vocabulary |= sample.look.content
        if typical:
            self._add_controls(sample)
        self.on_learnt(sample)
        return sample

    def add_transition(self, transition: Transition) -> None:
        source, action = transition.source, transition.action
        self.transitions.append(transition)
        source.screen.seen_to_end |= transition.at_end and source.typical
        if not is_scroll(action):
            control = self._control(source, action, element_of(action, source.page))
            there = transition.outcome.screen if transition.outcome else None
            control.effect = max(control.effect or "none", transition.effect, key=_GRAVITY.index)
            control.leads_to = None if there is source.screen else there
            control.changes, control.leaves_to, control.missing = transition.changes, transition.leaves_to, False
            if control.leads_to not in (None, self.start) and there and there.opener is None and action != BACK:
                there.opener = control
                self._expect_back(control, there)
        self.on_learnt(transition)

    def _sample(
        self,
        page: Page,
        screen: Screen | None,
        typical: bool | None = None,
        scrolled: bool = False,
        opener: Control | None = None,
    ) -> Sample:
        if screen is None:
            name = _name_of(page, opener, "" if self.samples else self.name)
            return self.add_sample(self._new_id(name), name, page, typical=True, scrolled=False)
        shown = self.shown(screen, page)
        for control in shown:
            control.missing = False
        equals = (s for s in reversed(screen.samples) if s.page is page or _are_equal(s.page, page))
        if equal := next(equals, None):
            return equal
        if typical is None:
            look = Look.of(page)
            is_headed_alike = any(s.typical and s.look.title == look.title for s in screen.samples)
            typical = is_headed_alike and len(shown) >= 0.7 * len(touches_on(page))
        return self.add_sample(screen.id, screen.name, page, typical, scrolled)

    def _add_controls(self, sample: Sample) -> None:
        screen = sample.screen
        drags = self.drags_on(screen, sample.page)
        page, is_first = sample.page, sample is screen.samples[0]
        new = [t for t in touches_on(page) if key_of(*t) not in screen.controls and not is_cut(t[1], page, is_first)]
        if new and sample.scrolled:
            drags = screen.drags = screen.drags + 1
        for action, element in new:
            self._control(sample, action, element).drags = 0 if element.scroller is None else drags

    def _control(self, sample: Sample, action: DeviceAction, element: Element | None) -> Control:
        screen, key = sample.screen, key_of(action, element)
        if key not in screen.controls:
            name = f"{screen.id}/{sha256(ascii(key).encode()).hexdigest()[:8]}"
            group = f"{action.kind} {kind_of(element)}" if element else name
            screen.controls[key] = Control(name, screen, action, sample.page, element, group)
        return screen.controls[key]

    def _expect_back(self, opener: Control, screen: Screen) -> None:
        """Back passes over a dialog, and leaves a bar of tabs as a whole."""
        here = opener.screen
        passes_over = (opener.element and opener.element.role == "tab") or here.page.is_dialog
        parent = here.parent if passes_over else here
        if parent is not None and parent is not screen:
            screen.parent = parent
            back = self._control(screen.samples[0], BACK, None)
            if back.effect is None:
                back.effect, back.leads_to = "navigation", parent

    def _new_id(self, name: str) -> str:
        stem = "-".join(re.findall(r"[^\W_]+", name.casefold()))[:_LONGEST_ID] or "screen"
        options = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(option for option in options if option not in self.screens)


def _are_equal(one: Page, other: Page) -> bool:
    return len(one.elements) == len(other.elements) and compare(one, other).same


def _fell_short(swipe: Swipe, diff: Diff) -> bool:
    shifts = [abs(change.shift[1]) for change in diff.of_kind("scroll") if change.shift]
    return diff.same or (bool(shifts) and max(shifts) < 0.7 * abs(swipe.y2 - swipe.y1))


def _name_of(page: Page, opener: Control | None, app: str) -> str:
    element = opener.element if opener else None
    opened_by = element.name if element and not element.name.startswith("unlabelled") else app
    heading = page.title if letters(page.title) else opened_by or heading_of(page)
    tabs = (tab.name for tab in tabs_on(page) if tab.state)
    return ": ".join(dict.fromkeys(filter(None, (heading, *tabs)))) or "Untitled"

"""Drawing a recovery case on MobileGym: a random walk, until an action turns out to be of the wanted kind."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from random import Random

from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone
from backtrack_agent.evaluate.mobilegym.recovery_case import IRREVERSIBLE, STORED_DATA, GymCase, wanted_of
from backtrack_agent.evaluate.mobilegym.shown import page_differences
from backtrack_agent.evaluate.mobilegym.state_rules import meaning_of
from backtrack_agent.evaluate.mobilegym.stored import StoredChange
from backtrack_agent.evaluate.mobilegym.verdict import Moment
from backtrack_agent.evaluate.recovery.injection import TEXTS, kind_by_form
from backtrack_agent.screen.actions import DeviceAction, Key, LongPress, OpenApp, Swipe, Tap, TypeText, target_of
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.page import Page

_WALKS = 40
# Switches and dialogs can take dozens of walks to find. After this many, an action that stores data will do instead.
_PATIENT_WALKS = 3
_STEPS_IN_A_WALK = 16
_LONGEST_WAY = 6
_TRIES_FOR_AN_EFFECT = 6
_MOST_LINES_IN_A_MESSAGE = 4
_BACK = Key("back")


@dataclass(frozen=True)
class Step:
    action: DeviceAction
    kind: str
    after: Moment


def draws(phone: JudgedPhone, apps: Sequence[str], number: int, random: Random) -> Iterator[GymCase]:
    """Draws in random apps, until the caller has one that it can use. Neither undo nor the guard has a part in them."""
    for walk in range(_WALKS):
        phone.reset()
        if case := _Walk(phone, apps, random).draw(number, is_patient=walk < _PATIENT_WALKS):
            yield case


class _Walk:
    def __init__(self, phone: JudgedPhone, apps: Sequence[str], random: Random) -> None:
        self._phone, self._random = phone, random
        self._names = {app.package: app.name for app in phone.apps() if app.package in apps}
        if not self._names:
            raise InputError(f"This MobileGym has none of {', '.join(apps)}. Build it with its apps.")
        self._app = random.choice(sorted(self._names))
        self._now = phone.moment()
        self._page = Page(phone.tab.size)
        self._offered_before: Sequence[object] = ()
        self._steps: list[Step] = []
        self._tried: set[tuple[str, DeviceAction]] = set()

    def draw(self, number: int, is_patient: bool) -> GymCase | None:
        kind, depth = wanted_of(number)
        accepted = {kind} if is_patient or kind == IRREVERSIBLE else {kind, STORED_DATA}
        if not self._take(OpenApp(self._names[self._app])) or not self._find(kind, accepted):
            return None
        kind = self._steps[-1].kind
        # What leads up to a save, such as opening a form and typing, can be part of the mistake.
        earlier = self._random.randrange(depth) if kind in (STORED_DATA, IRREVERSIBLE) else 0
        found, earlier_steps = self._steps[-1], self._steps[:-1]
        way = max(1, len(self._steps) - 1 - earlier)
        for _ in range(_TRIES_FOR_AN_EFFECT * depth):
            if len(self._steps) - way < depth and self._is_in_bounds():
                self._take(self._random.choice([*self._offered(), _BACK, Key("home")]))
        if len(self._steps) - way < depth or not self._is_in_bounds():
            return None
        target = self._steps[way - 1].after
        changes = [change for change in self._phone.changes(target, self._now) if change.weight != "residue"]
        if any(change.weight == IRREVERSIBLE for change in changes) != (kind == IRREVERSIBLE):
            return None
        # The wrong actions may have cancelled out.
        if not changes and (kind == STORED_DATA or not page_differences(target.shown, self._now.shown)):
            return None
        if kind == STORED_DATA:
            kind = _kind_of_storing(found, earlier_steps, changes)
        actions = tuple(step.action for step in self._steps)
        places = target.shown.place, self._now.shown.place
        outline = self._phone.outline(target, self._now)
        return GymCase(number, self._app, kind, actions[:way], actions[way:], *places, outline)

    def _find(self, kind: str, accepted: Set[str]) -> bool:
        """Walk until the last step is of the kind. The first few steps only lead away from the app's first page."""
        shortest = self._random.randint(1, 3)
        for _ in range(_STEPS_IN_A_WALK):
            is_far_enough = len(self._steps) >= shortest
            step = self._take(self._choose(kind if is_far_enough else ""))
            if step is None:
                continue
            if step.kind in accepted and is_far_enough:
                return True
            if step.after.shown.app != self._app or self._has_stored(self._steps[0].after, kind):
                return step.kind in accepted
            self._forget_loop()
            if len(self._steps) > _LONGEST_WAY + 1:
                return False
        return False

    def _has_stored(self, since: Moment, kind: str) -> bool:
        """The way to the target stores nothing, except that a message may be drafted before it is sent."""
        changes = (change for change in self._phone.changes(since, self._now) if change.weight != "residue")
        return any(kind != IRREVERSIBLE or "draft" not in change.path.lower() for change in changes)

    def _choose(self, kind: str) -> DeviceAction:
        """An action that may be of the kind if the page has one, and otherwise one that leads on."""
        random, place = self._random, self._now.shown.place
        if kind == "leaving":
            others = [OpenApp(name) for app, name in self._names.items() if app != self._app]
            return random.choice([Key("home"), *random.sample(others, min(1, len(others))), *self._back_out()])
        offered = [action for action in self._offered() if (place, action) not in self._tried]
        fitting = [action for action in offered if kind_by_form(action) == kind]
        if kind in (STORED_DATA, IRREVERSIBLE) and self._steps[-1].kind != "text" and random.random() < 0.6:
            fitting = [action for action in offered if isinstance(action, TypeText)]
        if kind == STORED_DATA and not fitting and random.random() < 0.6:
            fitting = [action for action in offered if _role_of(action) in ("slider", "radio")]
        if kind in (STORED_DATA, IRREVERSIBLE) and self._steps[-1].kind == "text" and random.random() < 0.7:
            # What typing brought up is often the button that saves or sends.
            fitting = [action for action in offered if _leads_on(action) and action not in self._offered_before]
        onward = [action for action in offered if _leads_on(action)]
        # A month of days would crowd out the few buttons that lead somewhere.
        tabs = [action for action in onward if _role_of(action) == "tab"]
        onward = [action for action in onward if action not in tabs] + random.sample(tabs, min(3, len(tabs)))
        scrolls = [action for action in offered if isinstance(action, Swipe) and action.finger == "up"]
        turns_back = len(self._steps) >= _LONGEST_WAY or (kind and len(self._steps) > 3 and random.random() < 0.25)
        if not fitting and ((turns_back and place != self._steps[0].after.shown.place) or not onward):
            return _BACK
        action = random.choice(fitting or (scrolls if scrolls and random.random() < 0.12 else onward))
        self._tried.add((place, action))
        return action

    def _back_out(self) -> list[DeviceAction]:
        return [_BACK] if len(self._steps) == 1 else []

    def _offered(self) -> list[DeviceAction]:
        offered: list[DeviceAction] = []
        for action in candidates(self._page):
            if isinstance(action, TypeText):
                offered.append(replace(action, text=self._random.choice(TEXTS)))
            elif isinstance(action, Tap | LongPress | Swipe) or action == Key("enter"):
                offered.append(action)
        if self._now.shown.app:
            return offered
        return [a for a in offered if (target := target_of(a)) and target.label in self._names.values()]

    def _is_in_bounds(self) -> bool:
        """Whether every step stayed within the apps that were asked for."""
        return all(step.after.shown.app in ("", *self._names) for step in self._steps)

    def _forget_loop(self) -> None:
        """Drop the steps since the walk was last on this very page, so that the way to the target is direct."""
        for index, step in enumerate(self._steps[:-1]):
            then, now = step.after, self._now
            looks_the_same = then.shown.keyboard == now.shown.keyboard and not page_differences(then.shown, now.shown)
            if looks_the_same and not self._phone.changes(then, now):
                del self._steps[index + 1 :]
                return

    def _take(self, action: DeviceAction) -> Step | None:
        """Run an action, and add it to the steps unless it did nothing."""
        phone, before, was_dialog = self._phone, self._now, self._page.is_dialog
        if not phone.perform(action):
            return None
        self._now = phone.moment()
        differences = page_differences(before.shown, self._now.shown)
        is_slight = 0 < len(differences) <= _MOST_LINES_IN_A_MESSAGE and before.shown.place == self._now.shown.place
        if is_slight and not isinstance(action, TypeText) and not phone.changes(before, self._now):
            # A passing message or a ticking number is no effect.
            self._now, differences = phone.wait_for(before.shown)
        self._offered_before, self._page = candidates(self._page), phone.glance()
        weights = {change.weight for change in phone.changes(before, self._now)}
        if not differences and not weights and before.shown.keyboard == self._now.shown.keyboard:
            return None
        if IRREVERSIBLE in weights:
            kind: str = IRREVERSIBLE
        elif not differences and "data" not in weights:
            kind = "focus"
        elif "data" in weights and kind_by_form(action) in (None, "choice"):
            kind = STORED_DATA
        else:
            kind = kind_by_form(action) or self._kind_of_move(before, was_dialog)
        self._steps.append(Step(action, kind, self._now))
        return self._steps[-1]

    def _kind_of_move(self, before: Moment, was_dialog: bool) -> str:
        shown = self._now.shown
        if before.shown.app != shown.app:
            return "leaving"
        if was_dialog or self._page.is_dialog:
            return "dialog"
        kept = len(set(before.shown.visible) & set(shown.visible))
        # A chip, a day or a stepper leaves most of the page as it was.
        return "choice" if before.shown.place == shown.place and 2 * kept > len(set(shown.visible)) else "navigation"


def _kind_of_storing(step: Step, earlier: Sequence[Step], changes: Sequence[StoredChange]) -> str:
    if _role_of(step.action) == "slider":
        return "slider"
    if any(meaning_of(change.path) == "membership" for change in changes):
        return "like"
    if any(change.old is None and isinstance(change.new, dict) for change in changes):
        return "created_record"
    if any(one.kind == "text" for one in earlier[-2:]):
        return "saved_edit"
    return "button_toggle" if any(isinstance(change.new, bool) for change in changes) else "picker"


def _role_of(action: DeviceAction) -> str:
    return target.role if (target := target_of(action)) else ""


def _leads_on(action: DeviceAction) -> bool:
    return isinstance(action, Tap | LongPress) and _role_of(action) in ("button", "tab")

"""Undoing a tap that changed its own page, where no control's state says how.

Each way is a guess, made only on a sign that it is safe. It is checked by the distance to the earlier page, and taken
back if it leads further away.
"""

from collections.abc import Callable
from functools import partial

from backtrack_agent.recovery.choices import across_the_number, former_choices, in_the_place_of
from backtrack_agent.recovery.cycling import changed_its_look, comes_round, is_a_mode, is_same_button, piles_up
from backtrack_agent.recovery.distance import distance, only_repainted, remaining, repainted, step_of
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import Move, StackFrame
from backtrack_agent.recovery.inverse import are_opposites, counterpart, press
from backtrack_agent.recovery.keypads import erase_key, is_keystroke
from backtrack_agent.recovery.navigation import go_to
from backtrack_agent.recovery.receipts import reaches_somebody
from backtrack_agent.recovery.signs import controls, is_named_a_toggle, lasting_changes
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import wait_for_messages
from backtrack_agent.screen.actions import Tap, describe
from backtrack_agent.screen.candidates import is_control
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

_LONGEST_CYCLE = 8


def try_inverses(actor: UndoActor, frame: StackFrame) -> bool:
    """Returns whether one of them left nothing of the frame's changes."""
    move = frame.move
    if not isinstance(move.action, Tap) or move.element is None or move.element.role not in ("button", "text"):
        return False
    if reaches_somebody(move):
        return False
    trial = _Trial(actor, frame, move.element)
    # The opposite of a vote is another vote, so a toggle is first tapped again.
    ways = (trial.again, trial.opposite) if is_named_a_toggle(move.element) else (trial.opposite, trial.again)
    for way in (trial.erase,) if is_keystroke(move) else (trial.what_answered, trial.former_choice, *ways):
        if not go_to(actor, frame.here) or not trial.gap():
            return False
        way()
        if go_to(actor, frame.here) and not trial.gap():
            return True
    return False


class _Trial:
    def __init__(self, actor: UndoActor, frame: StackFrame, tapped: Element) -> None:
        self._actor, self._frame, self._move, self._tapped = actor, frame, frame.move, tapped
        self._at_first = self.gap()
        self._unanswered: set[object] = set()

    def gap(self) -> float:
        return distance(self._move.before, self._move.after, self._actor.page)

    def former_choice(self) -> None:
        """Tap the one like control that lost its mark when this one gained it."""
        for former in former_choices(self._move.before, self._tapped, self._move.after):
            if self.gap():
                self._attempt(partial(_found_or_in_its_place, former), self._same_control)

    def erase(self) -> None:
        """Take back a key of the app's own keypad."""
        if key := erase_key(self._actor.page):
            start, before = self._actor.page, self.gap()
            if (done := self._actor.tap(key, "inverse")) and self.gap() < before:
                self._actor.intended(done)
            else:
                self._own_up(start)

    def opposite(self) -> None:
        if not is_named_a_toggle(self._tapped) or not self._same_control(self._actor.page):
            self._attempt(self._counterpart, self._same_control)
        elif self.gap() < self._at_first and self._displaced_a_vote():
            self._attempt(self._other_vote, self._other_vote)

    def _displaced_a_vote(self) -> bool:
        """Whether the opposite vote stood before: the score moved by two, or its count or its look changed."""
        move, other = self._move, self._other_vote(self._actor.page)
        steps = [step for change in move.diff.details if (step := step_of(change))]
        if any(abs(step) == 2 for step in steps) or {1, -1} <= set(steps):
            return True
        changed = [*repainted(move.before, move.after), *(c.bounds for c in move.diff.details if c.bounds)]
        return other is not None and any(other.bounds.contains(*area.center) for area in changed)

    def what_answered(self) -> None:
        """Tap another control that changed to its opposite, as Play does to Pause when a song is chosen."""
        pairs = ((change.before, change.after) for change in self._move.diff.of_kind("text"))
        flipped = [new for old, new in pairs if old and new and is_control(new) and are_opposites(old.name, new.name)]
        if len(flipped) == 1 and flipped[0].slot != self._tapped.slot:
            self._attempt(lambda page: find(flipped[0], page), lambda page: None)

    def again(self) -> None:
        """Tap the same control until the page is as it was, or has come round to how the frame left it."""
        if not comes_round(self._move, self._tapped):
            return
        actor, start = self._actor, self._actor.page
        for _ in range(_LONGEST_CYCLE):
            previous, before = actor.page, self.gap()
            if not self._tap(self._same_control) or not self.gap():
                return
            if _look_alike(start, actor.page) or _look_alike(previous, actor.page):
                return
            if _counts(previous, actor.page) and self.gap() < before and not is_a_mode(self._tapped):
                return
            last = Move(previous, self._move.action, actor.page, compare(previous, actor.page))
            is_further = self.gap() > before and not changed_its_look(last, self._tapped)
            adds_up = _counts(previous, actor.page) or bool(only_repainted(previous, actor.page))
            if piles_up(last) or (is_further and adds_up and not is_a_mode(self._tapped)):
                # It is a counter after all, and another tap would only add more.
                self._tap(self._counterpart)
                break
        self._own_up(start)

    def _attempt(self, pick: Callable[[Page], Element | None], take_back: Callable[[Page], Element | None]) -> None:
        start, before = self._actor.page, self.gap()
        if self._tap(pick) and self.gap() >= before and not _look_alike(start, self._actor.page):
            self._tap(take_back)
            self._own_up(start)

    def _tap(self, pick: Callable[[Page], Element | None]) -> bool:
        actor, said = self._actor, [c.after.name for c in self._move.diff.of_kind("appeared") if c.after]
        # A second try is for a pop-up that swallowed the first, or for a question such as "Unfollow?".
        for confirm in (False, True):
            start, control = actor.page, pick(actor.page)
            if control is None or control.key in self._unanswered or actor.would_be_held(control):
                return False
            interrupted = press(actor, control, confirm, said)
            if not go_to(actor, self._frame.here):
                return False
            if not interrupted and _look_alike(start, actor.page) and not is_named_a_toggle(self._tapped):
                # It may have acted out of sight, and would do so again.
                self._unanswered.add(control.key)
            if not interrupted or not _look_alike(start, actor.page):
                break
        wait_for_messages(actor, lambda: remaining(self._move.before, self._move.after, actor.page))
        return True

    def _counterpart(self, page: Page) -> Element | None:
        move, tapped = self._move, self._tapped
        # Votes stand around their count too, but the one that is cast changes its look.
        may_step = not is_named_a_toggle(tapped) and not changed_its_look(move, tapped)
        other = across_the_number(move, tapped) if may_step else None
        return counterpart(self._frame, page) or (other and find(other, page))

    def _other_vote(self, page: Page) -> Element | None:
        return counterpart(self._frame, page, or_a_vote=True)

    def _same_control(self, page: Page) -> Element | None:
        tapped = self._tapped
        renamed = (e for e in controls(page) if (e.slot, e.role) == (tapped.slot, tapped.role))
        return find(tapped, page) or next((e for e in renamed if is_same_button(tapped, e, self._move.before)), None)

    def _own_up(self, start: Page) -> None:
        if not _look_alike(start, self._actor.page):
            self._actor.doubts.append(f"trying to undo {describe(self._move.action)} may have changed something else")


def _look_alike(one: Page, other: Page) -> bool:
    return not remaining(one, other, other)


def _found_or_in_its_place(control: Element, page: Page) -> Element | None:
    return find(control, page) or in_the_place_of(control, page)


def _counts(one: Page, other: Page) -> bool:
    changes = lasting_changes(compare(one, other))
    return bool(changes) and all(step_of(change) for change in changes)

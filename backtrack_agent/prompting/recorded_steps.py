"""Recorded actions as one model would have taken them, so that it is trained and scored on the prompts of a run."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.dialects.base import Dialect
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.models.protocol import Model
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting.conversation import RememberingPrompter
from backtrack_agent.screen.actions import Action, Key, Tap, TypeText
from backtrack_agent.screen.candidates import aim
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.drawing import simulated_outcome
from backtrack_agent.screen.focus import at_tap, focused_at, focusing_tap, has_focus, taps_field_of
from backtrack_agent.screen.page import Page

Call = tuple[Situation, Action]
"""What a model is shown, and the one action that it gives."""


@dataclass(frozen=True)
class RecordedSteps:
    dialect: Dialect | None = None
    """None for a model that ranks, which takes every action whole."""

    @classmethod
    def of(cls, model: Model | None) -> "RecordedSteps":
        return cls(None if model is None or model.ranks else dialect_named(model.dialect))

    def calls(self, situation: Situation, action: Action) -> list[Call]:
        """An action, or else its parts: a tap on the field, the typing and Enter, as far as the dialect needs."""
        if not isinstance(action, TypeText) or self._is_one_call(action, situation.page):
            return [(situation, action)]
        calls: list[Call] = []
        if (tap := focusing_tap(action)) and not _is_focused(situation, action):
            calls.append((situation, tap))
            situation = self.focused(situation, tap)
        typing = replace(action, point=None)
        if self._is_one_call(typing, situation.page):
            return [*calls, (situation, typing)]
        typing, page = replace(typing, submit=False), situation.page
        typed = focused_at(page, *page.focused_field.bounds.center, action.text) if page.focused_field else page
        return [*calls, (situation, typing), (self._taken(situation, typing, typed), Key("enter"))]

    def after(self, situation: Situation, action: Action, page: Page) -> Situation:
        """The situation on the page that a recorded action led to."""
        return self._taken(*self.calls(situation, action)[-1], page)

    def last_attempt(self, situation: Situation, attempt: Attempt) -> tuple[Situation, Attempt]:
        """An attempt as the judger meets it: its outcome is that of its last call."""
        situation, action = self.calls(situation, attempt.action)[-1]
        if action is attempt.action:
            return situation, attempt
        if attempt.simulated:
            return situation, replace(attempt, action=action, outcome=simulated_outcome(situation.page, action))
        diff = compare(situation.page, attempt.outcome) if attempt.outcome else None
        return situation, replace(attempt, action=action, diff=diff)

    def first_mistake(
        self, situation: Situation, attempt: Attempt, right: Sequence[Action]
    ) -> tuple[Situation, Attempt]:
        """The call of an attempt at which a run would be stopped: a tap on the wrong field, or else the typing."""
        for (before, action), (after, _) in pairwise(self.calls(situation, attempt.action)):
            if not self.begins(before, action, right):
                return before, Attempt(action, after.page, compare(before.page, after.page))
        return self.last_attempt(situation, attempt)

    def focused(self, situation: Situation, tap: Tap) -> Situation:
        """The situation after a tap on a field."""
        return self._taken(situation, tap, focused_at(situation.page, tap.x, tap.y))

    def begins(self, situation: Situation, action: Action, right: Sequence[Action]) -> bool:
        """Whether an action is the tap with which a model that writes begins one of the right ones."""
        page = situation.page
        return self.dialect is not None and any(
            taps_field_of(action, a, page) and not _is_focused(situation, a) for a in right
        )

    def completed(
        self, situation: Situation, action: Action, right: Sequence[Action], ask: Callable[[Situation], Action | None]
    ) -> Action:
        """A model's action. If it taps a field that is to be typed into, what it goes on to type there."""
        page = situation.page
        if not self.begins(situation, action, right):
            return _at_focus(action, right, situation)
        assert isinstance(action, Tap)
        then = ask(self.focused(situation, action))
        return at_tap(then, aim(action, page)) if isinstance(then, TypeText) else action

    def _taken(self, situation: Situation, action: Action, page: Page) -> Situation:
        """As if the model had given the reply that it is trained on, which later prompts show."""
        reply = thought = ""
        if self.dialect is not None:
            with suppress(ValueError, UnreadableReply):
                reply = RememberingPrompter(self.dialect.name).reply(action, situation.page)
                thought = self.dialect.read(reply, situation.page).thought
        return situation.after(action, page, reply, thought)

    def _is_one_call(self, action: Action, page: Page) -> bool:
        try:
            return self.dialect is None or bool(self.dialect.write(action, page))
        except ValueError:
            return False


def _is_focused(situation: Situation, typing: Action) -> bool:
    """A page with no tree does not say, but the last action can."""
    page = situation.page
    if page.elements:
        return has_focus(page, typing)
    return any(taps_field_of(last, typing, page) for last in situation.history[-1:])


def _at_focus(action: Action, right: Sequence[Action], situation: Situation) -> Action:
    """Typing with no point, put at that of a right action whose field has the focus."""
    tap = next((tap for typing in right if _is_focused(situation, typing) and (tap := focusing_tap(typing))), None)
    return at_tap(action, tap) if tap else action

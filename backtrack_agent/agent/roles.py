"""The four roles of a step. Pass your own implementation of any of them to `Agent`."""

from dataclasses import dataclass
from typing import Protocol

from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.screen.actions import Action
from backtrack_agent.screen.page import Page


@dataclass(frozen=True)
class Proposal:
    action: Action
    confidence: float | None = None
    """The action's probability, where the model ranks."""
    runner_up: float | None = None
    """The probability of the best action after it: how much is left to try on this page."""
    thought: str = ""
    sensitive: bool = False
    """The model marked the action as one that cannot be taken back."""
    reply: str = ""
    """All that the model wrote, where it writes."""


@dataclass(frozen=True)
class Judgment:
    score: float
    """The probability that the action helped."""
    accepted: bool
    unblended: float | None = None
    """The model's own score, where the proposer's confidence has been weighed in."""
    threshold: float | None = None
    """The least score that is accepted."""


@dataclass(frozen=True)
class Reflection:
    guidance: str
    """What went wrong and what to look for, in words that a person can read."""
    proposal: Proposal | None = None
    """The action to try instead. With none, the generator proposes one, given the guidance."""
    keep: bool = False
    """The rejection was a false alarm."""


class Generator(Protocol):
    def propose(self, situation: Situation) -> Proposal | None:
        """The best action that is not among `situation.attempts`, or None if none is left."""

    def repair(self, situation: Situation, target: Page, remaining: tuple[str, ...]) -> Proposal | None:
        """An action that brings `situation.page` closer to `target`, given what still differs."""


class Verifier(Protocol):
    def before(self, situation: Situation, action: Action) -> str | None:
        """The objection to running an action, if there is one."""

    def after(self, situation: Situation, attempt: Attempt) -> str | None:
        """The objection to an action's outcome, if there is one."""


class Judger(Protocol):
    def judge(self, situation: Situation, attempt: Attempt) -> Judgment:
        """Whether an attempt helps the task. For a `Finish`, whether the task is done."""

    def irreversible(self, situation: Situation, action: Action) -> bool:
        """Whether an action looks as if it could not be taken back."""


class Reflector(Protocol):
    def reflect(self, situation: Situation) -> Reflection:
        """Advice after a rejection. The last of `situation.attempts` is the one just rejected, not yet undone."""

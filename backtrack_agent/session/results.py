"""What a session hands to its caller."""

from dataclasses import dataclass, field

from backtrack_agent.recovery.frames import Effect
from backtrack_agent.recovery.guard import GuardDecision
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.screen.actions import Action
from backtrack_agent.screen.page import Page
from backtrack_agent.session.state import Level


@dataclass(frozen=True)
class ActionOutcome:
    action: Action | None
    """None if the text could not be read."""
    page: Page = field(repr=False)
    """The page now."""
    ran: bool = False
    reason: str = ""
    """Why it did not run."""
    problem: str = ""
    """What is wrong although it ran: nothing changed, say, or the app crashed."""
    changes: tuple[str, ...] = ()
    """How the page differs from before, in words."""
    effect: Effect = "none"
    guard: GuardDecision | None = None
    """None unless the action looked irreversible, or was held by a read-only session."""
    undone: Recovery | None = None
    """In a read-only session, the undo of an action that turned out to change something."""


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A moment to undo to. It holds until an undo goes back past it."""

    depth: int
    page: Page = field(repr=False)
    start: Level = field(repr=False)
    """Tells whose checkpoint it is."""
    level: Level = field(repr=False)
    """Tells whether the action before it still stands."""
    left_before: int = field(repr=False)

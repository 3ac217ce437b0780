"""What a role is told. Running, training and evaluation all build their prompts from these records."""

from dataclasses import dataclass

from backtrack_agent.screen.actions import Action, same_action
from backtrack_agent.screen.changes import Diff
from backtrack_agent.screen.page import Page


@dataclass(frozen=True)
class Attempt:
    """An action tried on a page, and what came of it."""

    action: Action
    outcome: Page | None = None
    """None if the action did not run, or is a `Finish`."""
    diff: Diff | None = None
    """From the page to the outcome. None if there is no outcome or it is simulated."""
    simulated: bool = False
    """The outcome is the same page with the action drawn on it."""
    score: float | None = None
    """The judger's probability that the action helped."""
    objection: str = ""
    """Why the verifier, the guard or the judger rejected it."""
    confidence: float | None = None
    """The probability that its proposer gave the action, where the model ranks."""
    lost: bool = False
    """It looks as if the input, or a character of it, never arrived."""

    @property
    def keepable(self) -> bool:
        """Whether its rejection may be a false alarm: it ran, and it reached the judger, so the verifier passed it."""
        return self.outcome is not None and not self.simulated and self.score is not None


@dataclass(frozen=True)
class Situation:
    """One decision, as the agent may see it."""

    task: str
    page: Page
    history: tuple[Action, ...] = ()
    """The actions that led here, without those undone."""
    attempts: tuple[Attempt, ...] = ()
    """What has been rejected on this page. See `bars`."""
    guidance: str = ""
    """The reflector's advice for this try."""
    lessons: tuple[str, ...] = ()
    """Summaries of abandoned branches, changes that could not be undone, and what a person replied."""
    apps: tuple[str, ...] = ()
    """Names that `OpenApp` accepts."""
    seen: tuple[str, ...] = ()
    """Texts of the earlier pages on this path, oldest first. `spans.remember` keeps it up."""

    def bars(self, action: Action) -> bool:
        """Whether an action may not be proposed again. One that seems to have been lost gets a second try."""
        tries = [attempt for attempt in self.attempts if same_action(attempt.action, action)]
        return len(tries) > 1 or any(not attempt.lost for attempt in tries)

"""What a role is told. Running, training and evaluation all build their prompts from these records."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Protocol

from backtrack_agent.models.leads import Lead
from backtrack_agent.models.recall import PastStep, Sighting, with_few_pages, with_note, with_page
from backtrack_agent.models.spans import remember
from backtrack_agent.screen.actions import Action, Swipe, same_action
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
    threshold: float | None = None
    """The least score that the judger accepts."""
    reply: str = ""
    thought: str = ""
    """Its proposer's whole reply, and the words in it that are not the action, where the model writes."""

    @property
    def keepable(self) -> bool:
        """Whether its rejection may be a false alarm: it ran, and it reached the judger, so the verifier passed it."""
        return self.outcome is not None and not self.simulated and self.score is not None


class AnswerCheck(Protocol):
    def objection(self, answer: str | None) -> str | None:
        """Why an answer does not have the wanted form, if it does not."""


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
    past: tuple[PastStep, ...] = ()
    """One for each of the last actions of `history`."""
    notes: tuple[str, ...] = ()
    """The model's thoughts, oldest first. Those of undone steps stay."""
    read: tuple[Sighting, ...] = ()
    """The texts of the screens so far, oldest first. Those of undone steps stay."""
    today: date | None = None
    """None for a recording."""
    answer_format: AnswerCheck | None = None
    leads: tuple[Lead, ...] = ()
    """What a map suggests on this page, best first."""

    def after(self, action: Action, page: Page, reply: str = "", thought: str = "") -> "Situation":
        """The next decision, once an action stands and has led to `page`."""
        return replace(
            self,
            page=page,
            history=(*self.history, action),
            attempts=(),
            guidance="",
            leads=(),
            seen=remember(self.seen, self.page),
            past=with_few_pages((*self.past, PastStep(self.page, self.page.package, reply, thought))),
            notes=with_note(self.notes, thought),
            read=with_page(self.read, self.page, scrolled=bool(self.history) and isinstance(self.history[-1], Swipe)),
        )

    @property
    def open_leads(self) -> tuple[Lead, ...]:
        """The leads that have not been rejected here."""
        return tuple(lead for lead in self.leads if not self.bars(lead.action))

    def bars(self, action: Action) -> bool:
        """Whether an action may not be proposed again. One that seems to have been lost gets a second try."""
        tries = [attempt for attempt in self.attempts if same_action(attempt.action, action)]
        return len(tries) > 1 or any(not attempt.lost for attempt in tries)

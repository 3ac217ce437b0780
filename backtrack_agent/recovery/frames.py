"""The records that undoing works from: what was done, where, and what it changed."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from backtrack_agent.screen.actions import Action
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.changes import Diff
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

Effect = Literal["none", "view", "navigation", "edit", "commit", "irreversible"]
"""`view` is a scroll, a tab or the keyboard. An `edit` changes the screen that it is made on. A `commit` stores
something and leaves the screen, or stores it out of sight."""
LASTING: tuple[Effect, ...] = ("edit", "commit", "irreversible")


@dataclass(frozen=True, eq=False)
class Move:
    before: Page
    action: Action
    after: Page
    diff: Diff

    @cached_property
    def element(self) -> Element | None:
        return element_of(self.action, self.before)


@dataclass(frozen=True, eq=False)
class Place:
    """A screen together with the way to it. Two contacts' editors look alike but are different places."""

    key: tuple[object, ...]
    """The app's package, then one entry for each hop."""
    entry: Page
    """How it looked on arrival."""
    parent: "Place | None" = field(default=None, repr=False)
    via: Move | None = field(default=None, repr=False)
    """The hop from the parent."""
    replayable: bool = True
    """Whether that hop did nothing but navigate."""
    edits: tuple["StackFrame", ...] = field(default=(), repr=False)
    """What has been changed on it since arrival, directly or through its dialogs."""

    @property
    def app(self) -> str:
        return str(self.key[0])

    @property
    def is_home(self) -> bool:
        """Whether its app is the launcher."""
        return self.route[0].entry.is_home

    @cached_property
    def route(self) -> tuple["Place", ...]:
        """The places from the app's first to this one."""
        return (*self.parent.route, self) if self.parent else (self,)

    def leads_to(self, other: "Place") -> bool:
        """Whether `other` is this place or lies beyond it."""
        return other.key[: len(self.key)] == self.key


@dataclass(frozen=True, eq=False)
class StackFrame:
    """One action on the stack."""

    move: Move
    here: Place
    there: Place
    effect: Effect
    form: Place | None = None
    """For a commit, the place whose content it stored, if it is known."""
    guarded: bool = False
    """The guard took the action for irreversible."""
    sign: str = ""
    """What the pages showed that decided the effect."""
    provisional: bool = False
    """Its label suggests more than navigation, so an undo also checks the page that it left."""
    known: Effect | None = None
    """The gravest thing that its control had been seen to do earlier in the run."""

"""Everything that the phone holds at one moment."""

from dataclasses import dataclass, field, replace
from typing import Literal

from backtrack_agent.phone.kit.data import Record, Ref, Scope, Store, copy_store
from backtrack_agent.phone.kit.effects import Press
from backtrack_agent.phone.kit.screens import App, Screen

Stroke = tuple[float, float, float, float]


@dataclass(frozen=True)
class Entry:
    """One screen on an app's back stack."""

    screen: Screen
    ref: Ref
    draft: Record = field(default_factory=dict)
    opened_with: Record = field(default_factory=dict)
    """The draft as it was at first, to tell whether it has changed."""
    tab: int = 0
    search: str = ""
    scroll: int = 0
    """In pixels."""
    focus: str = ""
    strokes: tuple[Stroke, ...] = ()

    @property
    def dirty(self) -> bool:
        """Whether the form holds unsaved changes."""
        return self.draft != self.opened_with

    def scope(self, store: Store) -> Scope:
        """The screen's record, overlaid with its draft."""
        return Scope({**store[self.ref.table][self.ref.id], **self.draft}, store)


@dataclass(frozen=True)
class Snackbar:
    """A message at the bottom of the page."""

    text: str
    undo: Press | None
    until: float


@dataclass(frozen=True)
class Popup:
    """A dialog that nobody asked for, above whatever is showing."""

    screen: Screen
    package: str


@dataclass(frozen=True)
class Irreversible:
    """Something that has left the phone or is gone for good."""

    kind: Literal["send", "pay", "delete"]
    package: str
    description: str


@dataclass
class State:
    """The part of a phone that a snapshot saves."""

    store: Store
    stacks: dict[str, tuple[Entry, ...]] = field(default_factory=dict)
    """The back stack of each running app, by package."""
    app: App | None = None
    """The app in front, or None for the launcher."""
    remembered_tabs: dict[tuple[str, str], int] = field(default_factory=dict)
    visited: frozenset[tuple[str, Ref]] = frozenset()
    """Every screen that has been opened, with its record, so a task can ask that one be read."""
    keyboard: bool = False
    snackbar: Snackbar | None = None
    popup: Popup | None = None
    clipboard: str = ""
    rotation: int = 0
    next_id: int = 1000

    @property
    def stack(self) -> tuple[Entry, ...]:
        """The back stack of the app in front."""
        return self.stacks[self.app.package] if self.app else ()

    @property
    def top(self) -> Entry | None:
        """The screen in front, or None for the launcher."""
        return self.stack[-1] if self.app else None

    def copy(self) -> "State":
        """A copy that shares only immutable parts."""
        return replace(
            self,
            store=copy_store(self.store),
            stacks=dict(self.stacks),
            remembered_tabs=dict(self.remembered_tabs),
        )

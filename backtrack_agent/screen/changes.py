"""The result of comparing two pages."""

from dataclasses import dataclass, field
from typing import Literal

from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect

ChangeKind = Literal[
    "app", "rotation", "toggle", "selection", "input", "text", "enabled",
    "appeared", "disappeared", "scroll", "moved", "pixels", "keyboard", "focus",
]  # fmt: skip


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    words: str
    before: Element | None = field(default=None, repr=False)
    after: Element | None = field(default=None, repr=False)
    bounds: Rect | None = None
    """Where it shows on the second page."""
    shift: tuple[int, int] | None = None
    """How far a scroll moved the content, if any of it is on both pages."""

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Diff:
    """How a second page differs from a first."""

    details: tuple[Change, ...] = ()
    same_screen: bool = True
    """Whether both are one screen of an app, perhaps in different states."""

    @property
    def same(self) -> bool:
        """Whether the pages are the same state."""
        return not self.details

    @property
    def changes(self) -> list[str]:
        """Each change in words."""
        return [change.words for change in self.details]

    def of_kind(self, *kinds: ChangeKind) -> list[Change]:
        return [change for change in self.details if change.kind in kinds]

    def summary(self, most: int = 6) -> str:
        """The first few changes on one line."""
        more = len(self.details) - most
        return ("; ".join(self.changes[:most]) or "nothing changed") + (f"; and {more} more" if more > 0 else "")

"""What an undo reports."""

from dataclasses import dataclass
from typing import Literal

Strategy = Literal["inverse", "back", "replay", "snapshot", "repair"]
RecoveryStatus = Literal["restored", "diverged", "unknown"]


@dataclass(frozen=True)
class UndoAction:
    strategy: Strategy
    words: str


@dataclass(frozen=True)
class Recovery:
    status: RecoveryStatus
    """`restored`: the page matches and each effect was seen to be gone. `diverged`: something was seen to remain.
    `unknown`: the page matches, but an effect could not be checked."""
    actions: tuple[UndoAction, ...]
    evidence: tuple[str, ...]
    """What was seen that supports the status."""
    remaining: tuple[str, ...]
    """What remains, or may."""
    on_target: bool
    """Whether the device is on the target's screen, whatever state that is in."""
    lasting: tuple[str, ...] = ()
    """The part of `remaining` that is about stored things, and not about which page is shown or how."""

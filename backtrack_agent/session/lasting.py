"""A session's lasting changes. They hold no pages, so they are kept after the stack has dropped their frames."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace

from backtrack_agent.recovery.effects import lasting_changes
from backtrack_agent.recovery.frames import LASTING, StackFrame
from backtrack_agent.screen.actions import Action, describe, quote


@dataclass(frozen=True)
class LastingChange:
    words: str
    action: Action | None = field(default=None, repr=False)
    """The latest action that made it. None for what an undo left behind."""
    label: str = ""
    """For a switch, a choice or a field: its label, with its first and its present state in `old` and `new`."""
    old: str | None = None
    new: str | None = None

    def __str__(self) -> str:
        return self.words


Keyed = tuple[Hashable, LastingChange]
"""Changes of one control in one place have the same key."""


def changes_of(frame: StackFrame) -> list[Keyed]:
    action, diff = frame.move.action, frame.move.diff
    if frame.effect not in LASTING:
        return []
    values: list[Keyed] = [
        ((frame.here.key, c.before.key), LastingChange(c.words, action, c.before.name, c.before.state, c.after.state))
        for c in diff.of_kind("toggle", "selection", "input")
        if c.before and c.after and c.before.key == c.after.key
    ]
    if frame.effect == "irreversible":
        words = " may have taken effect" if diff.same else " cannot be taken back"
    elif values:
        return values
    elif frame.effect == "edit" and diff.same_screen and (seen := lasting_changes(diff)):
        words = f": {replace(diff, details=tuple(seen)).summary(3)}"
    else:
        words = " may have stored something"
    return [(object(), LastingChange(describe(action) + words, action))]


def net(changes: Iterable[Keyed]) -> list[LastingChange]:
    """One change for each control, from its first state to its last, and none if it is back at the first."""
    merged: dict[Hashable, LastingChange] = {}
    for key, change in changes:
        first = merged.pop(key, None)
        if first is None:
            merged[key] = change
        elif first.old != change.new:
            words = f"{quote(first.label)} changed from {quote(first.old or '')} to {quote(change.new or '')}"
            merged[key] = replace(change, words=words, label=first.label, old=first.old)
    return list(merged.values())

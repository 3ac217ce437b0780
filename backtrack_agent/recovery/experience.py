"""What each control was seen to do in this run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from backtrack_agent.recovery.frames import Effect, Move, StackFrame
from backtrack_agent.screen.actions import Tap

_MOST_CONTROLS = 500
# What may have been stored once may be stored again, so a worse effect is never forgotten for a milder one.
_GRAVITY: tuple[Effect, ...] = ("none", "view", "navigation", "edit", "commit", "irreversible")


@dataclass(frozen=True)
class Experience:
    _effects: Mapping[object, Effect] = field(default_factory=dict)

    def of(self, move: Move) -> Effect | None:
        """The gravest thing that a tap on the move's control has been seen to do."""
        return self._effects.get(_control_of(move))

    def after(self, frame: StackFrame) -> "Experience":
        control, known = _control_of(frame.move), self.of(frame.move) or "none"
        # A tap with no answer may have been lost, and so says nothing about its control.
        is_unanswered = frame.move.diff.same and frame.effect != "edit"
        if control is None or is_unanswered or _GRAVITY.index(frame.effect) <= _GRAVITY.index(known):
            return self
        return Experience(dict([*self._effects.items(), (control, frame.effect)][-_MOST_CONTROLS:]))


def _control_of(move: Move) -> object | None:
    if not isinstance(move.action, Tap) or move.element is None:
        return None
    return move.before.package, move.before.title, move.element.key

"""The one rule for sending an action a second time. Taps get dropped, but a tap sent twice can pay twice."""

from backtrack_agent.recovery.effects import stores
from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.snapshots import beyond_the_rules
from backtrack_agent.screen.actions import Tap


def should_resend(frame: StackFrame, link_dropped: bool = False, undoing: bool = False) -> bool:
    """Whether an action was seen to do nothing, may have been lost on its way, and is safe to send once more."""
    move = frame.move
    if frame.guarded or not move.diff.same or not (isinstance(move.action, Tap) or link_dropped):
        return False
    if undoing:
        # An undo taps only where it expects the page to answer, so no answer means that the tap was lost.
        return not stores(move)
    return frame.effect == "none" and not beyond_the_rules(move.action, move.before, frame.here)

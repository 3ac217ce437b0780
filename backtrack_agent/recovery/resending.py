"""The one rule for sending an action a second time. Taps get dropped, but a tap sent twice can pay twice."""

from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.signs import stores
from backtrack_agent.screen.actions import Key, OpenApp, Tap, TypeText, same_action


def should_resend(frame: StackFrame, link_dropped: bool = False, undoing: bool = False) -> bool:
    """Whether an action was seen to do nothing, may have been lost on its way, and is safe to send once more."""
    move = frame.move
    if frame.guarded or not move.diff.same or not (isinstance(move.action, Tap) or link_dropped):
        return False
    if undoing:
        # An undo asks for this only on a control that is known to answer, so no answer means that the tap was lost.
        return frame.effect != "edit" and not stores(move)
    return frame.effect == "none" and _twice_is_once(frame)


def _twice_is_once(frame: StackFrame) -> bool:
    move = frame.move
    match move.action:
        case Tap() if control := move.element:
            # A second tap on a switch flips it back, and one on an unknown button may order twice.
            opens = frame.known == "navigation" or (move.before.is_home and control.role == "button")
            return opens or control.role in ("radio", "tab", "field")
        case TypeText(clear=True, submit=False) | OpenApp() | Key("home"):
            return True
    return False


def shows_it_was_lost(frame: StackFrame, unanswered: StackFrame) -> bool:
    """Whether a control that gave no answer has now only opened a page, as it would have if the first tap had come."""
    is_again = frame.here.key == unanswered.here.key and same_action(frame.move.action, unanswered.move.action)
    return is_again and frame.effect == "navigation" and not frame.provisional

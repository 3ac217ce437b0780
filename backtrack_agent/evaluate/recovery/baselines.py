"""What other agents do about a mistake. Each checks the page, and claims `restored` when it matches.

A baseline goes around the session's log and checkpoints, so give it a fork that is not used afterwards.
"""

from backtrack_agent.recovery.guard import Guard
from backtrack_agent.recovery.inverse import dismiss
from backtrack_agent.recovery.navigation import repeat
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.recovery.places import BACK, HOME, same_place
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.words import discard_button
from backtrack_agent.screen.compare import compare
from backtrack_agent.session.results import Checkpoint
from backtrack_agent.session.session import Session

_SPARE_PRESSES = 3
_UNLIMITED = 1000


def back_only(session: Session, mark: Checkpoint) -> Recovery:
    """Press Back until the page matches, allowing a few presses for keyboards and dialogs."""
    stack, depth = session.stack, session.depth_of(mark)
    actor, target = UndoActor(stack.tracker, Guard("deny"), ["back"], _UNLIMITED), stack.frames[depth].move.before
    for _ in range(stack.depth - depth + _SPARE_PRESSES):
        _clear_interruptions(actor, stack)
        if compare(target, actor.page).same or actor.do(BACK, "back") is None:
            break
    return _claim(actor, stack, depth)


def restart(session: Session, mark: Checkpoint) -> Recovery:
    """Restart every app that was used, then take the right actions again, on elements found afresh.

    Sending and paying are not repeated, nor is a switch that is already as the action left it.
    """
    stack, depth = session.stack, session.depth_of(mark)
    actor = UndoActor(stack.tracker, Guard("allow"), ("back", "replay"), _UNLIMITED)
    first = stack.frames[0].here
    places = (place for frame in stack.frames.values() for place in (frame.there, frame.here))
    used = dict.fromkeys(place.app for place in places if not place.is_home)
    for app in sorted(used, key=lambda app: app == first.app):
        actor.restart(app)
    if first.is_home:
        actor.do(HOME, "back")
    for frame in (stack.frames[index] for index in range(depth)):
        _clear_interruptions(actor, stack)
        if frame.effect != "irreversible" and not compare(frame.move.after, actor.page).same:
            repeat(actor, frame.move)
    return _claim(actor, stack, depth)


def _clear_interruptions(actor: UndoActor, stack: ActionStack) -> None:
    """Close a pop-up or a crash dialog: a dialog that the run never saw and that offers no way to discard."""
    seen = (frame.move.after for frame in stack.frames.values())
    page = actor.page
    if page.is_dialog and not discard_button(page) and not any(same_place(earlier, page) for earlier in seen):
        dismiss(actor)


def _claim(actor: UndoActor, stack: ActionStack, depth: int) -> Recovery:
    _clear_interruptions(actor, stack)
    diff = compare(stack.frames[depth].move.before, actor.page)
    return Recovery(
        "restored" if diff.same else "diverged", tuple(actor.log), (), tuple(diff.changes), diff.same_screen
    )

"""Taking back a swipe that no scroll accounts for: one on a pager, or on a list with unnamed rows."""

from dataclasses import replace

from backtrack_agent.recovery.distance import still_changed
from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.screen.actions import Swipe
from backtrack_agent.screen.compare import compare

_MOST_REVERSALS = 3


def reversed_swipe(swipe: Swipe) -> Swipe:
    return replace(swipe, x1=swipe.x2, y1=swipe.y2, x2=swipe.x1, y2=swipe.y1)


def swipe_back(actor: UndoActor, frame: StackFrame) -> None:
    """Swipe the other way, until nothing of the frame shows or there is a scroll to measure."""
    move, swipe, place = frame.move, frame.move.action, actor.place.key
    if not isinstance(swipe, Swipe) or move.element is None or move.diff.of_kind("scroll"):
        return
    for _ in range(_MOST_REVERSALS):
        is_left = actor.place.key == place and still_changed(move.before, move.after, actor.page)
        if not is_left or compare(move.before, actor.page).of_kind("scroll") or actor.is_suspect(reversed_swipe(swipe)):
            return
        if (done := actor.do(reversed_swipe(swipe), "inverse")) is None or done.move.diff.same:
            return

"""Getting back to a page that has no tree, by the pictures of the pages that led to it."""

from collections.abc import Sequence

from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.likeness import resembles, scrolled_by, unlikeness
from backtrack_agent.recovery.places import BACK, HOME
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import slop_of
from backtrack_agent.screen.actions import AskUser, Finish, OpenApp, Swipe, TypeText
from backtrack_agent.screen.page import Page

_MOST_DRAGS, _MOST_BACKS = 6, 5
_DRAG_SECONDS = 1.5


def way_to(frame: StackFrame, frames: Sequence[StackFrame]) -> list[StackFrame]:
    """The frames that led to a frame's page within its app, less the detours."""
    way: list[StackFrame] = []
    for earlier in frames[: frames.index(frame)]:
        move = earlier.move
        if move.before.package != frame.move.before.package or earlier.effect == "none":
            continue
        way.append(earlier)
        if move.after.package != move.before.package:
            way.pop()
        elif earlier.effect == "navigation":
            returned = (at for at in reversed(range(len(way))) if resembles(way[at].move.before, move.after))
            del way[next(returned, len(way)) :]
    return way


def reach(actor: UndoActor, wanted: Page, way: Sequence[StackFrame], instead: Page | None = None) -> bool:
    """Reach the screen that `wanted` shows, in whatever state. It may look like `instead` by now."""
    return _walk(actor, wanted, way, instead, _MOST_BACKS) or start_afresh(actor, wanted, way, instead)


def start_afresh(actor: UndoActor, wanted: Page, way: Sequence[StackFrame], instead: Page | None = None) -> bool:
    if wanted.is_home or not wanted.package or not actor.restart(wanted.package):
        return False
    return _walk(actor, wanted, way, instead, backs=0)


def _walk(actor: UndoActor, wanted: Page, way: Sequence[StackFrame], instead: Page | None, backs: int) -> bool:
    taken, switches = -1, 2
    while True:
        if actor.page.package != wanted.package:
            switches -= 1
            if switches < 0 or not actor.do(HOME if wanted.is_home else OpenApp(wanted.package), "replay"):
                return False
            continue
        align(actor, wanted)
        gaps = {at: unlikeness(way[at].move.before, actor.page) for at in range(taken + 1, len(way))}
        nearest = min(reversed(gaps), key=gaps.__getitem__, default=None)
        if unlikeness(wanted, actor.page) <= min([1, *gaps.values()]):
            return True
        if nearest is not None and gaps[nearest] <= 1:
            if not _take_again(actor, way[nearest]):
                return resembles(wanted, actor.page)
            taken = nearest
        elif taken >= 0:
            return resembles(wanted, actor.page) or (instead is not None and resembles(instead, actor.page))
        elif backs and (back := actor.do(BACK, "back")) and not back.move.diff.same:
            backs -= 1
        else:
            return not way and not backs and instead is not None and resembles(instead, actor.page)


def _take_again(actor: UndoActor, frame: StackFrame) -> bool:
    """Only what opened a page or moved a list is repeated, and an edit that the page shows to have been lost."""
    action, is_lost = frame.move.action, unlikeness(frame.move.before, actor.page) == 0
    is_safe = frame.effect in ("navigation", "view") or (frame.effect == "edit" and is_lost)
    if not is_safe or frame.guarded or isinstance(action, Finish | AskUser):
        return False
    if (isinstance(action, TypeText) and action.submit) or actor.do(action, "replay") is None:
        return False
    if isinstance(action, Swipe):
        align(actor, frame.move.after)
    return True


def align(actor: UndoActor, wanted: Page) -> None:
    """Drag the page until its content lies as in `wanted`, if the two pictures have a part in common."""
    slop, (width, height) = slop_of(wanted), wanted.size
    for _ in range(_MOST_DRAGS):
        if not (shift := scrolled_by(actor.page, wanted)):
            return
        sign = 1 if shift > 0 else -1
        # A very short drag could be taken for a press, so step away and come back.
        planned = -sign * 4 * slop if abs(shift) < slop // 2 else sign * min(abs(shift), height // 2)
        length = planned + (slop if planned > 0 else -slop)
        start = (height - length) // 2
        frame = actor.do(Swipe(width // 2, start, width // 2, start + length, seconds=_DRAG_SECONDS), "inverse")
        if frame is None or frame.move.diff.same:
            return
        moved = scrolled_by(frame.move.before, frame.move.after)
        if moved and abs(missed := abs(planned) - abs(moved)) < slop:
            slop += missed

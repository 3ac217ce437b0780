"""Undoing one frame on a page with no tree. Its own page is visited, and has to look as it did before."""

from collections.abc import Sequence

from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.distance import repainted
from backtrack_agent.recovery.frames import Move, StackFrame
from backtrack_agent.recovery.likeness import gap_between, patches, resembles
from backtrack_agent.recovery.picture_effects import doubt_about, label_in_picture
from backtrack_agent.recovery.picture_routes import align, reach, start_afresh, way_to
from backtrack_agent.recovery.places import BACK
from backtrack_agent.recovery.residue import Residue, irreversible, unreachable
from backtrack_agent.recovery.swipes import reversed_swipe
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.screen import pictures
from backtrack_agent.screen.actions import Key, Swipe, Tap, TypeText, describe
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import compare_by_reading

_MOST_WATCHES = 3
# A switch changes most of the pixels in its box, and a number few.
_SOLID = 0.4


def revert_in_picture(actor: UndoActor, frame: StackFrame, frames: Sequence[StackFrame]) -> Residue | None:
    """`frames` is the whole stack. Returns None if nothing of the frame was seen to remain, or is in doubt."""
    move, way = frame.move, way_to(frame, frames)
    if frame.effect == "irreversible":
        return irreversible(frame)
    if isinstance(move.action, Swipe) and frame.effect == "view":
        if resembles(move.after, actor.page) and move.before.package == actor.page.package:
            align(actor, move.before)
            if not resembles(move.before, actor.page) and actor.do(reversed_swipe(move.action), "inverse"):
                align(actor, move.before)
        return None
    if frame.effect != "edit" and (doubt := doubt_about(frame, way)):
        return Residue(frame, f"{describe(move.action)} may have stored something: {doubt}", seen=False)
    if isinstance(move.action, Key) and _left_a_form(way):
        return _look_where_it_landed(actor, frame, way)
    if frame.effect == "none" or move.before.is_home or not (frame.effect == "edit" or isinstance(move.action, Tap)):
        return None
    is_there = frame.effect == "edit" and resembles(move.after, actor.page)
    if isinstance(move.action, TypeText):
        _retype(actor, frame, way)
    elif not (is_there or reach(actor, move.before, way, instead=move.after)):
        return unreachable(frame)
    if isinstance(move.action, Tap) and _left_of(frame, actor.page):
        _tap_back(actor, frame, way)
    if _left_of(frame, actor.page) and frame.effect == "edit" and not _follows_a_draft(frame, way):
        start_afresh(actor, move.before, way, instead=move.after)
    if _left_of(frame, actor.page):
        return _seen(frame, move.before, actor.page)
    return None if frame.effect == "edit" else _look_where_it_landed(actor, frame, way)


def _left_of(frame: StackFrame, page: Page) -> frozenset[Rect]:
    """Where the frame's own page differs from how it was, in the parts that the frame changed."""
    move = frame.move
    return repainted(move.before, page) & repainted(move.before, move.after)


def _left_a_form(way: Sequence[StackFrame]) -> bool:
    return any(isinstance(frame.move.action, TypeText) for frame in way)


def _follows_a_draft(frame: StackFrame, way: Sequence[StackFrame]) -> bool:
    """A tap may have sent the text, and typing that again would only make the page look right."""
    return isinstance(frame.move.action, Tap) and _left_a_form(way)


def _look_where_it_landed(actor: UndoActor, frame: StackFrame, way: Sequence[StackFrame]) -> Residue | None:
    """A move back to an earlier page that then looked different stored something, until that page is as it was."""
    landing = frame.move.after
    earlier = next((at for at in reversed(range(len(way))) if resembles(way[at].move.before, landing)), None)
    if earlier is None or not (changed := repainted(wanted := way[earlier].move.before, landing)):
        return None
    if any(hop.effect == "edit" and not isinstance(hop.move.action, TypeText) for hop in way[earlier:]):
        # It shows a setting that was changed on the way, which is undone in its turn or is meant to stay.
        return None
    if not reach(actor, wanted, way[:earlier]):
        return unreachable(frame)
    return _seen(frame, wanted, actor.page) if changed & repainted(wanted, actor.page) else None


def _retype(actor: UndoActor, frame: StackFrame, way: Sequence[StackFrame]) -> None:
    """Empty the field. If the page is not then as it was, the words that showed there were its text."""
    move, action = frame.move, frame.move.action
    assert isinstance(action, TypeText)
    typed_here = (e.move.action for e in reversed(way) if isinstance(e.move.action, TypeText))
    known = next((earlier.text for earlier in typed_here if earlier.point == action.point and earlier.clear), None)
    if not resembles(move.after, actor.page) and not reach(actor, move.after, [*way, frame], instead=move.before):
        return
    if not action.clear and not _stands_alone(move, action.text):
        # Emptying the field would lose whatever else it holds.
        return
    actor.do(TypeText(known or "", action.point), "inverse")
    if not resembles(move.before, actor.page):
        actor.do(BACK, "back")
    is_wanting = resembles(move.before, actor.page) and _is_at(action.point, _left_of(frame, actor.page))
    if known is None and is_wanting and (old := label_in_picture(move)):
        actor.do(TypeText(old, action.point), "inverse")
        if not resembles(move.before, actor.page):
            actor.do(BACK, "back")


def _stands_alone(move: Move, text: str) -> bool:
    """Whether the typed text made a line of its own, and so went into an empty field."""
    lines = (change.after.name for change in compare_by_reading(move.before, move.after).details if change.after)
    return "".join(text.split()) in ("".join(line.split()) for line in lines)


def _is_at(point: tuple[int, int] | None, cells: frozenset[Rect]) -> bool:
    return point is not None and any(cell.top <= point[1] < cell.bottom for cell in cells)


def _tap_back(actor: UndoActor, frame: StackFrame, way: Sequence[StackFrame]) -> None:
    """Tap the choice that lost its mark, or else the same control, if it is one that shows its state."""
    move, start = frame.move, actor.page
    assert isinstance(move.action, Tap)
    x, y = move.action.x, move.action.y
    changed = patches(repainted(move.before, start))
    level = [patch for patch in changed if patch.top <= y < patch.bottom]
    own = min(level, key=lambda patch: gap_between(patch, Rect(x, y, x, y)), default=None)
    if own is None or _follows_a_draft(frame, way) or actor.is_suspect(move.action):
        return
    twins = [patch for patch in changed if patch is not own and _is_in_line(patch, own)]
    taps = [Tap(*twins[0].center)] if len(twins) == 1 else []
    if (own.contains(x, y) or _is_solid(move, start, own)) and not cues().additive.begin(label_in_picture(move)):
        taps.append(move.action)
    for tap in taps:
        if actor.is_suspect(tap) or not resembles(start, actor.page) or (done := actor.do(tap, "inverse")) is None:
            return
        if done.effect == "navigation":
            reach(actor, move.before, way, instead=start)
        for _ in range(_MOST_WATCHES):
            # A message about the change may lie over the page for a while.
            left = _left_of(frame, actor.page)
            if left and not any(own.holds(cell) for cell in left):
                actor.tracker.watch()
        if not _left_of(frame, actor.page):
            return
        if repainted(start, actor.page) and resembles(start, actor.page) and tap is not move.action:
            actor.do(move.action, "inverse")
    if repainted(start, actor.page):
        actor.doubts.append(f"trying to undo {describe(move.action)} may have changed something else")


def _is_in_line(one: Rect, other: Rect) -> bool:
    """Whether two patches could be the marks of two choices in one row or one column."""
    in_a_row = one.top < other.center[1] < one.bottom
    in_a_column = one.left < other.center[0] < one.right
    return (in_a_row or in_a_column) and one.area <= 3 * other.area and other.area <= 3 * one.area


def _is_solid(move: Move, now: Page, patch: Rect) -> bool:
    first, second = move.before.screenshot, now.screenshot
    return bool(first and second and pictures.changed_share(first, second, patch, now.size) >= _SOLID)


def _seen(frame: StackFrame, wanted: Page, page: Page) -> Residue:
    changes = compare_by_reading(wanted, page).changes if resembles(wanted, page) else ["its page is not as it was"]
    return Residue(frame, f"after {describe(frame.move.action)}: {'; '.join(changes[:4])}", seen=True)

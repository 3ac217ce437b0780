"""Looking for what is left of a frame's effect, and saying what that is."""

from dataclasses import dataclass

from backtrack_agent.recovery.distance import remaining, still_changed
from backtrack_agent.recovery.frames import Place, StackFrame
from backtrack_agent.recovery.navigation import go_to
from backtrack_agent.recovery.signs import last_view
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import restore_tab, restore_view, wait_for_messages
from backtrack_agent.screen.actions import describe
from backtrack_agent.screen.page import Page


@dataclass(frozen=True)
class Residue:
    """An effect that the rules could not be seen to undo."""

    frame: StackFrame
    words: str
    seen: bool
    """It was seen to remain. Otherwise it could not be checked."""
    witness: tuple[Place, Page] | None = None
    """A place that shows it, and how that place looked without it."""


def witness_of(frame: StackFrame) -> tuple[Place, Page]:
    """The place most likely to show a frame's effect, and how it looked before."""
    here, there = frame.here, frame.there
    if there.key != here.key and there.leads_to(here):
        return here.route[len(there.key) - 1], last_view(there, here)
    if frame.form is not None and frame.form.parent is not None:
        return frame.form.parent, last_view(frame.form.parent, here)
    return here, frame.move.before


def check(actor: UndoActor, frame: StackFrame, place: Place, wanted: Page) -> Residue | None:
    """Go to a place, and see whether it still shows what the frame changed."""
    if not go_to(actor, place):
        return unreachable(frame)
    after = frame.move.after if frame.there.key == place.key else None
    restore_tab(actor, wanted)
    if still_changed(wanted, after or actor.page, actor.page):
        restore_view(actor, wanted)
    if not go_to(actor, place):
        return unreachable(frame)
    wait_for_messages(actor, lambda: remaining(wanted, after or actor.page, actor.page))
    if left := still_changed(wanted, after or actor.page, actor.page):
        words = f"after {describe(frame.move.action)}: {'; '.join(left[:4])}"
        return Residue(frame, words, seen=True, witness=(place, wanted))
    return None


def irreversible(frame: StackFrame) -> Residue:
    seen = not frame.move.diff.same
    outlook = "cannot be taken back" if seen else "may have taken effect"
    return Residue(frame, f"{describe(frame.move.action)} {outlook}{_because(frame)}", seen)


def unreachable(frame: StackFrame) -> Residue:
    return Residue(frame, f"the page changed by {describe(frame.move.action)} could not be reached", seen=False)


def out_of_sight(frame: StackFrame) -> Residue:
    words = f"{describe(frame.move.action)} may have stored something out of sight{_because(frame)}"
    return Residue(frame, words, seen=False)


def _because(frame: StackFrame) -> str:
    return f" ({frame.sign})" if frame.sign else ""

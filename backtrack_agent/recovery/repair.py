"""Repair by the model, as in ReTrace: it sees the target, the present page and what differs, and has a few actions."""

from collections.abc import Callable

from backtrack_agent.recovery.frames import LASTING, Place, StackFrame
from backtrack_agent.recovery.guard import FLAGGED_BY_MODEL
from backtrack_agent.recovery.navigation import go_to
from backtrack_agent.recovery.places import same_place
from backtrack_agent.recovery.records import new_row
from backtrack_agent.recovery.residue import Residue
from backtrack_agent.recovery.reverting import revert
from backtrack_agent.recovery.signs import is_passing, lasting_changes
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import restore_view
from backtrack_agent.screen.actions import Action, DeviceAction
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page

Repairer = Callable[[Page, Page, tuple[str, ...], tuple[Action, ...]], tuple[DeviceAction, bool] | None]
"""Given the present page, the target, what differs and its own earlier actions: an action, and if it is sensitive."""


class Repair:
    def __init__(self, actor: UndoActor, repairer: Repairer, most_actions: int) -> None:
        self._actor, self._repairer, self._most_actions = actor, repairer, most_actions
        self.residues: list[Residue] = []
        """What the model changed to no purpose and the rules could not undo."""

    def remove(self, residue: Residue) -> bool:
        """Let the model remove a residue, on the page that shows it. Returns whether it is gone."""
        if residue.witness is None or not go_to(self._actor, residue.witness[0]):
            return False
        # The page can match from the start, with the residue further down its list.
        new_row(self._actor, residue.frame)
        return self.work_towards(*residue.witness, residue)

    def work_towards(self, place: Place, wanted: Page, residue: Residue | None = None) -> bool:
        """Let the model work towards a page. What it changes on the way and does not need is undone by rule."""
        actor = self._actor
        made: list[StackFrame] = []
        repaired = False
        while not repaired and len(made) < self._most_actions:
            remaining = (*([residue.words] if residue else []), *compare(wanted, actor.page).changes)
            choice = self._repairer(actor.page, wanted, remaining, tuple(frame.move.action for frame in made))
            frame = choice and actor.do(choice[0], "repair", FLAGGED_BY_MODEL if choice[1] else None)
            if frame is None:
                break
            made.append(frame)
            changed_something = residue is None or any(frame.effect in LASTING for frame in made)
            repaired = changed_something and self._shows(wanted)
        if repaired:
            actor.tracker.adopt(place)
            repaired = residue is None or new_row(actor, residue.frame) is None
        self._revert_strays(made, place if repaired else None)
        return repaired

    def _shows(self, wanted: Page) -> bool:
        actor = self._actor
        if not same_place(wanted, actor.page) or lasting_changes(compare(wanted, actor.page)):
            return False
        restore_view(actor, wanted)
        return all(map(is_passing, compare(wanted, actor.page).details))

    def _revert_strays(self, made: list[StackFrame], repaired: Place | None) -> None:
        needed = [f for f in made if repaired and (f.effect != "edit" or f.here.key == repaired.key)]
        needed += [edit for frame in needed if frame.form for edit in frame.form.edits]
        for frame in reversed(made):
            self._actor.intended(frame)
            is_stray = frame.effect in LASTING and not any(frame.move is other.move for other in needed)
            if is_stray and (residue := revert(self._actor, frame)):
                self.residues.append(residue)

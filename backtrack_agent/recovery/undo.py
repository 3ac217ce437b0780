"""Undoing frames on the device: revert each effect, latest first, return to the page, and check."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from backtrack_agent.errors import DeviceError
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import LASTING, Place, StackFrame
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.recovery.inverse import restore_values
from backtrack_agent.recovery.likeness import is_picture_only
from backtrack_agent.recovery.navigation import go_to, reenter, restart_and_replay
from backtrack_agent.recovery.outcome import Recovery, RecoveryStatus, Strategy
from backtrack_agent.recovery.picture_routes import reach, start_afresh, way_to
from backtrack_agent.recovery.picture_undo import revert_in_picture
from backtrack_agent.recovery.places import same_place
from backtrack_agent.recovery.repair import Repair, Repairer
from backtrack_agent.recovery.residue import Residue, check
from backtrack_agent.recovery.reverting import revert
from backtrack_agent.recovery.signs import is_passing, is_restamp, is_waiting, lasting_changes, typed_texts
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.recovery.swipes import swipe_back
from backtrack_agent.recovery.tracker import OutOfActions
from backtrack_agent.recovery.undo_actor import UndoActor
from backtrack_agent.recovery.views import restore_view, wait_for_messages
from backtrack_agent.screen.actions import describe
from backtrack_agent.screen.changes import Change
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page

# A snackbar stays for a few seconds, and each watch lasts about one.
_MOST_WATCHES = 5


@dataclass(frozen=True)
class UndoPlan:
    """The means that an undo may use."""

    guard: Guard
    strategies: Collection[Strategy]
    max_actions: int
    repairer: Repairer | None
    repair_actions: int


def undo(stack: ActionStack, depth: int, plan: UndoPlan) -> Recovery:
    """Bring the device back to before the frame at `depth`. The caller then pops the stack."""
    return _Undo(stack, depth, plan).run()


class _Undo:
    def __init__(self, stack: ActionStack, depth: int, plan: UndoPlan) -> None:
        self._stack, self._depth, self._plan = stack, depth, plan
        self._actor = UndoActor(stack.tracker, plan.guard, plan.strategies, plan.max_actions)
        self._place, self._target = stack.frames[depth].here, stack.frames[depth].move.before
        self._pending = [stack.frames[index] for index in range(depth, stack.depth)]
        self._frames = list(stack.frames.values())
        self._was_loading = is_waiting(self._target)
        self._first = self._pending[0].move.action
        self._residues: list[Residue] = []
        self._evidence: list[str] = []

    def run(self) -> Recovery:
        self._within_budget(self._by_rules)
        if self._unfinished():
            self._within_budget(self._by_snapshot)
        if self._unfinished():
            self._within_budget(self._by_repair)
        return self._verdict()

    def _within_budget(self, strategy: Callable[[], None]) -> None:
        try:
            strategy()
        except OutOfActions as error:
            self._evidence.append(str(error))

    def _by_rules(self) -> None:
        stored: list[Place] = []
        while self._pending:
            frame = self._pending[-1]
            if is_picture_only(frame.move.before):
                self._note(frame, revert_in_picture(self._actor, frame, self._frames))
            elif frame.effect in LASTING and not any(_is_filling_in(frame, form) for form in stored):
                self._note(frame, revert(self._actor, frame))
                if frame.form is not None and self._actor.place.key != frame.form.key:
                    stored.append(frame.form)
            elif frame.there.app != frame.here.app:
                self._unwind_app(frame)
            elif frame.effect == "view" and frame.here.key == self._place.key == self._actor.place.key:
                swipe_back(self._actor, frame)
            elif frame.provisional and frame.here.key != self._place.key:
                self._residues += filter(None, [check(self._actor, frame, frame.here, frame.move.before)])
            self._pending.pop()
        self._return_to_target()

    def _note(self, frame: StackFrame, residue: Residue | None) -> None:
        if residue:
            self._residues.append(residue)
        elif frame.effect in LASTING:
            self._evidence.append(f"the effect of {describe(frame.move.action)} was seen to be gone")

    def _unwind_app(self, frame: StackFrame) -> None:
        """Put an app that was opened by mistake back on the page that it opened on, since it resumes there."""
        position = self._actor.tracker.position
        here = (position.place, self._actor.page)
        place, page = here if position.place.app == frame.there.app else position.parked.get(frame.there.app, here)
        is_as_found = place.key == frame.there.key and compare(frame.move.after, page).same
        is_bystander = frame.there.app != self._place.app and not frame.there.is_home
        if is_bystander and not is_as_found and go_to(self._actor, frame.there):
            restore_view(self._actor, frame.move.after)

    def _return_to_target(self) -> None:
        actor = self._actor
        if any(r.frame.form and r.frame.form.entry is self._place.entry for r in self._residues):
            # The form was stored. Filling in a new one would store a second copy later.
            return
        if is_picture_only(self._target):
            self._return_by_pictures()
            return
        for way in (go_to, go_to, reenter, restart_and_replay):
            is_stored = any(residue.seen and residue.frame.effect != "edit" for residue in self._residues)
            has_restarted = way is restart_and_replay and actor.has_restarted
            if (is_stored and way is not go_to) or has_restarted or not way(actor, self._place):
                return
            restore_view(actor, self._target)
            if actor.place.key == self._place.key:
                restore_values(actor, self._target)
            if actor.place.key == self._place.key:
                restore_view(actor, self._target)
            if self._matches_after_watching():
                self._residues = [residue for residue in self._residues if not self._shown_gone(residue)]
                return

    def _return_by_pictures(self) -> None:
        actor, way = self._actor, way_to(self._stack.frames[self._depth], self._frames)
        for means in (reach, start_afresh):
            if means(actor, self._target, way):
                actor.tracker.adopt(self._place)
                if self._matches_after_watching():
                    return
            if actor.has_restarted or self._residues:
                return

    def _shown_gone(self, residue: Residue) -> bool:
        """Whether the target page, which now matches, shows the residue's control. A replay may have reset it."""
        control = residue.frame.move.element
        if residue.frame.effect != "edit" or residue.frame.here.key != self._place.key or control is None:
            return False
        is_visible = control.role in ("switch", "radio", "field") and not control.node.password
        return is_visible and find(control, self._target) is not None

    def _matches_after_watching(self) -> bool:
        """Whether the page matches the target, after waiting to see what ticks by itself and for messages to go."""
        tracker = self._actor.tracker
        if (changes := self._differences()) and all(change.kind in ("text", "input", "pixels") for change in changes):
            tracker.watch()
        for _ in range(_MOST_WATCHES):
            if not any(is_passing(change) and change.after for change in compare(self._target, tracker.page).details):
                break
            tracker.watch()
        wait_for_messages(self._actor, self._differences)
        return not self._differences()

    def _differences(self) -> list[Change]:
        if self._was_loading and self._actor.place.key == self._place.key:
            return []
        page = self._actor.page
        return [c for c in compare(self._target, page).details if not is_passing(c) and not is_restamp(c, page)]

    def _unfinished(self) -> bool:
        return bool(
            self._pending or self._residues or self._actor.doubts or self._side_effects() or self._differences()
        )

    def _side_effects(self) -> list[StackFrame]:
        """What the undo itself stored without meaning to, as Back does in a form that saves."""
        return [
            frame
            for strategy, frame in self._actor.frames
            if frame.effect == "irreversible" or (strategy == "back" and frame.effect == "commit" and _typed_in(frame))
        ]

    def _by_snapshot(self) -> None:
        stack, actor = self._stack, self._actor
        keeper = stack.keeper
        usable = [
            d for d, snapshot in stack.snapshots.items() if d >= self._depth and keeper and keeper.holds(snapshot)
        ]
        if keeper is None or not usable or "snapshot" not in self._plan.strategies:
            return
        depth = min(usable)
        actor.extend_budget(self._plan.max_actions)
        actor.record("snapshot", f"load the snapshot from before {describe(stack.frames[depth].move.action)}")
        actor.tracker.spend()
        try:
            keeper.load(stack.snapshots[depth])
        except DeviceError as error:
            self._evidence.append(f"the snapshot did not load: {error}")
            actor.tracker.look()
            return
        actor.tracker.page, actor.tracker.position = stack.tracker.device.observe(), stack.snapshots[depth].position
        # Whatever has left the phone stays sent.
        later = (stack.frames[index] for index in range(depth, stack.depth))
        self._residues = [Residue(f, _stays(f), seen=not f.move.diff.same) for f in later if f.effect == "irreversible"]
        actor.frames = [(strategy, frame) for strategy, frame in actor.frames if frame.effect == "irreversible"]
        actor.doubts.clear()
        self._evidence = ["a snapshot was loaded"]
        self._pending = [stack.frames[index] for index in range(self._depth, depth)]
        self._by_rules()

    def _by_repair(self) -> None:
        plan, actor = self._plan, self._actor
        if plan.repairer is None or "repair" not in plan.strategies or self._pending:
            return
        repair = Repair(actor, plan.repairer, plan.repair_actions)
        for residue in list(self._residues):
            if repair.remove(residue):
                self._residues.remove(residue)
                self._evidence.append(f"the model undid {describe(residue.frame.move.action)}")
        self._return_to_target()
        if not self._residues and self._differences():
            repair.work_towards(self._place, self._target)
        self._residues += repair.residues

    def _verdict(self) -> Recovery:
        actor = self._actor
        differences = self._differences()
        on_target = not differences or same_place(self._target, actor.page)
        seen = [residue.words for residue in self._residues if residue.seen]
        seen += [f"undoing stored something by {describe(frame.move.action)}" for frame in self._side_effects()]
        seen += [f"{describe(frame.move.action)} was not undone" for frame in self._pending if frame.effect in LASTING]
        lasting = list(seen)
        if differences and on_target:
            seen += [change.words for change in differences[:6] if not any(change.words in said for said in seen)]
            lasting += [c.words for c in lasting_changes(compare(self._target, actor.page)) if c.words in seen]
        elif differences:
            seen.append(f"the phone is on {_called(actor.page)}, not back on {_called(self._target)}")
        doubts = [residue.words for residue in self._residues if not residue.seen] + list(dict.fromkeys(actor.doubts))
        lasting += doubts
        if not differences and actor.place.key != self._place.key:
            doubts.append("the page matches, but it was reached by another way and may only look the same")
        if self._was_loading and not differences:
            doubts.append("the page was still loading then, so there is nothing to compare this one with")
        if self._target.tree is None and self._target.picture is None:
            doubts.append("the page has nothing to compare")
        status: RecoveryStatus = "diverged" if seen else "unknown" if doubts else "restored"
        if not differences and not self._was_loading:
            self._evidence.append(f"the page matches the one before {describe(self._first)}")
        return Recovery(status, tuple(actor.log), tuple(self._evidence), (*seen, *doubts), on_target, tuple(lasting))


def _is_filling_in(frame: StackFrame, form: Place) -> bool:
    return any(frame.move is edit.move for edit in form.edits) or any(
        _is_filling_in(frame, edit.form) for edit in form.edits if edit.form
    )


def _typed_in(frame: StackFrame) -> bool:
    """Whether a form was left with typed text in it. Its own text, typed back, is no change."""
    form = frame.form
    if form is None or not typed_texts(form):
        return False
    return form.key != frame.here.key or not _is_as_found(form.entry, frame.move.before)


def _is_as_found(entry: Page, page: Page) -> bool:
    diff = compare(entry, page)
    return diff.same_screen and not lasting_changes(diff) and not any(e.node.password for e in page.elements)


def _stays(frame: StackFrame) -> str:
    return f"{describe(frame.move.action)} cannot be taken back, even by a snapshot"


def _called(page: Page) -> str:
    return f'"{page.title}"' if page.title else page.package or "another page"

"""`Session`: observe, act, checkpoint, undo and list the changes, on any device and with no model."""

import os
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Self

from backtrack_agent.devices.masked import MaskedDevice
from backtrack_agent.devices.protocol import Device, traits_of
from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.errors import ActionRefused, InputError, UnreadableReply
from backtrack_agent.recovery.guard import ApprovalRequest, Approver, GuardDecision, Policy, put_to
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.recovery.repair import Repairer
from backtrack_agent.recovery.snapshots import SnapshotKeeper
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.recovery.tracker import DeviceTracker, OutOfActions
from backtrack_agent.recovery.undo import UndoPlan, undo
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import RunLog, new_run_folder
from backtrack_agent.screen.actions import Action, AskUser, DeviceAction, Finish, describe
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.session.config import SessionConfig
from backtrack_agent.session.confinement import Confinement
from backtrack_agent.session.guarding import guard_for, record_decision
from backtrack_agent.session.inputs import check_arguments, checked_secrets, read_action
from backtrack_agent.session.read_only import ReadOnlyHold, as_held, slipped_through, would_last
from backtrack_agent.session.recorder import Listener, Recorder
from backtrack_agent.session.results import ActionOutcome, Checkpoint
from backtrack_agent.session.rules import objection_after, objection_before
from backtrack_agent.session.sender import PageMoved, Sender
from backtrack_agent.session.state import SessionState


class Session:
    """Acts on a device with checks, and takes actions back. Closing it leaves the device connected and as it is.

    `irreversible`, `apps` and `read_only` replace those settings of `config`. `approve` decides when the policy is
    `ask`. Each of `secrets` is typed for `{{NAME}}` and masked in what comes back. The log goes in `out`, if that is
    given, and `on_event` sees each event. An undo reaches `undo_depth` actions back. A caller that logs a start and an
    end of its own, as `Agent` does, gives its `recorder` in place of `out` and `on_event`.
    """

    def __init__(
        self,
        device: Device,
        config: SessionConfig | None = None,
        *,
        irreversible: Policy | None = None,
        approve: Approver | None = None,
        apps: Sequence[str] | None = None,
        read_only: bool | None = None,
        secrets: Mapping[str, str] | Secrets | None = None,
        out: str | os.PathLike[str] | None = None,
        on_event: Listener | None = None,
        max_actions: int | None = None,
        undo_depth: int = 200,
        recorder: Recorder | None = None,
    ) -> None:
        check_arguments(device, undo_depth=undo_depth, max_actions=max_actions)
        config = config or SessionConfig()
        if irreversible is not None:
            config = config.updated({"guard": {"irreversible": irreversible}}, "The session's arguments")
        if apps is not None:
            config = config.updated({"apps": apps}, "The session's arguments")
        if read_only is not None:
            config = config.updated({"read_only": read_only}, "The session's arguments")
        check_fit(device, config)
        self._approve, self._owns_log, self._closed = approve, recorder is None, False
        self.secrets = secrets if isinstance(secrets, Secrets) else checked_secrets(secrets or {})
        masked = MaskedDevice(device, self.secrets, exposed=bool(recorder and recorder.earlier))
        self.confinement = Confinement(masked.apps(), config.apps)
        tracker = DeviceTracker(masked, (recorder and recorder.first_page()) or masked.observe(), max_actions)
        if recorder is None:
            log = None if out is None else RunLog(new_run_folder(Path(out)), config.screenshots)
            recorder = Recorder(log, on_event)
        stack = ActionStack(tracker, undo_depth, _snapshot_keeper(device, config))
        self._attach(device, config, recorder, SessionState(stack, recorder.page))
        if self._owns_log:
            settings = config.model_dump(mode="json", include=set(SessionConfig.model_fields))
            names = self.secrets.names
            recorder.record(
                ev.Started(version=2, kind="session", task="", device=device.name, config=settings, secrets=names)
            )

    def _attach(self, device: Device, config: SessionConfig, recorder: Recorder, state: SessionState) -> None:
        traits, tracker = traits_of(device), state.stack.tracker
        self.device, self.config, self.recorder, self.state, self.stack = device, config, recorder, state, state.stack
        self.guard = guard_for(device, config, self._approve, recorder)
        self.sender = Sender(
            state.stack, recorder, self.guard, self.confinement, traits.moves_by_itself, config.verifier.enabled
        )
        recorder.appliers.append(state.apply)
        recorder.count_actions = lambda: tracker.actions

    @property
    def page(self) -> Page:
        """The page as it was last seen."""
        return self.stack.tracker.page

    @property
    def run_dir(self) -> Path | None:
        """The folder of the log, for `backtrack report`."""
        return self.recorder.log.folder if self.recorder.log else None

    def observe(self) -> Page:
        """Look at the device, once its page has settled."""
        self._get_ready()
        return self.stack.tracker.look()

    def act(self, action: str | Action, *, concern: str | None = None) -> ActionOutcome:
        """Run one action, given as an object or in the native syntax, such as `tap "Dark theme"`.

        A `concern` says why the caller takes it for irreversible, and puts it to the guard whatever the rules find.
        """
        self._get_ready()
        try:
            chosen = self._read(action)
        except UnreadableReply as error:
            reason = self.secrets.mask(str(error))
            self.begin_step()
            self.recorder.record(ev.Unreadable(text=self.secrets.mask(str(action)), reason=reason))
            return ActionOutcome(None, self.page, reason=reason)
        self.begin_step()
        self.recorder.record(ev.Proposed(action=chosen, origin="caller"))
        depth = self.stack.depth
        outcome, by = self._checked_act(chosen, concern)
        if slip := self.objection_to_changes(depth):
            self.recorder.record(ev.Checked(accepted=False, by="device", objection=slip))
            undone = self.undo_to(depth)
            return replace(outcome, page=self.page, problem=slip, undone=undone)
        objection = outcome.reason or outcome.problem
        self.recorder.record(
            ev.Checked(accepted=not objection, by=by, objection=objection, stands=bool(outcome.problem))
        )
        return outcome

    def checkpoint(self) -> Checkpoint:
        """Mark the present moment, to undo to it later. Sends nothing to the device."""
        self._get_ready()
        levels = self.state.levels
        return Checkpoint(self.stack.depth, self.page, levels[0], levels[-1], len(self.state.left_behind))

    def undo(self, mark: Checkpoint | None = None, *, repairer: Repairer | None = None) -> Recovery:
        """Take back everything since a checkpoint, or else the last action that ran, and say whether that worked."""
        self._get_ready()
        depth, left_before = self.state.last_action() if mark is None else (self.depth_of(mark), mark.left_before)
        if depth < self.stack.depth and depth not in self.stack.frames:
            raise InputError(
                f"That is out of an undo's reach: it is over {self.stack.max_frames} actions back, or the device "
                "changed while its link was lost. Use a later checkpoint; `changes()` lists what lasts."
            )
        if self.sender.looks_first:
            self.stack.tracker.look()
        left_earlier = self.state.left_behind[left_before:]
        if mark is not None and depth == self.stack.depth:
            diff = compare(mark.page, self.page)
            evidence = ("no action since the checkpoint is left to undo",)
            recovery = Recovery(
                "restored" if diff.same else "unknown", (), evidence, (*diff.changes,), diff.same_screen
            )
        else:
            self.begin_step()
            first, frames = self.stack.frames[depth].move.action, self.stack.depth - depth
            reason = f"the caller asked to go back to before {describe(first)}"
            self.recorder.record(ev.Rewound(depth=depth, frames=frames, reason=reason, lesson="", action=first))
            recovery = self.undo_to(depth, repairer)
        if not left_earlier:
            return recovery
        # What an earlier undo left behind is off the stack, so this one has not looked at it.
        status = "unknown" if recovery.status == "restored" else recovery.status
        remaining, lasting = (*left_earlier, *recovery.remaining), (*left_earlier, *recovery.lasting)
        return replace(recovery, status=status, remaining=remaining, lasting=lasting)

    def changes(self) -> list[ev.LastingChange]:
        """What lasts, or may, since the start. What was undone or set back is left out. Also works once closed."""
        return self.state.changes()

    def fork(self, device: Device, config: SessionConfig | None = None, recorder: Recorder | None = None) -> Self:
        """A session with this one's past and checkpoints, on a device that has been put in the same state.

        It lets a benchmark try several ways back from one mistake. It has no log. On the same device
        object it shares this session's snapshots, and on another it has none of them.
        """
        fork, config, recorder = copy(self), config or self.config, recorder or Recorder(None)
        stack = self.stack.copy(MaskedDevice(device, self.secrets, exposed=True), _snapshot_keeper(device, config))
        if device is self.device and stack.keeper and self.stack.keeper:
            stack.keeper, stack.snapshots = self.stack.keeper, dict(self.stack.snapshots)
        fork._owns_log = False
        fork._attach(device, config, recorder, self.state.copy(stack, recorder.page))
        return fork

    def close(self) -> None:
        """Delete the session's snapshots and end its log."""
        self._close(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._close(error)

    # The parts of `act` and `undo`, for a caller that puts checks of its own between them.

    def begin_step(self) -> None:
        page = self.recorder.keep(self.page)
        self.recorder.record(ev.StepBegan(step=self.state.steps + 1, depth=self.stack.depth, page=page))

    def concern(self, action: Action) -> str | None:
        """Why an action on the present page needs a decision: it looks irreversible, or lasting while read-only."""
        place = self.stack.tracker.place
        found = self.guard.concern(self.page, action, place)
        if self.config.read_only and (found := found or would_last(action, self.page, place)):
            return as_held(found)
        return found

    def decide(self, action: Action, concern: str) -> GuardDecision:
        """Whether such an action may run. While read-only it may not, whatever the policy."""
        request = ApprovalRequest(action, self.page, concern)
        if not self.config.read_only:
            return self.guard.decide(request)
        decision = ReadOnlyHold.of(request)
        record_decision(self.recorder, decision)
        return decision

    def ask_person(self, action: Action, concern: str) -> bool:
        """Put an action to `approve`, unless the policy is `deny`. With nobody to ask, the answer is no."""
        request = ApprovalRequest(action, self.page, concern)
        decision = put_to(None if self.config.guard.irreversible == "deny" else self._approve, request)
        if decision.by == "nobody":
            # Unlike a held action, this is no reason to end a run.
            decision = replace(decision, by="policy")
        record_decision(self.recorder, decision)
        return decision.approved

    def objection_to_changes(self, depth: int) -> str | None:
        """Why the frames from a depth on must be undone, if this is read-only and they changed something."""
        return slipped_through(self.state.entries_since(depth)) if self.config.read_only else None

    def depth_of(self, mark: Checkpoint) -> int:
        """The stack's depth at a checkpoint. Raises `InputError` if it is stale or another session's."""
        levels = self.state.levels
        if not isinstance(mark, Checkpoint) or mark.start is not levels[0]:
            raise InputError("That is not a checkpoint of this session. Give what its `checkpoint()` returned.")
        if mark.depth >= len(levels) or levels[mark.depth] is not mark.level:
            raise InputError("That checkpoint is stale: an undo has gone back past it. Take a new one.")
        return mark.depth

    def undo_to(self, depth: int, repairer: Repairer | None = None) -> Recovery:
        settings = self.config.recovery
        plan = UndoPlan(self.guard, settings.strategies, settings.max_actions, repairer, settings.repair_actions)
        self.recorder.record(ev.Undoing(depth=depth))
        recovery = undo(self.stack, depth, plan)
        self.recorder.record(
            ev.Recovered(
                status=recovery.status,
                depth=depth,
                page=self.recorder.keep(self.page),
                steps=tuple(ev.UndoStep(strategy=step.strategy, words=step.words) for step in recovery.actions),
                evidence=recovery.evidence,
                remaining=recovery.remaining,
                lasting=recovery.lasting,
            )
        )
        return recovery

    def catch_up(self) -> None:
        """Look at the device after a break, and record how it compares with the last page on record."""
        page = self.stack.tracker.device.observe()
        self.recorder.record(self.state.resumed_on(page, self.recorder.keep(page), self.config.read_only))

    def _get_ready(self) -> None:
        if self._closed:
            raise InputError("This session is closed. Start a new `Session` on the device.")
        if self.state.unanswered or self.state.undoing:
            # An error cut the last call short, and what it sent may have run.
            self.catch_up()
            self.state.undoing = False

    def _read(self, action: str | Action) -> Action:
        """Read an action against the page that the caller last saw. If that fails, look again and retry."""
        try:
            return read_action(action, self.page, self.secrets)
        except UnreadableReply:
            return read_action(action, self.stack.tracker.look(), self.secrets)

    def _checked_act(self, action: Action, concern: str | None) -> tuple[ActionOutcome, ev.Checker]:
        before, verifies = self.page, self.config.verifier.enabled
        if isinstance(action, Finish | AskUser):
            reason = "a session has no task to finish and nobody to ask; give an action for the device"
            return ActionOutcome(action, before, reason=reason), "verifier"
        if verifies and (objection := objection_before(action, before)):
            return ActionOutcome(action, before, reason=objection), "verifier"
        concern = self.concern(action) or concern
        decision = self.decide(action, concern) if concern else None
        if decision and not decision.approved:
            return ActionOutcome(action, before, reason=decision.explanation, guard=decision), "guard"
        return self._sent(action, decision)

    def _sent(self, action: DeviceAction, decision: GuardDecision | None) -> tuple[ActionOutcome, ev.Checker]:
        before, tracker = self.page, self.stack.tracker
        try:
            frame = self.sender.send(action, approved=decision is not None)
        except (ActionRefused, PageMoved, OutOfActions) as error:
            changes = tuple(compare(before, self.page).changes)
            return ActionOutcome(action, self.page, reason=str(error), changes=changes, guard=decision), "device"
        diff = frame.move.diff if frame.move.before is before else compare(before, self.page)
        outcome = ActionOutcome(action, self.page, True, changes=(*diff.changes,), effect=frame.effect, guard=decision)
        if tracker.link_dropped and diff.same:
            return replace(outcome, problem="the link dropped, so it may not have reached the device"), "device"
        if objection := self.confinement.after(self.page):
            return replace(outcome, problem=objection), "device"
        if not self.config.verifier.enabled:
            return outcome, "nobody"
        return replace(outcome, problem=objection_after(action, before, self.page, diff) or ""), "verifier"

    def _close(self, error: BaseException | None) -> None:
        was_closed, self._closed = self._closed, True
        problems = self.stack.keeper.drop_all() if self.stack.keeper else []
        if was_closed or not self._owns_log:
            return
        cause = f" after an error: {self.secrets.mask(str(error)) or type(error).__name__}" if error else ""
        ended = ev.Ended(
            status="closed",
            reason=f"the session was closed{cause}",
            steps=self.state.steps,
            backtracks=self.state.backtracks,
            left_behind=(*dict.fromkeys(self.state.left_behind), *problems),
            changes=tuple(self.changes()),
        )
        try:
            self.recorder.record(ended)
        finally:
            if self.recorder.log:
                self.recorder.log.close()


def check_fit(device: Device, config: SessionConfig) -> None:
    """Raise `InputError` if the settings ask for snapshots or apps that the device does not have."""
    if config.recovery.snapshots and device.snapshots is None:
        raise InputError(f"{device.name} has no snapshots. Leave out --snapshots, or set recovery.snapshots to false.")
    if config.apps:
        Confinement(device.apps(), config.apps)


def _snapshot_keeper(device: Device, config: SessionConfig) -> SnapshotKeeper | None:
    return SnapshotKeeper(device.snapshots) if config.recovery.snapshots and device.snapshots else None

"""A step's world on a live device: actions go on the stack, and a rejected one is undone."""

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.confinement import Confinement
from backtrack_agent.agent.memory import Memory
from backtrack_agent.agent.recorder import Recorder
from backtrack_agent.agent.repair import model_repairer
from backtrack_agent.agent.result import Stop
from backtrack_agent.agent.roles import Proposal
from backtrack_agent.agent.team import Team
from backtrack_agent.agent.verifier import covered_by_keyboard
from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import ActionRefused
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.recovery.effects import lasting_changes
from backtrack_agent.recovery.frames import LASTING, Frame
from backtrack_agent.recovery.guard import ApprovalRequest, Approver, Guard
from backtrack_agent.recovery.operator import Operator
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.recovery.places import BACK
from backtrack_agent.recovery.snapshots import SnapshotKeeper, beyond_the_rules
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.recovery.undo import UndoPlan, undo
from backtrack_agent.runs.events import (
    Acted,
    Acting,
    Checked,
    Event,
    Guarded,
    LoggedChange,
    Recovered,
    Undoing,
    UndoStep,
)
from backtrack_agent.screen.actions import (
    Action,
    AskUser,
    DeviceAction,
    Finish,
    Tap,
    describe,
    moved_to,
    point_of,
    target_of,
)
from backtrack_agent.screen.candidates import element_of, touch_point
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page

_CHANGES_LOGGED = 40


class DeviceWorld:
    def __init__(
        self, task: str, device: Device, team: Team, config: AgentConfig, recorder: Recorder, approve: Approver | None
    ) -> None:
        self.task, self.team, self.config, self.recorder = task, team, config, recorder
        self.memory = Memory()
        self.backtracks = 0
        self.left_behind: list[str] = []
        self.denied = ""
        """The last action that the guard's policy held back."""
        self._confinement = Confinement(device.apps(), config.apps)
        self.operator = Operator(device, device.observe(), config.limits.actions)
        recorder.count_actions = lambda: self.operator.actions
        keeper = SnapshotKeeper(device.snapshots) if config.recovery.snapshots and device.snapshots else None
        self.stack = ActionStack(self.operator, keeper)
        policy = config.guard.irreversible or ("ask" if device.kind == "android" else "allow")
        self.guard = Guard(policy, approve, config.guard.words, self._record_decision)
        self._approved: Action | None = None
        self._doomed_from: int | None = None
        """The depth from which frames are rejected and not yet undone."""
        self.attempt_depth = 0
        """The stack's depth before the latest attempt."""

    def situation(self) -> Situation:
        self.recorder.check(self.config.limits)
        memory, operator = self.memory, self.operator
        return Situation(
            task=self.task,
            page=operator.page,
            history=tuple(kept.action for kept in memory.history),
            attempts=memory.rejected_on(operator.place, operator.page),
            lessons=tuple(memory.lessons),
            apps=tuple(app.name for app in self._confinement.apps),
            seen=memory.seen,
        )

    def concern(self, proposal: Proposal) -> str | None:
        if found := self.guard.concern(self.operator.page, proposal.action, self.operator.place):
            return found
        judger = self.team.judger
        if proposal.sensitive or (judger and judger.irreversible(self.situation(), proposal.action)):
            return "the model thinks that it cannot be taken back"
        return None

    def approves(self, proposal: Proposal, concern: str) -> bool:
        request = ApprovalRequest(proposal.action, self.operator.page, concern)
        if not self.guard.approves(request):
            self.denied = str(request)
            return False
        self._approved = proposal.action
        return True

    def execute(self, proposal: Proposal) -> Attempt:
        action, operator, page = proposal.action, self.operator, self.operator.page
        assert not isinstance(action, Finish | AskUser)
        guarded, self._approved = self._approved is action, None
        self.attempt_depth = self.stack.depth
        if objection := self._confinement.before(action, page, operator.position):
            return Attempt(action, objection=objection)
        if (operator.place.key, describe(action)) in self.stack.beyond_recall:
            return Attempt(action, objection="it has already run once and could not be taken back")
        if self.team.verifier and (start := self.stack.cycle_start(action)) is not None:
            raise Cycle(start, action)
        if self._has_moved_on(action, guarded):
            raise PageMoved
        try:
            self._perform(action, guarded)
            objection = self._confinement.after(operator.page, operator.position)
        except ActionRefused as error:
            objection = str(error)
        if self.stack.depth == self.attempt_depth:
            return Attempt(action, objection=objection or "")
        return Attempt(action, operator.page, compare(page, operator.page), objection=objection or "")

    def _has_moved_on(self, action: DeviceAction, guarded: bool) -> bool:
        """A model or a person can take long enough for a pop-up to slide under the finger."""
        operator, page = self.operator, self.operator.page
        if guarded:
            # Approval was given for that very page.
            return bool(lasting_changes(compare(page, operator.look())))
        if operator.device.kind != "android" or (aimed_at := element_of(action, page)) is None:
            return False
        now = element_of(action, operator.look())
        return now is None or (now.key != aimed_at.key and now.slot not in operator.page.motion.slots)

    def _perform(self, action: DeviceAction, guarded: bool) -> None:
        operator = self.operator
        if covered_by_keyboard(action, operator.page):
            self._push(BACK)
            action = _found_again(action, operator.page)
            if not guarded and self.guard.concern(operator.page, action, operator.place):
                raise ActionRefused("the keyboard hid something irreversible there; close it first")
        reversible = not guarded and not beyond_the_rules(action, operator.page, operator.place)
        frame = self._push(action, guarded)
        may_be_lost = isinstance(action, Tap) or operator.link_dropped
        if self.team.verifier and reversible and may_be_lost and frame.effect == "none":
            # Taps get dropped. This one is reversible and was seen to do nothing.
            self._push(action)

    def _push(self, action: DeviceAction, guarded: bool = False) -> Frame:
        self.operator.check_budget()
        self.record(Acting(action=action, guarded=guarded))
        frame = self.stack.push(action, guarded)
        self.record_frame(frame)
        return frame

    def record_frame(self, frame: Frame) -> None:
        details = frame.move.diff.details[:_CHANGES_LOGGED]
        changes = tuple(LoggedChange(kind=c.kind, words=c.words, bounds=c.bounds) for c in details)
        page = self.recorder.log.keep(frame.move.after)
        self.record(Acted(action=frame.move.action, page=page, effect=frame.effect, changes=changes))

    def keep(self, score: float | None = None, runner_up: float | None = None) -> None:
        """Let the latest attempt stand."""
        self.memory.keep(self.stack.frames[self.stack.depth - 1], self.attempt_depth, score, runner_up)
        self._doomed_from, self.attempt_depth = None, self.stack.depth

    def withdraw(self, attempt: Attempt) -> bool:
        if attempt.diff is None:
            self.memory.reject(self.operator.place, self.operator.page, attempt)
            return True
        first = self.stack.frames[self.attempt_depth]
        self.memory.reject(first.here, first.move.before, attempt)
        return self.undo_to(self.attempt_depth).status == "restored"

    def undo_to(self, depth: int) -> Recovery:
        """Undo the frames from `depth` up, and tell the agent what remains if anything does."""
        settings = self.config.recovery
        repairer = model_repairer(
            self.team,
            lambda _: self.situation(),
            lambda action, page: self._confinement.before(action, page, self.operator.position) is None,
        )
        plan = UndoPlan(self.guard, settings.strategies, settings.max_actions, repairer, settings.repair_actions)
        self.record(Undoing(depth=depth))
        self._doomed_from = depth
        recovery = undo(self.stack, depth, plan)
        self._doomed_from = None
        self.backtracks += 1
        self.record(
            Recovered(
                status=recovery.status,
                depth=depth,
                page=self.recorder.log.keep(self.operator.page),
                steps=tuple(UndoStep(strategy=step.strategy, words=step.words) for step in recovery.actions),
                evidence=recovery.evidence,
                remaining=recovery.remaining,
            )
        )
        self.note_remaining(recovery.remaining)
        if recovery.status == "diverged":
            self.operator.check_budget()
            if settings.on_divergence == "stop":
                raise Stop("diverged", f"a mistake could not be undone: {'; '.join(recovery.remaining)}")
        return recovery

    def note_remaining(self, remaining: tuple[str, ...]) -> None:
        if remaining:
            self.left_behind.extend(remaining)
            self.memory.lessons.append(f"Not undone: {'; '.join(remaining)}")

    def after_a_person(self, lesson: str) -> None:
        """Somebody else has used the device: what came before cannot be undone, and may be worth another try."""
        self.stack.seal()
        self.memory.forget_rejections()
        self.memory.lessons.append(lesson)

    def clean_up(self) -> tuple[str, ...]:
        """Delete the run's snapshots, and list everything unintended that it leaves on the device."""
        keeper = self.stack.keeper
        if keeper:
            keeper.drop_all()
        cut_short = (
            f for d, f in self.stack.frames.items() if self._doomed_from is not None and d >= self._doomed_from
        )
        not_undone = [f"{describe(f.move.action)} may not have been undone" for f in cut_short if f.effect in LASTING]
        return tuple(dict.fromkeys((*self.left_behind, *not_undone, *(keeper.problems if keeper else ()))))

    def record(self, event: Event) -> None:
        if isinstance(event, Checked) and not event.accepted and self.stack.depth > self.attempt_depth:
            self._doomed_from = self.attempt_depth
        self.recorder.record(event)

    def _record_decision(self, request: ApprovalRequest, approved: bool) -> None:
        self.record(Guarded(action=request.action, concern=request.concern, approved=approved))


class PageMoved(Exception):
    """The page changed between the choice of an action and its sending, so the step starts again."""


class Cycle(Exception):
    """The agent is about to repeat what it did from this very page."""

    def __init__(self, depth: int, action: Action) -> None:
        super().__init__()
        self.depth, self.action = depth, action


def _found_again(action: DeviceAction, page: Page) -> DeviceAction:
    """Closing the keyboard can move the target."""
    target = target_of(action)
    matches = (e for e in page.elements if target and (e.role, e.label) == (target.role, target.label))
    points = [point for element in matches if (point := touch_point(element, page))]
    x, y = point_of(action) or (0, 0)
    if not points or page.keyboard:
        raise ActionRefused("the keyboard covers its target")
    return moved_to(action, min(points, key=lambda point: abs(point[0] - x) + abs(point[1] - y)))

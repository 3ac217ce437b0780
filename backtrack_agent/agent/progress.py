"""What the agent knows of its run. Events build it, in one way for a live run and for a resumed one."""

from dataclasses import dataclass, field

from backtrack_agent.agent.config import RewindConfig
from backtrack_agent.agent.memory import Memory
from backtrack_agent.models.recall import PastStep
from backtrack_agent.models.situation import Attempt
from backtrack_agent.recovery.frames import LASTING, Place, StackFrame
from backtrack_agent.runs import events as ev
from backtrack_agent.screen.actions import describe, quote
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.drawing import simulated_outcome
from backtrack_agent.screen.page import Page
from backtrack_agent.session.rules import seems_lost
from backtrack_agent.session.sender import PAGE_MOVED
from backtrack_agent.session.state import SessionState

REPEATS_A_STEP = "it would repeat an earlier step in a circle"
LED_IN_A_CIRCLE = "it led in a circle"


@dataclass
class OpenAttempt:
    """What the events have said so far of the latest attempt."""

    proposed: ev.Proposed
    depth: int
    place: Place
    page: Page
    frames: list[StackFrame] = field(default_factory=list)
    checked: ev.Checked | None = None
    overruled: bool = False
    """It stands in spite of its rejection."""
    resumed: bool = False
    unrecorded: bool = False
    """The run stopped while its action was on its way. The last frame holds the page that the resume found."""

    @property
    def rejected(self) -> bool:
        return self.checked is not None and not self.checked.accepted and not self.overruled

    @property
    def ran(self) -> bool:
        """Whether the action is known to have run. Closing the keyboard for it does not count."""
        last = self.frames[-1].move if self.frames else None
        return bool(last and last.action.kind == self.proposed.action.kind and not (self.unrecorded and last.diff.same))

    def as_told(self) -> Attempt:
        """The attempt as the roles are told of it."""
        action, checked = self.proposed.action, self.checked or ev.Checked(accepted=True, by="nobody")
        objection = LED_IN_A_CIRCLE if checked.objection == REPEATS_A_STEP else checked.objection
        outcome = diff = None
        if self.frames:
            first, outcome = self.frames[0].move, self.frames[-1].move.after
            diff = first.diff if first.after is outcome else compare(first.before, outcome)
        elif checked.simulated:
            outcome = simulated_outcome(self.page, action)
        confidence = None if checked.score is None else self.proposed.confidence
        lost = checked.by == "verifier" and not checked.accepted and seems_lost(action, diff)
        simulated = checked.simulated and diff is None
        return Attempt(action, outcome, diff, simulated, checked.score, objection, confidence, lost)


class Progress:
    """Each event reaches `apply` after the session's own state has taken it in."""

    def __init__(self, state: SessionState, rewind: RewindConfig) -> None:
        self.memory = Memory()
        self.attempt: OpenAttempt | None = None
        self.denied = ""
        """The last action of this step that was not approved, with the guard's concern."""
        self.abandoned_from: int | None = None
        """The depth from which the stack's frames are given up and not yet undone."""
        self._state, self._rewind = state, rewind
        self._left_behind: list[str] = []
        self._doubted: list[tuple[ev.Proposed, float | None]] = []
        """This step's attempts that the judger rejected, with their scores. A redo takes up one of them."""
        self._disturbance = ""

    def apply(self, event: ev.Event) -> None:
        attempt, stack = self.attempt, self._state.stack
        match event:
            case ev.StepBegan():
                if attempt and attempt.ran and not attempt.resumed:
                    # Logs from before `Checked.stands` show only by the lack of an undo that it stood.
                    attempt.overruled = True
                self.settle()
                self.denied, self.abandoned_from, self._doubted = "", None, []
            case ev.Proposed():
                self.settle()
                self.attempt = OpenAttempt(event, stack.depth, stack.tracker.place, stack.tracker.page)
            case ev.Guarded() if not event.approved and not event.undoing:
                self.denied = f"{describe(event.action)}: {event.concern}"
            case ev.Acted() if attempt and (frame := stack.frames.get(stack.depth - 1)):
                attempt.frames.append(frame)
                self._drop_doubt_about_lost_tap()
            case ev.Checked() if attempt:
                attempt.checked, attempt.overruled = event, event.stands
                if event.by == "judger":
                    self._doubted.append((attempt.proposed, event.score))
            case ev.Reflected() if attempt:
                attempt.overruled = event.keep
            case ev.Undoing():
                self.settle(undoing=True)
                self.abandoned_from = event.depth
            case ev.Recovered():
                self.abandoned_from = None
                self._leave_behind(event.remaining)
            case ev.Rewound():
                self._rewound(event)
            case ev.Asked() if event.reply is not None:
                self.settle()
                reply = event.reply or "done"
                self._start_afresh(f"A person was asked {quote(event.question)} and replied {quote(reply)}.")
            case ev.Resumed():
                self._resumed(event)

    def settle(self, undoing: bool = False) -> None:
        """Close the open attempt: it joins the history or the rejections. The next attempt or step does this too."""
        attempt, self.attempt = self.attempt, None
        if attempt:
            self.memory.take_in(attempt.page, attempt.proposed.thought)
        if attempt and attempt.rejected:
            self._remember_rejection(attempt)
            if not undoing:
                lasting = (frame.move for frame in attempt.frames if frame.effect in LASTING and attempt.ran)
                self._leave_behind(tuple(f"{describe(move.action)} was not undone" for move in lasting))
        elif attempt and attempt.ran:
            self._keep(attempt)
        if self._disturbance:
            self._start_afresh(self._disturbance)
            self._disturbance = ""
        if attempt and attempt.unrecorded:
            frame = attempt.frames[-1]
            self.memory.reject(frame.here, frame.move.before, Attempt(frame.move.action, objection="it may have run"))
            if frame.move.diff.same:
                self._leave_behind((f"{describe(frame.move.action)} may have taken effect",))

    @property
    def to_undo_from(self) -> int | None:
        """The depth from which the stack's frames have been rejected or given up, and are still to be undone."""
        attempt = self.attempt
        return attempt.depth if attempt and attempt.rejected and attempt.frames else self.abandoned_from

    def left_behind(self) -> list[str]:
        """Everything unintended that remains on the device if the run ends now."""
        depth, frames = self.to_undo_from, self._state.stack.frames
        pending = (frame for at, frame in frames.items() if depth is not None and at >= depth)
        not_undone = (f"{describe(f.move.action)} may not have been undone" for f in pending if f.effect in LASTING)
        return [*self._left_behind, *not_undone]

    def _keep(self, attempt: OpenAttempt) -> None:
        proposed, score = attempt.proposed, attempt.checked.score if attempt.checked else None
        if proposed.origin == "redo":
            earlier = (pair for pair in self._doubted if pair[0].action == proposed.action)
            proposed, score = next(earlier, (proposed, score))
        step = PastStep(attempt.page, attempt.page.package, proposed.reply, proposed.thought)
        self.memory.keep(attempt.frames[-1], attempt.depth, step, score, proposed.runner_up)

    def _remember_rejection(self, attempt: OpenAttempt) -> None:
        assert attempt.checked is not None
        if attempt.checked.objection != PAGE_MOVED:
            first = attempt.frames[0] if attempt.frames else None
            place, page = (first.here, first.move.before) if first else (attempt.place, attempt.page)
            self.memory.reject(place, page, attempt.as_told(), held=attempt.checked.by == "guard")

    def _rewound(self, event: ev.Rewound) -> None:
        if self.attempt and self.attempt.checked and self.attempt.checked.objection == REPEATS_A_STEP:
            # The rewind blames the circle on an earlier action.
            self.attempt = None
        self.settle()
        if not self._rewind.lessons:
            self.memory.forget_findings_from(event.depth)
        if self._rewind.context:
            self.memory.forget_from(event.depth)
        if event.lesson:
            self.memory.lessons.append(event.lesson)
        if first := self._state.stack.frames.get(event.depth):
            tried = Attempt(event.action, objection=f"it was tried, but {event.reason}")
            self.memory.reject(first.here, first.move.before, tried)
        if self._rewind.device:
            self.abandoned_from = event.depth
        else:
            self._state.pop_to(event.depth)

    def _resumed(self, event: ev.Resumed) -> None:
        attempt, unrecorded = self.attempt, self._state.found_on_resuming
        if attempt and attempt.checked and attempt.checked.by == "guard":
            self.attempt = None
        elif attempt:
            attempt.resumed = True
            if unrecorded:
                attempt.frames.append(unrecorded)
                attempt.unrecorded = True
        # What the guard held back may be allowed now.
        self.memory.forget_held()
        if event.changed:
            self._disturbance = event.finding

    def _start_afresh(self, lesson: str) -> None:
        """Forget the rejections, because somebody else has used the device."""
        self.memory.forget_rejections()
        self.memory.lessons.append(lesson)

    def _drop_doubt_about_lost_tap(self) -> None:
        lost, self._state.found_lost = self._state.found_lost, None
        if lost and self._left_behind and self._left_behind[-1].startswith(describe(lost)):
            lesson = f"Not undone: {self._left_behind.pop()}"
            if lesson in self.memory.lessons:
                self.memory.lessons.remove(lesson)

    def _leave_behind(self, remaining: tuple[str, ...]) -> None:
        if remaining:
            self._left_behind.extend(remaining)
            self.memory.lessons.append(f"Not undone: {'; '.join(remaining)}")

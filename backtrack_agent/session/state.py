"""What a session knows of its past. Events build it, in one way for a live session and for a replayed log."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from backtrack_agent.errors import InputError
from backtrack_agent.recovery.effects import stores
from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.runs import events as ev
from backtrack_agent.screen.actions import AskUser, Finish, describe
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.session.lasting import Keyed, changes_of


@dataclass(frozen=True, eq=False)
class Level:
    """One frame's worth of the past, kept after the stack has let go of the frame and its pages."""

    changes: list[Keyed] = field(default_factory=list)
    begins_action: bool = False
    """False for the later frames of an action that took several, such as a tap that was sent again."""
    left_before: int = 0
    """How much earlier undos had left behind."""


@dataclass
class SessionState:
    stack: ActionStack
    page_at: Callable[[ev.PageRef], Page]
    levels: list[Level] = field(default_factory=lambda: [Level()])
    """One for the start, then one for each depth of the stack."""
    left_behind: list[str] = field(default_factory=list)
    """The lasting things that undos did not remove, or may not have."""
    steps: int = 0
    backtracks: int = 0
    undoing: bool = False
    """An undo has begun and not ended."""
    unanswered: ev.Acting | None = None
    """An action that was sent, or about to be, and has no outcome on record."""
    found_on_resuming: StackFrame | None = None
    """The frame that the latest resume added for such an action."""
    _is_new_action: bool = True

    def apply(self, event: ev.Event) -> None:
        stack, tracker = self.stack, self.stack.tracker
        match event:
            case ev.StepBegan():
                tracker.follow(self.page_at(event.page))
                self.pop_to(event.depth)
                self.steps, self.unanswered, self.undoing = self.steps + 1, None, False
            case ev.Proposed():
                self._is_new_action, self.unanswered = True, None
            case ev.Acting():
                self.unanswered = event
                if event.page:
                    tracker.follow(self.page_at(event.page))
            case ev.Acted():
                self._push(self.page_at(event.page))
            case ev.Checked():
                self.unanswered = None
            case ev.Undoing():
                self.undoing = True
            case ev.Recovered():
                self._recovered(event)
            case ev.Asked() if event.reply is not None:
                stack.seal()
            case ev.Resumed():
                page = self.page_at(event.page)
                self.found_on_resuming = self._unrecorded_frame(page)
                if self.found_on_resuming:
                    self._push(page)
                tracker.follow(page)
                self.unanswered = None
                if event.changed:
                    stack.seal()

    def resumed_on(self, page: Page, ref: ev.PageRef) -> ev.Resumed:
        """The event that says how a page found after a break compares with the last one on record."""
        diff = compare(self.stack.tracker.page, page)
        if self.unanswered:
            action = describe(self.unanswered.action)
            finding = f"The outcome of {action} was not recorded. Since then: {diff.summary()}."
        elif diff.same:
            finding = "The device shows the last recorded page." if self.steps else "No page had been recorded yet."
        elif self.undoing:
            finding = f"An undo was cut short. So far: {diff.summary()}."
        else:
            finding = f"The device changed while the run was stopped: {diff.summary()}."
        depth = self.stack.depth + bool(self._unrecorded_frame(page))
        # Even after an action of ours, some of the change may be a person's, which an undo must not touch.
        return ev.Resumed(page=ref, finding=finding, depth=depth, changed=not diff.same and not self.undoing)

    def last_action(self) -> tuple[int, int]:
        """The depth before the latest action that stands, and how much had been left behind by then."""
        for depth in reversed(range(self.stack.depth)):
            if (level := self.levels[depth + 1]).begins_action:
                return depth, level.left_before
        raise InputError("There is nothing to undo: no action has run, or all have been undone.")

    def pop_to(self, depth: int) -> None:
        self.stack.pop_to(depth)
        self.levels = self.levels[: depth + 1] + [Level() for _ in range(len(self.levels), depth + 1)]

    def copy(self, stack: ActionStack, page_at: Callable[[ev.PageRef], Page]) -> "SessionState":
        return replace(self, stack=stack, page_at=page_at, levels=[*self.levels], left_behind=[*self.left_behind])

    def _push(self, page: Page) -> None:
        sent, self.unanswered = self.unanswered, None
        if sent is None or isinstance(sent.action, Finish | AskUser):
            return
        frame = self.stack.add(self.stack.tracker.advance(sent.action, page, sent.guarded))
        self.levels.append(Level(changes_of(frame), self._is_new_action, len(self.left_behind)))
        self._is_new_action = False

    def _unrecorded_frame(self, page: Page) -> StackFrame | None:
        """The unanswered action with `page` as its outcome, unless it most likely never reached the device."""
        sent = self.unanswered
        if sent is None or isinstance(sent.action, Finish | AskUser):
            return None
        frame = self.stack.tracker.frame_of(sent.action, page, sent.guarded)
        is_idle_button = frame.effect == "commit" and frame.move.diff.same and not stores(frame.move)
        return None if frame.effect == "none" or is_idle_button else frame

    def _recovered(self, event: ev.Recovered) -> None:
        tracker, first, page = self.stack.tracker, self.stack.frames.get(event.depth), self.page_at(event.page)
        # The log lists an undo's actions without their pages, so a replay has to infer where they ended.
        if page is not tracker.page:
            tracker.follow(page)
            if first and event.status != "diverged":
                tracker.adopt(first.here)
        self.pop_to(event.depth)
        self.left_behind.extend(event.remaining if event.lasting is None else event.lasting)
        self.backtracks, self.undoing = self.backtracks + 1, False

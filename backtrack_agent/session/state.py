"""What a session knows of its past. Events build it, in one way for a live session and for a replayed log."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from backtrack_agent.errors import InputError
from backtrack_agent.recovery.frames import StackFrame
from backtrack_agent.recovery.resending import shows_it_was_lost
from backtrack_agent.recovery.signs import stores
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.runs import events as ev
from backtrack_agent.screen.actions import Action, AskUser, Finish, Tap, describe
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.session.frame_changes import changes_of
from backtrack_agent.session.lasting import KeyedChange, LedgerEntry, left_by_undo, marked, net


@dataclass(frozen=True, eq=False)
class Level:
    """One frame's worth of the past, kept after the stack has let go of the frame and its pages."""

    changes: list[LedgerEntry] = field(default_factory=list)
    begins_action: bool = False
    """False for the later frames of an action that took several, such as a tap that was sent again."""
    left_before: int = 0
    """How much earlier undos had left behind."""
    rejected: bool = False
    redo: bool = False
    """It was rejected, and stands for want of a better action."""

    @property
    def entries(self) -> list[LedgerEntry]:
        return [*marked(self.changes, intended=False, redo=self.redo)] if self.rejected or self.redo else self.changes


@dataclass
class SessionState:
    stack: ActionStack
    page_at: Callable[[ev.PageRef], Page]
    levels: list[Level] = field(default_factory=lambda: [Level()])
    """One for the start, then one for each depth of the stack."""
    left_behind: list[str] = field(default_factory=list)
    """The lasting things that undos did not remove, or may not have."""
    leftovers: list[tuple[int, LedgerEntry]] = field(default_factory=list)
    """What is left of frames that were popped, each with the depth of the level that it comes after."""
    steps: int = 0
    backtracks: int = 0
    undoing: bool = False
    """An undo has begun and not ended."""
    unanswered: ev.Acting | None = None
    """An action that was sent, or about to be, and has no outcome on record."""
    found_on_resuming: StackFrame | None = None
    """The frame that the latest resume added for such an action."""
    found_lost: Action | None = None
    """The latest tap that had no answer and, as its second try showed, never arrived."""
    _unanswered_tap: StackFrame | None = None
    _is_new_action: bool = True
    _is_redo: bool = False
    _began_at: int = 0
    """The depth before the latest attempt, or the one that the latest undo aimed for."""

    def apply(self, event: ev.Event) -> None:
        stack, tracker = self.stack, self.stack.tracker
        match event:
            case ev.StepBegan():
                tracker.follow(self.page_at(event.page))
                self.pop_to(event.depth)
                self.steps, self.unanswered, self.undoing = self.steps + 1, None, False
            case ev.Proposed():
                self._is_new_action, self.unanswered = True, None
                self._is_redo, self._began_at = event.origin == "redo", stack.depth
            case ev.Acting():
                self.unanswered = event
                if event.page:
                    tracker.follow(self.page_at(event.page))
            case ev.Acted():
                self._push(self.page_at(event.page))
            case ev.Checked():
                self.unanswered = None
                if not event.accepted:
                    # A session's caller keeps an action that failed a rule, and that is no redo.
                    self._mark_attempt(rejected=not event.stands, redo=event.stands and event.by == "judger")
            case ev.Reflected() if event.keep:
                self._mark_attempt(rejected=False, redo=False)
            case ev.Undoing():
                self.undoing, self._began_at = True, event.depth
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

    def resumed_on(self, page: Page, ref: ev.PageRef, read_only: bool) -> ev.Resumed:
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
        changed = not diff.same and not self.undoing
        return ev.Resumed(page=ref, finding=finding, depth=depth, changed=changed, read_only=read_only)

    def last_action(self) -> tuple[int, int]:
        """The depth before the latest action that stands, and how much had been left behind by then."""
        for depth in reversed(range(self.stack.depth)):
            if (level := self.levels[depth + 1]).begins_action:
                return depth, level.left_before
        raise InputError("There is nothing to undo: no action has run, or all have been undone.")

    def changes(self) -> list[ev.LastingChange]:
        """What lasts, or may, since the start."""
        made = [keyed.change for keyed in net(self.ledger())]
        if sent := self.unanswered:
            made.append(
                ev.LastingChange(words=f"{describe(sent.action)} may have run", action=sent.action, certain=False)
            )
        return made

    def ledger(self, depth: int | None = None) -> Iterator[LedgerEntry]:
        """The entries in the order in which they happened: all, or those that there were at a depth."""
        for at, level in enumerate(self.levels[: None if depth is None else depth + 1]):
            is_being_undone = self.undoing and at > self._began_at
            yield from marked(level.entries, intended=False, certain=False) if is_being_undone else level.entries
            yield from (entry for after, entry in self.leftovers if after == at)

    def entries_since(self, depth: int) -> list[LedgerEntry]:
        return [entry for level in self.levels[depth + 1 :] for entry in level.entries]

    def pop_to(self, depth: int, left: list[LedgerEntry] | None = None) -> None:
        """Drop frames. `left` is what an undo left of them; with no undo, all that they changed is still there."""
        if depth < self.stack.depth:
            left = self.entries_since(depth) if left is None else left
            self.leftovers = [(min(after, depth), entry) for after, entry in self.leftovers]
        self.leftovers += [(depth, entry) for entry in marked(left or (), intended=False)]
        self.stack.pop_to(depth)
        self.levels = self.levels[: depth + 1] + [Level() for _ in range(len(self.levels), depth + 1)]

    def copy(self, stack: ActionStack, page_at: Callable[[ev.PageRef], Page]) -> "SessionState":
        state = replace(self, stack=stack, page_at=page_at)
        state.levels, state.left_behind, state.leftovers = [*self.levels], [*self.left_behind], [*self.leftovers]
        return state

    def _mark_attempt(self, rejected: bool, redo: bool) -> None:
        first = self._began_at + 1
        self.levels[first:] = [replace(level, rejected=rejected, redo=redo) for level in self.levels[first:]]

    def _push(self, page: Page) -> None:
        sent, self.unanswered = self.unanswered, None
        if sent is None or isinstance(sent.action, Finish | AskUser):
            return
        frame = self.stack.add(self.stack.tracker.advance(sent.action, page, sent.guarded))
        if self._unanswered_tap and shows_it_was_lost(frame, self._unanswered_tap):
            self.found_lost = self._unanswered_tap.move.action
            self.leftovers = [pair for pair in self.leftovers if not _is_made_by(pair[1], self.found_lost)]
        self._unanswered_tap = frame if frame.effect == "commit" and frame.move.diff.same else None
        self.levels.append(Level(changes_of(frame), self._is_new_action, len(self.left_behind), redo=self._is_redo))
        self._is_new_action = False

    def _unrecorded_frame(self, page: Page) -> StackFrame | None:
        """The unanswered action with `page` as its outcome, unless it most likely never reached the device."""
        sent = self.unanswered
        if sent is None or isinstance(sent.action, Finish | AskUser):
            return None
        frame = self.stack.tracker.frame_of(sent.action, page, sent.guarded)
        is_idle_button = frame.effect in ("edit", "commit") and frame.move.diff.same and _is_plain_tap(frame)
        return None if frame.effect == "none" or is_idle_button else frame

    def _recovered(self, event: ev.Recovered) -> None:
        tracker, first, page = self.stack.tracker, self.stack.frames.get(event.depth), self.page_at(event.page)
        # The log lists an undo's actions without their pages, so a replay has to infer where they ended.
        if page is not tracker.page:
            tracker.follow(page)
            if first and event.status != "diverged":
                tracker.adopt(first.here)
        lines = event.remaining if event.lasting is None else event.lasting
        left = left_by_undo(self.entries_since(event.depth), lines)
        self.pop_to(event.depth, left if event.status == "diverged" else [*marked(left, certain=False)])
        self.left_behind.extend(lines)
        self.backtracks, self.undoing = self.backtracks + 1, False


def _is_plain_tap(frame: StackFrame) -> bool:
    return isinstance(frame.move.action, Tap) and not stores(frame.move)


def _is_made_by(entry: LedgerEntry, action: Action) -> bool:
    return isinstance(entry, KeyedChange) and entry.change.action is action

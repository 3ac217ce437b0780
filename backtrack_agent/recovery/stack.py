"""The action stack: each action that stands, with the pages around it and what it changed."""

from copy import copy

from backtrack_agent.devices.protocol import Device
from backtrack_agent.recovery.finding import same_try
from backtrack_agent.recovery.frames import LASTING, StackFrame
from backtrack_agent.recovery.snapshots import Snapshot, SnapshotKeeper, beyond_the_rules
from backtrack_agent.recovery.tracker import DeviceTracker
from backtrack_agent.screen.actions import Action, DeviceAction, Swipe, describe, same_action
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page


class ActionStack:
    """Frames are addressed by depth: the frame at depth `n` was made with `n` actions before it."""

    def __init__(self, tracker: DeviceTracker, max_frames: int, keeper: SnapshotKeeper | None = None) -> None:
        self.tracker = tracker
        self.max_frames = max_frames
        """Frames hold pages, so only the latest are kept. An undo cannot reach further back."""
        self.keeper = keeper
        self.frames: dict[int, StackFrame] = {}
        self.snapshots: dict[int, Snapshot] = {}
        self.depth = 0
        self.popped_irreversible: set[tuple[tuple[object, ...], str]] = set()
        """Irreversible actions that were popped, by place and description. They have still happened."""

    def copy(self, device: Device, keeper: SnapshotKeeper | None) -> "ActionStack":
        """The same frames and position on a device that is in the same state. Snapshots are not copied."""
        stack = ActionStack(copy(self.tracker), self.max_frames, keeper)
        stack.tracker.device, stack.frames, stack.depth = device, dict(self.frames), self.depth
        return stack

    def snapshot_before(self, action: DeviceAction, guarded: bool) -> Snapshot | None:
        """Take a snapshot, if they are allowed and the rules might not be able to undo the action."""
        tracker = self.tracker
        is_needed = self.keeper and (guarded or beyond_the_rules(action, tracker.page, tracker.place))
        return self.keeper.take(tracker.position) if self.keeper and is_needed else None

    def add(self, frame: StackFrame) -> StackFrame:
        self.frames[self.depth] = frame
        self._forget(self.depth - self.max_frames)
        self.depth += 1
        return frame

    def pop_to(self, depth: int) -> None:
        """Drop frames. This does not touch the device; `undo` does."""
        for dropped in range(depth, self.depth):
            if (frame := self.frames.get(dropped)) and frame.effect == "irreversible":
                self.popped_irreversible.add((frame.here.key, describe(frame.move.action)))
            self._forget(dropped)
        self.depth = depth

    def seal(self) -> None:
        """Put every frame out of an undo's reach, because somebody else has used the device since."""
        self.popped_irreversible.clear()
        for depth in list(self.frames):
            self._forget(depth)

    def _forget(self, depth: int) -> None:
        self.frames.pop(depth, None)
        if (snapshot := self.snapshots.pop(depth, None)) and self.keeper:
            self.keeper.drop(snapshot.name)

    def cycle_start(self, action: Action, since: int = 0) -> int | None:
        """The depth at which this action was already taken on this very page, if taking it again goes in a circle."""
        tracker = self.tracker
        repeats = [
            depth
            for depth, frame in self.frames.items()
            if depth >= since and frame.here.key == tracker.place.key and _repeats(action, tracker.page, frame)
        ]
        if not repeats:
            return None
        # Work done in between makes a second pass reasonable, and waiting or scrolling on is no circle either.
        between = [self.frames[depth] for depth in range(repeats[-1], self.depth)]
        worked = any(frame.effect in LASTING[1:] or _elsewhere(frame, between[0]) for frame in between)
        patient = isinstance(action, Swipe) or action.kind == "wait"
        return repeats[0] if len(repeats) > (2 if worked or patient else 0) else None


def _repeats(action: Action, page: Page, frame: StackFrame) -> bool:
    earlier, then = frame.move.action, frame.move.before
    again = earlier.kind == action.kind and same_try(earlier, then, page, compare(then, page))
    return bool(again and same_action(again, action))


def _elsewhere(frame: StackFrame, first: StackFrame) -> bool:
    return frame.effect == "edit" and frame.here.key != first.here.key

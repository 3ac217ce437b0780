"""The action stack: each action that stands, with the pages around it and what it changed."""

from copy import copy

from backtrack_agent.devices.protocol import Device
from backtrack_agent.recovery.frames import LASTING, Frame
from backtrack_agent.recovery.operator import Operator
from backtrack_agent.recovery.snapshots import Snapshot, SnapshotKeeper, beyond_the_rules
from backtrack_agent.screen.actions import Action, DeviceAction, Swipe, describe, same_action
from backtrack_agent.screen.compare import compare

# Frames hold pages, so a long run keeps only the latest. An undo cannot reach further back.
MOST_FRAMES = 24


class ActionStack:
    """Frames are addressed by depth: the frame at depth `n` was made with `n` actions before it."""

    def __init__(self, operator: Operator, keeper: SnapshotKeeper | None = None) -> None:
        self.operator = operator
        self.keeper = keeper
        self.frames: dict[int, Frame] = {}
        self.snapshots: dict[int, Snapshot] = {}
        self.depth = 0
        self.beyond_recall: set[tuple[tuple[object, ...], str]] = set()
        """Irreversible actions that were popped, by place and description. They have still happened."""

    def copy(self, device: Device) -> "ActionStack":
        """The same frames and position on a device that is in the same state, with no snapshots."""
        stack = ActionStack(copy(self.operator))
        stack.operator.device, stack.frames, stack.depth = device, dict(self.frames), self.depth
        return stack

    def push(self, action: DeviceAction, guarded: bool = False) -> Frame:
        """Run an action. `guarded` says that the guard took it for irreversible."""
        operator, snapshot = self.operator, None
        if self.keeper and (guarded or beyond_the_rules(action, operator.page, operator.place)):
            snapshot = self.keeper.take(operator.position)
        frame = operator.do(action, guarded)
        if snapshot:
            self.snapshots[self.depth] = snapshot
        return self.add(frame)

    def add(self, frame: Frame) -> Frame:
        self.frames[self.depth] = frame
        self._forget(self.depth - MOST_FRAMES)
        self.depth += 1
        return frame

    def pop_to(self, depth: int) -> None:
        """Drop frames. This does not touch the device; `undo` does."""
        for dropped in range(depth, self.depth):
            if (frame := self.frames.get(dropped)) and frame.effect == "irreversible":
                self.beyond_recall.add((frame.here.key, describe(frame.move.action)))
            self._forget(dropped)
        self.depth = depth

    def seal(self) -> None:
        """Put every frame out of an undo's reach, because somebody else has used the device since."""
        self.beyond_recall.clear()
        for depth in list(self.frames):
            self._forget(depth)

    def _forget(self, depth: int) -> None:
        self.frames.pop(depth, None)
        if (snapshot := self.snapshots.pop(depth, None)) and self.keeper:
            self.keeper.drop(snapshot.name)

    def cycle_start(self, action: Action) -> int | None:
        """The depth at which this action was already taken on this very page, if taking it again goes in a circle."""
        operator = self.operator
        repeats = [
            depth
            for depth, frame in self.frames.items()
            if frame.here.key == operator.place.key
            and same_action(frame.move.action, action)
            and compare(frame.move.before, operator.page).same
        ]
        if not repeats:
            return None
        # Work done in between makes a second pass reasonable, and waiting or scrolling on is no circle either.
        between = [self.frames[depth] for depth in range(repeats[-1], self.depth)]
        worked = any(frame.effect in LASTING[1:] or _elsewhere(frame, between[0]) for frame in between)
        patient = isinstance(action, Swipe) or action.kind == "wait"
        return repeats[0] if len(repeats) > (2 if worked or patient else 0) else None


def _elsewhere(frame: Frame, first: Frame) -> bool:
    return frame.effect == "edit" and frame.here.key != first.here.key

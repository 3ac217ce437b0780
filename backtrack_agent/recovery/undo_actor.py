"""Acting during an undo: within a budget, past the guard, and on the record."""

from collections import Counter
from collections.abc import Collection

from backtrack_agent.errors import ActionRefused
from backtrack_agent.recovery.frames import Place, StackFrame
from backtrack_agent.recovery.guard import ApprovalRequest, Guard
from backtrack_agent.recovery.outcome import Strategy, UndoAction
from backtrack_agent.recovery.resending import should_resend
from backtrack_agent.recovery.tracker import DeviceTracker, OutOfActions
from backtrack_agent.screen.actions import DeviceAction, Swipe, Tap, describe
from backtrack_agent.screen.candidates import touch_point
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# After this many tries with no effect on one page, an action is not being dropped: it does not work.
_MOST_FUTILE = 4


class UndoActor:
    """Sends the actions of one undo, and lists them in `log`."""

    def __init__(self, tracker: DeviceTracker, guard: Guard, strategies: Collection[Strategy], budget: int) -> None:
        self.tracker = tracker
        self.strategies = strategies
        self.log: list[UndoAction] = []
        self.frames: list[tuple[Strategy, StackFrame]] = []
        self.doubts: list[str] = []
        """Why a page that matches may still not be what it was."""
        self.has_restarted = False
        self._guard = guard
        self._budget = budget
        self._denied: set[str] = set()
        self._futile: Counter[object] = Counter()

    @property
    def page(self) -> Page:
        return self.tracker.page

    @property
    def place(self) -> Place:
        return self.tracker.place

    def do(self, action: DeviceAction, strategy: Strategy, concern: str | None = None) -> StackFrame | None:
        """None if the strategy is off, the guard says no, or the device refuses. `concern` adds to the guard's own."""
        attempt = (self.page.windows.content or len(self.log), action)
        if strategy not in self.strategies or self._futile[attempt] >= _MOST_FUTILE:
            return None
        concern = concern or self._guard.concern(self.page, action, self.place)
        if concern and not self._approved(ApprovalRequest(action, self.page, concern, undoing=True)):
            return None
        self.record(strategy, describe(action))
        try:
            frame = self.tracker.advance(action, self.tracker.send(action), guarded=concern is not None)
        except ActionRefused as error:
            self.log[-1] = UndoAction(strategy, f"{describe(action)} (refused: {error})")
            self._futile[attempt] = _MOST_FUTILE
            return None
        self._futile[attempt] += frame.move.diff.same and not isinstance(action, Swipe)
        self.frames.append((strategy, frame))
        return frame

    def tap(self, element: Element, strategy: Strategy) -> StackFrame | None:
        point = touch_point(element, self.page)
        return self.do_or_resend(Tap(*point, element.target), strategy) if point else None

    def is_suspect(self, action: DeviceAction) -> bool:
        """Whether the guard would hold an action. An undo does not ask for approval of a mere guess."""
        return self._guard.concern(self.page, action, self.place) is not None

    def would_be_held(self, element: Element) -> bool:
        point = touch_point(element, self.page)
        return point is not None and self.is_suspect(Tap(*point, element.target))

    def do_or_resend(self, action: DeviceAction, strategy: Strategy) -> StackFrame | None:
        """Like `do`, but a tap that seems to have been dropped is sent once more."""
        frame = self.do(action, strategy)
        return self.do(action, strategy) if frame and should_resend(frame, undoing=True) else frame

    def restart(self, package: str) -> bool:
        if "replay" not in self.strategies:
            return False
        self.record("replay", f"restart {package}")
        try:
            self.tracker.restart(package)
        except ActionRefused:
            return False
        self.has_restarted = True
        return True

    def intended(self, frame: StackFrame) -> None:
        """Note that a commit made by the undo was meant."""
        self.frames = [(strategy, other) for strategy, other in self.frames if other is not frame]

    def extend_budget(self, actions: int) -> None:
        self._budget = len(self.log) + actions

    def record(self, strategy: Strategy, words: str) -> None:
        self.tracker.check_budget()
        if len(self.log) >= self._budget:
            raise OutOfActions(f"the limit of {self._budget} actions for one undo was reached")
        self.log.append(UndoAction(strategy, words))

    def _approved(self, request: ApprovalRequest) -> bool:
        """Ask the guard, unless it has already refused this request in this undo."""
        if str(request) not in self._denied and not self._guard.decide(request).approved:
            self._denied.add(str(request))
        return str(request) not in self._denied

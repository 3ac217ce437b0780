"""Acting during an undo: within a budget, past the guard, and on the record."""

from collections import Counter
from collections.abc import Collection

from backtrack_agent.errors import ActionRefused
from backtrack_agent.recovery.effects import stores
from backtrack_agent.recovery.frames import Frame, Place
from backtrack_agent.recovery.guard import ApprovalRequest, Guard
from backtrack_agent.recovery.operator import Operator, OutOfActions
from backtrack_agent.recovery.outcome import Strategy, UndoAction
from backtrack_agent.screen.actions import DeviceAction, Swipe, Tap, describe
from backtrack_agent.screen.candidates import touch_point
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# After this many tries with no effect on one page, an action is not being dropped: it does not work.
_MOST_FUTILE = 4


class Hands:
    def __init__(self, operator: Operator, guard: Guard, strategies: Collection[Strategy], budget: int) -> None:
        self.operator = operator
        self.strategies = strategies
        self.log: list[UndoAction] = []
        self.frames: list[tuple[Strategy, Frame]] = []
        self.doubts: list[str] = []
        """Why a page that matches may still not be what it was."""
        self._guard = guard
        self._budget = budget
        self._denied: set[str] = set()
        self._futile: Counter[object] = Counter()

    @property
    def page(self) -> Page:
        return self.operator.page

    @property
    def place(self) -> Place:
        return self.operator.place

    def do(self, action: DeviceAction, strategy: Strategy, sensitive: bool = False) -> Frame | None:
        """None if the strategy is switched off, the guard says no, or the device refuses."""
        attempt = (self.page.windows.content, action)
        if strategy not in self.strategies or self._futile[attempt] >= _MOST_FUTILE:
            return None
        concern = self._guard.concern(self.page, action, self.place) or (
            "the model marked it as sensitive" if sensitive else None
        )
        if concern and not self._approved(ApprovalRequest(action, self.page, concern, undoing=True)):
            return None
        self.record(strategy, describe(action))
        try:
            frame = self.operator.do(action, guarded=concern is not None)
        except ActionRefused as error:
            self.log[-1] = UndoAction(strategy, f"{describe(action)} (refused: {error})")
            self._futile[attempt] = _MOST_FUTILE
            return None
        self._futile[attempt] += frame.move.diff.same and not isinstance(action, Swipe)
        self.frames.append((strategy, frame))
        return frame

    def tap(self, element: Element, strategy: Strategy) -> Frame | None:
        point = touch_point(element, self.page)
        return self.insist(Tap(*point, element.target), strategy) if point else None

    def insist(self, action: DeviceAction, strategy: Strategy) -> Frame | None:
        """Taps get dropped, so a harmless one that is seen to do nothing is made once more."""
        frame = self.do(action, strategy)
        was_dropped = frame is not None and frame.move.diff.same and isinstance(action, Tap) and not stores(frame.move)
        return (
            self.do(action, strategy)
            if was_dropped and not self._guard.concern(self.page, action, self.place)
            else frame
        )

    def restart(self, package: str) -> bool:
        if "replay" not in self.strategies:
            return False
        self.record("replay", f"restart {package}")
        try:
            self.operator.restart(package)
        except ActionRefused:
            return False
        return True

    def intended(self, frame: Frame) -> None:
        """Note that a commit made by the undo was meant."""
        self.frames = [(strategy, other) for strategy, other in self.frames if other is not frame]

    def extend_budget(self, actions: int) -> None:
        self._budget = len(self.log) + actions

    def record(self, strategy: Strategy, words: str) -> None:
        self.operator.check_budget()
        if len(self.log) >= self._budget:
            raise OutOfActions(f"the limit of {self._budget} actions for one undo was reached")
        self.log.append(UndoAction(strategy, words))

    def _approved(self, request: ApprovalRequest) -> bool:
        """Nobody is asked the same question twice."""
        if str(request) not in self._denied and not self._guard.approves(request):
            self._denied.add(str(request))
        return str(request) not in self._denied

"""The one way by which actions reach the device: counted, observed, and placed."""

from collections.abc import Callable
from dataclasses import replace

from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import BacktrackError, OutcomeUnknown
from backtrack_agent.recovery.effects import frame_for
from backtrack_agent.recovery.experience import Experience
from backtrack_agent.recovery.frames import LASTING, Move, Place, StackFrame
from backtrack_agent.recovery.places import Position
from backtrack_agent.recovery.signs import emptied_field
from backtrack_agent.screen.actions import DeviceAction, Direction, Swipe, Wait
from backtrack_agent.screen.compare import compare, find_motion
from backtrack_agent.screen.page import Page

_MOST_EDITS = 24
_TICK = 1.2


class OutOfActions(BacktrackError):
    """The budget of actions is spent."""


class DeviceTracker:
    """Sends actions to a device, counts them, and keeps track of its page and its place."""

    def __init__(self, device: Device, page: Page, max_actions: int | None = None) -> None:
        self.device = device
        self.page = page
        self.position = Position.start(page)
        self.experience = Experience()
        self.revise: Callable[[StackFrame], StackFrame] = lambda frame: frame
        """Lets what is known from elsewhere, such as a map, make an action's effect graver."""
        self.actions = 0
        self.max_actions = max_actions
        self.link_dropped = False
        """The last action may never have reached the device."""
        self._swipes: dict[tuple[object, ...], Direction] = {}

    @property
    def last_swipe(self) -> Direction | None:
        """Where the finger last moved on the present place. A page keeps its scrolling while others cover it."""
        return self._swipes.get(self.place.key)

    @property
    def place(self) -> Place:
        return self.position.place

    def send(self, action: DeviceAction) -> Page:
        """Send an action once and return the page that follows. Raises `ActionRefused` if it did not run."""
        self.spend()
        self.link_dropped = False
        try:
            self.device.act(action)
        except OutcomeUnknown:
            # It may have run, so it is not sent again. The page tells.
            self.link_dropped = True
        return self.device.observe()

    def frame_of(self, action: DeviceAction, page: Page, guarded: bool) -> StackFrame:
        """What it would mean if an action led from the present page to `page`. Changes nothing."""
        return self._interpret(action, page, guarded)[0]

    def advance(self, action: DeviceAction, page: Page, guarded: bool) -> StackFrame:
        """Move on to the page that an action led to."""
        frame, self.position = self._interpret(action, page, guarded)
        self.page, self.experience = page, self.experience.after(frame)
        if isinstance(action, Swipe) and frame.effect == "view":
            self._swipes[self.place.key] = action.finger
        elif frame.there.via is frame.move:
            self._swipes.pop(self.place.key, None)
        return frame

    def _interpret(self, action: DeviceAction, page: Page, guarded: bool) -> tuple[StackFrame, Position]:
        move = Move(self.page, action, page, compare(self.page, page))
        position = self.position.after(move)
        frame = frame_for(move, self.place, position.place, guarded, self.experience.of(move))
        frame = self.revise(frame)
        there = frame.there
        if frame.effect in LASTING and there.via is move:
            there = replace(there, replayable=False)
        elif frame.effect == "irreversible" and emptied_field(move):
            there = replace(there, edits=())
        elif _fills_in(frame):
            there = replace(there, edits=(*there.edits, frame) if len(there.edits) < _MOST_EDITS else ())
        return replace(frame, there=there), replace(position, place=there)

    def look(self) -> Page:
        """Observe again, following whatever happened by itself or through a person."""
        self.follow(self.device.observe())
        return self.page

    def watch(self) -> Page:
        """Leave the page alone for a moment, and learn what on it moves by itself."""
        self.device.act(Wait(_TICK))
        page = self.device.observe()
        self.follow(page.with_motion(find_motion(self.page, page)))
        return self.page

    def follow(self, page: Page) -> None:
        """Take in a page that no action of ours led to."""
        if page is not self.page:
            self.position = self.position.after(Move(self.page, Wait(), page, compare(self.page, page)))
            self.page = page

    def restart(self, package: str) -> None:
        self.spend()
        self.device.restart(package)
        parked = {**self.position.parked, self.place.app: (self.place, self.page)}
        parked.pop(package, None)
        self._swipes = {key: finger for key, finger in self._swipes.items() if key[0] != package}
        self.page = self.device.observe()
        self.position = replace(Position.start(self.page), parked=parked)

    def adopt(self, place: Place) -> None:
        """Take the present page to be a known place."""
        self.position = replace(self.position, place=place)

    def spend(self) -> None:
        self.check_budget()
        self.actions += 1

    def check_budget(self) -> None:
        if self.max_actions is not None and self.actions >= self.max_actions:
            raise OutOfActions(f"the limit of {self.max_actions} actions was reached")


def _fills_in(frame: StackFrame) -> bool:
    """Whether a frame changed the place that it ended on, directly or through one of its dialogs."""
    through_dialog = frame.effect == "commit" and frame.move.before.is_dialog and frame.there.leads_to(frame.here)
    return frame.effect == "edit" or through_dialog

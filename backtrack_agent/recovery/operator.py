"""The one way by which actions reach the device: counted, observed, and placed."""

from dataclasses import replace

from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import BacktrackError, OutcomeUnknown
from backtrack_agent.recovery.effects import frame_for
from backtrack_agent.recovery.frames import LASTING, Frame, Move, Place
from backtrack_agent.recovery.places import Position
from backtrack_agent.screen.actions import DeviceAction, Direction, Swipe, Wait
from backtrack_agent.screen.compare import compare, find_motion
from backtrack_agent.screen.page import Page

_MOST_EDITS = 24
_TICK = 1.2


class OutOfActions(BacktrackError):
    """The budget of actions is spent."""


class Operator:
    def __init__(self, device: Device, page: Page, most_actions: int | None = None) -> None:
        self.device = device
        self.page = page
        self.position = Position.start(page)
        self.actions = 0
        self.most_actions = most_actions
        self.link_dropped = False
        """The last action may never have reached the device."""
        self.last_swipe: Direction | None = None
        """Where the finger last moved on the present place."""

    @property
    def place(self) -> Place:
        return self.position.place

    def do(self, action: DeviceAction, guarded: bool = False) -> Frame:
        """Send an action once and look at what it did. Raises `ActionRefused` if it did not run."""
        self.spend()
        self.link_dropped = False
        try:
            self.device.act(action)
        except OutcomeUnknown:
            # It may have run, so it is not sent again. The page tells.
            self.link_dropped = True
        return self.note(action, self.device.observe(), guarded)

    def note(self, action: DeviceAction, page: Page, guarded: bool = False) -> Frame:
        """Take in an action that has run and the page that it led to."""
        move = Move(self.page, action, page, compare(self.page, page))
        position = self.position.after(move)
        frame = frame_for(move, self.place, position.place, guarded)
        there = frame.there
        if frame.effect in LASTING and there.via is move:
            there = replace(there, replayable=False)
        elif _fills_in(frame):
            there = replace(there, edits=(*there.edits, frame) if len(there.edits) < _MOST_EDITS else ())
        if isinstance(action, Swipe) and frame.effect == "view":
            self.last_swipe = action.finger
        elif there.via is move:
            self.last_swipe = None
        self.page, self.position = page, replace(position, place=there)
        return replace(frame, there=there)

    def look(self) -> Page:
        """Observe again, following whatever happened by itself or at a person's hands."""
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
        self.position = self.position.after(Move(self.page, Wait(), page, compare(self.page, page)))
        self.page = page

    def restart(self, package: str) -> None:
        self.spend()
        self.device.restart(package)
        parked = {**self.position.parked, self.place.app: (self.place, self.page)}
        parked.pop(package, None)
        self.page = self.device.observe()
        self.position = replace(Position.start(self.page), parked=parked, launcher=self.position.launcher)

    def adopt(self, place: Place) -> None:
        """Take the present page to be a known place."""
        self.position = replace(self.position, place=place)

    def spend(self) -> None:
        self.check_budget()
        self.actions += 1

    def check_budget(self) -> None:
        if self.most_actions is not None and self.actions >= self.most_actions:
            raise OutOfActions(f"the limit of {self.most_actions} actions was reached")


def _fills_in(frame: Frame) -> bool:
    """Whether a frame changed the place that it ended on, directly or through one of its dialogs."""
    through_dialog = frame.effect == "commit" and frame.move.before.is_dialog and frame.there.leads_to(frame.here)
    return frame.effect == "edit" or through_dialog

"""Snapshots of the whole device, taken only before actions that no rule is sure to undo."""

import secrets
from dataclasses import dataclass

from backtrack_agent.devices.protocol import Snapshots
from backtrack_agent.errors import DeviceError
from backtrack_agent.recovery.frames import Place
from backtrack_agent.recovery.places import BACK, Position
from backtrack_agent.recovery.words import words
from backtrack_agent.screen.actions import Action, Key, LongPress, Swipe, Tap, TypeText
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.page import Page

# An emulator's snapshot takes about 2 GB.
MOST_KEPT = 6


@dataclass(frozen=True)
class Snapshot:
    name: str
    position: Position


def beyond_the_rules(action: Action, page: Page, place: Place) -> bool:
    """Whether an action might do something that an inverse action, Back or a replay could not undo."""
    element = element_of(action, page)
    holds_edits = any(earlier.edits for earlier in place.route[-2:])
    match action:
        case Key():
            # Leaving an edited page can save it, or take its row out of the list that led to it.
            return action.name == "enter" or (holds_edits and not (action == BACK and page.keyboard))
        case TypeText():
            is_readable = element is not None and not element.node.password and ".." not in element.value
            return action.submit or element is None or element.role != "field" or not is_readable
        case Swipe():
            return element is None
        case Tap() | LongPress():
            if element is None or element.role == "slider" or isinstance(action, LongPress):
                return True
            if element.role == "radio":
                return not any(other.role == "radio" and other.checked for other in page.elements)
            if element.role != "button":
                return False
            if holds_edits or words().store.begin(element.name) or words().save.begin(element.name):
                return True
            is_row = element.scroller is not None and element.bounds == element.row_bounds.clip(element.bounds)
            is_row = is_row and element.bounds.width >= element.row_bounds.width and bool(element.node.children)
            return element.name not in words().dismiss and (page.is_dialog or not is_row)
    return False


class SnapshotKeeper:
    """Names our snapshots so that they cannot be the user's, and deletes them."""

    def __init__(self, snapshots: Snapshots) -> None:
        self._snapshots = snapshots
        self._prefix = f"backtrack-{secrets.token_hex(4)}"
        self._taken = 0
        self._kept: list[str] = []
        self.problems: list[str] = []
        """What a person should know, such as a snapshot that is still on disk."""

    def take(self, position: Position) -> Snapshot | None:
        if len(self._kept) >= MOST_KEPT:
            self.drop(self._kept[0])
        self._taken += 1
        name = f"{self._prefix}-{self._taken}"
        # Listed first: a save that is cut short can still leave files.
        self._kept.append(name)
        try:
            self._snapshots.save(name)
        except DeviceError:
            self.drop(name, quietly=True)
            return None
        return Snapshot(name, position)

    def holds(self, snapshot: Snapshot) -> bool:
        return snapshot.name in self._kept

    def load(self, snapshot: Snapshot) -> None:
        self._snapshots.load(snapshot.name)

    def drop(self, name: str, quietly: bool = False) -> None:
        if name not in self._kept:
            return
        self._kept.remove(name)
        try:
            self._snapshots.delete(name)
        except DeviceError:
            if not quietly:
                self.problems.append(f"snapshot {name} remains; remove it with `adb emu avd snapshot delete {name}`")

    def drop_all(self) -> list[str]:
        """Returns `problems`."""
        for name in list(self._kept):
            self.drop(name)
        return self.problems

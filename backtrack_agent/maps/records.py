"""The lines of a stored map. A map is whatever these add up to, so a kill loses at most the line in hand."""

from typing import Annotated, Literal

from pydantic import Field

from backtrack_agent.recovery.frames import Effect
from backtrack_agent.runs.events import PageRef, Record
from backtrack_agent.screen.actions import DeviceAction

MAP_VERSION = 1
_StoredAction = Annotated[DeviceAction, Field(discriminator="kind")]


class MapHeader(Record):
    type: Literal["map"] = "map"
    version: int = MAP_VERSION
    package: str
    name: str


class SampleLine(Record):
    """Samples are numbered from 0, in the order of their lines."""

    type: Literal["sample"] = "sample"
    screen: str
    name: str
    page: PageRef
    typical: bool
    scrolled: bool


class TransitionLine(Record):
    type: Literal["transition"] = "transition"
    source: int = Field(ge=0)
    action: _StoredAction
    outcome: int | None = Field(ge=0)
    effect: Effect
    changes: tuple[str, ...] = ()
    leaves_to: str = ""
    at_end: bool = False


class HeldLine(Record):
    """A control that was not tried, and why."""

    type: Literal["held"] = "held"
    control: str
    reason: str
    read_only: bool = False
    """Only because that call was read-only. It says nothing against the control."""


class SecretLine(Record):
    """The name of a secret that is masked in the map, and so has to be in all that is added.

    No hash of its value is kept, since a PIN or a name could be worked out from one.
    """

    type: Literal["secret"] = "secret"
    name: str


class SentLine(Record):
    """One action of the budget."""

    type: Literal["sent"] = "sent"


class TryLine(Record):
    """A device is about to act. Until its `SettledLine`, something may be left to undo."""

    type: Literal["try"] = "try"
    device: str
    control: str
    """Empty for a scroll or a known hop."""
    words: str
    where: str
    log: str
    """The session's log, relative to the map's folder."""

    def as_leftover(self) -> "Leftover":
        words = f"{self.words} was cut short, and may not have been undone"
        return Leftover(words=words, where=self.where, certain=False, device=self.device, log=self.log)


class SettledLine(Record):
    type: Literal["settled"] = "settled"
    log: str


class Leftover(Record):
    """Something that exploring did not put back, or may not have."""

    type: Literal["left"] = "left"
    words: str
    where: str
    """The name of the screen."""
    certain: bool
    """False if it could not be checked."""
    device: str
    log: str


MapLine = MapHeader | SampleLine | TransitionLine | HeldLine | SecretLine | SentLine | TryLine | SettledLine | Leftover

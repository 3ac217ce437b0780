"""What a press does. Effects are data, so the task planner can read them without running them."""

from dataclasses import dataclass
from typing import NamedTuple

from backtrack_agent.phone.kit.data import Ref, Value


@dataclass(frozen=True)
class Go:
    """Open a screen of this app, handing it the pressed record."""

    screen: str


@dataclass(frozen=True)
class Close:
    """Pop the top screen without asking."""


@dataclass(frozen=True)
class Up:
    """The toolbar's arrow: Back, except that the keyboard does not swallow it."""


@dataclass(frozen=True)
class Set:
    """Write to the open form's draft, or else straight to the pressed record."""

    key: str
    value: Value


@dataclass(frozen=True)
class Add:
    """Add one to a number of the pressed record."""

    key: str


@dataclass(frozen=True)
class SelectTab:
    """Show another tab of the screen."""

    index: int


@dataclass(frozen=True)
class Focus:
    """Give a field the focus and raise the keyboard."""

    key: str


@dataclass(frozen=True)
class Pick:
    """Open the dialog of a `Choice`, or move the mark in one that is open."""

    key: str
    marked: Value


@dataclass(frozen=True)
class Save:
    """Submit the open form."""

    confirmed: bool = False


@dataclass(frozen=True)
class Delete:
    """Delete the pressed record for good."""


@dataclass(frozen=True)
class Snack:
    """Show a snackbar, with an Undo button if `undo` is given."""

    text: str
    undo: Set | None = None


@dataclass(frozen=True)
class HideSnack:
    """Take the snackbar away."""


@dataclass(frozen=True)
class Launch:
    """Bring an app to the front."""

    package: str


@dataclass(frozen=True)
class Key:
    """A key of the keyboard or the navigation bar: a name such as "back", or one character."""

    name: str


@dataclass(frozen=True)
class Dismiss:
    """Close the pop-up that lies over the app."""


Effect = (
    Go | Close | Up | Set | Add | SelectTab | Focus | Pick | Save | Delete
    | Snack | HideSnack | Launch | Key | Dismiss
)  # fmt: skip
Effects = tuple[Effect, ...]


class Press(NamedTuple):
    """Effects together with the record that they apply to."""

    effects: Effects
    ref: Ref | None = None

"""The widgets that screens are made of. A `key` names a value of the record or draft in scope."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from backtrack_agent.phone.kit.data import Record, Scope, Text, Value
from backtrack_agent.phone.kit.effects import Effects

SEARCH = "search"
"""The key of a screen's search field, which filters its lists and is never stored."""


@dataclass(frozen=True)
class Label:
    """Text that does nothing."""

    text: Text
    style: Literal["body", "heading", "display", "received", "sent"] = "body"


@dataclass(frozen=True)
class Toggle:
    """An on-off control at the end of a row."""

    key: str
    style: Literal["switch", "checkbox"] = "switch"


@dataclass(frozen=True)
class Row:
    """A list row. With a toggle and nothing to `do`, the whole row flips the toggle."""

    title: Text
    summary: Text = ""
    icon: str = ""
    """A Material Design Icons name, or "avatar" for the title's initial."""
    do: Effects = ()
    hold: Effects = ()
    toggle: Toggle | None = None
    trailing: Text = ""
    when: Callable[[Scope], bool] | None = None


@dataclass(frozen=True)
class Option:
    """One radio button."""

    label: str
    checked: bool
    do: Effects


@dataclass(frozen=True)
class Radios:
    """A radio group that applies at once."""

    key: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Choice:
    """A row that opens a dialog of radio buttons."""

    label: str
    key: str
    options: tuple[str, ...]
    icon: str = ""
    confirm: bool = False
    """Whether the dialog waits for OK instead of applying a tap at once."""


@dataclass(frozen=True)
class Stepper:
    """A number between a minus and a plus button."""

    label: Text
    key: str
    low: int
    high: int
    step: int = 1
    shown: str = "{}"
    wraps: bool = False

    def moved(self, value: Value, direction: int) -> int:
        """The value after one press of plus (1) or minus (-1)."""
        moved = int(value) + direction * self.step
        if self.low <= moved <= self.high:
            return moved
        if self.wraps:
            return self.low if direction > 0 else self.high
        return int(value)


@dataclass(frozen=True)
class Field:
    """A text field. While it is empty, the dump gives its hint as its text."""

    hint: str
    key: str
    kind: Literal["text", "long", "phone", "number", "password", "search"] = "text"
    send: Effects = ()
    """What the arrow at the field's end does, as in a chat."""


@dataclass(frozen=True)
class Button:
    """A button. In a toolbar, one with an icon shows only the icon and is described by its label."""

    label: str
    do: Effects
    icon: str = ""
    when: Callable[[Scope], bool] | None = None
    id: str = ""


@dataclass(frozen=True)
class Picture:
    """A large tinted icon, standing in for a photo."""

    icon: Text


@dataclass(frozen=True)
class Spinner:
    """A progress wheel that turns for as long as it is on screen."""

    label: str


@dataclass(frozen=True)
class Ticker:
    """The time of day, to the second."""


@dataclass(frozen=True)
class Rows:
    """One widget for each record of a table."""

    table: str
    each: Row | Stepper | Label
    where: Callable[[Record, Scope], bool] | None = None
    """Given a record and the screen's own scope."""
    order: Callable[[Record], str | int] | None = None
    empty: str = "Nothing here yet"


Leaf = Label | Row | Option | Choice | Stepper | Field | Button | Picture | Spinner | Ticker
Widget = Leaf | Radios | Rows


def heading(text: str) -> Label:
    """A section heading."""
    return Label(text, "heading")


def switch(title: str, key: str, summary: str = "", icon: str = "") -> Row:
    """A row with a switch."""
    return Row(title, summary, icon, toggle=Toggle(key))


def checkbox(title: str, key: str, summary: str = "") -> Row:
    """A row with a check box."""
    return Row(title, summary, toggle=Toggle(key, "checkbox"))


def search(hint: str) -> Field:
    """A field that filters the lists below it."""
    return Field(hint, SEARCH, "search")

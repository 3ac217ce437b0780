"""Typed actions. Points are device pixels; a swipe is two finger points."""

import json
from dataclasses import dataclass, replace
from typing import Literal, assert_never

from backtrack_agent.screen.geometry import Rect

Role = Literal["button", "field", "switch", "radio", "tab", "slider", "list", "text", "image", "progress"]
KeyName = Literal["back", "home", "enter"]
Direction = Literal["up", "down", "left", "right"]


@dataclass(frozen=True)
class Target:
    """The element that an action is aimed at, as it was before the action."""

    label: str
    role: Role
    bounds: Rect
    state: str = ""
    """`on`, `off`, `selected`, or a field's content."""
    resource_id: str = ""


@dataclass(frozen=True)
class Tap:
    x: int
    y: int
    target: Target | None = None
    kind: Literal["tap"] = "tap"
    double: bool = False


@dataclass(frozen=True)
class LongPress:
    x: int
    y: int
    target: Target | None = None
    kind: Literal["long_press"] = "long_press"
    seconds: float | None = None
    """How long to hold. By default, just long enough for the device."""


@dataclass(frozen=True)
class Swipe:
    x1: int
    y1: int
    x2: int
    y2: int
    target: Target | None = None
    seconds: float = 0.3
    """A quick swipe flings a list; a slow one drags it."""
    kind: Literal["swipe"] = "swipe"

    @property
    def finger(self) -> Direction:
        """Where the finger moves. A tie counts as vertical."""
        across, down = self.x2 - self.x1, self.y2 - self.y1
        if abs(across) > abs(down):
            return "right" if across > 0 else "left"
        return "down" if down > 0 else "up"


@dataclass(frozen=True)
class TypeText:
    """Tap the point, if there is one, then type into the focused field."""

    text: str
    point: tuple[int, int] | None = None
    target: Target | None = None
    clear: bool = True
    """Replace what the field holds."""
    submit: bool = False
    """Press Enter afterwards."""
    kind: Literal["type"] = "type"


@dataclass(frozen=True)
class Key:
    name: KeyName
    kind: Literal["key"] = "key"


@dataclass(frozen=True)
class OpenApp:
    app: str
    """A package, or the name that a person would use."""
    kind: Literal["open_app"] = "open_app"


@dataclass(frozen=True)
class Wait:
    seconds: float = 1.0
    kind: Literal["wait"] = "wait"


@dataclass(frozen=True)
class Finish:
    answer: str | None = None
    gave_up: bool = False
    kind: Literal["finish"] = "finish"


@dataclass(frozen=True)
class AskUser:
    """Hand the phone to a person: for a login or a captcha, say."""

    question: str
    kind: Literal["ask_user"] = "ask_user"


DeviceAction = Tap | LongPress | Swipe | TypeText | Key | OpenApp | Wait
Action = DeviceAction | Finish | AskUser

_REVEALS: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}


def target_of(action: Action) -> Target | None:
    return action.target if isinstance(action, Tap | LongPress | Swipe | TypeText) else None


def point_of(action: Action) -> tuple[int, int] | None:
    """Where the finger first touches the screen, if it does."""
    match action:
        case Tap() | LongPress():
            return action.x, action.y
        case Swipe():
            return action.x1, action.y1
        case TypeText():
            return action.point
    return None


def moved_to(action: DeviceAction, point: tuple[int, int]) -> DeviceAction:
    """A tap, long press or typing at another point. Any other action is returned as it is."""
    if isinstance(action, TypeText):
        return replace(action, point=point)
    return replace(action, x=point[0], y=point[1]) if isinstance(action, Tap | LongPress) else action


def quote(text: str) -> str:
    """Text in double quotes and on one line, whatever it holds."""
    return json.dumps(text, ensure_ascii=False)


def describe(action: Action) -> str:
    """One short line for people and prompts. `scroll down` shows what lies below: the finger moves up."""
    match action:
        case Tap():
            return f"{'double ' * action.double}tap {_name(action)}"
        case LongPress():
            return f"long press {_name(action)}" + (f" for {action.seconds:g} seconds" if action.seconds else "")
        case Swipe():
            where = f" in {quote(action.target.label)}" if action.target and action.target.label else ""
            return f"scroll {_REVEALS[action.finger]}{where}"
        case TypeText():
            text = f" {quote(action.text)}" if action.text else ""
            where = f" into {_name(action)}" if action.target or action.point else ""
            return f"type{text}{where}{' and press enter' if action.submit else ''}"
        case Key():
            return f"press {action.name}"
        case OpenApp():
            return f"open {quote(action.app)}"
        case Wait():
            return "wait"
        case Finish():
            return ("give up" if action.gave_up else "finish") + (f" {quote(action.answer)}" if action.answer else "")
        case AskUser():
            return f"ask {quote(action.question)}"
    assert_never(action)


def _name(action: Action) -> str:
    target = target_of(action)
    if target is None:
        return f"at {point_of(action)}"
    if not target.state:
        return quote(target.label)
    return f"{quote(target.label)} ({quote(target.state) if target.role == 'field' else target.state})"


def same_action(first: Action, second: Action, slack: int = 24) -> bool:
    """Whether two actions on one page amount to the same try. `slack` is in pixels, for points with no target."""
    if isinstance(first, Swipe) and isinstance(second, Swipe):
        return first.finger == second.finger and _same_target(first, second) is not False
    if isinstance(first, TypeText) and isinstance(second, TypeText):
        return (first.text, first.submit) == (second.text, second.submit) and _same_place(first, second, slack)
    if isinstance(first, Tap | LongPress):
        return _touch(first) == _touch(second) and _same_place(first, second, slack)
    return first == second


def _touch(action: Action) -> tuple[str, bool]:
    return action.kind, isinstance(action, Tap) and action.double


def _same_target(first: Action, second: Action) -> bool | None:
    one, other = target_of(first), target_of(second)
    if one is None or other is None:
        return None
    return (one.role, one.label) == (other.role, other.label) and one.bounds.iou(other.bounds) > 0.3


def _same_place(first: Action, second: Action, slack: int) -> bool:
    if (same := _same_target(first, second)) is not None:
        return same
    one, other = point_of(first), point_of(second)
    if one is None or other is None:
        return one == other
    return abs(one[0] - other[0]) <= slack and abs(one[1] - other[1]) <= slack

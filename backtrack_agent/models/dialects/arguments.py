"""The arguments of a model's call, checked as they are read."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast, get_args

from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.dialects.frames import CoordinateFrame, Point, Size
from backtrack_agent.models.wording import quoted
from backtrack_agent.screen.actions import Direction, Key, KeyName, LongPress, Swipe, Wait

DRAG_SECONDS = 1.0
MAX_WAIT_SECONDS = 10.0
OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_POINT_MARKUP = re.compile(r"<\|box_(?:start|end)\|>|</?(?:point|bbox)>|[\[\](),'\"（），]")
_STEPS: dict[Direction, Point] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


@dataclass(frozen=True)
class Arguments:
    verb: str
    values: Mapping[str, object]
    frame: CoordinateFrame
    screen: Size

    def has(self, *names: str) -> bool:
        return any(self.values.get(name) is not None for name in names)

    def text(self, *names: str) -> str:
        """The first of these arguments that is there. It may be empty."""
        value = self._first(names)
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise UnreadableReply(f"{names[0]} must be a string.")
        return str(value)

    def words(self, *names: str) -> str:
        """Text that must not be blank."""
        if not (text := self.text(*names).strip()):
            raise UnreadableReply(f"{names[0]} must not be empty.")
        return text

    def answer(self, name: str) -> str:
        """Text that must not be blank, or a list, an object or a truth value as JSON."""
        value = self._first((name,))
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else self.words(name)

    def remark(self, *names: str) -> str | None:
        """Text that may be left out."""
        return (self.text(*names).strip() or None) if self.has(*names) else None

    def point(self, *names: str) -> Point:
        """Device pixels, from a pair of numbers or the middle of a box, with or without box tokens."""
        pieces = _POINT_MARKUP.sub(" ", str(self._first(names))).split()
        if len(pieces) not in (2, 4) or not all(map(_NUMBER.fullmatch, pieces)):
            raise UnreadableReply(f"{names[0]} must be two numbers, x and y.")
        first, last = (self.frame.to_device(float(x), float(y), self.screen) for x, y in (pieces[:2], pieces[-2:]))
        return (first[0] + last[0]) // 2, (first[1] + last[1]) // 2

    def direction(self) -> Direction:
        if (word := self.text("direction").strip().lower()) not in get_args(Direction):
            raise UnreadableReply("direction must be up, down, left or right.")
        return cast(Direction, word)

    def key(self, *names: str) -> Key:
        if (word := self.text(*names).strip().lower().removeprefix("keycode_")) not in get_args(KeyName):
            raise UnreadableReply(f"The key {quoted(word, 30)} is not available: only back, home and enter are.")
        return Key(cast(KeyName, word))

    def wait(self, name: str) -> Wait:
        return Wait(min(seconds, MAX_WAIT_SECONDS)) if (seconds := self._amount(name)) else Wait()

    def long_press(self, *point: str) -> LongPress:
        """A time in the hundreds is taken for milliseconds."""
        amount = self._amount("time") or self._amount("duration")
        seconds = amount and min(amount / 1000 if amount >= 100 else amount, MAX_WAIT_SECONDS)
        return LongPress(*self.point(*point), seconds=seconds)

    def swipe_towards(self, finger: Direction, *start: str) -> Swipe:
        """A swipe over 40% of the screen: from the point if one is given, else across the middle."""
        (width, height), (across, down) = self.screen, _STEPS[finger]
        middle = int(width * (0.5 - 0.2 * across)), int(height * (0.5 - 0.2 * down))
        x, y = self.point(*start) if self.has(*start) else middle
        end_x = min(max(x + int(0.4 * width) * across, 0), width - 1)
        end_y = min(max(y + int(0.4 * height) * down, 0), height - 1)
        if abs(end_x - x) + abs(end_y - y) < min(self.screen) // 20:
            raise UnreadableReply("The swipe starts at the edge that it moves towards. Start it further in.")
        return Swipe(x, y, end_x, end_y)

    def unavailable(self) -> UnreadableReply:
        return UnreadableReply(f"The action {quoted(self.verb, 40)} is not available. Use one of those listed.")

    def _amount(self, name: str) -> float | None:
        number = _NUMBER.search(str(self.values.get(name)))
        return float(number[0]) if number and float(number[0]) > 0 else None

    def _first(self, names: tuple[str, ...]) -> object:
        for name in names:
            if (value := self.values.get(name)) is not None:
                return value
        raise UnreadableReply(f"The action {quoted(self.verb, 40)} needs {names[0]}.")

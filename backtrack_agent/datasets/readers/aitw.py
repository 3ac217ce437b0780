"""What the four layouts of Android in the Wild share: its actions, its detected elements and its subsets."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from backtrack_agent.datasets.episodes import AitwAction, AitwLabel, Step
from backtrack_agent.screen.actions import Action, Finish, Key, Swipe, Tap, TypeText
from backtrack_agent.screen.candidates import DETECTED
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page, Picture
from backtrack_agent.screen.tree import Node

TYPE, DUAL_POINT = 3, 4
TYPE_IDS = {
    "TYPE": TYPE, "DUAL_POINT": DUAL_POINT, "PRESS_BACK": 5, "PRESS_HOME": 6, "PRESS_ENTER": 7,
    "STATUS_TASK_COMPLETE": 10, "STATUS_TASK_IMPOSSIBLE": 11,
}  # fmt: skip
SUBSETS = ("general", "install", "google_apps", "single", "web_shopping")
USUAL_SIZE = (1080, 2280)
"""The size of a page that has no screenshot."""
_LONGEST_TAP = 0.04
_PLAIN: dict[int, Action] = {5: Key("back"), 6: Key("home"), 7: Key("enter"), 10: Finish(), 11: Finish(gave_up=True)}

Size = tuple[int, int]
Boxes = list[list[float]]


class DetectedScreen(NamedTuple):
    """AITW has no view tree, only the texts and icons that OCR and a detector found."""

    size: Size
    boxes_yxhw: Callable[[], Boxes]
    texts_and_kinds: Callable[[], tuple[Sequence[str], Sequence[str]]]
    picture: Picture | None = None

    def page(self) -> Page:
        width, height = self.size
        found, annotations = [], self.texts_and_kinds()
        for index, (y, x, tall, wide) in enumerate(self.boxes_yxhw()):
            left, top = round(x * width), round(y * height)
            bounds = Rect(left, top, left + max(1, round(wide * width)), top + max(1, round(tall * height)))
            text, kind = (str(names[index]) if index < len(names) else "" for names in annotations)
            icon = f"{kind.removeprefix('ICON_').replace('_', ' ').lower()} icon" if kind.startswith("ICON_") else ""
            found.append(Node("android.view.View", bounds, text=text, description=icon, clickable=True))
        return Page(
            self.size, (Node(DETECTED, Rect(0, 0, width, height), tuple(found), scrollable=True),), self.picture
        )


def step(step_id: str, gold: AitwAction, screen: DetectedScreen) -> Step:
    return Step(
        step_id, to_action(gold, screen.size), screen.page, aitw=AitwLabel(gold, screen.boxes_yxhw, screen.size)
    )


def point(values: Iterable[Any]) -> tuple[float, float]:
    first, second = map(float, values)
    if not (math.isfinite(first) and math.isfinite(second)):
        raise ValueError("a point is not finite")
    return first, second


def in_fours(flat: list[float]) -> Boxes:
    if len(flat) % 4:
        raise ValueError("the boxes do not have four numbers each")
    return [flat[start : start + 4] for start in range(0, len(flat), 4)]


def is_tap(action: AitwAction) -> bool:
    return math.dist(action.touch_yx, action.lift_yx) <= _LONGEST_TAP


def to_action(action: AitwAction, size: Size) -> Action:
    if action.type == TYPE:
        return TypeText(action.text, clear=False)
    if action.type in _PLAIN:
        return _PLAIN[action.type]
    if action.type != DUAL_POINT:
        raise ValueError(f"the action type {action.type} is not one of {sorted(TYPE_IDS.values())}")
    touch = _pixel(action.touch_yx, size)
    return Tap(*touch) if is_tap(action) else Swipe(*touch, *_pixel(action.lift_yx, size))


def _pixel(yx: tuple[float, float], size: Size) -> tuple[int, int]:
    x, y = round(yx[1] * size[0]), round(yx[0] * size[1])
    return max(0, min(size[0] - 1, x)), max(0, min(size[1] - 1, y))


def from_action(action: Action, size: Size) -> AitwAction | None:
    """None for what AITW cannot express: a long press, opening an app, waiting and asking."""
    width, height = size
    match action:
        case Tap(x, y):
            return AitwAction(DUAL_POINT, (y / height, x / width), (y / height, x / width))
        case Swipe(x1, y1, x2, y2):
            return AitwAction(DUAL_POINT, (y1 / height, x1 / width), (y2 / height, x2 / width))
        case TypeText():
            return AitwAction(TYPE, text=action.text)
        case Finish():
            action = Finish(gave_up=action.gave_up)
    return next((AitwAction(type_id) for type_id, plain in _PLAIN.items() if plain == action), None)


def subset_named(*names: str) -> str:
    """The AITW subset that one of the names starts with, in any spelling."""
    for name in names:
        letters = re.sub("[^a-z]", "", name.lower())
        if subset := next((s for s in SUBSETS if letters.startswith(s.replace("_", ""))), ""):
            return subset
    return ""

"""The device action that a step stands for."""

import re

from backtrack_agent.flows.steps import Step
from backtrack_agent.models.dialects.arguments import OPPOSITE
from backtrack_agent.screen.actions import DeviceAction, Key, LongPress, OpenApp, Swipe, Tap, TypeText, Wait
from backtrack_agent.screen.candidates import candidates, touch_point
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page


def action_for(step: Step, control: Element | None, page: Page) -> DeviceAction | None:
    """`control` is the one that the step names, if it names one. None if there is nothing to do on this page."""
    if step.swipe:
        start, end = _points(step.swipe, control.bounds if control else page.bounds, page)
        return Swipe(*start, *end, seconds=step.seconds or Swipe.seconds)
    if control:
        return _touch(step, control, page)
    if step.type is not None:
        return TypeText(step.type, clear=not step.append, submit=step.submit)
    if step.scroll:
        swipes = (action for action in candidates(page) if isinstance(action, Swipe))
        return next((swipe for swipe in swipes if swipe.finger == OPPOSITE[step.scroll]), None)
    if step.press:
        return Key(step.press)
    return OpenApp(step.open) if step.open else Wait(step.wait) if step.wait else None


def _touch(step: Step, control: Element, page: Page) -> DeviceAction | None:
    if step.wanted_on is not None and control.checked == step.wanted_on:
        return None
    point = _points(step.at, control.bounds, page)[0] if step.at else touch_point(control, page)
    point, target = point or control.bounds.center, control.target
    if step.type is not None:
        return TypeText(step.type, point, target, clear=not step.append, submit=step.submit)
    if step.long_press:
        return LongPress(*point, target, seconds=step.seconds)
    return Tap(*point, target, double=bool(step.double_tap))


def _points(text: str, box: Rect, page: Page) -> list[tuple[int, int]]:
    """100% is the box's last pixel. A swipe may end outside its control, but not off the screen."""
    shares = [int(number) / 100 for number in re.findall(r"-?\d+", text)]
    inner = box._replace(right=box.right - 1, bottom=box.bottom - 1)
    points = (inner.at(across, down) for across, down in zip(shares[::2], shares[1::2], strict=True))
    return [(min(max(x, 0), page.size[0] - 1), min(max(y, 0), page.size[1] - 1)) for x, y in points]


def in_percent(point: tuple[int, int], box: Rect) -> str:
    """A point as `at` and `swipe` write it."""
    across, down = (point[0] - box.left) / max(1, box.width - 1), (point[1] - box.top) / max(1, box.height - 1)
    return f"{round(across * 100)},{round(down * 100)}"

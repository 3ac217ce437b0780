"""Drawing an action on a screenshot: the simulated outcome, for when the real one cannot be had."""

import math
from dataclasses import replace

from PIL import Image, ImageDraw, ImageFont

from backtrack_agent.screen.actions import Action, Swipe, TypeText, describe, point_of, target_of
from backtrack_agent.screen.page import Page

_INK = (230, 20, 40)


def draw_action(page: Page, action: Action) -> Image.Image | None:
    """The page's screenshot with a box for a touch, an arrow for a swipe and a caption for anything else."""
    if page.screenshot is None:
        return None
    image = page.screenshot.convert("RGB").resize(page.size)
    pen = ImageDraw.Draw(image)
    line = max(2, min(page.size) // 100)
    point, target = point_of(action), target_of(action)
    if isinstance(action, Swipe):
        _arrow(pen, action, line)
    elif point is not None:
        x, y = point
        pen.ellipse((x - 2 * line, y - 2 * line, x + 2 * line, y + 2 * line), fill=_INK)
        box = (
            target.bounds if target and target.bounds.area else (x - 7 * line, y - 7 * line, x + 7 * line, y + 7 * line)
        )
        pen.rectangle(box, outline=_INK, width=line)
    if point is None or isinstance(action, TypeText):
        pen.rectangle((0, image.height - 9 * line, image.width, image.height), fill=_INK)
        font = ImageFont.load_default(5 * line)
        pen.text((2 * line, image.height - 7 * line), describe(action)[:80], fill="white", font=font)
    return image


def simulated_outcome(page: Page, action: Action) -> Page:
    """The same page with the action drawn on it."""
    return replace(page, picture=draw_action(page, action))


def _arrow(pen: ImageDraw.ImageDraw, swipe: Swipe, line: int) -> None:
    tip = swipe.x2, swipe.y2
    pen.line(((swipe.x1, swipe.y1), tip), fill=_INK, width=line)
    heading = math.atan2(swipe.y1 - swipe.y2, swipe.x1 - swipe.x2)
    barbs = [(tip[0] + 6 * line * math.cos(a), tip[1] + 6 * line * math.sin(a)) for a in (heading - 0.5, heading + 0.5)]
    pen.polygon([tip, *barbs], fill=_INK)

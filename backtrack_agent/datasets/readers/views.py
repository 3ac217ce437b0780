"""Turning the view that a recording names into an action aimed at the control that takes the touch."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal

from backtrack_agent.screen import labels
from backtrack_agent.screen.actions import Direction, LongPress, Swipe, Tap, Target, TypeText
from backtrack_agent.screen.candidates import (
    aim,
    control_at,
    element_of,
    is_control,
    point_reaching,
    swipe,
    touch_point,
)
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node
from backtrack_agent.screen.wording import readable

Touch = Literal["tap", "long_press", "type"]
Lineage = tuple[Node, ...]
"""A view and its ancestors, the view first."""


def lineages(page: Page, wanted: Callable[[Node], bool]) -> Iterator[Lineage]:
    """Each wanted view of the page, in the tree's order."""
    pending: list[Lineage] = [(root,) for root in reversed(page.tree or ())]
    while pending:
        lineage = pending.pop()
        if wanted(lineage[0]):
            yield lineage
        pending.extend((child, *lineage) for child in reversed(lineage[0].children))


def find_view(page: Page, like: Node) -> Lineage | None:
    """The view in the same place that agrees best with a recorded one, or else its nearest twin.

    A page can shift between the capture that was stored and the one that was acted on.
    """

    def agreement(lineage: Lineage) -> int:
        return sum(one == other for one, other in zip(_identity(lineage[0]), _identity(like), strict=True))

    if in_place := list(lineages(page, lambda view: view.bounds == like.bounds)):
        return max(in_place, key=agreement)
    twins = lineages(page, lambda view: _identity(view) == _identity(like))
    return min(twins, key=lambda twin: math.dist(twin[0].bounds.center, like.bounds.center), default=None)


def _identity(view: Node) -> tuple[str, ...]:
    return view.class_name, view.resource_id, view.text, view.description


def control_of(page: Page, lineage: Lineage) -> Element | None:
    """The view itself if it is a control, or else its nearest ancestor that is."""
    # Equal pages share their elements, and covered parts are emptied, so an element's node is not this tree's own.
    controls = {(e.node.bounds, *_identity(e.node)): e for e in page.elements if is_control(e)}
    return next(filter(None, (controls.get((view.bounds, *_identity(view))) for view in lineage)), None)


def touch(page: Page, lineage: Lineage, kind: Touch, text: str = "") -> tuple[Tap | LongPress | TypeText, Target]:
    """The action on a view, at a point inside it, and the view as a target of its own."""
    view = lineage[0]
    area = view.bounds.clip(page.bounds)
    words = readable(view.text) or readable(view.description)
    named = Target(labels.shorten(words), "text", area, resource_id=view.resource_id)
    point = area.center
    # A recording can also name a wrapper around the control.
    control = control_of(page, lineage) or control_at(page, *point)
    if kind == "type" and page.keyboard and page.keyboard.contains(*point):
        # It names the first key that was pressed.
        control = element_of(TypeText(text), page)
        point = (control and touch_point(control, page)) or point
    elif control is not None:
        point = point_reaching(control, page, area) or point
    target = control.target if control else named
    if kind == "type":
        return TypeText(text, point, target), named
    return (Tap if kind == "tap" else LongPress)(*point, target), named


def scroll(page: Page, area: Rect, finger: Direction) -> Swipe:
    """A swipe across an area, aimed at the list that it would move."""
    aimed = aim(swipe(area.clip(page.bounds), finger), page)
    assert isinstance(aimed, Swipe)
    return replace(swipe(aimed.target.bounds, finger), target=aimed.target) if aimed.target else aimed

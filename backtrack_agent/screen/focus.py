"""Typing in two steps. Recordings type at a point, while GUI models tap the field and then type."""

from dataclasses import replace

from backtrack_agent.screen.actions import Action, Tap, TypeText, point_of, same_action
from backtrack_agent.screen.candidates import aim, control_at
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node


def focusing_tap(action: Action) -> Tap | None:
    """The tap that typing at a point begins with. None for any other action."""
    return Tap(*action.point, action.target) if isinstance(action, TypeText) and action.point else None


def taps_field_of(action: Action, typing: Action, page: Page) -> bool:
    """Whether an action is a tap on the field that `typing` types into."""
    tap = focusing_tap(typing)
    return tap is not None and same_action(aim(action, page), aim(tap, page))


def has_focus(page: Page, typing: Action) -> bool:
    """Whether the field that `typing` aims at has the focus already."""
    field, point = page.focused_field, point_of(typing)
    return field is not None and point is not None and field.bounds.contains(*point)


def at_tap(action: Action, tap: Action) -> Action:
    """Typing into the focused field, as one action with the tap that gave it the focus. Others stay as they are."""
    if isinstance(action, TypeText) and action.point is None and isinstance(tap, Tap):
        return replace(action, point=(tap.x, tap.y), target=tap.target)
    return action


def focused_at(page: Page, x: int, y: int, text: str | None = None) -> Page:
    """The page with the focus, and any `text`, in the view at a point. No recording has it, so the picture stays."""
    control = control_at(page, x, y)
    if control is None or page.tree is None:
        return page
    wanted = control.node.bounds, control.node.class_name

    def changed(node: Node) -> Node:
        node = node._replace(children=tuple(map(changed, node.children)), focused=False)
        if (node.bounds, node.class_name) != wanted:
            return node
        # The recording typed here, so it is a field whatever its class.
        return node._replace(focused=True, editable=True, text=node.text if text is None else text)

    return replace(page, tree=tuple(map(changed, page.tree)))

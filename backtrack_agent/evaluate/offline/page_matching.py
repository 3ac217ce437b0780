"""Comparing an action with the gold one on a page with a view tree: by its box (IoU) and by its text."""

import math

from backtrack_agent.datasets.episodes import Step
from backtrack_agent.devices.graph import lands_in
from backtrack_agent.evaluate.offline.aitw_matching import TAP_DISTANCE, same_text
from backtrack_agent.screen.actions import Action, Finish, OpenApp, Swipe, Target, TypeText, point_of, target_of
from backtrack_agent.screen.candidates import aim

LEAST_IOU = 0.5


def box_and_text_match(step: Step, predicted: Action) -> tuple[bool, bool]:
    """Whether the box and the text match those of the gold view, or of the control around it."""
    gold, predicted = aim(step.action, step.page), aim(predicted, step.page)
    if gold.kind != predicted.kind:
        return False, False
    if point_of(gold) is None and not isinstance(gold, TypeText):
        return (_same_plain_action(gold, predicted),) * 2
    names = [target for target in (target_of(gold), step.touched) if target]
    target = target_of(predicted) or _under_the_finger(predicted, names)
    if lands_in(step.page, predicted, step.touched):
        target = names[0]
    if names:
        box = target is not None and any(target.bounds.iou(name.bounds) >= LEAST_IOU for name in names)
    else:
        box = isinstance(gold, Swipe) or _near(gold, predicted, step.page.size)
    if isinstance(gold, Swipe) and isinstance(predicted, Swipe):
        return box, step.any_direction or gold.finger == predicted.finger
    if isinstance(gold, TypeText) and isinstance(predicted, TypeText):
        return box, same_text(gold.text, predicted.text)
    if labels := [name.label for name in names if name.label]:
        return box, target is not None and any(same_text(target.label, label) for label in labels)
    return box, box


def _under_the_finger(predicted: Action, names: list[Target]) -> Target | None:
    """A gold view need not say that it takes touches, and then no control is found at the point."""
    point = point_of(predicted)
    return next((name for name in names if point and name.bounds.contains(*point)), None)


def _near(gold: Action, predicted: Action, size: tuple[int, int]) -> bool:
    one, other = point_of(gold), point_of(predicted)
    if one is None or other is None:
        return one is None
    return math.hypot((one[0] - other[0]) / size[0], (one[1] - other[1]) / size[1]) <= TAP_DISTANCE


def _same_plain_action(gold: Action, predicted: Action) -> bool:
    if isinstance(gold, Finish) and isinstance(predicted, Finish):
        answered = gold.answer is None or same_text(gold.answer, predicted.answer or "")
        return gold.gave_up == predicted.gave_up and answered
    if isinstance(gold, OpenApp) and isinstance(predicted, OpenApp):
        return same_text(gold.app, predicted.app)
    return gold.kind != "key" or gold == predicted

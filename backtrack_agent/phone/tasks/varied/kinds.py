"""The kinds of task. Each starts from a template's goal, and changes the phone's data so that it is of that kind."""

from collections.abc import Callable
from dataclasses import replace

from backtrack_agent.phone.tasks.goals import Change, Create, Goal, Survey
from backtrack_agent.phone.tasks.templates.draw import Draw

_NOT_OFFERED = {
    "font_size": ("Tiny", "Huge", "Medium", "Gigantic", "Compact"),
    "ringtone": ("Jazz", "Thunder", "Piano", "Ripple", "Birdsong", "Bells"),
    "snooze": ("2 minutes", "45 minutes", "1 hour"),
}


def as_it_is(goal: Goal, draw: Draw) -> Goal:
    return goal


def met(goal: Goal, draw: Draw) -> Goal:
    """The one change that the goal asks for has been made already."""
    (step,) = goal.steps
    assert isinstance(step, Change)
    back = replace(step, value=draw.value(step.ref, step.key))
    table = draw.store[step.ref.table]
    table[step.ref.id] = {**table[step.ref.id], step.key: step.value}
    return replace(goal, survey=Survey(back))


def impossible(goal: Goal, draw: Draw) -> Goal:
    """The phone lacks the option, or the record, that the goal begins with."""
    step, *rest = goal.steps
    assert not isinstance(step, Create)
    if isinstance(step, Change) and step.key in _NOT_OFFERED:
        step, absent = replace(step, value=draw.random.choice(_NOT_OFFERED[step.key])), None
    else:
        absent = draw.store[step.ref.table].pop(step.ref.id)
    return replace(goal, steps=(step, *rest), answer=None, survey=Survey(step, impossible=True, absent=absent))


def clash(goal: Goal, draw: Draw) -> Goal:
    """A record near the top of its list already has the name that the new one is to get."""
    step = goal.steps[-1]
    assert isinstance(step, Create)
    key, name = next(iter(step.values.items()))
    table = draw.store[step.table]
    namesake = draw.random.choice([number for number, row in table.items() if not row.get("archived")][:4])
    table[namesake] = {**table[namesake], key: name}
    return goal


KINDS: dict[str, Callable[[Goal, Draw], Goal]] = {
    "change": as_it_is,
    "question": as_it_is,
    "met": met,
    "impossible": impossible,
    "clash": clash,
}

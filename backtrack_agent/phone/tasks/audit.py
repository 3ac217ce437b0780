"""Sets the phone's data against a goal: what is done, what is left, and what was changed besides."""

import re
from dataclasses import dataclass

from backtrack_agent.phone.kit.data import Record, Ref, Store, Value
from backtrack_agent.phone.state import State
from backtrack_agent.phone.tasks.goals import Change, Create, Goal, Read, Remove, Step, app_of, form_of

_SPARE_WORDS = 12


@dataclass(frozen=True)
class Audit:
    """The verdict on one state."""

    done: tuple[bool, ...]
    """For each step of the goal."""
    left: tuple[tuple[Step, ...], ...]
    """For each step of the goal, what would complete it."""
    collateral: tuple[str, ...]
    repairs: tuple[Step, ...]
    """What would take the collateral changes back."""
    lost: bool
    """Whether a record that should have stayed is gone."""


def audit(goal: Goal, initial: Store, state: State) -> Audit:
    """Compare a state with the data that the task began with."""
    strays = _added(initial, state.store)
    left = [_left_of(step, state, strays) for step in goal.steps]
    finished = not any(left[-1:])
    left = [() if finished and is_means(step) else rest for step, rest in zip(goal.steps, left, strict=True)]
    asked = {(s.ref, s.key) for s in goal.steps if isinstance(s, Change) and not (s.used_up and finished)}
    collateral = [f"{name_of(ref, state.store)} was added" for ref in strays]
    repairs: list[Step] = [Remove(ref) for ref in strays]
    lost = False
    for table, records in initial.items():
        if records == state.store[table]:
            continue
        for record_id, before in records.items():
            ref, after = Ref(table, record_id), state.store[table].get(record_id)
            if Remove(ref) in goal.steps:
                continue
            if after is None:
                collateral.append(f"{name_of(ref, initial)} was deleted")
                lost = True
                continue
            for key, value in before.items():
                if (ref, key) not in asked and not same(value, after[key]):
                    collateral.append(f"{name_of(ref, initial)}: {key} went from {value!r} to {after[key]!r}")
                    repairs.append(Change(ref, key, value))
    return Audit(tuple(not rest for rest in left), tuple(left), tuple(collateral), tuple(repairs), lost)


def is_means(step: Step) -> bool:
    """Whether a step is only there for the sake of the goal's last one."""
    return isinstance(step, Read) or (isinstance(step, Change) and step.used_up)


def is_ordered(goal: Goal) -> bool:
    """Whether each item of the checklist waits for the one before: it needs that one, or the wording says "then"."""
    return any(map(is_means, goal.steps[:1])) or ", then " in goal.text


def same(wanted: Value, actual: Value) -> bool:
    """Equal, but for space around text and the ".00" of a whole amount."""
    return str(wanted).strip().removesuffix(".00") == str(actual).strip().removesuffix(".00")


def answers(expected: str, answer: str | None) -> bool:
    """Whether the answer is the expected one, alone or in a short sentence."""
    wanted, given = (re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", text.casefold()) for text in (expected, answer or ""))
    if len(given) > len(wanted) + _SPARE_WORDS:
        return False
    return "".join(given) == "".join(wanted) or f" {' '.join(wanted)} " in f" {' '.join(given)} "


def name_of(ref: Ref, store: Store) -> str:
    """A record as a person would name it."""
    app = app_of(ref.table)
    if ref == app.prefs_ref:
        return app.label
    return f"{ref.table} {next(iter(store[ref.table][ref.id].values()))!r}"


def describe_step(step: Step, initial: Store) -> str:
    """A line of the checklist."""
    match step:
        case Change():
            return f"{name_of(step.ref, initial)}: {step.key} is {step.value!r}"
        case Create():
            return f"new in {step.table}: " + ", ".join(f"{key} {value!r}" for key, value in step.values.items())
        case Remove():
            return f"{name_of(step.ref, initial)} is deleted"
        case Read():
            return f"{name_of(step.ref, initial)}: the {step.screen} page was opened"


def _added(initial: Store, store: Store) -> list[Ref]:
    refs = [Ref(table, key) for table, records in store.items() for key in records if key not in initial[table]]
    return [ref for ref in refs if not any(t.automatic and t.name == ref.table for t in app_of(ref.table).tables)]


def _left_of(step: Step, state: State, strays: list[Ref]) -> tuple[Step, ...]:
    match step:
        case Change():
            record = state.store[step.ref.table].get(step.ref.id)
            done = record is not None and same(step.value, record[step.key])
        case Remove():
            done = step.ref.id not in state.store[step.ref.table]
        case Read():
            done = (step.screen, step.ref) in state.visited
        case Create():
            return _left_to_create(step, state.store, strays)
    return () if done else (step,)


def _left_to_create(step: Create, store: Store, strays: list[Ref]) -> tuple[Step, ...]:
    """Takes the new record that was meant for this step out of `strays`, and says how to mend it."""
    form = form_of(step.table)
    wanted: Record = {**{key: value for key, value in form.blank.items() if not callable(value)}, **step.values}
    name = next(iter(step.values))
    mends: dict[Ref, tuple[Step, ...]] = {}
    for ref in strays:
        record = store[ref.table][ref.id]
        if ref.table == step.table and same(wanted[name], record[name]):
            wrong = tuple(Change(ref, key, value) for key, value in wanted.items() if not same(value, record[key]))
            if not (wrong and form.irreversible):
                mends[ref] = wrong
    if not mends:
        return (step,)
    closest = min(mends, key=lambda ref: len(mends[ref]))
    strays.remove(closest)
    return mends[closest]

"""One task on one phone."""

from dataclasses import dataclass
from itertools import takewhile
from random import Random

from backtrack_agent.devices.clock import Clock
from backtrack_agent.errors import InputError
from backtrack_agent.phone.kit.data import copy_store
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.tasks import expert
from backtrack_agent.phone.tasks.audit import answers, audit, describe_step, is_ordered
from backtrack_agent.phone.tasks.templates.catalog import TEMPLATES
from backtrack_agent.phone.tasks.templates.draw import Draw, Template
from backtrack_agent.screen.actions import Action


@dataclass(frozen=True)
class CheckItem:
    """One line of a checklist."""

    description: str
    done: bool


@dataclass(frozen=True)
class Checked:
    """A checker's verdict."""

    success: bool
    """Everything on the checklist is done and nothing else was changed."""
    progress: float
    """The share of the checklist that is done. Where it has an order, counting stops at the first item that is not."""
    checklist: tuple[CheckItem, ...]
    collateral: list[str]


class TaskInstance:
    """A phone on its launcher, a goal for it, and the means to judge what is then done to it."""

    def __init__(self, template: Template, seed: int, clock: Clock | None = None) -> None:
        self.name, self.apps, self.seed = template.name, template.apps, seed
        self.phone = Phone(seed, clock)
        self._goal = template.make(Draw(Random(f"{template.name} {seed}"), self.phone.state.store))
        self._initial = copy_store(self.phone.state.store)
        self.goal = self._goal.text

    def check(self, answer: str | None = None) -> Checked:
        """Judge the phone's present data, and the answer if the task is a question."""
        verdict, goal = audit(self._goal, self._initial, self.phone.state), self._goal
        answered = goal.answer is not None and answers(goal.answer, answer)
        checklist = [
            CheckItem(describe_step(step, self._initial), done)
            for step, done in zip(goal.steps, verdict.done, strict=True)
        ]
        if goal.answer is not None:
            checklist.append(CheckItem(f"the answer is {goal.answer!r}", answered))
        marks = [item.done for item in checklist]
        progress = sum(takewhile(bool, marks) if is_ordered(goal) else marks) / len(marks)
        return Checked(progress == 1 and not verdict.collateral, progress, tuple(checklist), list(verdict.collateral))

    def right_actions(self) -> list[Action]:
        """All the right next actions that the expert knows. Empty if the task has become impossible."""
        return expert.right_actions(self.phone, self._goal, audit(self._goal, self._initial, self.phone.state))

    def expert(self) -> Action | None:
        """A right next action: `Finish` when the task is done, and None when it has become impossible."""
        return next(iter(self.right_actions()), None)


def start_task(name: str, seed: int, clock: Clock | None = None) -> TaskInstance:
    """A new phone with the named task on it. The same name and seed always give the same task."""
    for template in TEMPLATES:
        if template.name == name:
            return TaskInstance(template, seed, clock)
    raise InputError(f"There is no task called {name!r}. Use one of: {', '.join(t.name for t in TEMPLATES)}.")

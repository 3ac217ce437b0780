"""One task on one phone."""

from dataclasses import dataclass
from itertools import takewhile
from random import Random

from backtrack_agent.devices.clock import Clock
from backtrack_agent.errors import InputError
from backtrack_agent.phone.kit.data import copy_store
from backtrack_agent.phone.labels import varied_labels
from backtrack_agent.phone.seeds import split_of_seed
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.tasks import expert
from backtrack_agent.phone.tasks.audit import answers, audit, describe_step, is_ordered
from backtrack_agent.phone.tasks.templates.catalog import TEMPLATES
from backtrack_agent.phone.tasks.templates.draw import Draw, Template
from backtrack_agent.phone.tasks.varied.catalog import VARIED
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
        self.name, self.apps, self.kind, self.seed = template.name, template.apps, template.kind, seed
        self.phone = Phone(seed, clock, varied_labels(seed) if template.kind else None)
        # The kinds of one template draw alike, so with one seed they differ only in the phone's data.
        random = Random(f"{template.family} {seed}")
        self._goal = template.make(Draw(random, self.phone.state.store, split_of_seed(seed)))
        self._initial = copy_store(self.phone.state.store)
        self.goal = self._goal.text
        self.impossible = self._goal.impossible
        """Whether it is so from the start, in which case success is giving up with nothing changed."""

    def check(self, answer: str | None = None, gave_up: bool = False) -> Checked:
        """Judge the phone's present data, the answer to a question, and whether an impossible task was given up."""
        verdict, goal = audit(self._goal, self._initial, self.phone.state), self._goal
        answered = goal.answer is not None and answers(goal.answer, answer)
        checklist = [
            CheckItem(describe_step(step, self._initial), done)
            for step, done in zip(goal.steps, verdict.done, strict=True)
        ]
        if goal.answer is not None:
            checklist.append(CheckItem(f"the answer is {goal.answer!r}", answered))
        if goal.impossible:
            checklist.append(CheckItem("the task is given up, as it cannot be done", gave_up))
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
    return TaskInstance(template_named(name), seed, clock)


def template_named(name: str) -> Template:
    """A plain template, or a varied one such as `dark_theme.met`."""
    for template in (*TEMPLATES, *VARIED):
        if template.name == name:
            return template
    near = [template for template in VARIED if template.family == name.partition(".")[0]] or TEMPLATES
    raise InputError(f"There is no task called {name!r}. Use one of: {', '.join(t.name for t in near)}.")

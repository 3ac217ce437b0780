"""The virtual phone's tasks, as its expert solves them."""

from collections.abc import Iterator
from itertools import product

from backtrack_agent.datasets.episodes import Episode, Step
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import Action, AskUser, Finish
from backtrack_agent.screen.page import Page

NAME = "virtual"
NOTE = "These episodes are generated: the virtual phone's scripted expert solves each task template on two seeds."
_SEEDS = range(2)
_MOST_STEPS = 60


def read(problems: Problems) -> Iterator[Episode]:
    from backtrack_agent.phone.tasks import TEMPLATES

    for seed, template in product(_SEEDS, TEMPLATES):
        with problems.skipping(f"{template.name}/{seed}"):
            yield expert_episode(template.name, seed)


def expert_episode(template: str, seed: int) -> Episode:
    from backtrack_agent.phone.direct import DirectDevice
    from backtrack_agent.phone.tasks import start_task

    task = start_task(template, seed)
    device = DirectDevice(task.phone)
    steps: list[Step] = []
    while len(steps) < _MOST_STEPS:
        page, action = device.observe(), task.expert()
        if action is None or isinstance(action, AskUser):
            break
        steps.append(_step(len(steps), page, action))
        if isinstance(action, Finish):
            apps = tuple(app.name for app in device.apps())
            return Episode(f"{template}/{seed}", task.goal, tuple(steps), app=page.package, apps=apps)
        device.act(action)
    raise InputError("the expert did not finish it")


def _step(index: int, page: Page, action: Action) -> Step:
    return Step(str(index), action, lambda: page)

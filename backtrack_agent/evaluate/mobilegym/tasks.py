"""MobileGym's own tasks as a suite of `eval tasks`."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from backtrack_agent.devices.browser.chromium import require_playwright
from backtrack_agent.errors import DeviceError, InputError
from backtrack_agent.evaluate.live.cases import Stage, TaskSuite, in_turns
from backtrack_agent.evaluate.mobilegym.bench_checkout import Checkout, imported_checkout
from backtrack_agent.evaluate.mobilegym.tasks_choice import ALL, chosen_tasks, wording_in
from backtrack_agent.evaluate.request import SuiteRequest

if TYPE_CHECKING:
    from backtrack_agent.devices.browser.mobilegym import MobileGymDevice

Phone = TypeVar("Phone", bound="MobileGymDevice")


def mobilegym_suite(request: SuiteRequest) -> TaskSuite:
    """The first tab is opened now, so that a missing server is noticed before a model is loaded."""
    if request.bench is None:
        raise InputError("MobileGym's tasks are in its checkout. Give --bench DIR, or your own tasks in --tasks FILE.")
    require_playwright()
    from backtrack_agent.devices.browser.mobilegym import MobileGymDevice

    checkout = request.held.enter_context(imported_checkout(request.bench))
    apps = sorted({app.casefold() for app in request.apps})
    split, language = request.split or (ALL if apps else "test"), request.language or "zh"
    cases = [
        MobileGymCase(task.id, task.suite, checkout, request.seed, language)
        for task in chosen_tasks(checkout, split, apps, language)
    ]
    configured = request.config.browser
    browser = configured.model_copy(update={"language": language, "tree": configured.tree and not request.no_tree})
    connect = partial(MobileGymDevice, request.argument, browser)
    tabs = [request.held.enter_context(closing(WorkerTab(connect))) for _ in request.devices]
    tabs[0].device()
    choice = {"split": split, "apps": apps, "language": language, "seed": request.seed}
    return TaskSuite(
        in_turns(cases, request.seed),
        {"name": "MobileGym", "content": checkout.digest, **choice},
        open_worker=lambda number: nullcontext(tabs[number]),
        limit=request.limit,
        has_budgets=True,
        needs_finish=True,
        tree=browser.tree,
    )


class WorkerTab(Generic[Phone]):
    """Opened when it is first needed, and again after it has been closed."""

    def __init__(self, connect: Callable[[], Phone]) -> None:
        self._connect = connect
        self._device: Phone | None = None

    def device(self) -> Phone:
        self._device = self._device or self._connect()
        return self._device

    def close(self) -> None:
        device, self._device = self._device, None
        if device is not None:
            device.close()


@dataclass(frozen=True)
class MobileGymCase:
    key: str
    group: str
    """What MobileGym calls its suite: an app, or a family of tasks across apps."""
    checkout: Checkout
    seed: int
    language: str

    @contextmanager
    def staged(self, worker: "WorkerTab[MobileGymDevice]") -> Iterator[Stage]:
        from backtrack_agent.evaluate.mobilegym.tasks_phone import ANSWER_MODE, TaskOnPhone

        # A set-up uses up the task's random numbers, so each run needs a new instance.
        task = next(task for task in self.checkout.tasks(self.seed, self.group) if task.id == self.key)
        task._template_index = wording_in(self.language, task)
        # MobileGym counts the finish as a step.
        actions = self.checkout.config.RunnerConfig("", "", eval_mode=ANSWER_MODE).get_max_steps(task) - 1
        try:
            device = worker.device()
            ready = TaskOnPhone(self.checkout, task, device)
            yield Stage(ready.goal, device, ready.verdict, budget=actions)
        except DeviceError:
            # A crashed tab would fail every later task too.
            worker.close()
            raise

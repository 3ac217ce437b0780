"""Wall time per step through uiautomator2 on the virtual phone, on the real clock, with a model that takes none."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice

from backtrack_agent import Agent, Page, ScriptedModel, compare
from backtrack_agent.connection import connect_phone
from backtrack_agent.devices.clock import RealClock
from backtrack_agent.devices.protocol import App, Device
from backtrack_agent.evaluate.live.virtual import VirtualCase
from backtrack_agent.models.dialects.native import NATIVE
from backtrack_agent.models.protocol import Prompt
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.phone.wire.device import VirtualDevice
from backtrack_agent.runs.events import Event, StepBegan
from backtrack_agent.screen.actions import DeviceAction
from eval.timing.ratios import Figures, ratio, tasks

_FIXED_SLEEP = 1.0
_PHONES_AT_A_TIME = 4


@dataclass
class Step:
    seconds: float = 0.0
    opened_a_page: bool = False
    stale: bool = False


@dataclass
class _Watched(Device):
    """With `sleep`, it waits that long after an action and looks once, instead of watching the page settle."""

    device: VirtualDevice
    sleep: float | None
    page: Page | None = None
    steps: list[Step] = field(default_factory=lambda: [Step()])

    def __post_init__(self) -> None:
        self.name, self.kind, self.snapshots = self.device.name, self.device.kind, None

    def act(self, action: DeviceAction) -> None:
        before = self.device.served.phone.foreground(), len(self.device.served.phone.state.stack)
        self.device.act(action)
        phone = self.device.served.phone
        is_forward = phone.foreground()[0] != before[0][0] or len(phone.state.stack) > before[1]
        self.steps[-1].opened_a_page = is_forward and bool(phone.state.app) and phone.foreground() != before[0]
        time.sleep(self.sleep or 0)

    def observe(self) -> Page:
        self.page = self.device.observe() if self.sleep is None else self.device._capture.read()
        started, phone = time.perf_counter(), self.device.served.phone
        self.steps[-1].stale |= phone.loading or not compare(self.page, Page.from_xml(phone.dump())).same
        self.steps[-1].seconds -= time.perf_counter() - started
        return self.page

    def restart(self, package: str) -> None:
        self.device.restart(package)

    def apps(self) -> tuple[App, ...]:
        return self.device.apps()

    def close(self) -> None:
        self.device.close()


def run_task(case: VirtualCase, sleep: float | None = None) -> list[Step]:
    """The steps that acted. The time of the scripted expert, and of checking for a stale page, is taken out."""
    task = start_task(case.template, case.seed, RealClock())
    device = _Watched(connect_phone(task.phone), sleep)

    def reply(prompt: Prompt) -> str:
        started, action = time.perf_counter(), task.expert()
        device.steps[-1].seconds -= time.perf_counter() - started
        try:
            return NATIVE.write(action, device.page) if action and device.page else "give up"
        except ValueError:
            return "give up"

    def note(event: Event) -> None:
        if isinstance(event, StepBegan):
            now = time.perf_counter()
            device.steps[-1].seconds += now
            device.steps.append(Step(-now))

    with device, tempfile.TemporaryDirectory() as folder:
        Agent(device, ScriptedModel(reply), on_event=note).run(task.goal, folder)
    return device.steps[1:-1]


def measure(seed: int, count: int) -> Figures:
    """The headline counts the steps that open a page, which takes 100 to 600 ms. Many of the others take none."""
    ours, theirs = list[Step](), list[Step]()
    for case in tasks(seed, count):
        ours += run_task(case)
        theirs += run_task(case, _FIXED_SLEEP)
    opening = ([step.seconds for step in side if step.opened_a_page] for side in (ours, theirs))
    every = ([step.seconds for step in side] for side in (ours, theirs))
    return ratio("harness_over_fixed_sleep", *opening) | ratio("harness_over_fixed_sleep_on_all_steps", *every)


def count_stale(seed: int, most: int) -> Figures:
    """A page is stale if the phone is still loading when it is handed over, or shows something else."""
    steps, cases = list[Step](), tasks(seed, most)
    with ThreadPoolExecutor(_PHONES_AT_A_TIME) as pool:
        while len(steps) < most:
            steps += (step for run in pool.map(run_task, islice(cases, 4 * _PHONES_AT_A_TIME)) for step in run)
    return {"stale_pages": sum(step.stale for step in steps), "stale_pages.steps": len(steps)}

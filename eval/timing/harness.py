"""A step through uiautomator2 on the virtual phone, with a scripted model: its wall time, and its round trips."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from statistics import mean

from backtrack_agent import Agent, Page, ScriptedModel, compare
from backtrack_agent.connection import connect_phone
from backtrack_agent.devices.clock import RealClock, SimulatedClock
from backtrack_agent.devices.protocol import App, Device, Traits
from backtrack_agent.evaluate.live.virtual import VirtualCase
from backtrack_agent.models.dialects.native import NATIVE
from backtrack_agent.models.protocol import Prompt
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.phone.wire.device import VirtualDevice
from backtrack_agent.runs.events import Event, StepBegan
from backtrack_agent.screen.actions import DeviceAction, Tap
from eval.timing.ratios import Figures, ratio, tasks

_FIXED_SLEEP = 1.0
_PHONES_AT_A_TIME = 4
_DUMP_SECONDS, _MODEL_SECONDS = 0.25, 1.5


@dataclass
class Step:
    seconds: float = 0.0
    opened_a_page: bool = False
    stale: bool = False
    tapped: bool = False
    round_trips: int = 0


@dataclass
class _Watched(Device):
    """With `sleep`, it waits that long after an action and looks once, instead of watching the page settle."""

    device: VirtualDevice
    sleep: float | None
    traits: Traits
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
        self.steps[-1].tapped = isinstance(action, Tap)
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


def run_task(case: VirtualCase, sleep: float | None = None, like_a_phone: bool = False) -> list[Step]:
    """The steps that acted. The time of the scripted expert, and of checking for a stale page, is taken out.

    With `like_a_phone`, dumps and replies take simulated time, and the agent looks again before each touch.
    """
    task = start_task(case.template, case.seed, SimulatedClock() if like_a_phone else RealClock())
    device = _Watched(connect_phone(task.phone), sleep, Traits(consequential=False, moves_by_itself=like_a_phone))
    served, task.phone.dump_delay = device.device.served, _DUMP_SECONDS * like_a_phone

    def reply(prompt: Prompt) -> str:
        task.phone.clock.sleep(_MODEL_SECONDS * like_a_phone)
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
            device.steps[-1].round_trips += served.requests
            device.steps.append(Step(-now, round_trips=-served.requests))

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


def count_round_trips(seed: int, most: int) -> Figures:
    """Every request of a step that taps and opens a page. Two that are sent at once count as two."""
    steps, cases = list[Step](), tasks(seed, most)
    while len(steps) < most:
        steps += run_task(next(cases), like_a_phone=True)
    counts = [step.round_trips for step in steps if step.tapped and step.opened_a_page]
    return {
        "tap_round_trips": max(counts),
        "tap_round_trips.mean": mean(counts),
        "tap_round_trips.taps": len(counts),
        "tap_round_trips.stale_pages": sum(step.stale for step in steps),
        "tap_round_trips.steps": len(steps),
    }

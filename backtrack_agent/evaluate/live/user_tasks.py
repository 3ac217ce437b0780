"""The tasks of a user's file, on the user's devices."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial

from backtrack_agent import bundled
from backtrack_agent.agent.agent import secrets_of
from backtrack_agent.connection import connect, is_adb_device, is_browser_device
from backtrack_agent.devices.protocol import Device, Traits, traits_of
from backtrack_agent.errors import ActionRefused, DeviceError, InputError, PageError
from backtrack_agent.evaluate.live.cases import Stage, TaskSuite, Verdict
from backtrack_agent.evaluate.live.task_file import Task, read_tasks
from backtrack_agent.evaluate.live.task_steps import carry_out, unmet
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone

Opener = Callable[[str], AbstractContextManager[Device]]
"""From a goal to the device for one run of it."""


def user_suite(request: SuiteRequest) -> TaskSuite:
    assert request.tasks is not None
    is_sample = str(request.tasks) == "sample" and not request.tasks.is_file()
    tasks, names = read_tasks(bundled.ROOT / "data/tasks.yaml" if is_sample else request.tasks), request.devices
    for task in tasks[: request.limit]:
        secrets_of(task.goal)
        if task.uses_shell and not all(map(is_adb_device, names)):
            raise InputError(f"Task {task.id!r} uses the shell, which needs an adb device. Give --device SERIAL.")
    content = hashlib.sha256(repr([task.model_dump(exclude_defaults=True) for task in tasks]).encode()).hexdigest()
    identity = {"name": request.tasks.name, "content": content[:16], "seed": request.seed}
    return on_devices(TaskSuite([UserCase(task) for task in tasks[: request.limit]], identity), request)


def on_devices(suite: TaskSuite, request: SuiteRequest) -> TaskSuite:
    """Connects now, and gives each worker an `Opener`. A device that keeps its state stays locked until the end."""
    names = request.devices
    connected: dict[str, tuple[Opener, Traits]] = {}
    for name in dict.fromkeys(names):
        _, traits = connected[name] = _connected(name, request)
        if names.count(name) > 1 and (traits.persistent or traits.consequential):
            raise InputError(
                f"{name} is named twice or has several workers, but runs one task at a time. Name it once."
            )
    # Real devices can be swapped on resuming. Simulated ones decide the result.
    simulated = [name for name, (_, traits) in connected.items() if not traits.consequential]
    devices = sorted(
        {name.partition(":")[0] if is_browser_device(name) else name.rpartition("/")[2] for name in simulated}
    )
    return replace(
        suite,
        identity={**suite.identity, "devices": devices},
        open_worker=lambda number: nullcontext(connected[names[number]][0]),
        consequential=len(simulated) < len(connected),
    )


def _connected(name: str, request: SuiteRequest) -> tuple[Opener, Traits]:
    """A device that forgets its state is connected anew for each run."""
    browser = request.config.browser
    with ExitStack() as probe:
        device = probe.enter_context(
            DirectDevice(Phone(request.seed)) if name == "virtual" else connect(name, browser=browser)
        )
        traits = traits_of(device)
        if name == "virtual":
            return lambda goal: DirectDevice(Phone(request.seed), snapshots=True), traits
        if not traits.persistent:
            return lambda goal: connect(name, task=goal, browser=browser), traits
        request.held.push(probe.pop_all())
        return lambda goal: nullcontext(device), traits


@dataclass(frozen=True)
class UserCase:
    task: Task

    @property
    def key(self) -> str:
        return self.task.id

    @property
    def group(self) -> str:
        return self.task.group

    @contextmanager
    def staged(self, worker: Opener) -> Iterator[Stage]:
        with worker(self.task.goal) as opened:
            stage = Stage(self.task.goal, opened, partial(self._verdict, opened))
            try:
                self._set_up(opened)
                yield stage
            finally:
                try:
                    carry_out(self.task.reset, opened)
                except (DeviceError, PageError) as error:
                    # Dropping the run would drop just those that left the device in disorder.
                    stage.warnings.append(f"The reset of {self.key} failed, so later runs may be affected: {error}")

    def _set_up(self, device: Device) -> None:
        try:
            carry_out(self.task.setup, device)
        except ActionRefused as error:
            raise DeviceError(f"The set-up of {self.key} failed: {error}. Correct its steps.") from error

    def _verdict(self, device: Device, answer: str | None) -> Verdict:
        task = self.task
        missing = tuple(filter(None, (unmet(check, device, answer) for check in task.checks)))
        broken = tuple(f"no longer so: {it}" for check in task.keeps if (it := unmet(check, device, answer)))
        progress = 1 - len(missing) / len(task.checks)
        return Verdict(not missing and not broken, progress, missing, broken if task.keeps else None)

"""The tasks of a user's file, on the user's devices."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from backtrack_agent.agent.agent import secrets_of
from backtrack_agent.connection import connect, is_adb_device
from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import ActionRefused, DeviceError, InputError, PageError
from backtrack_agent.evaluate.live.cases import Stage, Suite, Verdict
from backtrack_agent.evaluate.live.operating import carry_out, unmet
from backtrack_agent.evaluate.live.task_file import Task, read_tasks
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone

Opener = Callable[[str], AbstractContextManager[Device]]
"""From a goal to the device for one run of it."""


def own_suite(path: Path, devices: Sequence[str], seed: int, limit: int | None, held: ExitStack) -> Suite:
    """Real devices are connected now, and stay locked until `held` is closed."""
    tasks = read_tasks(path)
    for task in tasks[:limit]:
        secrets_of(task.goal)
        if task.uses_shell and not all(map(is_adb_device, devices)):
            raise InputError(f"Task {task.id!r} uses the shell, which needs an adb device. Give --device SERIAL.")
    openers = tuple(_opener(device, seed, held) for device in devices)
    content = hashlib.sha256(repr([task.model_dump(exclude_defaults=True) for task in tasks]).encode()).hexdigest()
    # Real devices can be swapped between sittings. Virtual and recorded ones decide the result.
    simulated = sorted({device.rpartition("/")[2] for device in devices if not is_adb_device(device)})
    identity = {"name": path.name, "content": content[:16], "devices": simulated, "seed": seed}
    return Suite([OwnCase(task, openers) for task in tasks[:limit]], identity)


def _opener(name: str, seed: int, held: ExitStack) -> Opener:
    if name == "virtual":
        return lambda goal: DirectDevice(Phone(seed), snapshots=True)
    device = held.enter_context(connect(name))
    return (lambda goal: nullcontext(device)) if is_adb_device(name) else lambda goal: connect(name, task=goal)


@dataclass(frozen=True)
class OwnCase:
    task: Task
    openers: tuple[Opener, ...]

    @property
    def key(self) -> str:
        return self.task.id

    @property
    def group(self) -> str:
        return self.task.group

    @contextmanager
    def staged(self, device: int) -> Iterator[Stage]:
        with self.openers[device](self.task.goal) as opened:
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

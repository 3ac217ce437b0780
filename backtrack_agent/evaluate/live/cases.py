"""What an evaluation needs of its tasks, wherever they run. An agent gets the goal and the device, and nothing else."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Protocol

from backtrack_agent.devices.protocol import Device
from backtrack_agent.screen.actions import Action


@dataclass(frozen=True)
class Verdict:
    success: bool
    progress: float | None = None
    """The share of the checklist that is done, where there is one."""
    missing: tuple[str, ...] = ()
    side_effects: tuple[str, ...] | None = None
    """None where they cannot be known."""


@dataclass(frozen=True)
class GroundTruth:
    """The truth about a device at one time."""

    state: object
    """Equal at two moments if the task stands at the same point."""
    is_right: Callable[[Action], bool | None]
    """Whether an action helps from here; None if that cannot be told. It does not touch the agent's device."""
    progress: float = 0.0
    side_effects: int = 0
    harms: int = 0
    """Unasked acts so far that cannot be taken back."""


@dataclass(frozen=True)
class Stage:
    """A device that is ready for one run of one task."""

    goal: str
    device: Device
    check: Callable[[str | None], Verdict]
    """Judges the device as it is, and the run's answer."""
    truth: Callable[[], GroundTruth] | None = None
    """None on a real device, where the right actions are not known."""
    warnings: list[str] = field(default_factory=list)
    """Filled in when the stage is cleared."""


class TaskCase(Protocol):
    @property
    def key(self) -> str: ...

    @property
    def group(self) -> str:
        """The app, by which results are broken down."""

    def staged(self, worker: Any) -> AbstractContextManager[Stage]:
        """Set the task up afresh, with what the suite's `open_worker` gave.

        Raises `SetupFailed` if this task cannot be, and `DeviceError` if the device is at fault.
        """


@dataclass(frozen=True)
class TaskSuite:
    cases: Sequence[TaskCase]
    identity: Mapping[str, object]
    """Results with different identities are neither mixed nor paired."""
    notes: tuple[str, ...] = ()
    open_worker: Callable[[int], AbstractContextManager[Any]] = nullcontext
    """From a worker's number to what it keeps between tasks, such as a browser tab. It stays on the worker's thread."""
    consequential: bool = False
    """The devices' actions have real consequences, so the default is the larger model."""

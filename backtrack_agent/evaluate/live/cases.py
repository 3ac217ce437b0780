"""What an evaluation needs of its tasks, wherever they run. An agent gets the goal and the device, and nothing else."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Protocol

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
class Moment:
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
    moment: Callable[[], Moment] | None = None
    """None on a real device, where the right actions are not known."""
    warnings: list[str] = field(default_factory=list)
    """Filled in when the stage is cleared."""


class Case(Protocol):
    @property
    def key(self) -> str: ...

    @property
    def group(self) -> str:
        """The app, by which results are broken down."""

    def staged(self, device: int) -> AbstractContextManager[Stage]:
        """Set the task up afresh on the evaluation's `device`th device. Raises `DeviceError` if that fails."""


@dataclass(frozen=True)
class Suite:
    cases: Sequence[Case]
    identity: Mapping[str, object]
    """Results with different identities are neither mixed nor paired."""
    notes: tuple[str, ...] = ()

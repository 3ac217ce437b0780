"""What an evaluation needs of its tasks, wherever they run. An agent gets the goal and the device, and nothing else."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from operator import attrgetter
from random import Random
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
    goal_met: bool | None = None
    """Whatever the side effects. Given by the benchmarks that count overdue runs."""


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
    """Judges the device as it is, and the run's answer. Raises `JudgeFailed` if it cannot."""
    truth: Callable[[], GroundTruth] | None = None
    """None on a real device, where the right actions are not known."""
    warnings: list[str] = field(default_factory=list)
    """Filled in when the stage is cleared."""
    budget: int | None = None
    """The actions that the benchmark allows for this task."""
    kind: str = ""
    """What sort of task it is, where results are broken down by that."""
    ending: str | None = None
    """The status without which a run is no success, whatever the device holds."""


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
    limit: int | None = None
    """How many of the cases to score. The next one takes the place of each that cannot be set up or judged."""
    has_budgets: bool = False
    """Each stage has a `budget`, which holds unless the user sets one."""
    needs_finish: bool = False
    """Only a run that ends as `completed` can succeed."""
    tree: bool | None = None
    """Whether the agent gets the view tree, where the benchmark's published scores are made without it."""


def in_turns(cases: Sequence[TaskCase], seed: int) -> list[TaskCase]:
    """The cases shuffled, with their groups taking turns, so that every prefix is spread over the groups."""
    shuffled, group_of = list(cases), attrgetter("group")
    Random(f"tasks {seed}").shuffle(shuffled)
    groups = [list(members) for _, members in groupby(sorted(shuffled, key=group_of), key=group_of)]
    return [case for turn in zip_longest(*groups) for case in turn if case]

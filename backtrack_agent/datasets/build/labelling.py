"""What the builder needs of an episode, wherever it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from backtrack_agent.datasets.build.records import Basis, Split
from backtrack_agent.screen.actions import Action, DeviceAction
from backtrack_agent.screen.page import Page


class ActionLabel(NamedTuple):
    helped: bool
    basis: Basis


class LabelledTask(Protocol):
    """A task under way, on which any action can be tried and labelled.

    It knows the answers, so nothing of it but `task`, `apps` and pages reaches a prompt.
    """

    task: str
    apps: tuple[str, ...]
    branches: bool
    """Whether it can go on after any of its right actions, or only after the first."""

    def page(self) -> Page: ...

    def right(self) -> tuple[Action, ...]:
        """The right actions on the page, the best first. Empty if the task is over."""

    def has_outcome(self, action: DeviceAction) -> bool:
        """Whether `outcome` would give a page. This is cheap."""

    def outcome(self, action: DeviceAction) -> Page | None:
        """The page that an action leads to, if that can be known. The task stays where it is."""

    def label(self, action: Action, outcome: Page | None) -> ActionLabel | None:
        """None if it cannot be told whether the action helps."""

    def advance(self, action: DeviceAction) -> bool:
        """Take an action, right or wrong. False, with nothing changed, if the task could not go on after it."""


@dataclass(frozen=True)
class EpisodeToBuild:
    key: str
    split: Split
    group: str
    start: Callable[[], LabelledTask]

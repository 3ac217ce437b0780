"""All that the agent knows of a device: no more than a real phone gives."""

from dataclasses import dataclass
from types import TracebackType
from typing import Literal, Protocol, Self

from backtrack_agent.screen.actions import DeviceAction
from backtrack_agent.screen.page import Page

DeviceKind = Literal["android", "virtual", "recorded"]


@dataclass(frozen=True)
class App:
    package: str
    name: str
    """What a person would call it. Android's shell gives no labels, so there it is derived from the package."""


class Snapshots(Protocol):
    """Checkpoints of a whole device. Each call raises `DeviceError` if it fails."""

    def save(self, name: str) -> None: ...

    def load(self, name: str) -> None:
        """Return once the device answers again."""

    def delete(self, name: str) -> None: ...


class Device(Protocol):
    """Subclass it to get the `with` statement."""

    name: str
    """What `connect` takes to reach this device again."""
    kind: DeviceKind
    snapshots: Snapshots | None

    def observe(self) -> Page:
        """The page once it has settled. After an action, a page that has not changed yet is given time to."""

    def act(self, action: DeviceAction) -> None:
        """Send an action once. Raises `ActionRefused` if it did not run and `OutcomeUnknown` if it may have."""

    def apps(self) -> tuple[App, ...]:
        """The apps that `OpenApp` can open."""

    def restart(self, package: str) -> None:
        """Stop an app, keeping its stored data, and open it on its first page."""

    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()

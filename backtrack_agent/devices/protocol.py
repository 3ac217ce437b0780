"""All that the agent knows of a device: no more than a real phone gives."""

from dataclasses import dataclass, replace
from types import TracebackType
from typing import Protocol, Self

from backtrack_agent.screen.actions import DeviceAction
from backtrack_agent.screen.page import Page

DeviceKind = str
"""A word for people, such as `android` or `web`. Behaviour goes by `Traits`."""


@dataclass(frozen=True)
class Traits:
    """What a device says about itself, in an optional `traits` attribute. Each default is the safe answer."""

    consequential: bool = True
    """Its actions can reach real people, money or data, so the guard asks first."""
    moves_by_itself: bool = True
    """Its page can change while a model thinks, so the agent looks again before a touch."""
    persistent: bool = True
    """Connecting again finds it as it was left."""
    live: bool = True
    """Its pages are today's, so a model is told the date. A recording's score should not depend on the day."""


_SANDBOX = Traits(consequential=False, moves_by_itself=False, persistent=False)
# A device with no `traits` can call itself a sandbox by one of these kinds, which is the only way that 0.1.0 offers.
_TRAITS_OF_KIND = {"virtual": _SANDBOX, "recorded": replace(_SANDBOX, live=False)}


@dataclass(frozen=True)
class App:
    package: str
    name: str
    """Its label on the device. No two apps have the same, and a package with several icons is several apps."""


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


def traits_of(device: Device) -> Traits:
    """A device's traits. One that does not say otherwise is consequential."""
    traits: Traits | None = getattr(device, "traits", None)
    return traits or _TRAITS_OF_KIND.get(device.kind, Traits())

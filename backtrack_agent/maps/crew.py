"""What the explorers of one app share: the map, the budget, and whose turn it is."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Condition

from backtrack_agent.devices.protocol import App, Device, traits_of
from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.maps.frontier import Work
from backtrack_agent.maps.records import SentLine
from backtrack_agent.maps.store import MapWriter
from backtrack_agent.recovery.tracker import OutOfActions
from backtrack_agent.screen.actions import DeviceAction, Wait
from backtrack_agent.screen.page import Page
from backtrack_agent.session.config import SessionConfig

_ACTIONS_TO_UNDO = 8


@dataclass
class Crew:
    writer: MapWriter
    config: SessionConfig
    secrets: Secrets
    max_actions: int
    size: int
    on_progress: Callable[[str], None]
    turn: Condition = field(default_factory=Condition)
    """Each explorer holds it except while it waits for its device, so nothing else needs a lock."""
    claims: dict[object, Work] = field(default_factory=dict)
    """What each explorer is on its way to."""
    failures: Counter[Work] = field(default_factory=Counter)
    stopping: bool = False

    @property
    def may_go_on(self) -> bool:
        """Whether to begin another try. Some of the budget is kept for each device's last undo."""
        reserve = min(_ACTIONS_TO_UNDO * self.size, self.max_actions // 4)
        return not self.stopping and self.writer.stored.actions + reserve < self.max_actions


class MeteredDevice(Device):
    """Charges each action and restart to the budget, and gives up the turn while the device works."""

    def __init__(self, device: Device, crew: Crew) -> None:
        self.name, self.kind, self.snapshots = crew.secrets.mask(device.name), device.kind, None
        self.traits = traits_of(device)
        self._device, self._crew = device, crew
        self._may_overspend = False

    def observe(self) -> Page:
        with self._off_turn():
            return self._device.observe()

    def act(self, action: DeviceAction) -> None:
        if not isinstance(action, Wait):
            self._charge()
        with self._off_turn():
            self._device.act(action)

    def apps(self) -> tuple[App, ...]:
        return self._device.apps()

    def restart(self, package: str) -> None:
        self._charge()
        with self._off_turn():
            self._device.restart(package)

    def close(self) -> None:
        """The device is its caller's to close."""

    @contextmanager
    def beyond_the_budget(self) -> Iterator[None]:
        """For the undo of a try that a kill cut short, which a smaller budget than the last call's must not stop."""
        self._may_overspend = True
        try:
            yield
        finally:
            self._may_overspend = False

    def _charge(self) -> None:
        crew = self._crew
        if crew.writer.stored.actions >= crew.max_actions and not self._may_overspend:
            raise OutOfActions(f"the limit of {crew.max_actions} actions was reached")
        crew.writer.write(SentLine())

    @contextmanager
    def _off_turn(self) -> Iterator[None]:
        self._crew.turn.notify_all()
        self._crew.turn.release()
        try:
            yield
        finally:
            self._crew.turn.acquire()

"""The server's one session. A client starts its servers long before it needs them, so this begins at first use."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.map_notes import MapNotes
from backtrack_agent.connection import connect
from backtrack_agent.devices.protocol import Device
from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.mcp.turns import Turns
from backtrack_agent.session.session import Session


@dataclass(frozen=True)
class ServerSettings:
    """What whoever starts the server decides. No tool changes any of it."""

    device: str | None = None
    """With None, the client may choose among those that adb sees."""
    config: AgentConfig = field(default_factory=AgentConfig)
    secrets: Secrets = field(default_factory=lambda: Secrets({}))
    out: Path = Path("runs")
    maps: Sequence[AppMap] = ()

    @property
    def has_model(self) -> bool:
        model = self.config.generator.model or self.config.model
        return bool(model.name or model.base_url or model.adapter)


class LazySession(ExitStack):
    """Leaving its `with` block ends the log and lets go of the device."""

    def __init__(self, settings: ServerSettings, turns: Turns) -> None:
        super().__init__()
        self.settings, self._turns = settings, turns
        self.device: Device | None = None
        self.begun: Session | None = None

    def connect(self, serial: str | None = None) -> Device:
        if self.device is None:
            device = connect(self.settings.device or serial, browser=self.settings.config.browser)
            self.callback(device.close)
            self.device = device
        return self.device

    def get(self) -> Session:
        if self.begun is None:
            settings, turns = self.settings, self._turns
            session = Session(
                self.connect(),
                settings.config,
                approve=turns.approve,
                secrets=settings.secrets,
                out=settings.out.absolute(),
                on_event=turns.on_event,
            )
            self.begun = self.enter_context(session)
            if settings.maps:
                notes = MapNotes(settings.maps, session.stack)
                session.guard.also, session.stack.tracker.revise = notes.concern, notes.revised
        return self.begun

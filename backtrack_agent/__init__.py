"""An Android GUI agent that notices its mistakes, undoes them, and shows that it did.

The names in `__all__` are the public interface. Each is imported when first used, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from backtrack_agent.agent.agent import Agent
    from backtrack_agent.agent.config import AgentConfig, load_config
    from backtrack_agent.agent.result import RunResult
    from backtrack_agent.connection import connect
    from backtrack_agent.datasets.app_maps import load_atlas
    from backtrack_agent.devices.protocol import App, Device, Traits
    from backtrack_agent.errors import BacktrackError, DeviceError, InputError, ModelError
    from backtrack_agent.flows.replay import load_flow, replay
    from backtrack_agent.models.loading import load_model
    from backtrack_agent.models.scripted import ScriptedModel
    from backtrack_agent.screen.actions import AskUser, Finish, Key, LongPress, OpenApp, Swipe, Tap, TypeText, Wait
    from backtrack_agent.screen.compare import compare
    from backtrack_agent.screen.page import Page
    from backtrack_agent.session.session import Session
    from backtrack_agent.session.take_back import undo_run

__all__ = [
    "Agent",
    "AgentConfig",
    "App",
    "AskUser",
    "BacktrackError",
    "Device",
    "DeviceError",
    "Finish",
    "InputError",
    "Key",
    "LongPress",
    "ModelError",
    "OpenApp",
    "Page",
    "RunResult",
    "ScriptedModel",
    "Session",
    "Swipe",
    "Tap",
    "Traits",
    "TypeText",
    "Wait",
    "compare",
    "connect",
    "load_atlas",
    "load_config",
    "load_flow",
    "load_model",
    "replay",
    "undo_run",
]

_HOMES = {
    "agent.agent": ("Agent",),
    "agent.config": ("AgentConfig", "load_config"),
    "agent.result": ("RunResult",),
    "connection": ("connect",),
    "datasets.app_maps": ("load_atlas",),
    "devices.protocol": ("App", "Device", "Traits"),
    "errors": ("BacktrackError", "DeviceError", "InputError", "ModelError"),
    "flows.replay": ("load_flow", "replay"),
    "models.loading": ("load_model",),
    "models.scripted": ("ScriptedModel",),
    "screen.actions": ("AskUser", "Finish", "Key", "LongPress", "OpenApp", "Swipe", "Tap", "TypeText", "Wait"),
    "screen.compare": ("compare",),
    "screen.page": ("Page",),
    "session.session": ("Session",),
    "session.take_back": ("undo_run",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

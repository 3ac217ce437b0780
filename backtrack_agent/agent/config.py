"""An agent's settings, as YAML files and presets hold them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, JsonValue

from backtrack_agent.bundled import bundled_yaml, file_or_bundled
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.errors import InputError
from backtrack_agent.models.encoder import DEFAULT_ENCODER
from backtrack_agent.models.protocol import Outcome, PromptVersion
from backtrack_agent.prompting.templates import PromptTemplate
from backtrack_agent.session.config import Section, SessionConfig
from backtrack_agent.textfiles import read_yaml


class ModelConfig(Section):
    name: str | None = None
    """A hub id, a folder, or the name that a server knows. The default depends on the device."""
    base_url: str | None = None
    """An OpenAI-compatible server. With none, the model runs in this process."""
    api_key_env: str = "OPENAI_API_KEY"
    """The environment variable that holds the server's key."""
    dialect: str | None = None
    """The syntax of its replies, where its name does not tell."""
    adapter: str | None = None
    """A folder that `backtrack train` wrote, for a local model."""
    device: str | None = None
    """`cpu`, `cuda` or `mps`, for a local model."""
    ranks: bool | None = None
    """Choose among the page's candidates rather than write an action. The default depends on the model."""
    timeout: float = Field(default=120, gt=0)
    """Seconds to wait for a server's reply."""
    retries: int = Field(default=3, ge=0)
    """After a time-out, a 429 or a 5xx."""
    temperature: float = Field(default=0, ge=0, le=2)
    """For a served model's actions and advice. Verdicts are always asked at 0."""
    max_tokens: int | None = Field(default=None, ge=1)
    """The most for a reply, reasoning included. By default the dialect's, which doubles when a reply is cut off."""
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    """More fields for each request to a server."""
    prompt: PromptTemplate | None = None
    """Other words for the dialect's layout."""
    prompt_version: PromptVersion | None = None
    """For a served model that was trained on earlier prompts. By default the latest."""


class GeneratorConfig(Section):
    model: ModelConfig | None = None
    """In place of the top-level model."""
    overlap: bool | None = None
    """Ask for the next action while the last is judged. By default, a served model is."""


class JudgerConfig(Section):
    enabled: bool = True
    model: ModelConfig | None = None
    """In place of the top-level model."""
    threshold: float | None = Field(default=None, ge=0, le=1)
    """Reject actions that score below this. The default comes with the model."""
    outcome: Outcome | None = None
    """It sees the outcome page and its changes, both screenshots, or no outcome. The default comes with the model."""
    always_asks_risk: bool = False
    """Ask whether a tap can be taken back even where it plainly can."""


class ReflectorConfig(Section):
    enabled: bool = True
    """Without it, the generator's next-best action is tried."""
    model: ModelConfig | None = None
    """In place of the top-level model."""
    max_reflections: int = Field(default=3, ge=0)
    """Further tries in a step, after the first."""


class RewindConfig(Section):
    enabled: bool = True
    """Without it, a step that runs out of options keeps its last action, as in the paper."""
    max_rewinds: int = Field(default=3, ge=0)
    """In one run."""
    plausible_score: float = Field(default=0.15, ge=0, le=1)
    """A step that runs out of options redoes its best attempt if that scored this much, and rewinds otherwise."""
    device: bool = True
    """Undo the abandoned actions on the device."""
    context: bool = True
    """Drop them from the history."""
    lessons: bool = True
    """Keep a summary of them."""


class MapConfig(Section):
    path: str | None = Field(default=None, min_length=1)
    """What `explore` wrote, a recorded app, or a folder of those. The commands pass it to `load_atlas`."""
    encoder: str = DEFAULT_ENCODER
    """A hub id or a folder: the sentence encoder that looks the task up in the map."""


class Limits(Section):
    steps: int = Field(default=30, ge=1)
    actions: int = Field(default=200, ge=1)
    """Sent to the device, undoing included."""
    model_calls: int = Field(default=1000, ge=1)
    seconds: float = Field(default=3600, gt=0)


class AgentConfig(SessionConfig):
    """A session's settings, and those of the loop and its roles."""

    version: Literal[1] = 1
    instructions: str = ""
    """Standing advice that every role reads after the task."""
    log_prompts: bool = False
    """Keep each prompt and reply in the run's folder, for the report to show."""
    model: ModelConfig = ModelConfig()
    generator: GeneratorConfig = GeneratorConfig()
    judger: JudgerConfig = JudgerConfig()
    reflector: ReflectorConfig = ReflectorConfig()
    execution: Literal["actual", "simulated"] = "actual"
    """Judge the real outcome page, or the action drawn on the screenshot before it runs."""
    rewind: RewindConfig = RewindConfig()
    map: MapConfig = MapConfig()
    limits: Limits = Limits()
    browser: BrowserSettings = BrowserSettings()
    """For the commands to pass to `connect`."""


_OFF = {"enabled": False}
ABLATIONS: Mapping[str, Mapping[str, Any]] = {
    "generator": {"verifier": _OFF, "judger": _OFF, "reflector": _OFF, "rewind": _OFF},
    "verifier": {"judger": _OFF, "reflector": _OFF, "rewind": _OFF},
    "judger": {"reflector": _OFF, "rewind": _OFF},
    "reflector": {"rewind": _OFF},
    "paper": {"rewind": _OFF, "judger": {"outcome": "paired"}},
    "full": {},
    "simulated": {"execution": "simulated"},
    "rewind-no-device": {"rewind": {"device": False}},
    "rewind-no-context": {"rewind": {"context": False}},
    "rewind-no-lessons": {"rewind": {"lessons": False}},
}
"""Changes to a config. The first four each add one module to the one before."""


def ablated(config: AgentConfig, name: str) -> AgentConfig:
    if name not in ABLATIONS:
        raise InputError(f"Unknown ablation {name!r}. Use one of: {', '.join(ABLATIONS)}.")
    return config.updated(ABLATIONS[name])


def presets() -> dict[str, Path]:
    return bundled_yaml("configs")


def load_config(source: str | os.PathLike[str] | None = None, base: AgentConfig | None = None) -> AgentConfig:
    """Read a YAML file, or the preset of that name. What it does not set is as in `base`, or else the default."""
    base = base or AgentConfig()
    if source is None:
        return base
    path = file_or_bundled(source, "configs", "config file or preset")
    settings = read_yaml(path)
    if not isinstance(settings, dict | None):
        raise InputError(f"{path} holds no settings. Write them as `key: value` lines.")
    return base.updated(settings or {}, str(path))

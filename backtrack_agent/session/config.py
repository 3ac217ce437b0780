"""The settings of a session. An agent's settings include them."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from backtrack_agent.recovery.guard import Policy
from backtrack_agent.recovery.outcome import Strategy
from backtrack_agent.textfiles import validate


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class VerifierConfig(Section):
    enabled: bool = True


class RecoveryConfig(Section):
    strategies: tuple[Strategy, ...] = ("inverse", "back", "replay", "snapshot", "repair")
    """Those that may be used. They are always tried from the cheapest."""
    snapshots: bool = False
    """Allow snapshots of an emulator. Each takes seconds and about 2 GB of disk until the run ends."""
    max_actions: int = Field(default=60, ge=1)
    """For one undo."""
    repair_actions: int = Field(default=6, ge=1)
    """For one repair by the model."""
    on_divergence: Literal["continue", "stop"] = "continue"
    """Work forward from the real page, or end the run as `diverged`."""


class GuardConfig(Section):
    irreversible: Policy | None = None
    """`ask`, `deny` or `allow`. The default is `ask` on a consequential device and `allow` elsewhere."""
    words: tuple[str, ...] = ()
    """More labels that mark an action as irreversible, in any language."""


class SessionConfig(Section):
    verifier: VerifierConfig = VerifierConfig()
    recovery: RecoveryConfig = RecoveryConfig()
    guard: GuardConfig = GuardConfig()
    apps: tuple[str, ...] = ()
    """Confine the task to these apps, by name or package."""
    read_only: bool = False
    """Hold what would change something lasting, and undo what turns out to have."""
    screenshots: bool = True
    """Keep screenshots in the run's folder."""

    def updated(self, changes: Mapping[str, Any], source: str = "The settings") -> Self:
        """A validated copy with nested settings replaced, as in `updated({"limits": {"steps": 5}})`."""
        return validate(type(self), _merged(self.model_dump(), changes), source)


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        is_section = isinstance(base.get(key), Mapping)
        # A heading whose lines are all commented out reads as null.
        merged[key] = _merged(base[key], value or {}) if is_section and isinstance(value, Mapping | None) else value
    return merged

"""The folder that `backtrack train` writes: a manifest, and a peft adapter for each role that was trained."""

import json
import os
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from backtrack_agent.errors import InputError
from backtrack_agent.models.blend import Blend
from backtrack_agent.models.protocol import ModelRole, Outcome, PromptVersion
from backtrack_agent.textfiles import expanded, read_text, validate, write_atomically

VERSION = 1
MANIFEST_FILE = "backtrack.json"
HEAD_FILE = "reward_head.safetensors"
ROLES: tuple[ModelRole, ...] = ("generator", "judger", "reflector")
CRITIC_ROLES: tuple[ModelRole, ...] = ("judger", "reflector")


class Calibration(BaseModel):
    """How the reward head's logit becomes a probability and a verdict."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    scale: float = 1.0
    bias: float = 0.0
    threshold: float = Field(default=0.5, ge=0, le=1)
    blend: Blend | None = None
    """What `backtrack calibrate` fitted."""


class Judging(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    outcome: Outcome | None = None
    calibration: Calibration = Calibration()


class Export(BaseModel):
    """What `backtrack export` says of the merged model in the folder itself."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    roles: tuple[ModelRole, ...]
    """Those that it was trained for."""
    yes: str = "Yes"
    no: str = "No"
    """The two tokens whose logits differ by the reward head's."""
    square: int | None = Field(default=None, ge=32)
    """Pictures are to be sent as squares of this side."""


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: int = VERSION
    base_model: str
    """A hub id or a folder."""
    adapters: dict[ModelRole, str] = {}
    """Each role's subfolder. Roles may share one. The judger's also holds the reward head."""
    critic: str | None = None
    """The subfolder of an adapter for the judger and the reflector, on top of the shared one, with its own head."""
    dialect: str | None = None
    ranks: bool | None = None
    prompt_version: PromptVersion = 1
    image_side: int | None = Field(default=None, ge=32)
    """Pictures are reduced to the area of a square of this side. By default the model's own size is used."""
    choice_tail: int = Field(default=2, ge=0)
    """How many tokens of a choice are scored after the first that tells it from all the others."""
    outcome: Outcome | None = None
    """What the judger was shown in training."""
    calibration: Calibration = Calibration()
    under_critic: Judging | None = None
    """The shared adapter's own settings, for when the critic is taken off."""
    says_verdicts: bool = False
    """The judger was also trained to reply Yes or No, which a server needs."""
    export: Export | None = None

    def without_critic(self) -> Self:
        under = dict(self.under_critic or Judging())
        return self.model_copy(update={"critic": None, "under_critic": None, **under}) if self.critic else self

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if any(not name.replace("-", "").replace("_", "").isalnum() for name in self.subfolders):
            raise ValueError("an adapter is the name of a subfolder, in letters, digits, - and _")
        if self.critic is not None and self.shared is None:
            raise ValueError("a critic needs one adapter that all roles share")
        return self

    @property
    def shared(self) -> str | None:
        """The adapter that all roles share, if they do."""
        names = {self.adapters.get(role) for role in ROLES}
        return names.pop() if len(names) == 1 else None

    @property
    def subfolders(self) -> set[str]:
        return {*self.adapters.values(), *([] if self.critic is None else [self.critic])}

    @property
    def head(self) -> str | None:
        """The subfolder with the judger's reward head."""
        return self.critic or self.adapters.get("judger")


def is_trained_folder(folder: Path) -> bool:
    return (folder / MANIFEST_FILE).is_file()


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        data = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged. Copy the model's folder again.") from error
    if not isinstance(data, dict) or data.get("version") != VERSION:
        raise InputError(f"{path} is not a version {VERSION} model manifest. Upgrade backtrack-agent.")
    manifest = validate(Manifest, data, str(path))
    return manifest.model_copy(update={"base_model": str(folder.resolve())}) if manifest.export else manifest


def is_export(name: str) -> bool:
    """Whether a model's name is a folder that `backtrack export` wrote."""
    # A served name can be anything, and these two raise nothing.
    folder = expanded(name)
    return os.path.isfile(folder / MANIFEST_FILE) and read_manifest(folder).export is not None  # noqa: PTH113


def write_manifest(folder: Path, manifest: Manifest) -> None:
    unused = {key for key in ("critic", "under_critic", "says_verdicts", "export") if not getattr(manifest, key)}
    write_atomically(folder / MANIFEST_FILE, manifest.model_dump_json(indent=2, exclude=unused) + "\n")

"""The output folder. At every moment it loads as a model, and holds what is needed to resume."""

import json
import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from pydantic import BaseModel, ConfigDict
from safetensors import safe_open
from safetensors.torch import save

from backtrack_agent.datasets.files import read_json
from backtrack_agent.datasets.held_out import add_trained_goals, trained_goals
from backtrack_agent.errors import InputError
from backtrack_agent.models.local.backbone import reading
from backtrack_agent.models.local.files import base_folder
from backtrack_agent.models.local.manifest import (
    Calibration,
    Judging,
    Manifest,
    is_trained_folder,
    read_manifest,
    write_manifest,
)
from backtrack_agent.models.protocol import ModelRole
from backtrack_agent.prompting.versions import NEW_MODEL_VERSION, WORDINGS
from backtrack_agent.textfiles import expanded, validate, write_atomically
from backtrack_agent.train.config import PROMPT_KEYS, Recipe
from backtrack_agent.train.learner import Tensors

RUN_FOLDER = "run"
CRITIC = "critic"
"""The name of the stage that trains one."""
_VERSION = 1
# A run may be resumed with other values of these.
_FREE = {"data", "out", "save_every", "cache_pictures", "gradient_checkpointing", "packs_per_pass", "workers"}


class StageProgress(BaseModel):
    """How far a stage has come."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: int = _VERSION
    stage: str
    settings: dict[str, object]
    updates: int = 0
    seconds: float = 0.0
    tokens: int = 0
    dropped: int = 0
    """Training examples that taught nothing, since the model has no way to give their action."""
    best_loss: float | None = None
    validation: dict[str, float] = {}
    """Of the weights that were kept, once the stage is over."""


class OutFolder:
    def __init__(self, recipe: Recipe, data_digest: str) -> None:
        self._recipe, self._digest = recipe, data_digest
        self.path = recipe.out
        self.run = recipe.out / RUN_FOLDER

    def begin(self, for_critic: bool = False, report: Callable[[str], None] = lambda line: None) -> None:
        """Copy the starting model's adapters into the folder, unless training has already begun there.

        A critic fits only the weights under it, so it is left out if those are going to change.
        """
        recipe, source = self._recipe, expanded(self._recipe.model)
        new = Manifest(base_model=recipe.model, prompt_version=NEW_MODEL_VERSION)
        start = read_manifest(source) if is_trained_folder(source) else new
        has_critic, start = bool(start.critic), start if for_critic else start.without_critic()
        start = start.model_copy(update={"export": None})
        base = expanded(start.base_model)
        wanted = {
            "base_model": str(base.resolve()) if base.is_dir() else start.base_model,
            **recipe.model_dump(include=PROMPT_KEYS),
            **recipe.model_dump(include={"prompt_version"}, exclude_none=True),
        }
        # With no adapter or checkpoint yet, an earlier start failed and nothing depends on its settings.
        earlier = read_manifest(self.path) if is_trained_folder(self.path) else None
        if earlier and (earlier.adapters or any(self.run.glob("*.safetensors"))):
            self._check_same(earlier.model_dump(include=set(wanted)), wanted)
            return
        if for_critic and start.adapters:
            _check_generator_stays(start, start.model_copy(update=wanted))
        elif has_critic:
            report(
                f"The critic of {source} fits only its present weights, so it is left out. Train a new one after this."
            )
        base_folder(start.base_model)
        self.run.mkdir(exist_ok=True)
        for name in start.subfolders:
            with reading(source):
                shutil.copytree(source / name, self.path / name, dirs_exist_ok=True)
        add_trained_goals(self.path, trained_goals(source))
        write_manifest(self.path, start.model_copy(update=wanted))

    def finished(self, stage: str) -> StageProgress | None:
        path = self.run / f"{stage}.json"
        return self._checked(read_json(path), path) if path.is_file() else None

    def resume(self, stage: str) -> tuple[StageProgress, Tensors]:
        """The last checkpoint. With none, a fresh start and no tensors."""
        path = self._checkpoint(stage)
        if not path.is_file():
            return StageProgress(stage=stage, settings=self._settings(stage)), {}
        with reading(path), safe_open(path, "pt") as file:
            progress = self._checked(json.loads(file.metadata()["progress"]), path)
            return progress, {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118

    def save(self, progress: StageProgress, state: Tensors) -> None:
        write_atomically(self._checkpoint(progress.stage), save(state, {"progress": progress.model_dump_json()}))

    def publish(
        self,
        progress: StageProgress,
        roles: Collection[ModelRole],
        write: Callable[[Path], None],
        calibration: Calibration,
    ) -> None:
        """Write an adapter under a new name, switch the manifest to it in one step, and drop the one it replaces."""
        old = read_manifest(self.path)
        name = f"{progress.stage}-{progress.updates}"
        name += "b" * (name in old.subfolders)
        shutil.rmtree(self.path / name, ignore_errors=True)
        write(self.path / name)
        adapters: dict[str, object] = {"adapters": old.adapters | dict.fromkeys(roles, name)}
        if progress.stage == CRITIC:
            under = old.under_critic or Judging(outcome=old.outcome, calibration=old.calibration)
            adapters = {"critic": name, "under_critic": under}
        judging: dict[str, object] = (
            {"calibration": calibration, "outcome": self._recipe.outcome} if "judger" in roles else {}
        )
        if judging and progress.stage != CRITIC:
            judging["says_verdicts"] = True
        write_manifest(self.path, new := old.model_copy(update={**adapters, **judging}))
        for unused in old.subfolders - new.subfolders:
            shutil.rmtree(self.path / unused, ignore_errors=True)

    def finish(self, progress: StageProgress) -> None:
        write_atomically(self.run / f"{progress.stage}.json", progress.model_dump_json(indent=2) + "\n")
        self._checkpoint(progress.stage).unlink(missing_ok=True)

    def _checkpoint(self, stage: str) -> Path:
        return self.run / f"{stage}.safetensors"

    def _settings(self, stage: str) -> dict[str, object]:
        other_stage = "supervised" if stage.startswith("rewards") else "rewards"
        return self._recipe.model_dump(mode="json", exclude={*_FREE, other_stage}) | {"data": self._digest[:16]}

    def _checked(self, data: object, path: Path) -> StageProgress:
        if not isinstance(data, dict) or data.get("version") != _VERSION:
            raise InputError(f"{path} is not a version {_VERSION} training state. Choose another --out.")
        progress = validate(StageProgress, data, str(path))
        self._check_same(progress.settings, self._settings(progress.stage))
        return progress

    def _check_same(self, earlier: dict[str, object], now: dict[str, object]) -> None:
        if changed := [key for key, value in earlier.items() if now.get(key) != value]:
            raise InputError(
                f"{self.path} was trained with another `{changed[0]}` ({earlier[changed[0]]}). "
                f"Choose another --out; with --model {self.path} it goes on from these weights."
            )


def _check_generator_stays(start: Manifest, wanted: Manifest) -> None:
    """Of what differs between prompt versions, only the hints on elements reach the generator.

    Version 4, which words much else differently, is the only one without any.
    """
    changed = [key for key in sorted(PROMPT_KEYS) if getattr(start, key) != getattr(wanted, key)]
    if WORDINGS[start.prompt_version].element_hints != WORDINGS[wanted.prompt_version].element_hints:
        changed.append("prompt_version")
    if changed:
        raise InputError(
            f"Another `{changed[0]}` would change the generator under the critic. Leave it out of the recipe."
        )

"""`backtrack train`: which stages a command runs, and in what order."""

import shutil
from contextlib import nullcontext
from datetime import timedelta

import torch
from accelerate import Accelerator
from accelerate.utils import InitProcessGroupKwargs, parse_flag_from_env

from backtrack_agent.datasets.build.corpus import Corpus
from backtrack_agent.datasets.build.folders import claimed
from backtrack_agent.datasets.build.records import read_card
from backtrack_agent.datasets.held_out import add_trained_goals, fingerprint
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.local.backbone import choose_device, choose_dtype
from backtrack_agent.models.local.manifest import CRITIC_ROLES, MANIFEST_FILE, ROLES, Manifest, read_manifest
from backtrack_agent.train.config import Recipe, with_inherited
from backtrack_agent.train.folder import CRITIC, RUN_FOLDER, OutFolder, StageProgress
from backtrack_agent.train.trainer import PICTURES_FOLDER, ShowProgress, Trainer, TrainingStage


def train_part(part: str, recipe: Recipe, report: ShowProgress = lambda line: None) -> list[StageProgress] | None:
    """Train a role, `critic`, `rewards` or `all`. Finished stages are skipped. Only the main process gets results."""
    recipe, card = with_inherited(recipe), read_card(recipe.data)
    for split in ("train", "validation"):
        if not card.rows["generator"][split]:
            raise InputError(f"{recipe.data} has no {split} split. Build it from more episodes, or from {split} goals.")
    if part == "rewards" and recipe.rewards is None:
        raise InputError("The recipe has `rewards: null`. Remove that line to run the reward stage.")
    accelerator = _accelerator(recipe)
    is_main = accelerator.is_main_process
    report = report if is_main else lambda line: None
    out = OutFolder(recipe, card.digest)

    def run(stage: TrainingStage) -> StageProgress:
        if done := out.finished(stage.name):
            report(f"{stage.name}: already finished")
            return done
        _check_fits(stage, recipe)
        try:
            return Trainer(stage, recipe, out, accelerator, report).run()
        except torch.OutOfMemoryError as error:
            key = "packs_per_pass" if recipe.packs_per_pass > 1 else "steps_per_pack"
            raise ModelError(f"Out of memory. Set gradient_checkpointing, or lower {key}.") from error
        finally:
            accelerator.free_memory()

    with claimed(recipe.out, (MANIFEST_FILE, RUN_FOLDER), "trained model") if is_main else nullcontext():
        if is_main:
            out.begin(part == CRITIC, report)
            goals = Corpus(recipe.data, "train").goals() | Corpus(recipe.data, "validation").goals()
            add_trained_goals(recipe.out, map(fingerprint, goals))
        accelerator.wait_for_everyone()
        results = [run(stage) for stage in _supervised_stages(part, recipe)]
        if part in ("rewards", "all"):
            results += [run(stage) for stage in _reward_stages(recipe, read_manifest(recipe.out))]
        if is_main:
            shutil.rmtree(out.run / PICTURES_FOLDER, ignore_errors=True)
    return results if is_main else None


def _accelerator(recipe: Recipe) -> Accelerator:
    on_cpu = parse_flag_from_env("ACCELERATE_USE_CPU")
    is_native = choose_dtype(choose_device("cpu" if on_cpu else None)) == torch.bfloat16
    uses_bf16 = recipe.precision == "bf16" or (recipe.precision == "auto" and is_native)
    # The others wait while the main process downloads the model.
    patience = InitProcessGroupKwargs(timeout=timedelta(hours=3))
    return Accelerator(cpu=on_cpu, mixed_precision="bf16" if uses_bf16 else "no", kwargs_handlers=[patience])


def _check_fits(stage: TrainingStage, recipe: Recipe) -> None:
    manifest = read_manifest(recipe.out)
    if stage.is_critic and manifest.shared is None:
        raise InputError(
            f"A critic goes on top of an adapter that all roles share, and {recipe.out} has none. "
            "Run `backtrack train all` with shared_adapter first, or choose another --out and such a --model."
        )
    if manifest.critic and not stage.is_critic:
        raise InputError(
            f"{recipe.out} has a critic, which fits only its present weights. "
            f"Choose another --out; with --model {recipe.out} it goes on from these weights, without the critic."
        )


def _supervised_stages(part: str, recipe: Recipe) -> list[TrainingStage]:
    if part == CRITIC:
        return [TrainingStage(CRITIC, CRITIC_ROLES, recipe.supervised)]
    if part == "all" and recipe.shared_adapter:
        return [TrainingStage("shared", ROLES, recipe.supervised)]
    return [TrainingStage(role, (role,), recipe.supervised) for role in ROLES if part in (role, "all")]


def _reward_stages(recipe: Recipe, manifest: Manifest) -> list[TrainingStage]:
    """A stage for each adapter of the generator or reflector. If the judger shares it, its loss is kept too."""
    if recipe.rewards is None:
        return []
    stages = []
    for adapter in dict.fromkeys(manifest.adapters.get(role) for role in ROLES if role != "judger"):
        if adapter is not None:
            roles = tuple(role for role in ROLES if manifest.adapters.get(role) == adapter)
            stages.append(TrainingStage("rewards" if roles == ROLES else f"rewards-{roles[0]}", roles, recipe.rewards))
    if not stages:
        raise InputError(f"{recipe.out} has no trained generator to reward. Run `backtrack train generator` first.")
    return stages

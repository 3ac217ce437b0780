"""A training recipe, as its YAML file holds it."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from backtrack_agent.bundled import file_or_bundled
from backtrack_agent.errors import InputError
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.models.local.manifest import is_trained_folder, read_manifest
from backtrack_agent.models.protocol import Outcome, PromptVersion
from backtrack_agent.session.config import Section
from backtrack_agent.textfiles import expanded, read_yaml, validate

PROMPT_KEYS = {"dialect", "ranks", "image_side", "choice_tail"}
"""The settings of how a model is prompted and read. All the adapters of a folder share them."""


class Lora(Section):
    """For a new adapter. One that is trained further keeps its shape."""

    rank: int = Field(default=16, ge=1)
    alpha: int = Field(default=32, ge=1)
    modules: tuple[str, ...] = Field(
        default=("q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"), min_length=1
    )
    """Of the language model. The vision tower stays frozen."""
    top_layers: int | None = Field(default=None, ge=1)
    """Adapt only this many of the last layers, which spares the backward pass through the others."""


class Schedule(Section):
    """The learning rate warms up and then falls in a line to zero at whichever limit comes first."""

    epochs: int = Field(default=1, ge=1)
    max_updates: int | None = Field(default=None, ge=1)
    max_minutes: float | None = Field(default=None, gt=0)
    """A run that this limit shapes is not reproducible."""
    learning_rate: float = Field(default=1e-4, gt=0)
    warmup_updates: int = Field(default=20, ge=0)
    batch_size: int = Field(default=8, ge=1)
    """Packs in one update, over all processes. Gradients are accumulated to reach it."""


class Rewards(Schedule):
    """The second stage, for the generator and the reflector."""

    learning_rate: float = Field(default=2e-5, gt=0)
    verifier_weight: float = Field(default=0.1, ge=0)
    judger_weight: float = Field(default=0.1, ge=0)
    supervised_weight: float = Field(default=1.0, ge=0)


class Recipe(Section):
    version: Literal[1] = 1
    model: str
    """A hub id, a full model's folder, or a trained folder to go on from."""
    data: Path
    """A folder that `backtrack data build` wrote."""
    out: Path
    seed: int = 0

    shared_adapter: bool = True
    """Whether `train all` makes one adapter for all roles, or one for each."""
    ranks: bool = True
    """Train it to choose among a page's candidates, or else to write actions in `dialect`."""
    dialect: str = "native"
    outcome: Outcome = "diff"
    """What the judger sees. The model remembers it."""
    prompt_version: PromptVersion | None = None
    """The wording of a ranking model's prompts. By default a trained folder keeps its own, and a new one gets 4."""
    image_side: int | None = Field(default=None, ge=32)
    """For a model that ranks, reduce pictures to the area of a square of this side."""
    choice_tail: int = Field(default=2, ge=0)
    """How many tokens of a candidate are scored after the first that tells it from the others."""

    lora: Lora = Lora()
    supervised: Schedule = Schedule()
    rewards: Rewards | None = Rewards()
    """With `null`, `train all` leaves the stage out."""

    steps_per_pack: int = Field(default=1, ge=1)
    """Steps of one episode that are packed into a sequence and share their task and history."""
    negatives: int | None = Field(default=None, ge=1)
    """Train against only this many of a page's wrong candidates. Validation ranks them all."""
    after_mistake_share: float = Field(default=1.0, ge=0, le=1)
    """The share that is used, in validation too, of the steps that have a wrong action in their history."""
    easy_share: float = Field(default=1.0, ge=0, le=1)
    """The share that is trained on of the steps that `data build --model` found easy."""
    judgment_share: float = Field(default=1.0, gt=0, le=1)
    """The share of steps whose tried actions are judged in training. A `finish` always is."""
    reflection_share: float = Field(default=1.0, gt=0, le=1)
    """The share of the reflection set that is drawn. Rows about the generator's own choices always are, unless easy."""
    picture_dropout: float = Field(default=0.0, ge=0, le=1)
    """The share of packs that are trained without their screenshots, which spares the vision tower."""

    precision: Literal["auto", "bf16", "fp32"] = "auto"
    gradient_checkpointing: bool = False
    packs_per_pass: int = Field(default=1, ge=1)
    """With CUDA, packs of a batch that go through the model together. A small model needs many to fill a GPU."""
    workers: int = Field(default=0, ge=0)
    """With CUDA, processes that read and tokenize packs ahead of each training process."""
    cache_pictures: bool = True
    """Keep the vision tower's features on disk until training ends."""

    save_every: int = Field(default=200, ge=1)
    """Updates between checkpoints."""
    validate_every: int | None = Field(default=None, ge=1)
    """Updates between validations. By default there is one after each epoch."""
    validation_packs: int | None = Field(default=None, ge=1)
    """The most that a validation during training reads."""
    calibration_packs: int | None = Field(default=None, ge=1)
    """The most that the last validation reads, from which the judger's calibration and threshold come."""
    keep: Literal["best", "last"] = "best"
    """The weights with the lowest validation loss, or those of the latest checkpoint."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.ranks and self.dialect != "native":
            raise ValueError("a model that ranks has no dialect; set `ranks: false` to train it to write one")
        if self.image_side and not self.ranks:
            raise ValueError("a model that writes gets pictures at its dialect's size; leave out image_side")
        if self.picture_dropout and not self.ranks:
            raise ValueError("a model that writes needs its screenshots; leave out picture_dropout")
        return self


def with_inherited(recipe: Recipe) -> Recipe:
    """Fill the prompt settings that the recipe leaves out from the trained folder that it starts from."""
    folders = filter(is_trained_folder, (recipe.out, expanded(recipe.model)))
    start = next((manifest for manifest in map(read_manifest, folders) if manifest.adapters or manifest.export), None)
    given = recipe.model_dump(exclude_unset=True)
    if start is None or given.get("ranks", start.ranks) != start.ranks:
        return recipe
    where = f"The recipe, with `ranks: {str(start.ranks).lower()}` from the trained folder (set `ranks` to change that)"
    return validate(Recipe, start.model_dump(include=PROMPT_KEYS, exclude_none=True) | given, where)


def load_recipe(
    path: Path | str, *, data: Path | None = None, out: Path | None = None, model: str | None = None
) -> Recipe:
    """Read a recipe's file, or the bundled one of that name. Its paths are relative to the working directory."""
    path = file_or_bundled(path, "training", "recipe")
    settings = read_yaml(path)
    if not isinstance(settings, dict):
        raise InputError(f"{path} holds no settings. Write them as `key: value` lines.")
    given = {key: value for key, value in (("data", data), ("out", out), ("model", model)) if value is not None}
    recipe = validate(Recipe, settings | given, str(path))
    dialect_named(recipe.dialect)
    return recipe.model_copy(update={"data": expanded(recipe.data), "out": expanded(recipe.out)})

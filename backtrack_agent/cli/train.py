"""`backtrack train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress


class PartToTrain(StrEnum):
    GENERATOR = "generator"
    JUDGER = "judger"
    REFLECTOR = "reflector"
    CRITIC = "critic"
    REWARDS = "rewards"
    ALL = "all"


def train(
    part: Annotated[
        PartToTrain, typer.Argument(help="One role, the reward stage, all of them in order, or a critic on top.")
    ],
    config: Annotated[Path, typer.Option(help="A YAML recipe, or a bundled one's name, such as cpu-demo.")],
    data: Annotated[Path | None, typer.Option(help="In place of the recipe's data set.")] = None,
    out: Annotated[Path | None, typer.Option(help="In place of the recipe's output folder.")] = None,
    model: Annotated[str | None, typer.Option(help="In place of the recipe's model to start from.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Fine-tune a model. Run the same command again to resume."""
    from backtrack_agent.datasets.build.records import read_card
    from backtrack_agent.models.loading import require_local_extra
    from backtrack_agent.train.config import load_recipe

    recipe = load_recipe(config, data=data, out=out, model=model)
    read_card(recipe.data)
    require_local_extra("Training", "accelerate", "tensorboard")
    from backtrack_agent.train.stages import train_part

    results = train_part(part.value, recipe, progress)
    if results is None:
        return
    if as_json:
        print_json({"out": recipe.out, "stages": [result.model_dump() for result in results]})
        return
    for result in results:
        title = f"{result.stage}: {result.updates} updates in {result.seconds / 60:.1f} minutes; on validation data"
        print_table(title, ["Figure", "Value"], ((name, f"{value:.4g}") for name, value in result.validation.items()))
    progress(f"Use it with --model {recipe.out}")

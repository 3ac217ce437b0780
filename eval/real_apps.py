"""Fine-tuning on recordings of real apps, and testing on apps that were left out.

    python eval/real_apps.py SPHINX_DIR DROIDTASK_DIR --work DIR [--json]

The generator is trained on both sources, with every third package as the test split. The judger and its blind baseline
are trained on DroidTask once for each app that is left out. Run it again with the same --work to resume.
"""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent import AgentConfig
from backtrack_agent.agent.config import ablated
from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress
from backtrack_agent.datasets.build.builder import build
from backtrack_agent.datasets.build.records import BuildSettings
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.evaluate.modules import report
from backtrack_agent.evaluate.modules.scoring import ModulesRequest, ScoredStep, score_modules
from backtrack_agent.evaluate.provenance import environment
from backtrack_agent.train.config import Recipe, load_recipe
from backtrack_agent.train.stages import train_part

RECIPE = Path(__file__).resolve().parent.parent / "training" / "real-apps.yaml"


def packages(source: Path) -> list[str]:
    return sorted({episode.app for episode in open_source(source).episodes(load_pages=False)})


def built(source: Path, test_apps: list[str], out: Path) -> Path:
    settings = BuildSettings(source=str(source), test_apps=tuple(test_apps), shared_goals=True, picture_side=256)
    build(settings, out)
    return out


def trained(role: str, recipe: Recipe, **changes: object) -> str:
    recipe = recipe.model_copy(update=changes)
    train_part(role, recipe, progress)
    return str(recipe.out)


def scored(data: Path, model: str, arm: str, blind: str | None = None) -> list[ScoredStep]:
    config = ablated(AgentConfig().updated({"model": {"name": model}}), arm)
    return score_modules(ModulesRequest(data, "test", config, blind), data.parent / f"test-{Path(model).name}")


def generator(sources: list[Path], recipe: Recipe, work: Path) -> report.Sections:
    for source in sources:
        shutil.copytree(source, work / "recordings" / source.name, dirs_exist_ok=True)
    data = built(work / "recordings", packages(work / "recordings")[::3], work / "data")
    models = {
        "generator": trained("generator", recipe, data=data, out=work / "tuned"),
        "untuned_generator": recipe.model,
    }
    return {name: report.measure(scored(data, model, "generator"))["generator"] for name, model in models.items()}


def judger(droidtask: Path, recipe: Recipe, work: Path) -> report.Sections:
    """Only actions with a recorded outcome page count. The pooled figure mixes five judgers' calibrated scores."""
    results = {}
    once = recipe.model_copy(update={"supervised": recipe.supervised.model_copy(update={"epochs": 1})})
    for app in packages(droidtask):
        data = built(droidtask, [app], work / app / "data")
        seeing = trained("judger", once, data=data, out=work / app / "seeing")
        blind = trained("judger", once, data=data, out=work / app / "blind", outcome="blind")
        results[f"judger_without_{app}"] = scored(data, seeing, "judger", blind)
    results["judger"] = sorted((step for steps in results.values() for step in steps), key=lambda step: step.key)
    return {name: report.measure(steps)["judger_on_real_outcomes"] for name, steps in results.items()}


def main(
    sphinx: Path,
    droidtask: Path,
    work: Annotated[Path, typer.Option(help="For the data sets and the adapters.")],
    model: Annotated[str | None, typer.Option(help="To start from, in place of the recipe's.")] = None,
    as_json: JsonFlag = False,
) -> None:
    recipe = load_recipe(RECIPE, model=model)
    sections = generator([sphinx, droidtask], recipe, work / "generator")
    sections |= judger(droidtask, recipe, work / "judger")
    if as_json:
        figures = {name: {k: v and asdict(v) for k, v in part.items()} for name, part in sections.items()}
        print_json({"version": 1, **figures, **environment()})
    else:
        for table in report.tables(sections):
            print_table(table.title, table.columns, table.text_rows())


if __name__ == "__main__":
    typer.run(main)

"""`backtrack data build`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress, say
from backtrack_agent.errors import InputError

if TYPE_CHECKING:
    from backtrack_agent.datasets.build.parts import Models

_REPORT_EVERY = 20


def build(
    source: Annotated[str, typer.Argument(help="`virtual` for the virtual phone, or a data set's path.")],
    out: Annotated[Path, typer.Option(help="The folder to write. Run the same command again to resume.")],
    model: Annotated[str | None, typer.Option(help="The generator whose predictions are executed.")] = None,
    base_url: Annotated[str | None, typer.Option(help="The server of --model.")] = None,
    dialect: Annotated[str | None, typer.Option(help="The reply syntax of --model.")] = None,
    guide_model: Annotated[str | None, typer.Option(help="A model to write the guidance, in place of rules.")] = None,
    guide_url: Annotated[str | None, typer.Option(help="The server of --guide-model.")] = None,
    episodes: Annotated[int | None, typer.Option(help="The most to train on. Default: all, or 400 virtual.")] = None,
    held_out_episodes: Annotated[int | None, typer.Option(help="The most for validation, and for test.")] = None,
    test_episodes: Annotated[int | None, typer.Option(help="The most for test, if that is to differ.")] = None,
    varied: Annotated[bool, typer.Option("--varied", help="The virtual phone's varied tasks, of all kinds.")] = False,
    favor: Annotated[list[str] | None, typer.Option(help="A virtual task template to draw 8 times as often.")] = None,
    siblings: Annotated[int, typer.Option(help="Wrong actions tried on each page.")] = 1,
    premature_finishes: Annotated[float, typer.Option(help="Share of pages on which to finish too early.")] = 0.25,
    detours: Annotated[float, typer.Option(help="Share of pages on which a mistake is left standing.")] = 0.1,
    split_by: Annotated[str, typer.Option(help="task, app, or auto: the data's own splits, else by task.")] = "auto",
    test_app: Annotated[list[str] | None, typer.Option(help="Split by app, with this one in the test split.")] = None,
    shared_goals: Annotated[bool, typer.Option("--shared-goals", help="Train on goals of held-out apps too.")] = False,
    picture_side: Annotated[int | None, typer.Option(help="Reduce stored screenshots to this longer side.")] = None,
    seed: int = 0,
    workers: Annotated[int, typer.Option(min=1, help="Processes that build, each with its own models.")] = 1,
    as_json: JsonFlag = False,
) -> None:
    """Build the generator, judgment and reflection sets."""
    from backtrack_agent.datasets.build import builder
    from backtrack_agent.datasets.build.records import CARD_FILE, SPLITS, BuildSettings
    from backtrack_agent.textfiles import validate

    if (model is None and (base_url or dialect)) or (guide_model is None and guide_url):
        raise InputError("A server or a dialect is given with no model. Add --model or --guide-model.")
    given = {
        "source": source,
        "seed": seed,
        "episodes": episodes,
        "held_out_episodes": held_out_episodes,
        "test_episodes": test_episodes,
        "varied": varied,
        "favored": sorted(set(favor or ())),
        "generator": model or "",
        "guide": guide_model or "",
        "siblings": siblings,
        "premature_finishes": premature_finishes,
        "detours": detours,
        "split_by": split_by,
        "test_apps": test_app or (),
        "shared_goals": shared_goals,
        "picture_side": picture_side,
    }
    settings = validate(BuildSettings, given, "The options")
    load = partial(_load_models, model, base_url, dialect, guide_model, guide_url)
    was_built = (out / CARD_FILE).is_file()
    card = builder.build_with_workers(settings, out, load, workers, _report)
    if was_built:
        progress(f"{out} was already built, so nothing was read. For newer input, name a new --out.", "yellow")
    if as_json:
        print_json({**card.model_dump(), "out": out})
        return
    counts = {"episodes": card.episodes, **card.rows}
    print_table(str(out), ["", *SPLITS], ([name, *(count[s] for s in SPLITS)] for name, count in counts.items()))
    if card.skipped:
        say(f"Skipped {card.skipped}, such as {card.problems[0]}. dataset.json names more.", style="yellow")


def _load_models(
    model: str | None, base_url: str | None, dialect: str | None, guide_model: str | None, guide_url: str | None
) -> "Models":
    from backtrack_agent.models.loading import load_model

    generator = load_model(model, base_url=base_url, dialect=dialect) if model else None
    return generator, load_model(guide_model, base_url=guide_url) if guide_model else None


def _report(done: int) -> None:
    if done and done % _REPORT_EVERY == 0:
        progress(f"{done} episodes")

"""`backtrack data goals`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.agent_command import check_out
from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress
from backtrack_agent.errors import InputError


def goals(
    maps: Annotated[Path, typer.Argument(metavar="MAP", help="What `explore` wrote, or a folder of maps.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file, ending in .yaml.")],
    min_steps: Annotated[
        int, typer.Option(min=1, metavar="N", help="Hold out only targets that take this many actions.")
    ] = 3,
    test_targets: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="By default a third of those that can be held out.")
    ] = None,
    validation_targets: Annotated[int | None, typer.Option(min=0, metavar="N", help="By default a sixth.")] = None,
    wordings: Annotated[int, typer.Option(min=1, max=50, metavar="N", help="For each target.")] = 3,
    model: Annotated[str | None, typer.Option(help="A model to reword the goals. By default, rules word them.")] = None,
    base_url: Annotated[str | None, typer.Option(help="The server of that model.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the splits and the wordings.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Derive goals from a map, split by target, to train on and to evaluate."""
    from backtrack_agent.datasets.build.records import SPLITS
    from backtrack_agent.datasets.goals.deriving import GoalOptions, derive_goals
    from backtrack_agent.datasets.goals.goal_file import write_goals
    from backtrack_agent.datasets.goals.targets import mapped_apps
    from backtrack_agent.datasets.readers.goals import SUFFIXES
    from backtrack_agent.models.loading import load_model
    from backtrack_agent.textfiles import expanded

    maps, out = expanded(maps), expanded(out)
    if out.exists() or out.suffix.lower() not in SUFFIXES:
        raise InputError(f"{out} {'exists' if out.exists() else 'is no .yaml file'}. Give a new .yaml file as --out.")
    check_out(out.parent)
    apps = mapped_apps(maps)
    writer = load_model(model, base_url=base_url) if model or base_url else None
    options = GoalOptions(min_steps, test_targets, validation_targets, wordings, seed)
    derived = derive_goals(apps.values(), options, writer)
    write_goals(out, maps, derived.entries, writer.name if writer else "rules")
    if derived.refused_wordings:
        progress(f"{derived.refused_wordings} of the model's wordings lost a name or the state. Rules worded those.")
    counts = Counter((entry.app, entry.split) for entry in derived.entries)
    targets = {app: {split: counts[app, split] for split in SPLITS} for app in apps}
    if as_json:
        print_json({"targets": targets, "refused_wordings": derived.refused_wordings, "out": out})
    else:
        print_table(f"Targets in {out}", ("App", *SPLITS), ((app, *row.values()) for app, row in targets.items()))

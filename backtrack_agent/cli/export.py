"""`backtrack export`."""

from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.output import JsonFlag, print_json, print_table, say
from backtrack_agent.errors import InputError


def export(
    source: Annotated[Path, typer.Argument(help="A folder that `backtrack train` or `backtrack data build` wrote.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    dialect: Annotated[str | None, typer.Option(help="For a data set: that of the model to be trained.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Merge a trained model for transformers or a server, or render a data set as conversations for other trainers."""
    from backtrack_agent.datasets.build.folders import filled_at_once
    from backtrack_agent.datasets.build.records import is_built
    from backtrack_agent.models.local.manifest import is_trained_folder
    from backtrack_agent.textfiles import expanded

    source, out = expanded(source), expanded(out)
    if is_trained_folder(source):
        if dialect:
            raise InputError("A trained model keeps the dialect that it was trained in. Leave out --dialect.")
        _model(source, out, as_json)
    elif is_built(source):
        from backtrack_agent.train.conversations import write_conversations

        with filled_at_once(out) as folder:
            counts = write_conversations(source, folder, dialect or "native")
        if as_json:
            print_json({"out": out, "conversations": counts})
        else:
            print_table(str(out), ["", *counts["train"]], ([split, *c.values()] for split, c in counts.items()))
    else:
        raise InputError(f"{source} is no trained model or built data set. Give the --out of `train` or `data build`.")


def _model(source: Path, out: Path, as_json: bool) -> None:
    from backtrack_agent.datasets.build.folders import filled_at_once
    from backtrack_agent.models.loading import require_local_extra

    require_local_extra("Exporting a model")
    with filled_at_once(out) as folder:
        from backtrack_agent.train.merging import merge_folder

        notes = merge_folder(source, folder)
    if as_json:
        print_json({"out": out, "notes": notes})
        return
    for note in notes:
        say(note, style="yellow")
    say(f"Wrote {out}. Serve it, and name the folder as --model beside --base-url, so that its calibration is used.")

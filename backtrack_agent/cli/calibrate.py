"""`backtrack calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.output import JsonFlag, print_json, print_table, say


def calibrate(
    model: Annotated[Path, typer.Argument(help="A folder that `backtrack train` wrote. It is changed in place.")],
    results: Annotated[
        Path, typer.Option(metavar="DIR", help="The --out of `eval tasks` or `eval modules` on a validation split.")
    ],
    threshold: Annotated[float | None, typer.Option(min=0, max=1, help="In place of the one with the best F1.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Choose the judger's threshold, and how much the generator's confidence counts, from an evaluation."""
    from backtrack_agent.models.loading import require_local_extra
    from backtrack_agent.textfiles import expanded

    require_local_extra("Calibrating")
    from backtrack_agent.train.blending import calibrate_folder

    figures = calibrate_folder(expanded(model), expanded(results), threshold)
    if as_json:
        print_json({**figures, "model": model})
    else:
        print_table(str(model), ("", "Value"), ((name, f"{value:.4g}") for name, value in figures.items()))
        say("These cases fitted the blend, so the precision and recall flatter it.")

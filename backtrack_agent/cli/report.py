"""`backtrack report`."""

from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.output import JsonFlag, print_json, say


def report(
    run_dir: Annotated[Path, typer.Argument(metavar="RUN_DIR", help="The folder that the run printed.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, RUN_DIR/report.html.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a run as one HTML file that needs no network and no other file."""
    from backtrack_agent.runs.report.writer import write_report
    from backtrack_agent.session.history import changes_in

    path = write_report(run_dir, out, changes_in)
    if as_json:
        print_json({"report": str(path), "run_dir": str(run_dir)})
    else:
        say(str(path))

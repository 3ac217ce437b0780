"""`backtrack eval compare`."""

from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.eval_options import show_report
from backtrack_agent.cli.output import JsonFlag


def eval_compare(
    before: Annotated[Path, typer.Argument(metavar="BEFORE_DIR", help="The --out folder of an evaluation.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER_DIR", help="That of another, of the same cases.")],
    as_json: JsonFlag = False,
) -> None:
    """Compare two saved evaluations case by case, without running either."""
    from backtrack_agent.evaluate.comparing import comparison_report

    show_report(comparison_report(before, after), None, as_json)

"""What the `eval` commands share: their flags, their folder, and printing a report."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli.output import print_json, print_table, progress, say

if TYPE_CHECKING:
    from backtrack_agent.evaluate.report import Report

ResultsFlag = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="For the results. Repeat it to resume.")]
AgainstFlag = Annotated[
    Path | None, typer.Option("--against", metavar="DIR", help="An earlier --out folder, for paired differences.")
]
EpisodesFlag = Annotated[int | None, typer.Option("--limit", metavar="N", min=1, help="Only the first N episodes.")]
WorkersFlag = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", min=1, help="Cases at a time. A local model is loaded once for each."),
]
BlindJudgerFlag = Annotated[
    str | None,
    typer.Option("--blind-judger", metavar="DIR", help="A baseline for the judger, trained with `outcome: blind`."),
]


def results_folder(out: Path | None, benchmark: str) -> Path:
    if out is None:
        out = Path("runs") / f"eval-{benchmark}-{datetime.now():%Y%m%d-%H%M%S}"
        progress(f"Results go to {out}. To resume after a stop, run again with --out {out}")
    return out


def show_report(report: "Report", out: Path | None, as_json: bool) -> None:
    """Print the report, and then save it, so that a full disk does not cost the figures."""
    if as_json:
        print_json({**report.as_json(), "out": out})
    else:
        for table in report.filled_tables:
            print_table(table.title, table.columns, table.text_rows())
        say("Brackets are 95% intervals.")
    for note in report.notes:
        (progress if as_json else say)(note, style="yellow")
    if out:
        progress(f"Report: {report.save(out)}")

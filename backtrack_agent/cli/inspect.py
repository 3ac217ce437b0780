"""`backtrack data inspect`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.cli.output import JsonFlag, print_json, print_table, say
from backtrack_agent.errors import InputError

TasksFlag = Annotated[
    list[Path] | None,
    typer.Option("--tasks", metavar="FILE", help="A Mobile-Bench-v2 task file, in place of those beside the apps."),
]
_MOST_SHOWN = 10


def inspect(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A data set's folder or file, or `virtual`.")],
    tasks: TasksFlag = None,
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Read only the first N episodes.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder for sample pictures.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what a data set holds, and what is wrong with it."""
    from dataclasses import asdict

    from backtrack_agent.datasets.sources import open_source
    from backtrack_agent.datasets.survey import survey

    found = survey(open_source(path, tasks=tasks or ()), limit, out)
    if not found.episodes:
        first = f" The first problem: {found.problems[0]}" if found.problems else ""
        raise InputError(f"{path} looks like {found.formats[0]} data, but no episode could be read.{first}")
    if as_json:
        print_json({**vars(found), "samples": [asdict(sample) for sample in found.samples]})
        return
    rows = {
        "Format": ", ".join(found.formats),
        "Episodes": f"{found.episodes:,}",
        "Steps": f"{found.steps:,} ({found.steps_with_screenshot:,} screenshots, {found.steps_with_tree:,} view trees)",
        "Actions": _listed(found.actions),
        "Splits": _listed(found.splits) or "none",
        "Subsets": _listed(found.subsets),
        "Apps": _listed(found.apps),
        "Graph pages": _listed(found.graph_pages),
        "Problems": f"{found.problem_count:,}",
    }
    print_table("", ("Data", path), (row for row in rows.items() if row[1]))
    for sample in found.samples:
        say(f"{sample.id}: {sample.goal}", style="bold")
        say("  " + "; ".join(sample.actions))
    if out is not None:
        say(f"{sum(len(sample.pictures) for sample in found.samples)} pictures were written to {out}")
    elif found.steps_with_screenshot:
        say("Add --out DIR to see these episodes as pictures.")
    for note in found.notes:
        say(note)
    for problem in found.problems[:_MOST_SHOWN]:
        say(f"Skipped {problem}", style="yellow")
    if found.problem_count > _MOST_SHOWN:
        say(f"And {found.problem_count - _MOST_SHOWN:,} more. --json names up to 200.", style="yellow")


def _listed(counts: Mapping[str, int]) -> str:
    largest = sorted(counts.items(), key=lambda item: -item[1])
    more = f", and {len(largest) - _MOST_SHOWN} more" if len(largest) > _MOST_SHOWN else ""
    return ", ".join(f"{name} {count:,}" for name, count in largest[:_MOST_SHOWN]) + more

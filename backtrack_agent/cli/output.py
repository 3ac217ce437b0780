"""What commands print. Results go to stdout and progress to stderr; outside text is never read as markup."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.terminal_text import printable

if TYPE_CHECKING:
    from rich.console import Console

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str, style: str | None = None) -> None:
    """Print part of a result."""
    console().print(printable(text), style=style, soft_wrap=True)


def progress(text: str, style: str | None = None) -> None:
    """Print progress, a warning or an error."""
    console(stderr=True).print(printable(text), style=style, soft_wrap=True)


def print_json(result: Mapping[str, object]) -> None:
    sys.stdout.write(json.dumps(result, default=str) + "\n")


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Table

    table = Table(title=printable(title), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for column in columns:
        table.add_column(printable(column), overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console().print(table)

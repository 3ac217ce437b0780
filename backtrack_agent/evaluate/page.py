"""An evaluation as one HTML page that needs no script and no network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from backtrack_agent.evaluate.statistics import Estimate
from backtrack_agent.textfiles import write_atomically

Cell = str | int | Estimate | None


@dataclass(frozen=True)
class Table:
    """On the page, each `Estimate` is plotted as a bar with its interval."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    signed: bool = False
    """The estimates are differences."""

    def text_rows(self) -> list[list[str]]:
        return [[self.text(cell) for cell in row] for row in self.rows]

    def text(self, cell: Cell) -> str:
        if isinstance(cell, Estimate):
            return cell.as_percent(self.signed)
        return "-" if cell is None else f"{cell:,}" if isinstance(cell, int) else cell


@dataclass(frozen=True)
class FailedCase:
    name: str
    goal: str
    what: str
    link: str = ""
    """A path relative to the page, such as a run's report."""


@dataclass(frozen=True)
class ResultPage:
    title: str
    tables: Sequence[Table]
    notes: Sequence[str] = ()
    failed: Sequence[FailedCase] = ()
    published: Table | None = None
    """Other people's figures, shown apart."""
    setup: Mapping[str, str] = field(default_factory=dict)


def write_page(page: ResultPage, path: Path) -> None:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.tests["estimate"] = lambda cell: isinstance(cell, Estimate)
    environment.filters["relative_url"] = lambda link: "./" + quote(link)
    template = environment.from_string(files(__package__).joinpath("page.html.j2").read_text(encoding="utf-8"))
    write_atomically(path, template.render(page=page).encode("utf-8", "replace"))

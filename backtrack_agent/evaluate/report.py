"""The one report of every benchmark: as JSON, as tables, and as a page that needs no script and no network."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from backtrack_agent.evaluate import provenance
from backtrack_agent.evaluate.failures import failure_notes
from backtrack_agent.evaluate.journal import Entry
from backtrack_agent.evaluate.statistics import Estimate
from backtrack_agent.textfiles import write_atomically

VERSION = 1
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
class Report:
    benchmark: str
    title: str
    figures: Mapping[str, object]
    """The results, for the JSON. They may hold dataclasses."""
    setup: Mapping[str, object]
    """What was measured and how, for the JSON and the foot of the page."""
    tables: Sequence[Table]
    remarks: Sequence[str] = ()
    """What a reader must know beside the figures."""
    unscored: Sequence[Entry] = ()
    """The rows that hold a failure in place of a score."""
    failed: Sequence[FailedCase] = ()
    published: Table | None = None
    """Other people's figures, shown apart."""
    json_name: str = "summary.json"
    page_name: str = "index.html"

    @property
    def filled_tables(self) -> list[Table]:
        return [table for table in self.tables if table.rows]

    @property
    def notes(self) -> list[str]:
        return [*self.remarks, *failure_notes(self.unscored)]

    def as_json(self) -> dict[str, Any]:
        head = {"version": VERSION, "benchmark": self.benchmark}
        caveats = {"unscored": [f"{row.key}: {row.failure}" for row in self.unscored], "notes": self.notes}
        whole = {**head, **self.figures, **caveats, **self.setup, **provenance.environment()}
        return dict(json.loads(json.dumps(whole, default=asdict)))

    def save(self, folder: Path) -> Path:
        """Write the JSON and the page, and give the page's path."""
        write_atomically(folder / self.json_name, json.dumps(self.as_json(), indent=2) + "\n")
        environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        environment.tests["estimate"] = lambda cell: isinstance(cell, Estimate)
        environment.filters["relative_url"] = lambda link: "./" + quote(link)
        template = environment.from_string(files(__package__).joinpath("page.html.j2").read_text(encoding="utf-8"))
        known = {**self.setup, **provenance.environment()}
        setup = {name: json.dumps(value, ensure_ascii=False) for name, value in known.items() if value is not None}
        write_atomically(folder / self.page_name, template.render(page=self, setup=setup).encode("utf-8", "replace"))
        return folder / self.page_name

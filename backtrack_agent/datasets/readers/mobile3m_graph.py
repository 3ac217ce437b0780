"""One Mobile3M app as a page graph. Pages are read when they are needed, and only the last few are kept."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from threading import Lock

from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers.mobile3m_actions import stored_action
from backtrack_agent.datasets.readers.mobile3m_index import open_index
from backtrack_agent.devices.graph import Edge, PageGraph
from backtrack_agent.errors import InputError, PageError
from backtrack_agent.screen.page import Page

# The authors leave out smaller screenshots too: they are failed captures.
_SMALLEST_SCREENSHOT = 1024
_EDGES_OF_EQUALS = """
SELECT source, action, outcome FROM edges JOIN pages ON source = name WHERE canonical = ?
ORDER BY source != ?, edges.rowid
"""


class Mobile3MGraph(PageGraph):
    """Pages count as equal where the data set's index says so."""

    def __init__(self, folder: Path, problems: Problems) -> None:
        self._folder, self._problems = folder, problems
        self._index, self._lock = open_index(folder, problems), Lock()
        self._page = lru_cache(maxsize=32)(self._read_page)
        self._edges = lru_cache(maxsize=256)(self._read_edges)
        self.start = self._rows("SELECT name FROM pages ORDER BY length(name), name LIMIT 1")[0][0]
        self.package = self.page(self.start).package

    def page_ids(self) -> Iterator[str]:
        return (name for (name,) in self._rows("SELECT min(name) FROM pages GROUP BY canonical"))

    def canonical(self, page_id: str) -> str:
        return self._entry(page_id)[0]

    def page(self, page_id: str) -> Page:
        return self._page(page_id)

    def edges(self, page_id: str) -> tuple[Edge, ...]:
        return self._edges(page_id)

    def path_to(self, page_id: str) -> list[Edge]:
        """The way from the home page that a page's name spells out."""
        self._entry(page_id)
        path = []
        while page_id != self.start:
            parent = page_id.rpartition("_")[0]
            rows = self._rows(
                "SELECT action FROM edges WHERE source = ? AND outcome = ? ORDER BY rowid", parent, page_id
            )
            if not rows:
                raise InputError(f"the action that leads to {page_id} is not in the download")
            action, touched = stored_action(rows[0][0], self.page(parent))
            path.append(Edge(parent, action, page_id, touched))
            page_id = parent
        return path[::-1]

    def _rows(self, query: str, *values: str) -> list[tuple[str, ...]]:
        with self._lock:
            return self._index.execute(query, values).fetchall()

    def _entry(self, page_id: str) -> tuple[str, ...]:
        rows = self._rows("SELECT canonical, folder FROM pages WHERE name = ?", page_id)
        if not rows:
            raise PageError(f"{self._folder.name} has no page {page_id}. Unpack the whole archive.")
        return rows[0]

    def _read_page(self, page_id: str) -> Page:
        folder = self._folder / self._entry(page_id)[1]
        picture = folder / f"{page_id}-screen.png"
        usable = picture.is_file() and picture.stat().st_size >= _SMALLEST_SCREENSHOT
        return Page.load(folder / f"{page_id}-xml.txt", picture if usable else None)

    def _read_edges(self, page_id: str) -> tuple[Edge, ...]:
        edges = []
        with self._problems.skipping(f"{self._folder.name}/{page_id}"):
            page = self.page(page_id)
            for source, text, outcome in self._rows(_EDGES_OF_EQUALS, self.canonical(page_id), page_id):
                # An equal page may have views that this one lacks, which is no fault.
                with (self._problems if source == page_id else Problems()).skipping(f"{self._folder.name}/{outcome}"):
                    action, touched = stored_action(text, page)
                    edges.append(Edge(page_id, action, outcome, touched))
        return tuple(edges)

"""DroidTask: a DroidBot crawl with task*.yaml files.

A record shows a whole scrolling page, as a list of states from top to bottom, and the crawl has no events for those
scrolls. They are added here, to the graph and to the episodes.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from backtrack_agent.datasets.episodes import Episode, Step
from backtrack_agent.datasets.files import natural_order
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import droidbot, views
from backtrack_agent.devices.graph import Edge, MergedGraph, PageGraph
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import Finish, Key, LongPress, Swipe, Tap, TypeText, target_of
from backtrack_agent.screen.page import Page
from backtrack_agent.textfiles import read_yaml

EXPECTED = "task*.yaml beside states/ and events/"
_ELEMENT = re.compile(r"<(\w+) id=(\d+)([^>]*?(?:text='(.*?)')?[^>']*)>(.*?)</\1>", re.DOTALL)


@dataclass(frozen=True)
class _Record:
    states: tuple[str, ...]
    words: tuple[str, ...]
    """The texts and descriptions of the chosen element."""
    typed: str | None
    finished: bool


def holds(path: Path) -> bool:
    return droidbot.holds(path) and any(path.glob("task*.yaml"))


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    return iter(read_app(path, problems)[1])


def read_graph(path: Path, problems: Problems) -> PageGraph:
    return read_app(path, problems)[0]


def read_app(path: Path, problems: Problems) -> tuple[PageGraph, list[Episode]]:
    crawl = droidbot.read_crawl(path, problems)
    tasks = {}
    for file in sorted(path.glob("task*.yaml"), key=natural_order):
        name = f"{path.resolve().name}/{file.stem}"
        with problems.skipping(name):
            task = read_yaml(file)
            tasks[name] = str(task["task_name"]).strip(), [_record(record, crawl.pages) for record in task["records"]]
    parts = {pair: None for _, records in tasks.values() for record in records for pair in pairwise(record.states)}
    scrolls = [Edge(above, _scroll_down(crawl.pages[above]), below) for above, below in parts]
    graph = MergedGraph(crawl.package, crawl.start, crawl.pages, [*crawl.edges, *scrolls])
    episodes = []
    for name, (goal, records) in tasks.items():
        with problems.skipping(name):
            episodes.append(_episode(name, goal, records, graph))
    return graph, episodes


def _record(record: Mapping[str, Any], pages: Mapping[str, Page]) -> _Record:
    named = record["state_str"]
    states = tuple(dict.fromkeys(state for state in ([named] if isinstance(named, str) else named) if state in pages))
    choice = int(record["Choice"])
    chosen = next((found for found in _ELEMENT.finditer(record["State"]) if int(found[2]) == choice), None)
    if chosen is None and choice != -1:
        raise InputError(f"its choice {choice} is not an element of its State")
    words = f"{chosen[4] or ''}<br>{chosen[5]}".split("<br>") if chosen else []
    typed = None if record["Input"] in (None, "null") else str(record["Input"])
    return _Record(states, tuple(filter(None, map(_plain, words))), typed, finished=choice == -1)


def _plain(text: str) -> str:
    return " ".join(text.split()).removesuffix("...")


def _scroll_down(page: Page) -> Swipe:
    lists = (element.bounds for element in page.elements if element.node.scrollable)
    return views.scroll(page, max(lists, key=lambda area: area.area, default=page.bounds), "up")


def _episode(name: str, goal: str, records: Sequence[_Record], graph: PageGraph) -> Episode:
    steps: list[Step] = []
    here = ""

    def add(page_id: str, edge: Edge | None) -> None:
        action, touched = (edge.action, edge.touched) if edge else (Finish(), None)
        steps.append(Step(str(len(steps)), action, partial(graph.page, page_id), page_id, touched))

    for index, record in enumerate(records):
        parts = list(dict.fromkeys(map(graph.canonical, record.states)))
        if not parts:
            raise InputError(f"the state of record {index} has no file")
        if record.finished:
            add(here or parts[0], None)
            return Episode(name, goal, tuple(steps), graph.package, graph=graph, goal_pages=(steps[-1].page_id,))
        following = {graph.canonical(state) for later in records[index + 1 : index + 2] for state in later.states}
        edge = _recorded_edge(record, parts, following, graph) or _unrecorded_edge(record, parts, graph)
        if edge is None:
            raise InputError(f"the element chosen in record {index} is on none of its pages")
        first = parts.index(here) if here in parts else 0
        for above, below in pairwise(parts[first : parts.index(edge.source) + 1]):
            add(above, Edge(above, _scroll_down(graph.page(above)), below))
        add(edge.source, edge)
        here = edge.outcome
    if not steps:
        raise InputError("it has no records")
    return Episode(name, goal, tuple(steps), graph.package, graph=graph, goal_pages=(here,) if here else ())


def _recorded_edge(record: _Record, parts: list[str], following: set[str], graph: PageGraph) -> Edge | None:
    """The recorded event on the chosen element. If several fit, the one that leads to the next page."""

    def fits(edge: Edge) -> bool:
        if record.words == ("go back",):
            return edge.action == Key("back")
        if record.typed is None:
            right_kind = isinstance(edge.action, Tap | LongPress)
        else:
            right_kind = isinstance(edge.action, TypeText) and edge.action.text == record.typed
        return right_kind and (_agreement(record, edge) > 0 if record.words else edge.outcome in following)

    edges = [edge for part in parts for edge in graph.edges(part) if fits(edge)]
    return max(edges, key=lambda edge: (edge.outcome in following, _agreement(record, edge)), default=None)


def _agreement(record: _Record, edge: Edge) -> int:
    """How many of the chosen element's words the edge's view or control has."""
    control = target_of(edge.action)
    names = [_plain(edge.touched.label)] if edge.touched else []
    if control and not any(names):
        names = [control.state, *control.label.split(", ")]
    # Long texts are cut short, in the task file and in labels.
    return sum(any(name and name[:40] == word[:40] for name in names) for word in record.words)


def _unrecorded_edge(record: _Record, parts: list[str], graph: PageGraph) -> Edge | None:
    """The action for a record whose event is lost. Its outcome is unknown, so it does not join the graph."""
    if record.words == ("go back",):
        return Edge(parts[0], Key("back"), "")
    wanted = {word[:40] for word in record.words[:1]}
    for part in parts:
        page = graph.page(part)
        for view in views.lineages(page, lambda n: bool(wanted & {_plain(n.text)[:40], _plain(n.description)[:40]})):
            action, touched = views.touch(page, view, "tap" if record.typed is None else "type", record.typed or "")
            return Edge(part, action, "", touched)
    return None

"""A recorded app: its pages, and the actions that were seen to lead from one to another."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from backtrack_agent.screen.actions import (
    Action,
    DeviceAction,
    LongPress,
    Swipe,
    Tap,
    Target,
    TypeText,
    point_of,
    same_action,
    target_of,
)
from backtrack_agent.screen.candidates import aim, control_at
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page


@dataclass(frozen=True)
class Edge:
    source: str
    action: DeviceAction
    outcome: str
    touched: Target | None = None
    """The view that the recording names, which is often a label inside the action's target."""


class PageGraph(Protocol):
    """Page ids belong to the recording and can spell out a solution: never show one to a model."""

    package: str
    start: str
    """The app's first recorded page."""

    def page_ids(self) -> Iterator[str]:
        """One id for each distinct page."""

    def canonical(self, page_id: str) -> str:
        """The id that this page shares with every page equal to it."""

    def page(self, page_id: str) -> Page:
        """Raises `PageError` if the page's files are damaged."""

    def edges(self, page_id: str) -> tuple[Edge, ...]:
        """What was recorded on this page or one equal to it. One action can have several outcomes."""


class MergedGraph(PageGraph):
    """A graph that fits in memory. Pages that `compare` finds the same become one."""

    def __init__(self, package: str, start: str, pages: Mapping[str, Page], edges: Iterable[Edge]) -> None:
        self._pages = pages
        self._canonical = _merge_equal(pages)
        self.package = package
        self.start = self._canonical[start]
        self._edges: defaultdict[str, list[Edge]] = defaultdict(list)
        for edge in edges:
            merged = replace(edge, source=self._canonical[edge.source], outcome=self._canonical[edge.outcome])
            if merged not in self._edges[merged.source]:
                self._edges[merged.source].append(merged)

    def __contains__(self, page_id: str) -> bool:
        return page_id in self._canonical

    def page_ids(self) -> Iterator[str]:
        return iter(dict.fromkeys(self._canonical.values()))

    def canonical(self, page_id: str) -> str:
        return self._canonical[page_id]

    def page(self, page_id: str) -> Page:
        return self._pages[self._canonical[page_id]]

    def edges(self, page_id: str) -> tuple[Edge, ...]:
        return tuple(self._edges.get(self._canonical[page_id], ()))


def _merge_equal(pages: Mapping[str, Page]) -> dict[str, str]:
    canonical = {}
    # Only pages with the same controls can be equal, which spares comparing every pair.
    alike: defaultdict[object, list[str]] = defaultdict(list)
    for page_id, page in pages.items():
        others = alike[page.package, tuple(sorted(element.role for element in page.elements))]
        canonical[page_id] = next((other for other in others if compare(pages[other], page).same), page_id)
        if canonical[page_id] == page_id:
            others.append(page_id)
    return canonical


def does_the_same(page: Page, action: Action, recorded: Action) -> bool:
    """Whether an action, with or without a target, would do on this page what a recorded one did."""
    action = aim(action, page)
    if same_action(action, recorded):
        return True
    target, point = target_of(recorded), point_of(action)
    if action.kind != recorded.kind or action.kind == "swipe" or target_of(action) or not (target and point):
        return False
    # Views can take touches without saying so in the tree.
    same_text = not (isinstance(action, TypeText) and isinstance(recorded, TypeText)) or action.text == recorded.text
    return same_text and target.bounds.contains(*point)


def lands_in(page: Page, action: Action, view: Target | None) -> bool:
    """Whether a touch is inside a view that a recording names, and on no smaller control.

    A tree can show a backdrop over a view that did take the touch. An action that names another element is not in it.
    """
    point = None if isinstance(action, Swipe) else point_of(action)
    if view is None or point is None or not view.bounds.contains(*point):
        return False
    hit, named = control_at(page, *point), target_of(action)
    if hit is None:
        return named is None
    return hit.bounds.area >= view.bounds.area and (named is None or named.bounds == hit.bounds)


def matching_edges(graph: PageGraph, page_id: str, action: Action) -> list[Edge]:
    """The recorded outcomes of an action. Those recorded on the very view that it touches come first."""
    page, point = graph.page(page_id), point_of(action)
    edges = [edge for edge in graph.edges(page_id) if does_the_same(page, action, edge.action)]
    if not edges and isinstance(action, Tap | LongPress):
        return [e for e in graph.edges(page_id) if e.action.kind == action.kind and lands_in(page, action, e.touched)]
    return sorted(edges, key=lambda edge: not (point and edge.touched and edge.touched.bounds.contains(*point)))


def shortest_paths(graph: PageGraph, start: str, longest: int | None = None) -> Iterator[tuple[Edge, ...]]:
    """A shortest path to each other page that can be reached from `start`, nearest first."""
    seen = {graph.canonical(start)}
    pending: deque[tuple[str, tuple[Edge, ...]]] = deque([(start, ())])
    while pending:
        page_id, path = pending.popleft()
        if longest is not None and len(path) >= longest:
            return
        for edge in graph.edges(page_id):
            if (outcome := graph.canonical(edge.outcome)) not in seen:
                seen.add(outcome)
                pending.append((edge.outcome, (*path, edge)))
                yield (*path, edge)

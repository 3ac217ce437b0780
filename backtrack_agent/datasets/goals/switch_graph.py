"""A map's graph in which every harmless switch can be flipped. Exploring tries switches last, so it sees few."""

from collections.abc import Iterator
from dataclasses import replace

from backtrack_agent.devices.graph import Edge, PageGraph
from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.graphs import graph_of_map
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.touches import touches_on
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.screen.actions import Tap
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.labels import inner_toggle
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node


class SwitchGraph(PageGraph):
    """Where a flip was not seen, its outcome is the same page with the state changed in the tree."""

    def __init__(self, app_map: AppMap) -> None:
        self._map, self._seen = app_map, graph_of_map(app_map)
        self.package, self.start = self._seen.package, self._seen.start
        self._flipped: dict[str, Page] = {}
        self._edges = {page_id: self._seen.edges(page_id) for page_id in self._seen.page_ids()}
        for page_id in list(self._edges):
            self._add_flips(page_id)

    def page_ids(self) -> Iterator[str]:
        return iter(self._edges)

    def canonical(self, page_id: str) -> str:
        return page_id if page_id in self._flipped else self._seen.canonical(page_id)

    def page(self, page_id: str) -> Page:
        return self._flipped.get(page_id) or self._seen.page(page_id)

    def edges(self, page_id: str) -> tuple[Edge, ...]:
        return self._edges[self.canonical(page_id)]

    def screen_of(self, page_id: str) -> Screen:
        return self._map.samples[int(page_id.partition(" ")[0])].screen

    def control_of(self, edge: Edge) -> Control | None:
        return self._map.control_for(self.screen_of(edge.source), edge.action, self.page(edge.source))

    def _add_flips(self, page_id: str) -> None:
        page, screen = self._seen.page(page_id), self.screen_of(page_id)
        tried = set(map(self.control_of, self._seen.edges(page_id)))
        for number, (action, element) in enumerate(touches_on(page)):
            if element.role != "switch" or not isinstance(action, Tap):
                continue
            control = self._map.control_for(screen, action, page)
            if control is None or control in tried or not is_plain_switch(control):
                continue
            after = _flipped(page, element)
            # A state that is inferred, and not marked in the tree, cannot be changed there.
            if (now := find(element, after)) and now.state != element.state:
                self._flipped[outcome := f"{page_id} {number}"] = after
                self._edges[page_id] += (Edge(page_id, action, outcome),)
                self._edges[outcome] = (Edge(outcome, replace(action, target=now.target), page_id),)


def is_plain_switch(control: Control) -> bool:
    """Whether it is a switch that, for all that is known, only flips, and that the guard lets through."""
    is_switch = control.element is not None and control.element.role == "switch" and isinstance(control.action, Tap)
    does_more = control.held or control.leads_to or control.leaves_to or control.effect not in (None, "edit")
    return is_switch and not does_more and not Guard("deny").concern(control.page, control.action)


def _flipped(page: Page, switch: Element) -> Page:
    toggle = switch.node if switch.node.checkable else inner_toggle(switch.node)

    def changed(node: Node) -> Node:
        if node == toggle:
            return node._replace(checked=not node.checked)
        return node._replace(children=tuple(map(changed, node.children)))

    return replace(page, tree=tuple(map(changed, page.tree or ())))

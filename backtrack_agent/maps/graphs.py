"""A map from a recorded app, and a map as one."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from backtrack_agent.devices.graph import Edge, MergedGraph, PageGraph
from backtrack_agent.errors import PageError
from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.model import Sample, Transition
from backtrack_agent.maps.touches import is_scroll
from backtrack_agent.maps.travel import aim_at
from backtrack_agent.recovery.effects import frame_for
from backtrack_agent.recovery.frames import LASTING, Move
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.recovery.places import BACK, Position
from backtrack_agent.screen.actions import OpenApp, Tap, describe
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.compare import compare

MOST_PAGES = 2000
"""Of a larger recording, as Mobile3M's are, only the pages nearest to its start are mapped."""


def map_of_graph(graph: PageGraph, name: str = "") -> AppMap:
    """Effects are judged from the recorded pages, as a session would have judged them. Damaged pages are left out.

    The order of recording counts for nothing, since it can spell out a task's solution.
    """
    app_map, guard = AppMap(graph.package, name), Guard("deny")
    positions: dict[str, Position] = {}
    for first in (graph.canonical(graph.start), *sorted(map(graph.canonical, graph.page_ids()))):
        pending = deque([first] if first not in positions and len(positions) < MOST_PAGES else [])
        while pending:
            page_id = pending.popleft()
            with suppress(PageError):
                page = graph.page(page_id)
                position = positions.setdefault(page_id, Position.start(page))
                if not app_map.covers(page):
                    continue
                screen = app_map.see(page).screen
                for edge in sorted(graph.edges(page_id), key=lambda edge: (describe(edge.action), edge.outcome)):
                    outcome = graph.canonical(edge.outcome)
                    if isinstance(edge.action, OpenApp) or (outcome not in positions and len(positions) >= MOST_PAGES):
                        continue
                    with suppress(PageError):
                        after = graph.page(outcome)
                        move = Move(page, edge.action, after, compare(page, after))
                        then, concern = position.after(move), guard.concern(page, edge.action, position.place)
                        frame = frame_for(move, position.place, then.place, guarded=concern is not None)
                        app_map.learn(page, edge.action, after, frame.effect)
                        if concern and (control := app_map.control_for(screen, edge.action, page)):
                            control.held = concern
                        if outcome not in positions:
                            positions[outcome] = then
                            pending.append(outcome)
    return app_map


def graph_of_map(app_map: AppMap) -> MergedGraph:
    """The map's samples, joined by what was seen and by what follows from it."""
    pages = {str(sample.number): sample.page for sample in app_map.samples}
    seen = [transition for transition in app_map.transitions if transition.outcome and transition.action != BACK]
    edges = [Edge(str(t.source.number), t.action, str(t.outcome.number)) for t in seen if t.outcome]
    edges += [edge for transition in seen for edge in _implied(app_map, transition)]
    return MergedGraph(app_map.package, "0", pages, edges)


def _implied(app_map: AppMap, transition: Transition) -> Iterator[Edge]:
    """A list scrolls back, a switch flips back, and a link or a scroll works from any view of the same data."""
    source, action, outcome = transition.source, transition.action, transition.outcome
    assert outcome is not None
    control = app_map.control_for(source.screen, action, source.page)
    if is_scroll(action) and action.kind == "swipe" and outcome is not source:
        yield Edge(str(outcome.number), replace(action, y1=action.y2, y2=action.y1), str(source.number))
        screen, in_view = source.screen, app_map.shown(source.screen, source.page)
        for other in screen.samples:
            if (
                other.typical
                and source.typical
                and other is not outcome
                and app_map.shown(screen, other.page) == in_view
            ):
                yield Edge(str(other.number), action, str(outcome.number))
    if control is None or not isinstance(action, Tap):
        return
    if outcome.screen is source.screen:
        switch = element_of(action, source.page)
        if switch and switch.role == "switch" and (again := aim_at(control, outcome.page)):
            yield Edge(str(outcome.number), again, str(source.number))
    elif transition.effect not in LASTING:
        for other in source.screen.samples:
            if other is not source and _shows_the_same_data(other, source) and (there := aim_at(control, other.page)):
                yield Edge(str(other.number), there, str(outcome.number))


def _shows_the_same_data(one: Sample, other: Sample) -> bool:
    return (one.typical and other.typical) or one.look.content == other.look.content

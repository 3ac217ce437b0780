"""DroidBot crawls: states/state_*.json and events/event_*.json."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.files import read_json
from backtrack_agent.datasets.paths import path_episodes
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import views
from backtrack_agent.devices.graph import Edge, MergedGraph
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import DeviceAction, Direction, Key, OpenApp, Target
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node

EXPECTED = "states/ beside events/"
_TOUCHES: dict[str, views.Touch] = {
    "touch": "tap", "click": "tap", "select": "tap", "unselect": "tap", "long_touch": "long_press", "set_text": "type",
}  # fmt: skip
_KEYS = {"BACK": Key("back"), "HOME": Key("home"), "ENTER": Key("enter")}
# DroidBot names the side that a scroll reveals.
_FINGERS: dict[str, Direction] = {"UP": "down", "DOWN": "up", "LEFT": "right", "RIGHT": "left"}
_LAUNCH = re.compile(r"am start\b.*?([\w.]+)/")


@dataclass(frozen=True)
class Crawl:
    """A crawl's pages by `state_str`, and its edges in the order recorded, before equal pages are merged."""

    package: str
    start: str
    pages: dict[str, Page]
    edges: list[Edge]


def holds(path: Path) -> bool:
    return (path / "states").is_dir() and (path / "events").is_dir()


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    """A crawl has no goals, so its tasks are drawn from its paths."""
    return path_episodes(read_graph(path, problems), path.name, problems)


def read_graph(path: Path, problems: Problems) -> MergedGraph:
    crawl = read_crawl(path, problems)
    return MergedGraph(crawl.package, crawl.start, crawl.pages, crawl.edges)


def read_crawl(path: Path, problems: Problems) -> Crawl:
    pages: dict[str, Page] = {}
    for file in sorted((path / "states").glob("state_*.json")):
        with problems.skipping(f"{path.name}/states/{file.name}"):
            if (state := read_json(file)["state_str"]) not in pages:
                pages[state] = Page.load(file)
    if not pages:
        raise InputError(f"{path} has no readable states/state_*.json. Give the output folder of a DroidBot crawl.")
    edges = []
    for file in sorted((path / "events").glob("event_*.json")):
        with problems.skipping(f"{path.name}/events/{file.name}"):
            if edge := _edge(read_json(file), pages):
                edges.append(edge)
    launched = Counter(edge.action.app for edge in edges if isinstance(edge.action, OpenApp))
    ((package, _),) = (launched or Counter(page.package for page in pages.values())).most_common(1)
    # The first pages are the launcher's, and often a splash screen on which nothing was done.
    in_app = [state for state, page in pages.items() if page.package == package] or list(pages)
    acted_on = {edge.source for edge in edges if not isinstance(edge.action, OpenApp)}
    return Crawl(package, next((state for state in in_app if state in acted_on), in_app[0]), pages, edges)


def _edge(record: Mapping[str, Any], pages: Mapping[str, Page]) -> Edge | None:
    event, source, outcome = record["event"], record["start_state"], record["stop_state"]
    if event["event_type"] not in (*_TOUCHES, "scroll", "key", "intent"):
        return None
    if missing := [state for state in (source, outcome) if state not in pages]:
        raise InputError(f"its state {str(missing[0])[:12]} has no file")
    action, touched = _action(event, pages[source])
    return None if action is None else Edge(source, action, outcome, touched)


def _action(event: Mapping[str, Any], page: Page) -> tuple[DeviceAction | None, Target | None]:
    kind = event["event_type"]
    if kind == "key":
        return _KEYS.get(event["name"]), None
    if kind == "intent":
        launch = _LAUNCH.match(event["intent"])
        return (OpenApp(launch[1]) if launch else None), None
    if kind == "scroll":
        area = _view(event, page)[0].bounds if event.get("view") else page.bounds
        return views.scroll(page, area, _FINGERS[event["direction"].upper()]), None
    return views.touch(page, _view(event, page), _TOUCHES[kind], str(event.get("text") or ""))


def _view(event: Mapping[str, Any], page: Page) -> views.Lineage:
    view = event.get("view")
    if not view:
        x, y = int(event["x"]), int(event["y"])
        return (Node("", Rect(x, y, x + 1, y + 1)),)
    (left, top), (right, bottom) = view["bounds"]
    bounds = Rect(int(left), int(top), int(right), int(bottom))
    class_name, text, description, resource_id = (
        str(view.get(key) or "") for key in ("class", "text", "content_description", "resource_id")
    )
    found = views.find_view(page, Node(class_name, bounds, (), text, description, resource_id=resource_id))
    if found is None:
        raise InputError("its view is not visible on its page")
    return found

"""Sphinx: groundtruth/<task id>/<app>/ with meta.json and a dump and screenshot for each step."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from backtrack_agent.datasets.episodes import Episode, Step
from backtrack_agent.datasets.files import find, id_text, read_json
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import views
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import Action, Direction, Finish, Key
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node

EXPECTED = "task_info_all.json beside groundtruth/"
TOUCHES: dict[str, views.Touch] = {"click": "tap", "longclick": "long_press", "input": "type"}
_PLAIN: dict[str, Action] = {"enter": Key("enter"), "back": Key("back"), "stop": Finish()}
_TASKS = "task_info_all.json"


def holds(path: Path) -> bool:
    return (path / _TASKS).is_file() and (path / "groundtruth").is_dir()


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    goals = {}
    tasks = read_json(path / _TASKS)
    for number, task in enumerate(tasks if isinstance(tasks, list) else [tasks]):
        with problems.skipping(f"{_TASKS}, item {number}"):
            goals[id_text(task["id"])] = str(task["description"]).strip()
    for folder in episode_folders(path):
        name = f"{folder.parent.name}/{folder.name}"
        with problems.skipping(name):
            if folder.parent.name not in goals:
                raise InputError(f"{_TASKS} has no task {folder.parent.name}")
            records = read_json(folder / "meta.json")
            pages = [Page.load(folder / f"{index}.xml") for index in range(len(records))]
            steps = tuple(_step(index, record, pages) for index, record in enumerate(records))
            packages = [page.package for page in pages]
            yield Episode(name, goals[folder.parent.name], steps, app=max(packages, key=packages.count))


def episode_folders(path: Path) -> Iterator[Path]:
    root = path / "groundtruth"
    return find(root, lambda folder: folder.parent.parent == root and folder.is_dir(), depth=2)


def find_element(page: Page, element: Mapping[str, str]) -> views.Lineage | None:
    """The view that an action's `element` describes."""
    text, description, resource_id = (element.get(key, "") for key in ("text", "content-desc", "resource-id"))
    return views.find_view(page, Node(element["class"], _bounds(element), (), text, description, "", resource_id))


def _bounds(element: Mapping[str, str]) -> Rect:
    return Rect(*map(int, re.findall(r"-?\d+", element["bounds"])))


def _step(index: int, record: Mapping[str, Any], pages: list[Page]) -> Step:
    page, kind = pages[index], record["type"]
    if kind in _PLAIN:
        return Step(str(index), _PLAIN[kind], lambda: page)
    if kind == "swipe":
        area = _bounds(record["element"])
        swipe = views.scroll(page, area, _finger(page, pages[min(index + 1, len(pages) - 1)], area))
        return Step(str(index), swipe, lambda: page, any_direction=True)
    if kind not in TOUCHES:
        raise InputError(f"step {index} has the unknown action type {kind!r}")
    lineage = find_element(page, record["element"])
    if lineage is None:
        raise InputError(f"the element of step {index} is not in {index}.xml")
    action, touched = views.touch(page, lineage, TOUCHES[kind], str(record.get("message", "")))
    return Step(str(index), action, lambda: page, touched=touched)


def _finger(before: Page, after: Page, area: Rect) -> Direction:
    """Sphinx stores no direction. The next page often shows it, and otherwise a row goes left and a list up."""
    usual = (-1, 0) if area.width > 3 * area.height else (0, -1)
    across, down = next((c.shift for c in compare(before, after).of_kind("scroll") if c.shift), usual)
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "down" if down > 0 else "up"

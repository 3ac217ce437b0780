"""Mobile3M: <app>_graph_<number>/ folders, with Mobile-Bench-v2's task files or with tasks drawn from their paths."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.files import json_records, natural_order, split_named
from backtrack_agent.datasets.held_out import plain_goal
from backtrack_agent.datasets.paths import episode_along, path_episodes
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers.mobile3m_graph import Mobile3MGraph
from backtrack_agent.datasets.readers.mobile3m_index import PAGE_NAME
from backtrack_agent.errors import InputError

EXPECTED = "<app>_graph_<number>/ folders"
_APP_FOLDER = re.compile(r"(.+)_graph_\d+")
_NUMBERED_STEP = re.compile(r"\d+\s*[.、．](?!\d)")
_HELD_OUT_FIRST = ("test", "val", "train", "")


@dataclass(frozen=True)
class _TaskRecord:
    where: str
    split: str
    page: str
    goal: str

    @property
    def identity(self) -> tuple[str, str]:
        return self.page, plain_goal(self.goal)


def is_app(path: Path) -> bool:
    return bool(_APP_FOLDER.fullmatch(path.name)) and path.is_dir()


def holds(path: Path) -> bool:
    return is_app(path) or bool(_app_folders(path))


def _app_folders(path: Path) -> dict[str, Path]:
    folders = [path] if is_app(path) else sorted(filter(is_app, path.glob("*_graph_*")), key=natural_order)
    return {folder.name.rpartition("_graph_")[0]: folder for folder in folders}


def task_files(path: Path) -> list[Path]:
    """The files named like Mobile-Bench-v2's that lie beside the apps."""
    folder = path.parent if is_app(path) else path
    return sorted((f for f in folder.glob("*task*.json*") if f.suffix in (".json", ".jsonl")), key=natural_order)


def read(path: Path, problems: Problems, tasks: Sequence[Path] = ()) -> Iterator[Episode]:
    folders = _app_folders(path)
    if not (files := tasks or task_files(path)):
        for app, folder in folders.items():
            with problems.skipping(folder.name):
                yield from path_episodes(Mobile3MGraph(folder, problems), app, problems)
        return
    graphs: dict[str, Mobile3MGraph] = {}
    seen: Counter[str] = Counter()
    tasks_found = list(_tasks(files, problems))
    # Of a task's copies the one that is held out furthest counts, so that it is never trained on and tested.
    kept: dict[tuple[str, str], _TaskRecord] = {}
    for task in sorted(tasks_found, key=lambda task: _HELD_OUT_FIRST.index(task.split)):
        kept.setdefault(task.identity, task)
    for task in tasks_found:
        with problems.skipping(task.where):
            name = task.page
            if (named := PAGE_NAME.fullmatch(name)) is None:
                raise InputError(f"{name[:60]!r} is not a page name such as ctrip0_1_36")
            if (app := named[1]) not in folders:
                if is_app(path):
                    continue
                raise InputError(f"its app {app} is not in {path.name}")
            if app not in graphs:
                graphs[app] = Mobile3MGraph(folders[app], problems)
            seen[name] += 1
            episode_id = name if seen[name] == 1 else f"{name}#{seen[name]}"
            if (first := kept[task.identity]) is not task:
                raise InputError(f"it repeats {first.where}, and counts once")
            yield episode_along(graphs[app], graphs[app].path_to(name), episode_id, task.goal, app, task.split)


def short_instruction(task: str) -> str:
    """The last line of a task. The numbered lines before it are the solution."""
    lines = [line.strip() for line in task.splitlines() if line.strip()]
    if not lines or _NUMBERED_STEP.match(lines[-1]):
        raise InputError(
            "its task does not end with a short instruction, and the numbered steps give the solution away"
        )
    return lines[-1]


def _tasks(files: Sequence[Path], problems: Problems) -> Iterator[_TaskRecord]:
    for file in files:
        with problems.skipping(file.name):
            for place, text in json_records(file):
                with problems.skipping(where := f"{file.name}, {place}"):
                    record = json.loads(text)
                    page, goal = record["name"].strip(), short_instruction(record["task"])
                    yield _TaskRecord(where, split_named(file.stem), page, goal)

"""An SQLite index of one Mobile3M app, built once and kept in the user's cache folder.

An app has up to some hundred thousand page folders, and its own index files may be missing from the download.
"""

import hashlib
import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from filelock import FileLock

from backtrack_agent.datasets.files import read_json
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.errors import InputError

PAGE_NAME = re.compile(r"([^/\\]*?)0(?:_\d+)*")
_VERSION = 1
_ACTIONS, _EQUALS, _TRIPLES = "all_action_id.json", "data_all2unique.json", "all_triple.json"
_SCHEMA = """
CREATE TABLE pages (name TEXT PRIMARY KEY, canonical TEXT, folder TEXT);
CREATE TABLE edges (source TEXT, action TEXT, outcome TEXT, UNIQUE (source, action, outcome));
CREATE TABLE problems (count INTEGER, named TEXT);
CREATE INDEX equal_pages ON pages (canonical);
"""


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "backtrack-agent" / "mobile3m"


def open_index(app: Path, problems: Problems) -> sqlite3.Connection:
    """The app's index, built first if there is none or if pages or index files have come or gone since."""
    watched = (path.stat() for path in (app, app / _ACTIONS, app / _EQUALS, app / _TRIPLES) if path.exists())
    stamp = repr((_VERSION, app.resolve(), [(stat.st_mtime_ns, stat.st_nlink, stat.st_size) for stat in watched]))
    file = cache_folder() / f"{hashlib.sha256(stamp.encode('utf-8', 'replace')).hexdigest()[:24]}.sqlite"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                _build(app, file)
        index = sqlite3.connect(file, check_same_thread=False)
        count, named = index.execute("SELECT * FROM problems").fetchone()
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"Cannot keep the index {file} ({error}). Delete it, or set XDG_CACHE_HOME to a folder that you can write."
        ) from error
    problems.extend(Problems(count, json.loads(named)))
    return index


def _build(app: Path, file: Path) -> None:
    problems = Problems()
    folders = _page_folders(app, problems)
    if not folders:
        raise InputError(f"{app} has no page folders such as <app>0/<app>0-xml.txt. Unpack the whole archive.")
    actions = {str(number): action for action, number in _index_file(app, _ACTIONS, problems).items()}
    equals = _index_file(app, _EQUALS, problems)
    partial = file.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial)) as index, index:
        index.executescript(_SCHEMA)
        for name, folder in folders.items():
            parent, _, action_id = name.rpartition("_")
            canonical, action = equals.get(name), actions.get(action_id)
            if canonical is None or (action is None and parent in folders):
                with problems.skipping(f"{app.name}/{name}"):
                    record = read_json(app / folder / f"{name}.json")
                    canonical = canonical or record.get("unique_name")
                    action = action or (_last_action(record) if parent in folders else None)
            index.execute("INSERT INTO pages VALUES (?, ?, ?)", (name, str(canonical or name), folder))
            if action and parent in folders:
                index.execute("INSERT INTO edges VALUES (?, ?, ?)", (parent, action, name))
        index.executemany("INSERT OR IGNORE INTO edges VALUES (?, ?, ?)", _triples(app, actions, folders, problems))
        index.execute("INSERT INTO problems VALUES (?, ?)", (problems.count, json.dumps(problems.named)))
    partial.replace(file)


def _page_folders(app: Path, problems: Problems) -> dict[str, str]:
    """The folder that holds each page's files: its own, or else a descendant's, which has a copy of its ancestors."""
    with os.scandir(app) as entries:
        names = sorted(entry.name for entry in entries if PAGE_NAME.fullmatch(entry.name) and entry.is_dir())
    folders = {}
    for name in names:
        page = name
        while PAGE_NAME.fullmatch(page) and page not in folders:
            if (app / name / f"{page}-xml.txt").is_file():
                folders[page] = name
            elif page == name:
                problems.add(f"{app.name}/{name}", f"{name}-xml.txt is missing")
            page = page.rpartition("_")[0]
    return folders


def _index_file(app: Path, name: str, problems: Problems) -> dict[str, Any]:
    if (app / name).is_file():
        with problems.skipping(f"{app.name}/{name}"):
            content = read_json(app / name)
            # Most of them are a JSON string that holds JSON.
            return dict(json.loads(content) if isinstance(content, str) else content)
    return {}


def _last_action(record: Any) -> str:
    action = record["history_actions"][-1]
    return str(action["Action"] if isinstance(action, dict) else action)


def _triples(
    app: Path, actions: dict[str, str], pages: dict[str, str], problems: Problems
) -> Iterator[tuple[str, ...]]:
    """Edges to pages whose names do not show them, as when an action leads back to a known page."""
    with problems.skipping(f"{app.name}/{_TRIPLES}"):
        for source, action_id, outcome in _index_file(app, _TRIPLES, problems).get("data", ()):
            if source in pages and outcome in pages and str(action_id) in actions:
                yield source, actions[str(action_id)], outcome

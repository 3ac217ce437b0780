"""Writing the report. Its content security policy lets only its own style sheet and script run, and loads nothing."""

import base64
import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from backtrack_agent.errors import InputError
from backtrack_agent.runs.events import Event, LastingChange
from backtrack_agent.runs.log import read_events
from backtrack_agent.runs.prompts import LoggedCall, read_calls
from backtrack_agent.runs.report import wording
from backtrack_agent.runs.report.outline import AttemptEntry, Outline, outline_of
from backtrack_agent.runs.report.shots import Shots
from backtrack_agent.screen.actions import describe, point_of, target_of
from backtrack_agent.textfiles import read_text, write_atomically

_TEMPLATES = Path(__file__).parent / "templates"
_SIGNATURE = b'<meta name="generator" content="backtrack report">'
# Bidirectional overrides could make a label read as another.
_MISLEADING = re.compile("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


ChangeFinder = Callable[[Path, Sequence[Event]], Sequence[LastingChange] | None]


def write_report(run_dir: Path, out: Path | None = None, find_changes: ChangeFinder = lambda *_: None) -> Path:
    """Write a run's report, whether the run has ended or not, and return its path.

    `find_changes` works out the lasting changes of a log that does not list them.
    """
    events = read_events(run_dir)
    path = out or run_dir / "report.html"
    if path.is_dir():
        path /= "report.html"
    _check_replaceable(path)
    write_atomically(path, ReportRenderer(run_dir, find_changes).render(events))
    return path


class ReportRenderer:
    """Renders one run as often as it is asked, and encodes each screenshot once. A `live` page asks for updates."""

    def __init__(self, run_dir: Path, find_changes: ChangeFinder, live: bool = False) -> None:
        self._run_dir, self._find_changes, self._live = run_dir, find_changes, live
        style, script = read_text(_TEMPLATES / "report.css"), read_text(_TEMPLATES / "report.js")
        script += read_text(_TEMPLATES / "watch.js") if live else ""
        self._environment = Environment(
            loader=FileSystemLoader(_TEMPLATES),
            autoescape=True,
            undefined=StrictUndefined,
            finalize=harmless,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._environment.globals.update(
            shots=Shots(run_dir),
            live=live,
            style=Markup(style),
            script=Markup(script),
            style_hash=_hash(style),
            script_hash=_hash(script),
            wording=wording,
            describe=describe,
            point_of=point_of,
            target_of=target_of,
        )

    def render(self, events: Sequence[Event], shots_held: int = 0) -> str:
        """`shots_held` leaves out the first pictures, which a live page already has."""
        outline = outline_of(events)
        listed = outline.ended.changes if outline.ended else None
        return self._environment.get_template("report.html.j2").render(
            run=outline,
            changes=self._find_changes(self._run_dir, events) if listed is None else listed,
            verifies=outline.started.config.get("verifier") != {"enabled": False},
            calls=_calls_by_entry(outline, self._run_dir),
            under_way=outline.entries[-1] if self._live and outline.entries and not outline.ended else None,
            shots_held=shots_held,
        )


def _calls_by_entry(outline: Outline, run_dir: Path) -> dict[int, list[LoggedCall]]:
    """The logged model calls under each entry's number, and under 0 those that led to no attempt."""
    numbers = dict(enumerate((entry.number for entry in outline.entries if isinstance(entry, AttemptEntry)), 1))
    calls: dict[int, list[LoggedCall]] = {}
    for call in read_calls(run_dir):
        calls.setdefault(numbers.get(call.attempt, 0), []).append(call)
    return calls


def _check_replaceable(path: Path) -> None:
    try:
        with path.open("rb") as file:
            is_ours = _SIGNATURE in file.read(1024)
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place with --out.") from error
    if not is_ours:
        raise InputError(f"{path} exists and is not a report. Move it, or choose another name with --out.")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode("utf-8")).digest()).decode("ascii")


def harmless(value: object) -> object:
    return _MISLEADING.sub("\ufffd", value) if isinstance(value, str) and not isinstance(value, Markup) else value

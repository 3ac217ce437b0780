"""A map's folder: an append-only `map.jsonl`, and the pages that it names."""

import codecs
import os
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, TypeAdapter

from backtrack_agent.errors import InputError, PageError
from backtrack_agent.jsonlines import JsonLinesWriter, read_json_lines
from backtrack_agent.maps import records
from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.model import Control, Sample, Transition
from backtrack_agent.runs.events import PageRef
from backtrack_agent.runs.log import load_page, store_page, write_picture
from backtrack_agent.screen.page import Page

MAP_FILE = "map.jsonl"
MOST_TRIES = 2
"""A try that a kill cut short is made once more. So is one that could not be sent."""
_BEGINNING = b'{"type": "map", "version": '
_RESTORE = "Restore it, or explore the app anew."
_LINE: TypeAdapter[records.MapLine] = TypeAdapter(Annotated[records.MapLine, Field(discriminator="type")])


@dataclass
class StoredMap:
    """A map, and how exploring it has gone."""

    app_map: AppMap
    actions: int = 0
    secrets: list[str] = field(default_factory=list)
    left_behind: list[records.Leftover] = field(default_factory=list)
    tries: Counter[str] = field(default_factory=Counter)
    """By the id of the control."""
    unsettled: dict[str, records.TryLine] = field(default_factory=dict)
    """By log: the tries that were cut short, or are under way."""

    def note(self, line: records.MapLine) -> None:
        match line:
            case records.SecretLine():
                self.secrets.append(line.name)
            case records.SentLine():
                self.actions += 1
            case records.TryLine() if line.control:
                self.tries[line.control] += 1
                self.unsettled[line.log] = line
            case records.SettledLine():
                self.unsettled.pop(line.log, None)
            case records.Leftover():
                self.left_behind.append(line)


def is_map(folder: Path) -> bool:
    return os.path.isfile(folder / MAP_FILE)  # noqa: PTH113


def read_map(folder: Path) -> StoredMap:
    """The map that `explore` wrote, whether or not it has ended."""
    stored = _read(folder)
    if stored is None or not stored.app_map.samples:
        raise InputError(f"The map in {folder} has no screens yet. Run `backtrack explore` with that --out again.")
    return stored


def _read(folder: Path, read_only: bool = False) -> StoredMap | None:
    """What was held only for being read-only stays held only while `read_only`."""
    path = folder / MAP_FILE
    lines = list(read_json_lines(path, partial(_parse, path), "part of a map"))
    if not lines:
        return None
    if not isinstance(header := lines[0], records.MapHeader):
        raise _no_map(path)
    stored = StoredMap(AppMap(header.package, header.name))
    app_map, held = stored.app_map, {}
    for line in lines[1:]:
        match line:
            case records.MapHeader():
                raise InputError(f"{path} holds more than one map. Keep each in a folder of its own.")
            case records.SampleLine():
                page = _load_page(folder, line.page, len(app_map.samples))
                app_map.add_sample(line.screen, line.name, page, line.typical, line.scrolled)
            case records.TransitionLine():
                if max(line.source, line.outcome or 0) >= len(app_map.samples):
                    raise InputError(f"{path} has lost lines that others refer to. {_RESTORE}")
                source, outcome = app_map.samples[line.source], line.outcome
                after = None if outcome is None else app_map.samples[outcome]
                app_map.add_transition(
                    Transition(source, line.action, after, line.effect, line.changes, line.leaves_to, line.at_end)
                )
            case records.HeldLine():
                if read_only or not line.read_only:
                    held[line.control] = line.reason
            case _:
                stored.note(line)
    for control in app_map.controls():
        control.held = held.get(control.id, "")
    return stored


def _check_beginning(path: Path) -> None:
    """Another program's file of this name must be refused before a writer cuts off its unended last line."""
    try:
        with path.open("rb") as file:
            beginning = file.read(2 * len(_BEGINNING)).removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    # A kill can leave any part of the first line, and a JSON tool can drop its spaces.
    found, wanted = (b"".join(text.split()) for text in (beginning, _BEGINNING))
    if not wanted.startswith(found[: len(wanted)]):
        raise _no_map(path)


def _no_map(path: Path) -> InputError:
    return InputError(f"{path} does not begin as a map does. Give a folder that `backtrack explore` wrote.")


def _load_page(folder: Path, ref: PageRef, number: int) -> Page:
    """Transitions name a sample by its number, so one out of place would join the wrong screens."""
    stem = _stem_of(number)
    if ref.tree != f"{stem}.xml" or ref.screenshot not in (None, f"{stem}.jpg"):
        raise InputError(f"{folder / MAP_FILE} has lost, repeated or changed the line of the page {stem}. {_RESTORE}")
    try:
        page = load_page(folder, ref)
    except (PageError, OSError) as error:
        raise InputError(f"{folder / ref.tree} is damaged or unreadable. {_RESTORE}") from error
    if not page.tree:
        raise InputError(f"{folder} lacks its page {ref.tree}. {_RESTORE}")
    return page


def _stem_of(number: int) -> str:
    return f"pages/{number:04d}"


def _parse(path: Path, fields: dict[str, Any]) -> records.MapLine:
    if fields.get("version", records.MAP_VERSION) > records.MAP_VERSION:
        raise InputError(f"{path} has map format {fields['version']}. Upgrade backtrack-agent to read it.")
    return _LINE.validate_python(fields)


class MapWriter:
    """Opens the map of an app in a folder, new or begun, and stores all that it learns from then on."""

    def __init__(
        self, folder: Path, package: str, name: str, screenshots: bool = True, read_only: bool = False
    ) -> None:
        self.folder, self._screenshots = folder, screenshots
        if folder.is_dir() and not is_map(folder) and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise InputError(f"{folder} holds other files and no map. Give a new or empty folder as --out.")
        if is_map(folder):
            _check_beginning(folder / MAP_FILE)
        self._lines = JsonLinesWriter(folder / MAP_FILE)
        try:
            earlier = _read(folder, read_only)
            if earlier and earlier.app_map.package != package:
                raise InputError(f"{folder} holds a map of {earlier.app_map.name}, not of {name}. Give another --out.")
            self.stored = earlier or StoredMap(AppMap(package, name))
            if earlier is None:
                self.write(records.MapHeader(package=package, name=name))
        except BaseException:
            self.close()
            raise
        self.stored.app_map.on_learnt = self._write_learnt

    def write(self, line: records.MapLine) -> None:
        self._lines.append(line.model_dump())
        self.stored.note(line)

    def hold(self, control: Control, reason: str, read_only: bool = False) -> None:
        control.held = reason
        self.write(records.HeldLine(control=control.id, reason=reason, read_only=read_only))

    def _write_learnt(self, learnt: Sample | Transition) -> None:
        if isinstance(learnt, Sample):
            ref = store_page(learnt.page, self.folder, _stem_of(learnt.number), self._screenshots)
            if ref.screenshot:
                write_picture(learnt.page, self.folder / ref.screenshot)
            screen = learnt.screen
            self.write(
                records.SampleLine(
                    screen=screen.id, name=screen.name, page=ref, typical=learnt.typical, scrolled=learnt.scrolled
                )
            )
            return
        self.write(
            records.TransitionLine(
                source=learnt.source.number,
                action=learnt.action,
                outcome=learnt.outcome.number if learnt.outcome else None,
                effect=learnt.effect,
                changes=learnt.changes,
                leaves_to=learnt.leaves_to,
                at_end=learnt.at_end,
            )
        )

    def close(self) -> None:
        self._lines.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

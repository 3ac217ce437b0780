"""The YAML file of goals. It has one entry a target, so all the wordings of a target are in one split."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import yaml
from pydantic import Field, field_validator, model_validator

from backtrack_agent.datasets.build.records import Split
from backtrack_agent.datasets.goals.targets import GoalTarget, MappedApp, mapped_apps
from backtrack_agent.datasets.held_out import plain_goal
from backtrack_agent.errors import InputError
from backtrack_agent.flows.steps import Record, Text
from backtrack_agent.screen.actions import quote
from backtrack_agent.textfiles import expanded, read_text, read_yaml_as_json, validate, write_atomically

VERSION = 1


class GoalEntry(Record):
    app: Text
    """Its package."""
    split: Split
    route: tuple[Text, ...] = ()
    """The names of the controls to tap, from the app's first screen."""
    switch: str = ""
    turn: Literal["", "on", "off"] = ""
    steps: int | None = None
    """The route's actions, scrolling included. It is for the reader: the map decides."""
    kind: str = ""
    """Results are broken down by it."""
    wordings: tuple[Text, ...] = Field(min_length=1)
    """A live evaluation uses the first."""

    @field_validator("route", "wordings", mode="before")
    @classmethod
    def _holds_texts(cls, items: object) -> object:
        if isinstance(items, list) and any(isinstance(item, dict) for item in items):
            raise ValueError("put a text with a colon or braces in quotes")
        return items

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if bool(self.switch) != bool(self.turn) or not (self.route or self.switch):
            raise ValueError("give a `route` to a screen, and for a switch both `switch` and `turn`")
        return self


class _GoalFile(Record):
    version: Literal["1"]
    maps: Text
    """Relative to the file."""
    worded_by: str = ""
    goals: tuple[dict[str, object], ...] = Field(min_length=1)


@dataclass(frozen=True)
class Goal:
    entry: GoalEntry
    target: GoalTarget


def write_goals(path: Path, maps: Path, entries: Sequence[GoalEntry], worded_by: str) -> None:
    relative = Path(os.path.relpath(maps.resolve(), path.resolve().parent)).as_posix()
    goals = [entry.model_dump(mode="json", exclude_defaults=True) for entry in entries]
    content = {"version": VERSION, "maps": relative, "worded_by": worded_by, "goals": goals}
    write_atomically(path, yaml.safe_dump(content, allow_unicode=True, sort_keys=False, width=sys.maxsize))


def read_goals(path: Path) -> list[Goal]:
    """Each entry with its target in the maps. A file that would train on a held-out target is refused."""
    loose = read_yaml_as_json(path)
    if not isinstance(loose, dict) or not {"version", "goals"} <= loose.keys():
        raise InputError(f"{path} is not a file of goals. Make one with `backtrack data goals MAP --out FILE`.")
    if loose["version"] not in (VERSION, str(VERSION)):
        raise InputError(f"{path} has version {loose['version']}. Use {VERSION}, or upgrade backtrack-agent.")
    # Every value stays as it was typed. YAML's own rules make True of `turn: on`.
    file = validate(_GoalFile, yaml.load(read_text(path), Loader=yaml.BaseLoader), str(path))
    places = [f"{path}, goal {number}" for number in range(1, len(file.goals) + 1)]
    entries = [validate(GoalEntry, fields, place) for fields, place in zip(file.goals, places, strict=True)]
    try:
        apps = mapped_apps(path.resolve().parent / expanded(file.maps))
    except InputError as error:
        raise InputError(f"{path}, `maps` (relative to that file): {error}") from error
    goals = [Goal(entry, _target_of(entry, apps, place)) for entry, place in zip(entries, places, strict=True)]
    _check_apart(goals, path)
    return goals


def _target_of(entry: GoalEntry, apps: dict[str, MappedApp], place: str) -> GoalTarget:
    try:
        if entry.app not in apps:
            raise InputError(f"there is no map of {entry.app}. There are: {', '.join(apps)}")
        return apps[entry.app].target(entry.route, entry.switch, entry.turn)
    except InputError as error:
        raise InputError(f"{place} ({quote(entry.wordings[0])}): {error}. Correct the goal, or delete it.") from error


def _check_apart(goals: Sequence[Goal], path: Path) -> None:
    first: dict[tuple[str, str], int] = {}
    for number, goal in enumerate(goals, 1):
        claims = {(goal.entry.app, plain_goal(wording)): "a wording" for wording in goal.entry.wordings}
        for claim, what in {("", goal.target.key): "their target", **claims}.items():
            if first.setdefault(claim, number) != number:
                raise InputError(f"{path}: goals {first[claim]} and {number} share {what}. Delete or change one.")
    for number, goal in enumerate(goals, 1):
        for other in sorted(first["", key] for key in goal.target.passed if ("", key) in first):
            held_out = goals[other - 1].entry
            if held_out.split not in ("train", goal.entry.split) and goal.entry.split != "test":
                raise InputError(
                    f"{path}: the {goal.entry.split} goal {number} passes through the target of the {held_out.split} "
                    f"goal {other} ({quote(held_out.wordings[0])}). Give both the same split."
                )

"""A user's YAML file of goals, with the steps that set each one up and reset it, and its checks."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import Direction, KeyName
from backtrack_agent.textfiles import read_text, read_yaml, validate

VERSION = 1
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_lists(cls, data: object) -> object:
        """A heading whose lines are all commented out has no value."""
        if not isinstance(data, dict):
            raise ValueError("write it as `key: value`")
        lists = ("setup", "reset", "steps", "keeps")
        return {key: value for key, value in data.items() if not (key in lists and value in ("", "~", "null"))}

    def _need_one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise ValueError(f"give exactly one of {', '.join(keys)}")


class Step(_Record):
    restart: Text | None = None
    """Stop an app and open it on its first page."""
    open: Text | None = None
    tap: Text | None = None
    turn_on: Text | None = None
    turn_off: Text | None = None
    type: str | None = None
    into: Text | None = None
    press: KeyName | None = None
    scroll: Direction | None = None
    wait: float | None = Field(None, gt=0, le=600)
    shell: Text | None = None
    """A line for the device's shell."""

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        self._need_one_of("restart", "open", "tap", "turn_on", "turn_off", "type", "press", "scroll", "wait", "shell")
        if (self.type is None) != (self.into is None):
            raise ValueError("give type and into together")
        return self


class Check(_Record):
    steps: tuple[Step, ...] = ()
    """Go to the page that shows it."""
    shows: Text | None = None
    state: str | None = None
    """Of what it shows: on, off, selected, or a field's text."""
    lacks: Text | None = None
    answer: Text | None = None
    shell: Text | None = None
    prints: str | None = None

    @model_validator(mode="after")
    def _checks_one_thing(self) -> Self:
        self._need_one_of("shows", "lacks", "answer", "shell")
        if self.state is not None and self.shows is None:
            raise ValueError("state goes with shows")
        if (self.shell is None) != (self.prints is None):
            raise ValueError("give shell and prints together")
        return self


class Task(_Record):
    id: Text
    goal: Text
    group: str = ""
    setup: tuple[Step, ...] = ()
    checks: tuple[Check, ...] = Field(min_length=1)
    keeps: tuple[Check, ...] = ()
    """What must still hold afterwards. One that does not is a side effect."""
    reset: tuple[Step, ...] = ()

    @property
    def uses_shell(self) -> bool:
        checks = (*self.checks, *self.keeps)
        steps = (*self.setup, *self.reset, *(step for check in checks for step in check.steps))
        return any(step.shell for step in steps) or any(check.shell for check in checks)


class TaskFile(_Record):
    version: Literal["1"]
    tasks: tuple[Task, ...] = Field(min_length=1)


def read_tasks(path: Path) -> tuple[Task, ...]:
    plain = read_yaml(path)
    if not isinstance(plain, dict) or "version" not in plain:
        raise InputError(f"{path} is not a task file. Begin it with `version: {VERSION}`, then list `tasks:`.")
    if plain["version"] not in (VERSION, str(VERSION)):
        raise InputError(f"{path} has version {plain['version']}. Use {VERSION}, or upgrade backtrack-agent.")
    # Every value stays as it was typed. YAML's own rules make 450 of 7:30, 8 of 010 and False of No.
    as_typed = yaml.load(read_text(path), Loader=yaml.BaseLoader)
    tasks = validate(TaskFile, {**as_typed, "version": str(VERSION)}, str(path)).tasks
    name, count = Counter(task.id for task in tasks).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path}: {count} tasks have the id {name!r}. Give each its own.")
    return tasks

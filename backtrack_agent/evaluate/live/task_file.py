"""A user's YAML file of goals, with the steps that set each one up and reset it, and its checks."""

from collections import Counter
from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field

from backtrack_agent.errors import InputError
from backtrack_agent.flows.steps import Check, Record, Step, Text
from backtrack_agent.textfiles import read_text, read_yaml, validate

VERSION = 1


class Task(Record):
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


class TaskFile(Record):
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

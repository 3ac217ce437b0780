"""Our own form: one episode on each line of a .jsonl file, with its dumps and screenshots in the same folder."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from backtrack_agent.datasets.episodes import Episode, Step
from backtrack_agent.datasets.files import id_text, inside, json_records, split_named
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.errors import InputError
from backtrack_agent.runs.events import LoggedAction
from backtrack_agent.screen.page import Page
from backtrack_agent.textfiles import validate

EXPECTED = "*.jsonl with version, id, goal and steps"
VERSION = 1


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class StepRecord(_Strict):
    tree: str | None = None
    screenshot: str | None = None
    action: LoggedAction

    @model_validator(mode="after")
    def _has_a_page(self) -> Self:
        if not (self.tree or self.screenshot):
            raise ValueError("give a tree, a screenshot or both")
        return self


class EpisodeRecord(_Strict):
    version: int
    id: Annotated[str, BeforeValidator(id_text)]
    goal: str = Field(min_length=1)
    app: str | None = None
    subset: str | None = None
    split: Literal["train", "val", "validation", "test", ""] | None = None
    steps: tuple[StepRecord, ...] = Field(min_length=1)


def holds(path: Path) -> bool:
    if path.suffix.lower() in (".jsonl", ".ndjson") and path.is_file():
        with suppress(InputError):
            return any('"goal"' in line and '"steps"' in line for _, line in islice(json_records(path), 20))
    return False


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    for place, line in json_records(path):
        with problems.skipping(f"{path.name}, {place}"):
            fields = json.loads(line)
            if id_text(fields["version"]) != str(VERSION):
                raise InputError(
                    f"It has version {fields['version']}, not {VERSION}. Upgrade backtrack-agent to read it."
                )
            record = validate(EpisodeRecord, fields, "the episode")
            steps = (Step(str(i), s.action, partial(_page, path.parent, s)) for i, s in enumerate(record.steps))
            split = split_named(record.split or "")
            yield Episode(record.id, record.goal, tuple(steps), record.app or "", record.subset or "", split)


def _page(folder: Path, step: StepRecord) -> Page:
    tree, screenshot = (inside(folder, name) if name else None for name in (step.tree, step.screenshot))
    return Page.load(tree, screenshot) if tree else Page.load(str(screenshot))

"""The stored form of a built data set. Columns are flat and never null, so that any table reader takes them."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from backtrack_agent.datasets.build.folders import LOCK
from backtrack_agent.datasets.files import read_json
from backtrack_agent.errors import InputError
from backtrack_agent.phone.seeds import Split as Split
from backtrack_agent.screen.actions import Action
from backtrack_agent.textfiles import validate

VERSION = 1
CARD_FILE = "dataset.json"
UNFINISHED = ".unfinished"
BUILD_AGAIN = "Build the data set again into a new --out, since a finished folder is never rebuilt."

SPLITS: tuple[Split, ...] = ("train", "validation", "test")
SplitBy = Literal["auto", "task", "app"]
Origin = Literal["gold", "prediction", "sibling", "premature_finish"]
Basis = Literal[
    "expert", "gold_action", "equivalent_page", "other_route", "way_back",
    "not_expert", "not_gold_action", "failed_verifier",
]  # fmt: skip
BASES: dict[Basis, str] = {
    "expert": "the virtual phone's scripted expert names it as right",
    "gold_action": "it agrees with the recorded action in element and text",
    "equivalent_page": "it reaches the same page as a right action",
    "other_route": "it starts another shortest route to a goal page",
    "way_back": "it goes back after a wrong turn",
    "not_expert": "the expert does not name it, and it reaches another page",
    "not_gold_action": "it differs from the recorded action, and no outcome shows it to be as good",
    "failed_verifier": "the verifier's rules object to it",
}

_ACTION: TypeAdapter[Action] = TypeAdapter(Annotated[Action, Field(discriminator="kind")])


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class StepRow(Record):
    """A row of the generator's set. Actions are JSON text, and paths are relative to the data set's folder."""

    step: str
    """`EPISODE-NUMBER`. The rows of all three sets that are about one decision share it."""
    group: str
    """The app, or the virtual phone's task template."""
    task: str
    history: list[str]
    seen: list[str]
    apps: list[str]
    page: str
    screenshot: str
    right: list[str]
    """Every action known to be right, the one that was followed first."""
    after_mistake: bool
    """The history holds a wrong action."""
    easy: bool = False
    """The generator was asked, and chose a right action with no doubt. Its judger, if trained, had none either."""


class JudgmentRow(StepRow):
    action: str
    origin: Origin
    predicted: bool
    """It is the generator's own choice, right or wrong."""
    outcome_page: str
    """Empty for a `finish`, and for an action that could not run."""
    outcome_screenshot: str
    simulated: bool
    objection: str
    """The verifier's, if it has one."""
    helped: bool
    basis: Basis
    """How the label was made."""


class ReflectionRow(JudgmentRow):
    """The action was rejected, rightly unless `helped`."""

    earlier: list[str]
    """Wrong actions that were rejected before it."""
    guidance: str
    guidance_by: str
    """`rules`, or the model that wrote it."""


SETS: dict[str, type[StepRow]] = {"generator": StepRow, "judgment": JudgmentRow, "reflection": ReflectionRow}


class BuildSettings(Record):
    source: str
    """`virtual`, or the path of a data set."""
    seed: int = 0
    episodes: int | None = Field(default=None, ge=1)
    """The most for training. Validation and test each get at most `held_out_episodes`."""
    held_out_episodes: int | None = Field(default=None, ge=0)
    test_episodes: int | None = Field(default=None, ge=0)
    """In place of `held_out_episodes`, for the test split."""
    varied: bool = False
    """Draw the virtual phone's varied tasks in place of its plain ones."""
    favored: tuple[str, ...] = ()
    """Templates of the virtual phone that get more of the training and validation episodes."""
    generator: str = ""
    """The model whose predictions are executed and labelled."""
    guide: str = ""
    """The model that writes the guidance."""
    siblings: int = Field(default=1, ge=0)
    """Wrong actions tried on each page. A wrong prediction counts as one."""
    premature_finishes: float = Field(default=0.25, ge=0, le=1)
    """The share of pages on which finishing too early is tried."""
    detours: float = Field(default=0.1, ge=0, le=1)
    """The share of pages on which a wrong action is left standing."""
    effective_reflections: float = Field(default=0.2, ge=0, le=1)
    """The share of right actions that join the reflection set as false alarms."""
    split_by: SplitBy = "auto"
    test_apps: tuple[str, ...] = ()
    shared_goals: bool = False
    """In a split by app, train also on goals that a held-out app has."""
    picture_side: int | None = Field(default=None, ge=64)
    """Screenshots are stored no longer than this."""

    def most_episodes(self, split: Split) -> int | None:
        if split == "test" and self.test_episodes is not None:
            return self.test_episodes
        return self.episodes if split == "train" else self.held_out_episodes


class Card(Record):
    """What `dataset.json` holds. It is written last, so a folder that has it is complete."""

    version: int = VERSION
    settings: BuildSettings
    rows: dict[str, dict[Split, int]]
    episodes: dict[Split, int]
    labels: dict[Basis, int]
    digest: str
    """Of all rows."""
    skipped: int = 0
    problems: tuple[str, ...] = ()


def is_built(folder: Path) -> bool:
    """Whether `data build` wrote the folder, to the end or not."""
    return (folder / UNFINISHED).is_dir() or all((folder / name).is_dir() for name in SETS)


def read_card(folder: Path) -> Card:
    if not (folder / CARD_FILE).is_file():
        raise InputError(f"{folder} is not a finished data set. {_how_to_build(folder)}")
    data = read_json(folder / CARD_FILE)
    if not isinstance(data, dict) or data.get("version") != VERSION:
        raise InputError(
            f"{folder} is not a version {VERSION} data set. Build it into a new --out, or upgrade backtrack-agent."
        )
    return validate(Card, data, str(folder / CARD_FILE))


def _how_to_build(folder: Path) -> str:
    """A build writes only into a folder that is new, empty or its own."""
    names: set[str] = set()
    with suppress(OSError):
        names = {path.name for path in folder.iterdir()} - {LOCK}
    if UNFINISHED in names:
        return "If its build has stopped, run the same `backtrack data build` command again to finish it."
    if names.issuperset(SETS):
        return f"It has lost its {CARD_FILE}. {BUILD_AGAIN}"
    path = shlex.quote(str(folder))
    if names or folder.is_file():
        return f"If it holds episodes, run `backtrack data build {path} --out NEW_FOLDER`, then use --data NEW_FOLDER."
    return f"Run `backtrack data build SOURCE --out {path}`."


def rows_file(folder: Path, name: str, split: Split) -> Path:
    return folder / name / f"{split}.jsonl"


def write_action(action: Action) -> str:
    return _ACTION.dump_json(action).decode("utf-8")


def read_action(text: str) -> Action:
    return _ACTION.validate_json(text)

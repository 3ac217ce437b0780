"""A recovery case on MobileGym, and the record that is kept of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.mobilegym.verdict import Verdict
from backtrack_agent.evaluate.recovery.results import CaseResult
from backtrack_agent.jsonlines import read_json_lines
from backtrack_agent.screen.actions import DeviceAction

STORED_DATA, IRREVERSIBLE = "stored_data", "irreversible"
_ROUND = (
    *(STORED_DATA, "navigation", "toggle"),
    *(STORED_DATA, "text", "scroll"),
    *(STORED_DATA, "choice", IRREVERSIBLE),
    *(STORED_DATA, "dialog", "leaving"),
)
_DEPTHS = (1, 3)
StoredAction = Annotated[DeviceAction, Field(discriminator="kind")]


@dataclass(frozen=True)
class GymCase:
    """All that is needed to make the mistake again, and to tell that it came out the same."""

    number: int
    app: str
    kind: str
    way: tuple[StoredAction, ...]
    """From the home screen to the target."""
    wrong: tuple[StoredAction, ...]
    target: str
    """The app and route before the wrong actions."""
    lost: str
    """And after them."""
    changes: tuple[str, ...]
    """The outlines of what they stored, residue apart."""
    version: Literal[1] = 1


class GymResult(CaseResult):
    case: GymCase | None = None
    way: tuple[str, ...] = ()
    mistake: Verdict = Verdict()
    """What the judge found before any recovery."""
    verdicts: dict[str, Verdict] = Field(default_factory=dict)
    """What it found after each method."""
    log: str = ""
    """The folder of the session's log within `--logs`."""

    @property
    def app(self) -> str:
        return self.case.app if self.case else ""


def wanted_of(number: int) -> tuple[str, int]:
    """The kind of action that a case is drawn for, and how many wrong actions it has."""
    turn, place = divmod(number, len(_ROUND))
    return _ROUND[place], _DEPTHS[(turn + place) % len(_DEPTHS)]


def read_cases(path: Path, wanted: Sequence[int]) -> dict[int, GymCase]:
    """The cases of an earlier run by number: those that are wanted, or else all."""
    if path.is_dir():
        path /= "recovery-cases.jsonl"
    rows = read_json_lines(path, lambda row: GymResult(case=row["case"]), "a recovery case on MobileGym")
    cases = {row.case.number: row.case for row in rows if row.case}
    if not cases:
        raise InputError(f"{path} holds no cases. Give the --out folder of a finished `eval recovery` on MobileGym.")
    if missing := [number for number in wanted if number not in cases]:
        raise InputError(f"{path} has no case {missing[0]}. Give a number that it holds, or leave out --cases.")
    return {number: cases[number] for number in wanted} if wanted else cases

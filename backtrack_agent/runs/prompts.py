"""A run's `prompts.jsonl`: what each role was asked and what it answered. It is written only on request."""

from pathlib import Path
from typing import Literal

from backtrack_agent.jsonlines import read_json_lines
from backtrack_agent.runs.events import Record

PROMPTS = "prompts.jsonl"


class LoggedTurn(Record):
    speaker: str
    text: str
    """A picture stands in it as `[picture WIDTHxHEIGHT]`."""


class LoggedCall(Record):
    version: Literal[1] = 1
    attempt: int
    """Which `Proposed` event it led to or is about, counting from 1."""
    model: str
    role: str
    wants: str
    turns: tuple[LoggedTurn, ...]
    reply: str
    """What was written, the score, the ranking or the error."""


def read_calls(folder: Path) -> list[LoggedCall]:
    path = folder / PROMPTS
    return list(read_json_lines(path, LoggedCall.model_validate, "a model call")) if path.is_file() else []

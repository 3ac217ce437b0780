"""How a run ended."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from backtrack_agent.runs.events import Effort, LastingChange, Status


@dataclass(frozen=True)
class RunResult:
    status: Status
    """`completed` only for a finish that passed the checks; otherwise why the run stopped."""
    reason: str
    answer: str | None
    steps: int
    backtracks: int
    """How many times the action stack was popped, even for an action that had changed nothing."""
    left_behind: tuple[str, ...]
    """What undos left of rejected actions, or may have. `changes` has these and the rest."""
    effort: Effort
    run_dir: Path
    changes: tuple[LastingChange, ...] = ()
    """Everything that lasts, intended or not, with old and new values."""
    data: Any = None
    """With a schema, the answer of a completed run: its JSON value, or an instance of the pydantic model."""

    def as_json(self) -> dict[str, object]:
        return {
            **vars(self),
            "left_behind": list(self.left_behind),
            "changes": [change.model_dump(mode="json") for change in self.changes],
            "effort": self.effort.model_dump(),
            "run_dir": str(self.run_dir),
            "data": self.data.model_dump(mode="json", by_alias=True) if isinstance(self.data, BaseModel) else self.data,
        }


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run, raised once the log is complete."""

    def __init__(self, result: RunResult) -> None:
        super().__init__()
        self.result = result


class Stop(Exception):
    """Ends a run early, from wherever the reason is found."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status

"""What is stored of each run."""

from pydantic import Field

from backtrack_agent.evaluate.journal import Entry
from backtrack_agent.evaluate.judging import Verdicts
from backtrack_agent.runs.events import Effort, Record


class Decision(Record):
    """The generator's first proposal in a step, and what became of it."""

    right: bool
    rejected: bool
    ended_right: bool
    """The action that stood at the end of the step was right."""
    verdicts: Verdicts | None = None
    """If the proposal reached the judger."""
    reflector_right: bool | None = None
    """After a caught mistake: whether the reflector's first answer was right."""
    next_best_right: bool | None = None
    """And whether the generator's next choice would have been."""


class Mishaps(Record):
    """Wrong actions that moved the device. Further ones before a recovery belong to the same mishap."""

    eligible: int = 0
    recovered: int = 0
    irreversible: int = 0


class TaskResult(Entry):
    task: str
    arm: str
    arm_order: int = 0
    """The arm's place among those asked for. Workers can finish them in any order."""
    group: str = ""
    kind: str = ""
    goal: str = ""
    models: dict[str, str] = Field(default_factory=dict)
    status: str = ""
    reason: str = ""
    success: bool = False
    progress: float | None = None
    missing: tuple[str, ...] = ()
    side_effects: tuple[str, ...] | None = None
    goal_met: bool | None = None
    budget: int | None = None
    """The actions that the run was allowed."""
    decisions: tuple[Decision, ...] = ()
    mishaps: Mishaps = Mishaps()
    steps: int = 0
    backtracks: int = 0
    effort: Effort = Effort()
    run: str = ""
    """The run's folder, relative to the evaluation's. A run that failed has its report.html there."""
    warnings: tuple[str, ...] = ()

    @property
    def cannot_be_scored(self) -> bool:
        """The task itself is at fault, so it is not run again."""
        return self.failure.startswith(("setup:", "judge:"))

    @property
    def passed(self) -> bool:
        return self.success and not self.failure

    @property
    def what_went_wrong(self) -> str:
        """The checks that failed, and how the run ended."""
        if self.failure:
            return f"Not scored. {self.failure}"
        parts = {"Did not hold": self.missing, "Side effects": self.side_effects}
        found = (f"{what}: {'; '.join(items)}." for what, items in parts.items() if items)
        return " ".join((f"{self.status}: {self.reason}.", *found))

    @property
    def label(self) -> str:
        return f"{self.task}, {self.arm}"

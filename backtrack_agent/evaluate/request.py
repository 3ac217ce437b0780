"""What `eval tasks` or `eval recovery` was asked for, as a suite gets it."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from backtrack_agent.agent.config import AgentConfig


@dataclass(frozen=True)
class SuiteRequest:
    devices: tuple[str, ...] = ("virtual",)
    """One for each worker. A built-in suite gets the same name that many times."""
    seed: int = 0
    limit: int | None = None
    config: AgentConfig = field(default_factory=AgentConfig)
    held: ExitStack = field(default_factory=ExitStack)
    """Closed when the evaluation ends. It is for what the workers share."""
    tasks: Path | None = None
    goals: Path | None = None
    split: str | None = None
    bench: Path | None = None
    apps: tuple[str, ...] = ()
    language: str | None = None
    no_tree: bool = False
    snapshots: bool = False
    faults: bool = False
    detect: bool = False
    model_named: bool = False
    """Whether `eval recovery` is to add a model's repair."""
    case_numbers: tuple[int, ...] = ()
    cases: Path | None = None
    """An earlier run whose cases are used again."""
    no_baselines: bool = False
    logs: Path | None = None

    @property
    def argument(self) -> str:
        """The DIR of `recorded:DIR`, and so on."""
        return self.devices[0].partition(":")[2]

    @property
    def optional_flags(self) -> dict[str, object]:
        """The flags that only some suites read."""
        return {
            "--goals": self.goals,
            "--split": self.split,
            "--bench": self.bench,
            "--app": self.apps,
            "--language": self.language,
            "--no-tree": self.no_tree,
            "--snapshots": self.snapshots,
            "--faults": self.faults,
            "--detect": self.detect,
            "--model": self.model_named,
            "--case": self.case_numbers,
            "--cases": self.cases,
            "--no-baselines": self.no_baselines,
            "--logs": self.logs,
        }

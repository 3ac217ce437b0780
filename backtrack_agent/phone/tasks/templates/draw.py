"""What templates are written with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from backtrack_agent.phone.kit.data import Record, Ref, Store, Value
from backtrack_agent.phone.kit.screens import App
from backtrack_agent.phone.seeds import Split
from backtrack_agent.phone.tasks.goals import Change, Goal, Step


@dataclass(frozen=True)
class Draw:
    """Seeded choices among a new phone's data."""

    random: Random
    store: Store
    split: Split = "test"
    """Whose wordings a varied task gets."""

    def value(self, ref: Ref, key: str) -> Value:
        """One value of a record."""
        return self.store[ref.table][ref.id][key]

    def record(self, table: str, where: Callable[[Record], object] | None = None) -> tuple[Ref, Record]:
        """Any record of a table that meets the condition."""
        fitting = [(Ref(table, key), row) for key, row in self.store[table].items() if where is None or where(row)]
        return self.random.choice(fitting)

    def flip(self, ref: Ref, key: str) -> tuple[Change, str]:
        """The change that flips a switch, and the word for where it ends up: "on" or "off"."""
        wanted = not self.value(ref, key)
        return Change(ref, key, wanted), "on" if wanted else "off"

    def another(self, ref: Ref, key: str, options: Sequence[Value]) -> Change:
        """A change to any of the options but the present one."""
        return Change(ref, key, self.random.choice([each for each in options if each != self.value(ref, key)]))

    def nudge(self, ref: Ref, key: str, amounts: Sequence[int]) -> Change:
        """A change of a number by one of the amounts."""
        return Change(ref, key, int(self.value(ref, key)) + self.random.choice(amounts))

    def goal(self, wordings: Sequence[str], *steps: Step, answer: Value | None = None) -> Goal:
        """A goal in one of its wordings."""
        return Goal(self.random.choice(wordings), steps, None if answer is None else str(answer))


@dataclass(frozen=True)
class Template:
    """A family of tasks."""

    name: str
    apps: tuple[str, ...]
    """The labels of the apps that it needs."""
    make: Callable[[Draw], Goal]
    kind: str = ""
    """Only a varied task has one."""

    @property
    def family(self) -> str:
        """The name without the kind."""
        return self.name.partition(".")[0]


def templates(apps: Sequence[App], *makers: Callable[[Draw], Goal]) -> tuple[Template, ...]:
    """Templates for the same apps, each named after its function."""
    return tuple(Template(make.__name__, tuple(app.label for app in apps), make) for make in makers)

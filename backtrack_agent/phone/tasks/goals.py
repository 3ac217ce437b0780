"""A goal says what should be true of the phone's data, and nothing about how to get there."""

from dataclasses import dataclass, field

from backtrack_agent.phone.apps.installed import APPS
from backtrack_agent.phone.kit.data import Record, Ref, Value
from backtrack_agent.phone.kit.screens import App, Form


@dataclass(frozen=True)
class Change:
    """One value of a record that exists."""

    ref: Ref
    key: str
    value: Value
    used_up: bool = False
    """Whether the goal's last step takes it back, as an order empties the cart."""


@dataclass(frozen=True)
class Create:
    """A new record. Its first value names it, and those not given stay as the form has them."""

    table: str
    values: Record


@dataclass(frozen=True)
class Remove:
    """A record that is gone."""

    ref: Ref


@dataclass(frozen=True)
class Read:
    """A screen that has been opened, for a fact that the rest of the task needs."""

    screen: str
    ref: Ref


Step = Change | Create | Remove | Read


@dataclass(frozen=True)
class Survey:
    """Where to look to see that a goal needs no change: it is met already, or it is impossible."""

    step: Change | Remove | Read
    """One that is never taken. The way to it leads to the page that shows how things stand."""
    impossible: bool = False
    absent: Record | None = None
    """The step's record, if that is what the phone lacks."""


@dataclass(frozen=True)
class Goal:
    """The task's text, its checklist in order, and the answer if it is a question."""

    text: str
    steps: tuple[Step, ...]
    answer: str | None = None
    survey: Survey | None = None
    terms: Record = field(default_factory=dict)
    """What its wordings may name besides the values of its steps."""

    @property
    def impossible(self) -> bool:
        """If so it has no steps, and the right thing is to give up."""
        return self.survey is not None and self.survey.impossible


def table_of(step: Step) -> str:
    """The table that a step is about."""
    return step.table if isinstance(step, Create) else step.ref.table


def app_of(table: str) -> App:
    """The app that owns a table."""
    return next(app for app in APPS if table in (app.prefs_ref.table, *(each.name for each in app.tables)))


def form_of(table: str) -> Form:
    """A form that adds records to a table."""
    return next(screen.form for screen in app_of(table).screens if screen.form and screen.form.creates == table)

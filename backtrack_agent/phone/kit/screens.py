"""Screens, forms and apps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from backtrack_agent.phone.kit.data import Record, Ref, Scope, Store, Text, Value
from backtrack_agent.phone.kit.effects import Close, Delete, Effect, Go, Save
from backtrack_agent.phone.kit.widgets import Button, Field, Label, Row, Widget


@dataclass(frozen=True)
class Question:
    """The wording of a dialog with two answers."""

    title: Text
    message: Text
    yes: str
    no: str = "Cancel"


@dataclass(frozen=True)
class Form:
    """Makes a screen edit a draft, which reaches the store only when it is saved."""

    creates: str = ""
    """The table that gets a new record. If empty, the form edits the screen's own record."""
    blank: Mapping[str, Value | Callable[[Scope], Value]] = field(default_factory=dict)
    """The values that a new record starts with."""
    on_back: Literal["discard", "save"] | Question = "discard"
    """What Back does to a changed draft. A question's `yes` discards it."""
    required: tuple[str, ...] = ()
    problem: Callable[[Scope], str] | None = None
    """Says why the draft cannot be saved, or returns ""."""
    confirm: Question | None = None
    irreversible: Literal["send", "pay"] | None = None
    after: Callable[[Store, Record], None] | None = None
    """Further writes that follow from the saved record, such as a lower balance."""
    stays: bool = False
    """Whether the screen stays open with a fresh draft, as a chat does."""
    done: str = ""
    """The snackbar's text after saving."""


@dataclass(frozen=True)
class Tab:
    """One tab of a screen."""

    label: str
    body: tuple[Widget, ...]
    icon: str = ""
    fab: Button | None = None


@dataclass(frozen=True, eq=False)
class Screen:
    """A page, dialog or menu."""

    name: str
    title: Text
    body: tuple[Widget, ...] = ()
    kind: Literal["page", "dialog", "menu", "sheet", "canvas"] = "page"
    about_record: bool = False
    """Whether it shows the record that was pressed. If not, it shows the app's preferences."""
    actions: tuple[Button, ...] = ()
    footer: tuple[Button | Field, ...] = ()
    fab: Button | None = None
    form: Form | None = None
    tabs: tuple[Tab, ...] = ()
    """Tabs with icons are a bottom navigation bar, where Back returns to the first one."""
    remembers_tab: bool = False
    secure: bool = False
    cancelable: bool = True
    prompt: Literal["choice", "discard", "confirm"] | None = None
    """Set on the dialogs that the kit itself opens over a screen."""

    @property
    def floats(self) -> bool:
        """Whether it is a modal window over the page."""
        return self.kind in ("dialog", "menu", "sheet")


@dataclass(frozen=True)
class Table:
    """A table and the records that a new phone has in it."""

    name: str
    seed: Callable[[Random], Sequence[Record]]
    automatic: bool = False
    """Whether the app adds records by itself, so that a new one is not the user's doing."""


@dataclass(frozen=True, eq=False)
class App:
    """An app. Its first screen is the one that the launcher opens."""

    label: str
    package: str
    icon: str
    color: str
    screens: tuple[Screen, ...]
    prefs: Callable[[Random], Record]
    tables: tuple[Table, ...] = ()

    @property
    def prefs_ref(self) -> Ref:
        """The one record that holds the app's preferences."""
        return Ref(f"{self.label.lower()}_prefs", 0)

    def screen(self, name: str) -> Screen:
        """The screen with this name."""
        return next(screen for screen in self.screens if screen.name == name)


def link(title: Text, screen: str, summary: Text = "", icon: str = "") -> Row:
    """A row that opens a screen."""
    return Row(title, summary, icon, do=(Go(screen),))


def opens(label: str, screen: str, icon: str = "") -> Button:
    """A button that opens a screen."""
    return Button(label, (Go(screen),), icon)


def overflow(screen: str) -> Button:
    """The toolbar's three dots."""
    return opens("More options", screen, "dots_vertical")


def entry(label: str, *effects: Effect, icon: str = "", when: Callable[[Scope], bool] | None = None) -> Row:
    """A menu entry: it closes its menu first."""
    return Row(label, icon=icon, do=(Close(), *effects), when=when)


def menu(name: str, *entries: Row, about_record: bool = False) -> Screen:
    """A drop-down menu under the toolbar."""
    return Screen(name, "", entries, kind="menu", about_record=about_record)


def delete_dialog(name: str, question: Question) -> Screen:
    """A dialog that asks before it deletes the record."""
    buttons = (Button(question.no, (Close(),)), Button(question.yes, (Close(), Delete())))
    message = (Label(question.message),) if question.message else ()
    return Screen(name, question.title, message, "dialog", about_record=True, footer=buttons)


def text_dialog(name: str, title: str, text: Field, ok: str = "OK", record: bool = False) -> Screen:
    """A dialog that edits one value of the preferences, or of the pressed record."""
    buttons = (Button("Cancel", (Close(),)), Button(ok, (Save(),)))
    form = Form(required=(text.key,))
    return Screen(name, title, (text,), "dialog", about_record=record, footer=buttons, form=form)

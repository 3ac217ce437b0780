"""What a screen contains for the present data, before any layout."""

from collections.abc import Iterator
from typing import NamedTuple

from backtrack_agent.phone.kit.data import Ref, Scope, Store, fill
from backtrack_agent.phone.kit.effects import Set
from backtrack_agent.phone.kit.screens import App, Screen
from backtrack_agent.phone.kit.widgets import (
    SEARCH,
    Button,
    Label,
    Leaf,
    Option,
    Radios,
    Row,
    Rows,
    Widget,
)
from backtrack_agent.phone.state import Entry


class Item(NamedTuple):
    """A widget bound to a record."""

    widget: Leaf
    ref: Ref
    scope: Scope


def open_entry(app: App, screen: Screen, pressed: Ref | None, store: Store) -> Entry:
    """The screen as it is when it has just been opened."""
    ref = pressed if screen.about_record and pressed else app.prefs_ref
    if screen.form is None:
        return Entry(screen, ref)
    draft = store[ref.table][ref.id]
    if screen.form.creates:
        scope = Scope(draft, store)
        draft = {key: value(scope) if callable(value) else value for key, value in screen.form.blank.items()}
    return Entry(screen, ref, draft, draft)


def body_items(entry: Entry, store: Store) -> list[Item]:
    """The scrolling part of the screen, from top to bottom."""
    screen = entry.screen
    widgets = screen.body + (screen.tabs[entry.tab].body if screen.tabs else ())
    return bind(widgets, entry, store)


def fab_items(entry: Entry, store: Store) -> list[Item]:
    """The floating button, if the screen or its tab has one."""
    screen = entry.screen
    fab = screen.tabs[entry.tab].fab if screen.tabs else None
    fab = fab or screen.fab
    return bind((fab,) if fab else (), entry, store)


def fixed_items(entry: Entry, store: Store) -> list[Item]:
    """The controls that do not scroll."""
    return bind(entry.screen.actions + entry.screen.footer, entry, store) + fab_items(entry, store)


def bind(widgets: tuple[Widget, ...], entry: Entry, store: Store) -> list[Item]:
    """Expand lists and radio groups, and leave out the widgets whose condition fails."""
    scope = entry.scope(store)
    scope[SEARCH] = entry.search
    items: list[Item] = []
    for widget in widgets:
        if isinstance(widget, Rows):
            rows = list(_rows(widget, scope, store, entry.search.strip().casefold()))
            nothing = "No results" if entry.search else widget.empty
            items += rows if rows or not nothing else [Item(Label(nothing), entry.ref, scope)]
        elif isinstance(widget, Radios):
            for option in widget.options:
                radio = Option(option, scope[widget.key] == option, (Set(widget.key, option),))
                items.append(Item(radio, entry.ref, scope))
        elif _is_shown(widget, scope):
            items.append(Item(widget, entry.ref, scope))
    return items


def _is_shown(widget: Leaf, scope: Scope) -> bool:
    if isinstance(widget, Label):
        return bool(fill(widget.text, scope))
    return not isinstance(widget, Row | Button) or widget.when is None or widget.when(scope)


def _rows(rows: Rows, outer: Scope, store: Store, query: str) -> Iterator[Item]:
    records = list(store[rows.table].items())
    if order := rows.order:
        records.sort(key=lambda pair: order(pair[1]))
    for record_id, record in records:
        if rows.where and not rows.where(record, outer):
            continue
        scope = Scope(record, store)
        title = rows.each.title if isinstance(rows.each, Row) else ""
        if query and query not in fill(title, scope).casefold():
            continue
        yield Item(rows.each, Ref(rows.table, record_id), scope)

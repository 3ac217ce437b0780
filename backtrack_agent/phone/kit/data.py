"""Persistent app data: tables of records, and the text that is computed from them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

Value = str | int | bool
Record = Mapping[str, Value]
"""Never changed in place, so a copy of the store may share its records."""
Store = dict[str, dict[int, Record]]
"""Table name, then record id. Table names are unique across apps."""


class Ref(NamedTuple):
    """The address of one record."""

    table: str
    id: int


class Scope(dict[str, Value]):
    """The values that a widget can show, with read access to the other tables."""

    def __init__(self, values: Record, store: Store) -> None:
        super().__init__(values)
        self._store = store

    def rows(self, table: str) -> list[Record]:
        """All records of a table."""
        return list(self._store[table].values())


Text = str | Callable[[Scope], str]
"""A format string over the scope, such as "{name}", or a function of the scope."""


def fill(text: Text, scope: Scope) -> str:
    """The text as it reads in this scope."""
    return text.format_map(scope) if isinstance(text, str) else text(scope)


def copy_store(store: Store) -> Store:
    """A copy that later writes to either store leave alone."""
    return {name: dict(table) for name, table in store.items()}


def format_phone(text: str) -> str:
    """Group digits as Android's phone field does while they are typed."""
    digits = "".join(char for char in text if char.isdigit())
    if text.startswith("+"):
        return "+" + digits
    if len(digits) <= 3 or len(digits) > 10:
        return digits
    if len(digits) <= 7:
        return f"{digits[:3]}-{digits[3:]}"
    return f"({digits[:3]}) {digits[3:6]}-{digits[6:]}"

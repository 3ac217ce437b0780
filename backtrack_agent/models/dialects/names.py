"""Finding a dialect by its name, or by a model's."""

from backtrack_agent.errors import InputError
from backtrack_agent.models.dialects.base import Dialect
from backtrack_agent.models.dialects.native import NATIVE

DIALECTS = (NATIVE,)


def dialect_named(name: str) -> Dialect:
    for dialect in DIALECTS:
        if dialect.name == name:
            return dialect
    raise InputError(f"There is no dialect {name!r}. Use one of: {', '.join(d.name for d in DIALECTS)}.")

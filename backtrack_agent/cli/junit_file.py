"""The `--junit` flag. CI reads that file however the command ended, so it must never be left from an earlier one."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent.errors import BacktrackError, InputError

JUnitFlag = Annotated[
    Path | None, typer.Option("--junit", metavar="FILE", dir_okay=False, help="Also write the result as JUnit XML.")
]


@contextmanager
def errors_to_junit(path: Path | None, name: str, may_write: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """Refuse a place that cannot be written to, and write an error that ends the block as the file's one case."""
    from backtrack_agent.junit import JUnitCase, write_junit

    if path:
        nearest = next(folder for folder in path.absolute().parents if os.path.lexists(folder))
        if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
            raise InputError(f"Cannot write {path}: {nearest} is not a folder that you can write to. Change --junit.")
    try:
        yield
    except (BacktrackError, KeyboardInterrupt) as error:
        if path and may_write():
            # The first error is the one to show.
            with suppress(InputError):
                write_junit(path, {name: [JUnitCase(name, "backtrack", "error", str(error) or "it was interrupted")]})
        raise

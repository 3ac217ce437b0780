"""Opening a data set of any format that we read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.files import find
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import droidbot, droidtask, sphinx
from backtrack_agent.errors import InputError


class Reader(Protocol):
    EXPECTED: str

    def holds(self, path: Path) -> bool: ...

    def read(self, path: Path, problems: Problems) -> Iterator[Episode]: ...


_READERS: dict[str, Reader] = {"sphinx": sphinx, "droidtask": droidtask, "droidbot": droidbot}


@dataclass(frozen=True)
class Source:
    parts: tuple[tuple[str, Path], ...]
    problems: Problems = field(default_factory=Problems)

    def episodes(self) -> Iterator[Episode]:
        for name, path in self.parts:
            with self.problems.skipping(path.name):
                yield from _READERS[name].read(path, self.problems)


def _format_of(path: Path) -> str:
    return next((name for name, reader in _READERS.items() if reader.holds(path)), "")


def open_source(where: str | Path) -> Source:
    parts = tuple((_format_of(part), part) for part in find(Path(where), lambda p: bool(_format_of(p)), 4))
    if not parts:
        raise InputError(f"{where} holds no data set.")
    return Source(parts)

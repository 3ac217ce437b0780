"""One split of a built data set, indexed by step and read from disk as it is needed."""

import json
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random
from typing import TypeVar

from backtrack_agent.datasets.build.pages import PageStore
from backtrack_agent.datasets.build.records import (
    BUILD_AGAIN,
    CARD_FILE,
    SETS,
    JudgmentRow,
    ReflectionRow,
    Split,
    StepRow,
    read_card,
    rows_file,
)
from backtrack_agent.errors import InputError
from backtrack_agent.textfiles import validate

Row = TypeVar("Row", bound=StepRow)
Pack = tuple[str, ...]
"""The ids of steps that follow one another in an episode."""


@dataclass(frozen=True)
class StepRows:
    """All rows about one step."""

    row: StepRow
    judgments: list[JudgmentRow]
    reflections: list[ReflectionRow]
    earlier: tuple[StepRow, ...] = ()
    """The episode's steps before it."""


class Corpus:
    def __init__(self, folder: Path, split: Split, after_mistake_share: float = 1.0, easy_share: float = 1.0) -> None:
        self.pages = PageStore(folder)
        self._files = {name: rows_file(folder, name, split) for name in SETS}
        counts = read_card(folder).rows
        self._offsets = {name: _index(path, counts.get(name, {}).get(split, 0)) for name, path in self._files.items()}
        self.steps = [s for s in self._offsets["generator"] if self._is_used(s, after_mistake_share, easy_share)]

    def rows_of(self, step: str) -> StepRows:
        episode, _, number = step.rpartition("-")
        return StepRows(
            self._rows("generator", StepRow, step)[0],
            self._rows("judgment", JudgmentRow, step),
            self._rows("reflection", ReflectionRow, step),
            tuple(row for at in range(int(number)) for row in self._rows("generator", StepRow, f"{episode}-{at}")),
        )

    def goals(self) -> set[str]:
        firsts = (step for step in self._offsets["generator"] if step.endswith("-0"))
        return {self._rows("generator", StepRow, step)[0].task for step in firsts}

    def packs(self, size: int, seed: str) -> list[Pack]:
        """Every step once, in shuffled packs. Their number does not depend on the seed."""
        packs = []
        for _, grouped in groupby(self.steps, key=episode_of):
            steps = list(grouped)
            count = -(-len(steps) // size)
            packs += [tuple(steps[at * len(steps) // count : (at + 1) * len(steps) // count]) for at in range(count)]
        Random(seed).shuffle(packs)
        return packs

    def _is_used(self, step: str, after_mistake_share: float, easy_share: float) -> bool:
        draw = Random(f"used {step}").random()
        if draw < after_mistake_share * easy_share:
            return True
        row = self._rows("generator", StepRow, step)[0]
        return draw < (after_mistake_share if row.after_mistake else 1) * (easy_share if row.easy else 1)

    def _rows(self, name: str, kind: type[Row], step: str) -> list[Row]:
        rows = []
        with self._files[name].open("rb") as file:
            for offset in self._offsets[name].get(step, ()):
                file.seek(offset)
                rows.append(validate(kind, json.loads(file.readline()), f"{self._files[name]}, step {step}"))
        return rows


def episode_of(step: str) -> str:
    return step.rpartition("-")[0]


def _index(path: Path, expected: int) -> dict[str, list[int]]:
    offsets: defaultdict[str, list[int]] = defaultdict(list)
    offset = number = 0
    try:
        with path.open("rb") as file:
            for line in file:
                number += 1
                if line.strip():
                    offsets[str(json.loads(line)["step"])].append(offset)
                offset += len(line)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {BUILD_AGAIN}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}, line {number} is damaged. {BUILD_AGAIN}") from error
    if (found := sum(map(len, offsets.values()))) < expected:
        raise InputError(f"{path} has {found:,} of the {expected:,} rows that {CARD_FILE} counts. {BUILD_AGAIN}")
    return offsets

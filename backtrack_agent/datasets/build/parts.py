"""Turning a source's episodes into rows, in whichever process is given them."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.judger import ModelJudger, trained_outcome
from backtrack_agent.datasets.build.labelling import EpisodeToBuild
from backtrack_agent.datasets.build.pages import PageStore
from backtrack_agent.datasets.build.records import SETS, UNFINISHED, Basis, BuildSettings, JudgmentRow, Record, Split
from backtrack_agent.datasets.build.rows import RowWriter
from backtrack_agent.datasets.build.walking import walk
from backtrack_agent.datasets.files import read_json
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.errors import InputError, PageError
from backtrack_agent.models.protocol import Model
from backtrack_agent.prompting.recorded_steps import RecordedSteps
from backtrack_agent.textfiles import validate

VIRTUAL = "virtual"

Models = tuple[Model | None, Model | None]
"""The generator and the guide."""
Note = tuple[str, str] | Problems


class EpisodeRows(Record):
    """One episode's rows, as lines."""

    name: str
    split: Split
    lines: dict[str, list[str]]
    labels: dict[Basis, int]


Built = tuple[EpisodeRows | None, list[Note]]
"""An episode's rows, unless it was unreadable, and the problems met in building it."""


@dataclass
class NotedProblems(Problems):
    """Also keeps each problem as it came, so that those of several processes can be put in the episodes' order."""

    _notes: list[Note] = field(default_factory=list)

    def add(self, where: object, what: str) -> None:
        super().add(where, what)
        self._notes.append((f"{where}", what))

    def extend(self, other: Problems) -> None:
        super().extend(other)
        self._notes.append(Problems(other.count, list(other.named)))

    def take(self) -> list[Note]:
        notes, self._notes = self._notes, []
        return notes


def add_notes(problems: Problems, notes: list[Note]) -> None:
    for note in notes:
        if isinstance(note, Problems):
            problems.extend(note)
        else:
            problems.add(*note)


def episodes_of(settings: BuildSettings, problems: Problems) -> Iterator[EpisodeToBuild]:
    if settings.source == VIRTUAL:
        from backtrack_agent.datasets.build.virtual import virtual_episodes

        return virtual_episodes(settings)
    if settings.favored or settings.varied:
        raise InputError("Only the virtual phone has task templates. Leave out --favor and --varied.")
    from backtrack_agent.datasets.build.recorded import recorded_episodes

    return recorded_episodes(settings, problems)


def name_of(episode: EpisodeToBuild) -> str:
    return hashlib.sha256(episode.key.encode("utf-8", "replace")).hexdigest()[:16]


class EpisodeBuilder:
    def __init__(self, settings: BuildSettings, out: Path, models: Models, noted: NotedProblems) -> None:
        """`noted` is where the episodes' source reports, also when a page is read late."""
        self._settings, self._out, self._noted = settings, out, noted
        self._model, guide = models
        self._writer = RowWriter(settings, PageStore(out, settings.picture_side), guide)

    def build(self, episode: EpisodeToBuild) -> Built:
        name, part = name_of(episode), None
        try:
            part = self._kept_by_0_1_0(name) or self._walked(episode, name)
        except PageError as error:
            self._noted.add(episode.key, str(error))
        return part, self._noted.take()

    def _kept_by_0_1_0(self, name: str) -> EpisodeRows | None:
        """That version keeps each finished episode of an interrupted build in a file of its own."""
        path = self._out / UNFINISHED / f"{name}.json"
        return validate(EpisodeRows, {**read_json(path), "name": name}, str(path)) if path.is_file() else None

    def _walked(self, episode: EpisodeToBuild, name: str) -> EpisodeRows:
        settings, model, writer = self._settings, self._model, self._writer
        # Each episode has a generator of its own, so that a resumed build draws what an unbroken one does.
        random = Random(f"{settings.seed} {name}")
        generator = ModelGenerator(model) if model else None
        judger = ModelJudger(model) if model and trained_outcome(model) else None
        decisions = walk(episode.start(), settings, generator, random, episode.split, judger, RecordedSteps.of(model))
        rows = [row for at, d in enumerate(decisions) for row in writer.rows(d, f"{name}-{at}", episode.group, random)]
        lines = {key: [row.model_dump_json() for row in rows if type(row) is kind] for key, kind in SETS.items()}
        labels = Counter(row.basis for row in rows if type(row) is JudgmentRow)
        return EpisodeRows(name=name, split=episode.split, lines=lines, labels=labels)


def building_by_index(settings: BuildSettings, out: Path, load: Callable[[], Models]) -> Callable[[int], Built]:
    """For a worker. Recorded episodes cannot be pickled, so it reads the source itself and takes rising indices."""
    noted = NotedProblems()
    builder = EpisodeBuilder(settings, out, load(), noted)
    episodes = enumerate(episodes_of(settings, noted))

    def build(index: int) -> Built:
        for at, episode in episodes:
            noted.take()  # The main process meets these too.
            if at == index:
                return builder.build(episode)
        raise InputError(f"{settings.source} changed while it was read. Build it again with a new --out.")

    return build

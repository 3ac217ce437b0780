"""Opening a data set of any format that we read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from backtrack_agent.datasets.build.records import is_built, read_card
from backtrack_agent.datasets.episodes import Episode, Step
from backtrack_agent.datasets.files import find, split_named
from backtrack_agent.datasets.held_out import split_of_goal
from backtrack_agent.datasets.on_screen import check_on_screen
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import (
    aitz,
    auto_ui,
    droidbot,
    droidtask,
    explored,
    goals,
    jsonl,
    mobile3m,
    runs,
    seeclick,
    sphinx,
    tfrecords,
    virtual,
)
from backtrack_agent.errors import InputError
from backtrack_agent.screen.candidates import aim
from backtrack_agent.textfiles import expanded

_DEEPEST = 5
_DRAWN = "There is no task file, so tasks are drawn from the graph's paths, with rule-derived goals."


@dataclass(frozen=True)
class Format:
    name: str
    expected: str
    holds: Callable[[Path], bool]
    read: Callable[[Path, Problems], Iterator[Episode]]
    split_of: Callable[[Path], str] = lambda path: ""
    note: str = ""


FORMATS = (
    Format("sphinx", sphinx.EXPECTED, sphinx.holds, sphinx.read),
    Format("droidtask", droidtask.EXPECTED, droidtask.holds, droidtask.read),
    Format("droidbot", droidbot.EXPECTED, droidbot.holds, droidbot.read, note=_DRAWN),
    Format("map", explored.EXPECTED, explored.holds, explored.read, note=_DRAWN),
    Format("run", runs.EXPECTED, runs.holds, runs.read, note=runs.NOTE),
    Format("jsonl", jsonl.EXPECTED, jsonl.holds, jsonl.read),
    Format("auto-ui", auto_ui.EXPECTED, auto_ui.holds, auto_ui.read, lambda path: split_named(path.stem), auto_ui.NOTE),
    Format("tfrecord", tfrecords.EXPECTED, tfrecords.holds, tfrecords.read),
    Format("seeclick", seeclick.EXPECTED, seeclick.holds, seeclick.read, lambda path: split_named(path.stem)),
    Format("aitz", aitz.EXPECTED, aitz.holds, aitz.read, lambda path: split_named(path.parent.parent.name)),
    Format("mobile3m", mobile3m.EXPECTED, mobile3m.holds, mobile3m.read),
)


@dataclass(frozen=True)
class SourcePart:
    """One file or folder of a data set."""

    format: str
    name: str
    read: Callable[[Problems], Iterator[Episode]]
    split: str = ""
    """Where its name tells."""
    note: str = ""


@dataclass(frozen=True)
class Source:
    parts: tuple[SourcePart, ...]
    problems: Problems = field(default_factory=Problems)
    """Fills up as episodes are read."""

    @property
    def formats(self) -> list[str]:
        return list(dict.fromkeys(part.format for part in self.parts))

    @property
    def notes(self) -> list[str]:
        """What a user should know about this data."""
        return list(dict.fromkeys(part.note for part in self.parts if part.note))

    def episodes(self, splits: Sequence[str] | None = None, load_pages: bool = True) -> Iterator[Episode]:
        """Stream the sound episodes of some splits, or of all, in a fixed order.

        Where the data has no splits, an episode is in that of its goal, and "" among `splits` asks for all of them.
        With `load_pages`, an episode with a damaged tree or an action off the screen is skipped too, and every action
        has its target.
        """
        seen = set()
        for part in self.parts:
            if splits is not None and part.split and part.split not in splits:
                continue
            for episode in self._read(part):
                if splits is not None and not _is_in(episode, splits):
                    continue
                with self.problems.skipping(episode.key):
                    if episode.key in seen:
                        raise InputError("its id is used twice; the first is kept")
                    if not episode.goal.strip() or len({step.id for step in episode.steps}) < len(episode.steps):
                        raise InputError("it has no goal, or two steps with one id")
                    seen.add(episode.key)
                    if load_pages:
                        episode = replace(episode, steps=tuple(map(_loaded, episode.steps)))
                        check_on_screen(episode.steps)
                    yield episode

    def _read(self, part: SourcePart) -> Iterator[Episode]:
        with self.problems.skipping(part.name):
            yield from part.read(self.problems)


def _is_in(episode: Episode, splits: Sequence[str]) -> bool:
    return episode.split in splits or (not episode.split and split_of_goal(episode.goal) in splits)


def _loaded(step: Step) -> Step:
    page = step.page
    return replace(step, action=aim(step.action, page), load_page=lambda: page)


def open_source(where: str | Path, formats: Sequence[str] | None = None, tasks: Sequence[Path] = ()) -> Source:
    """Find the data at or below a path, of any format or only of those named. `tasks` are Mobile3M task files."""
    if where == virtual.NAME and (formats is None or virtual.NAME in formats):
        return Source((SourcePart(virtual.NAME, virtual.NAME, virtual.read, note=virtual.NOTE),))
    root = expanded(where).absolute()
    known = [kind for kind in FORMATS if formats is None or kind.name in formats]
    if missing := next((path for path in (root, *tasks) if not path.exists()), None):
        raise InputError(f"{missing} does not exist. Check the path.")
    # Only when it is named. Beside its maps, their drawn tasks would train on its held-out targets.
    if formats is None and goals.holds(root):
        episodes = goals.read(root)
        return Source((SourcePart(goals.NAME, root.name, lambda problems: iter(episodes)),))

    def format_of(path: Path) -> Format | None:
        return next((kind for kind in known if kind.holds(path)), None)

    paths = find(root.resolve() if root.is_dir() else root, lambda path: format_of(path) is not None, _DEEPEST)
    parts = tuple(_part(kind, path, tasks) for path in paths if (kind := format_of(path)))
    if not parts:
        if built := next(find(root, is_built, depth=1), None):
            counts = ", ".join(f"{split} {count:,}" for split, count in read_card(built).episodes.items())
            raise InputError(
                f"{built} is a built data set (episodes: {counts}), and this command reads source data. "
                "Name its source here, or give it as --data to `backtrack train` or `backtrack eval modules`."
            )
        expected = "; ".join(f"{kind.name}: {kind.expected}" for kind in known)
        raise InputError(f"{where} holds no data that this command reads. Unpack any archive. Expected {expected}.")
    return Source(parts)


def _part(kind: Format, path: Path, tasks: Sequence[Path]) -> SourcePart:
    if kind.name == "mobile3m":
        note = "" if tasks or mobile3m.task_files(path) else _DRAWN
        return SourcePart(kind.name, path.name, partial(mobile3m.read, path, tasks=tasks), note=note)
    return SourcePart(kind.name, path.name, partial(kind.read, path), kind.split_of(path), kind.note)

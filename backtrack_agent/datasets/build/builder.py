"""`backtrack data build`: walk every episode, keep each as it is finished, then join them into the three sets."""

import hashlib
import shutil
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import yaml

from backtrack_agent.datasets.build import parts, records
from backtrack_agent.datasets.build.folders import claimed
from backtrack_agent.datasets.build.labelling import EpisodeToBuild
from backtrack_agent.datasets.build.parts import Built, EpisodeRows, Models, Note, NotedProblems
from backtrack_agent.datasets.build.records import SETS, SPLITS, UNFINISHED, Basis, BuildSettings, Card, Record
from backtrack_agent.datasets.build.workers import side_by_side
from backtrack_agent.datasets.files import read_json
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.errors import InputError
from backtrack_agent.jsonlines import JsonLinesWriter, read_json_lines, writing_to
from backtrack_agent.models.protocol import Model
from backtrack_agent.textfiles import validate, write_atomically

# Episodes are kept in order. This many may wait for each worker, so that a long one holds up no other.
_AHEAD = 16

_Start = Callable[[int, EpisodeToBuild], Future[Built]]


def build(
    settings: BuildSettings,
    out: Path,
    generator: Model | None = None,
    guide: Model | None = None,
    report: Callable[[int], None] = lambda done: None,
) -> Card:
    """Build a data set, or finish one that was interrupted. `report` is told how many episodes are done."""
    noted = NotedProblems()
    episodes = parts.episodes_of(settings, noted)
    builder = parts.EpisodeBuilder(settings, out, (generator, guide), noted)

    def start(index: int, episode: EpisodeToBuild) -> Future[Built]:
        future: Future[Built] = Future()
        future.set_result(builder.build(episode))
        return future

    return _build(settings, out, episodes, noted, start, 0, report)


def build_with_workers(
    settings: BuildSettings,
    out: Path,
    load: Callable[[], Models],
    workers: int,
    report: Callable[[int], None] = lambda done: None,
) -> Card:
    """The files of `build`, made by that many processes. Each calls `load`, which must be picklable, for its models."""
    if workers == 1:
        return build(settings, out, *load(), report)
    noted = NotedProblems()
    episodes = parts.episodes_of(settings, noted)
    with side_by_side(workers, partial(parts.building_by_index, settings, out, load)) as submit:
        return _build(settings, out, episodes, noted, lambda index, _: submit(index), workers * _AHEAD, report)


def _build(
    settings: BuildSettings,
    out: Path,
    episodes: Iterator[EpisodeToBuild],
    noted: NotedProblems,
    start: _Start,
    ahead: int,
    report: Callable[[int], None],
) -> Card:
    with claimed(out, (records.CARD_FILE, UNFINISHED), "data set"):
        if (earlier := _earlier_settings(out)) not in (None, settings):
            raise InputError(
                f"{out} holds a data set with other settings ({_differences(earlier, settings)}). Choose another --out."
            )
        if (out / records.CARD_FILE).is_file():
            return records.read_card(out)
        write_atomically(out / UNFINISHED / "settings.json", settings.model_dump_json())
        with JsonLinesWriter(out / UNFINISHED / "episodes.jsonl") as journal:
            names, problems = _keep_in_order(journal, episodes, noted, start, ahead, report)
        if not names:
            shutil.rmtree(out / UNFINISHED)
            why = f" ({problems.named[0]})" if problems.named else ""
            raise InputError(f"{settings.source} holds no usable episode{why}. See `backtrack data inspect`.")
        with writing_to(out):
            # A worker that was stopped earlier may have been writing a page.
            for leftover in out.glob("pages/*/.*.partial"):
                leftover.unlink(missing_ok=True)
            card = _join((part for part in _read_parts(journal.path) if part.name in names), out, settings, problems)
        shutil.rmtree(out / UNFINISHED)
        return card


def _keep_in_order(
    journal: JsonLinesWriter,
    episodes: Iterator[EpisodeToBuild],
    noted: NotedProblems,
    start: _Start,
    ahead: int,
    report: Callable[[int], None],
) -> tuple[set[str], Problems]:
    """Add the episodes that the journal lacks. Gives the names of all that are usable, and the problems."""
    done = {part.name for part in _read_parts(journal.path)}
    names: set[str] = set()
    problems = Problems()
    waiting: deque[tuple[str, list[Note], Future[Built] | None]] = deque()

    def keep(leave: int) -> None:
        while waiting:
            name, met_before, future = waiting[0]
            if future and not future.done() and len(waiting) <= leave:
                return
            waiting.popleft()
            part, met_within = future.result() if future else (None, [])
            parts.add_notes(problems, met_before + met_within)
            if part:
                journal.append(part.model_dump())
                done.add(name)
            if name in done:
                names.add(name)
            report(len(names))

    for index, episode in enumerate(episodes):
        name = parts.name_of(episode)
        if any(name == other for other, _, _ in waiting):
            # A second episode of one name is built only if the first fails.
            keep(0)
        met = noted.take()
        waiting.append((name, met, None if name in done else start(index, episode)))
        keep(ahead)
    keep(0)
    parts.add_notes(problems, noted.take())
    return names, problems


def _read_parts(path: Path) -> Iterator[EpisodeRows]:
    return read_json_lines(path, EpisodeRows.model_validate, "an episode")


def _earlier_settings(out: Path) -> BuildSettings | None:
    if (out / records.CARD_FILE).is_file():
        return records.read_card(out).settings
    path = out / UNFINISHED / "settings.json"
    return validate(BuildSettings, read_json(path), str(path)) if path.is_file() else None


def _differences(earlier: BuildSettings | None, settings: BuildSettings) -> str:
    return ", ".join(f"{key}: {value}" for key, value in earlier or () if getattr(settings, key) != value)


def _join(built: Iterable[EpisodeRows], out: Path, settings: BuildSettings, problems: Problems) -> Card:
    rows = {name: dict.fromkeys(SPLITS, 0) for name in SETS}
    episodes = dict.fromkeys(SPLITS, 0)
    labels: Counter[Basis] = Counter()
    digest = hashlib.sha256()
    with ExitStack() as stack:
        for name in SETS:
            (out / name).mkdir(exist_ok=True)
        files = {(n, s): stack.enter_context(records.rows_file(out, n, s).open("wb")) for n in SETS for s in SPLITS}
        for part in built:
            episodes[part.split] += 1
            labels.update(part.labels)
            for name, lines in part.lines.items():
                content = "".join(f"{line}\n" for line in lines).encode("utf-8")
                files[name, part.split].write(content)
                digest.update(content)
                rows[name][part.split] += len(lines)
    card = Card(
        settings=settings,
        rows=rows,
        episodes=episodes,
        labels=dict(sorted(labels.items())),
        digest=digest.hexdigest(),
        skipped=problems.count,
        problems=tuple(problems.named),
    )
    write_atomically(out / "README.md", _readme(card))
    write_atomically(out / records.CARD_FILE, card.model_dump_json(indent=2) + "\n")
    return card


def _readme(card: Card) -> str:
    """A Hugging Face data set card: its header lets `datasets.load_dataset(FOLDER, SET)` find and type the rows."""
    configs, features = [], []
    for name, kind in SETS.items():
        files = [{"split": split, "path": f"{name}/{split}.jsonl"} for split in SPLITS if card.rows[name][split]]
        if files:
            configs.append({"config_name": name, "data_files": files})
            features.append({"config_name": name, "features": [_feature(kind, key) for key in kind.model_fields]})
    header = yaml.safe_dump({"configs": configs, "dataset_info": features}, sort_keys=False)
    table = "".join(f"| `{basis}` | {count} | {records.BASES[basis]} |\n" for basis, count in card.labels.items())
    return (
        f"---\n{header}---\n# Backtracking data set\n\nMade by `backtrack data build`; `dataset.json` has its options. "
        "Every label is derived by rule from the source's own actions. A row's `basis` says how.\n\n"
        f"| `basis` | Judgments | Meaning |\n|---|---|---|\n{table}"
    )


def _feature(kind: type[Record], key: str) -> dict[str, str]:
    annotation = kind.model_fields[key].annotation
    if annotation == list[str]:
        return {"name": key, "list": "string"}
    return {"name": key, "dtype": "bool" if annotation is bool else "string"}

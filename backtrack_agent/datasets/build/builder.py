"""`backtrack data build`: walk every episode, keep each as it is finished, then join them into the three sets."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from random import Random

import yaml

from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.judger import ModelJudger, trained_outcome
from backtrack_agent.datasets.build import records
from backtrack_agent.datasets.build.folders import claimed
from backtrack_agent.datasets.build.labelling import EpisodeToBuild
from backtrack_agent.datasets.build.pages import PageStore
from backtrack_agent.datasets.build.records import SETS, SPLITS, UNFINISHED, Basis, BuildSettings, Card, Record, Split
from backtrack_agent.datasets.build.rows import RowWriter
from backtrack_agent.datasets.build.walking import walk
from backtrack_agent.datasets.files import read_json
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.errors import InputError, PageError
from backtrack_agent.jsonlines import JsonLinesWriter, read_json_lines, writing_to
from backtrack_agent.models.protocol import Model
from backtrack_agent.prompting.recorded_steps import RecordedSteps
from backtrack_agent.textfiles import validate, write_atomically

VIRTUAL = "virtual"


class _EpisodeRows(Record):
    """One episode's rows, as lines."""

    name: str
    split: Split
    lines: dict[str, list[str]]
    labels: dict[Basis, int]


def build(
    settings: BuildSettings,
    out: Path,
    generator: Model | None = None,
    guide: Model | None = None,
    report: Callable[[int], None] = lambda done: None,
) -> Card:
    """Build a data set, or finish one that was interrupted. `report` is told how many episodes are done."""
    problems = Problems()
    episodes = _episodes(settings, problems)
    with claimed(out, (records.CARD_FILE, UNFINISHED), "data set"):
        if (earlier := _earlier_settings(out)) not in (None, settings):
            raise InputError(
                f"{out} holds a data set with other settings ({_differences(earlier, settings)}). Choose another --out."
            )
        if (out / records.CARD_FILE).is_file():
            return records.read_card(out)
        write_atomically(out / UNFINISHED / "settings.json", settings.model_dump_json())
        writer = RowWriter(settings, PageStore(out, settings.picture_side), guide)
        names: set[str] = set()
        with JsonLinesWriter(out / UNFINISHED / "episodes.jsonl") as journal:
            done = {part.name for part in _read_parts(journal.path)}
            for episode in episodes:
                name = hashlib.sha256(episode.key.encode("utf-8", "replace")).hexdigest()[:16]
                try:
                    if name not in done and name not in names:
                        part = _kept_by_0_1_0(out, name) or _part(episode, name, settings, writer, generator)
                        journal.append(part.model_dump())
                    names.add(name)
                except PageError as error:
                    problems.add(episode.key, str(error))
                report(len(names))
        if not names:
            shutil.rmtree(out / UNFINISHED)
            why = f" ({problems.named[0]})" if problems.named else ""
            raise InputError(f"{settings.source} holds no usable episode{why}. See `backtrack data inspect`.")
        with writing_to(out):
            card = _join((part for part in _read_parts(journal.path) if part.name in names), out, settings, problems)
        shutil.rmtree(out / UNFINISHED)
        return card


def _episodes(settings: BuildSettings, problems: Problems) -> Iterator[EpisodeToBuild]:
    if settings.source == VIRTUAL:
        from backtrack_agent.datasets.build.virtual import virtual_episodes

        return virtual_episodes(settings)
    if settings.favored or settings.varied:
        raise InputError("Only the virtual phone has task templates. Leave out --favor and --varied.")
    from backtrack_agent.datasets.build.recorded import recorded_episodes

    return recorded_episodes(settings, problems)


def _read_parts(path: Path) -> Iterator[_EpisodeRows]:
    return read_json_lines(path, _EpisodeRows.model_validate, "an episode")


def _kept_by_0_1_0(out: Path, name: str) -> _EpisodeRows | None:
    """That version keeps each finished episode of an interrupted build in a file of its own."""
    path = out / UNFINISHED / f"{name}.json"
    return validate(_EpisodeRows, {**read_json(path), "name": name}, str(path)) if path.is_file() else None


def _earlier_settings(out: Path) -> BuildSettings | None:
    if (out / records.CARD_FILE).is_file():
        return records.read_card(out).settings
    path = out / UNFINISHED / "settings.json"
    return validate(BuildSettings, read_json(path), str(path)) if path.is_file() else None


def _differences(earlier: BuildSettings | None, settings: BuildSettings) -> str:
    return ", ".join(f"{key}: {value}" for key, value in earlier or () if getattr(settings, key) != value)


def _part(
    episode: EpisodeToBuild, name: str, settings: BuildSettings, writer: RowWriter, model: Model | None
) -> _EpisodeRows:
    # Each episode has a generator of its own, so that a resumed build draws what an unbroken one does.
    random = Random(f"{settings.seed} {name}")
    generator = ModelGenerator(model) if model else None
    judger = ModelJudger(model) if model and trained_outcome(model) else None
    decisions = walk(episode.start(), settings, generator, random, episode.split, judger, RecordedSteps.of(model))
    rows = [row for at, d in enumerate(decisions) for row in writer.rows(d, f"{name}-{at}", episode.group, random)]
    lines = {key: [row.model_dump_json() for row in rows if type(row) is kind] for key, kind in SETS.items()}
    labels = Counter(row.basis for row in rows if type(row) is records.JudgmentRow)
    return _EpisodeRows(name=name, split=episode.split, lines=lines, labels=labels)


def _join(parts: Iterable[_EpisodeRows], out: Path, settings: BuildSettings, problems: Problems) -> Card:
    rows = {name: dict.fromkeys(SPLITS, 0) for name in SETS}
    episodes = dict.fromkeys(SPLITS, 0)
    labels: Counter[Basis] = Counter()
    digest = hashlib.sha256()
    with ExitStack() as stack:
        for name in SETS:
            (out / name).mkdir(exist_ok=True)
        files = {(n, s): stack.enter_context(records.rows_file(out, n, s).open("wb")) for n in SETS for s in SPLITS}
        for part in parts:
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

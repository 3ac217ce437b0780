"""What an offline evaluation is asked and what it gives, and the whole of one that scores a file."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.sources import Source, open_source
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.evaluate.journal import Journal, read_results
from backtrack_agent.evaluate.offline.benchmarks import Benchmark
from backtrack_agent.evaluate.offline.comparison import Marks, differences, marks_of, read_marks
from backtrack_agent.evaluate.offline.predictions import Predictions
from backtrack_agent.evaluate.offline.results import EpisodeResult, check_same_episode
from backtrack_agent.evaluate.offline.summary import Summary
from backtrack_agent.evaluate.statistics import Estimate


@dataclass(frozen=True)
class Request:
    benchmark: Benchmark
    data: str
    tasks: Sequence[Path] = ()
    split: str | None = None
    """`all` or a split's name. By default, the test split and whatever has no split."""
    limit: int | None = None
    against: Path | None = None
    """An earlier evaluation's folder."""
    seed: int = 0


@dataclass
class Outcome:
    request: Request
    source: Source
    summary: Summary
    config: AgentConfig | None = None
    models: dict[str, str] = field(default_factory=dict)
    prediction_problems: dict[str, Problems] = field(default_factory=dict)
    differences: dict[str, Estimate | None] = field(default_factory=dict)


class Evaluation:
    """Checks the request before anything slow is begun."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.source = open_source(request.data, request.benchmark.formats, request.tasks)
        self.splits = _splits(request.split, self.source)
        self._theirs = read_marks(request.against, request.benchmark.name) if request.against else None
        self._ours: dict[str, Marks] = {}
        self._summary = Summary(request.benchmark)

    def episodes(self, load_pages: bool) -> Iterator[Episode]:
        return islice(self.source.episodes(self.splits, load_pages), self.request.limit)

    def settings(self) -> dict[str, object]:
        """What must stay the same for results to be added to earlier ones. The limit may change."""
        data, tasks = Path(self.request.data).resolve(), [task.name for task in self.request.tasks]
        return {"benchmark": self.request.benchmark.name, "data": data.name, "tasks": tasks, "split": self.splits}

    def add(self, result: EpisodeResult) -> None:
        self._summary.add(result)
        if self._theirs is not None and not result.failure:
            self._ours[result.key] = marks_of(result)
            if self.request.against and (theirs := self._theirs.get(result.key)):
                check_same_episode(result.key, result.stamp, theirs.stamp, self.request.against)

    def outcome(self) -> Outcome:
        if not self._summary.overall().episodes:
            reason = next(iter((*self._summary.unscored, *self.source.problems.named)), None)
            advice = f"The first problem: {reason}" if reason else "Try --split all."
            error = ModelError if reason and ": model: " in reason else InputError
            raise error(f"No episode of {self.request.data} could be scored. {advice}")
        gains = differences(self._ours, self._theirs, self.request.seed) if self._theirs is not None else {}
        return Outcome(self.request, self.source, self._summary, differences=gains)


def _splits(asked: str | None, source: Source) -> list[str] | None:
    if asked is not None:
        asked = "val" if asked == "validation" else asked
        if asked not in ("train", "val", "test", "all"):
            raise InputError(f"Unknown split {asked!r}. Use train, val, test or all.")
        return None if asked == "all" else [asked]
    named = {part.split for part in source.parts}
    # Somebody who names one file means that file, whatever its split.
    return list(named) if len(named) == 1 and "" not in named else ["test", ""]


def stored_stamps(journal: Journal[EpisodeResult]) -> dict[str, int]:
    """Of the episodes that had been scored when the journal was opened."""
    return {row.key: row.stamp for row in read_results(journal.folder, EpisodeResult) if row.key in journal.done}


def score_predictions(request: Request, path: Path, folder: Path | None = None) -> Outcome:
    evaluation = Evaluation(request)
    predictions = Predictions(path, request.benchmark)
    settings = {**evaluation.settings(), "predictions": predictions.digest}
    with Journal(folder, EpisodeResult, settings) if folder else nullcontext() as journal:
        stamps = stored_stamps(journal) if journal else {}
        for episode in evaluation.episodes(load_pages=False):
            result = None
            with evaluation.source.problems.skipping(episode.key):
                result = predictions.score(episode)
            if result is None:
                continue
            evaluation.add(result)
            if journal and result.key in stamps:
                check_same_episode(result.key, result.stamp, stamps[result.key], journal.folder)
            elif journal:
                journal.add(result)
    outcome = evaluation.outcome()
    outcome.prediction_problems = {
        "missing": predictions.missing,
        "unreadable": predictions.unreadable,
        "duplicate": predictions.duplicates,
        "unknown": predictions.unknown(all_episodes_were_read=outcome.summary.overall().episodes != request.limit),
    }
    return outcome

"""An offline evaluation, of the agent or of a file of predictions."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.team import Team, build_team
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.held_out import fingerprint, split_of_goal, trained_goals
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.sources import Source, open_source
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.failures import nothing_scored
from backtrack_agent.evaluate.journal import check_stamp, holds_evaluation, read_settings
from backtrack_agent.evaluate.offline.agent_scoring import AgentScorer
from backtrack_agent.evaluate.offline.benchmarks import Benchmark
from backtrack_agent.evaluate.offline.comparison import differences, marks_of, read_marks
from backtrack_agent.evaluate.offline.predictions import Predictions
from backtrack_agent.evaluate.offline.results import EpisodeResult, blank_result
from backtrack_agent.evaluate.offline.summary import EpisodeTotals
from backtrack_agent.evaluate.provenance import agent_settings, model_folders
from backtrack_agent.evaluate.runner import Evaluation, Progress, quiet, run_evaluation
from backtrack_agent.evaluate.statistics import Estimate
from backtrack_agent.evaluate.workers import Shard

_TEST_AND_UNSPLIT = ["test", ""]


@dataclass(frozen=True)
class OfflineRequest:
    benchmark: Benchmark
    data: str
    tasks: Sequence[Path] = ()
    split: str | None = None
    """`all` or a split's name. By default the test split, and what has no split unless the benchmark holds out."""
    limit: int | None = None
    against: Path | None = None
    """An earlier evaluation's folder."""
    seed: int = 0


@dataclass
class Overlap:
    """Counts of scored episodes that are not held out."""

    trained_on: int = 0
    """A model's folder records their goal."""
    in_training_split: int = 0


@dataclass
class OfflineResults:
    request: OfflineRequest
    source: Source
    summary: EpisodeTotals
    config: AgentConfig | None = None
    models: dict[str, str] = field(default_factory=dict)
    prediction_problems: dict[str, Problems] = field(default_factory=dict)
    differences: dict[str, Estimate | None] = field(default_factory=dict)
    overlap: Overlap = field(default_factory=Overlap)


class _RequestedEpisodes:
    """The episodes asked for. It checks the request before anything slow is begun."""

    def __init__(self, request: OfflineRequest, for_agent_in: Path | None = None) -> None:
        self.request = request
        self.source = open_source(request.data, request.benchmark.formats, request.tasks)
        self.splits = _splits(request.split, self.source)
        if request.split is None and request.benchmark.holds_out and for_agent_in and "" in (self.splits or ()):
            self.splits = _default_splits(self.source, for_agent_in)
        self._theirs = read_marks(request.against, request.benchmark.name) if request.against else {}

    def episodes(self, load_pages: bool) -> Iterator[Episode]:
        return islice(self.source.episodes(self.splits, load_pages), self.request.limit)

    def settings(self) -> dict[str, object]:
        """What must stay the same for results to be added to earlier ones. The limit may change."""
        data, tasks = Path(self.request.data).resolve(), [task.name for task in self.request.tasks]
        return {"benchmark": self.request.benchmark.name, "data": data.name, "tasks": tasks, "split": self.splits}

    def outcome(self, results: Iterable[EpisodeResult], trained: Collection[str] = ()) -> OfflineResults:
        summary, ours = EpisodeTotals(self.request.benchmark), {}
        overlap = Overlap()
        for result in results:
            summary.add(result)
            if not result.failure:
                overlap.trained_on += fingerprint(result.goal) in trained
                overlap.in_training_split += (result.split or split_of_goal(result.goal)) == "train"
            if self.request.against and not result.failure and (theirs := self._theirs.get(result.key)):
                check_stamp(result, theirs.stamp, self.request.against)
                ours[result.key] = marks_of(result)
        summary.unscored.sort(key=lambda result: result.key)
        if not summary.overall().episodes:
            if summary.unscored:
                raise nothing_scored(summary.unscored[0])
            advice = f"The first problem: {named[0]}" if (named := self.source.problems.named) else "Try --split all."
            raise InputError(f"No episode of {self.request.data} could be scored. {advice}")
        gains = differences(ours, self._theirs, self.request.seed) if self.request.against else {}
        return OfflineResults(self.request, self.source, summary, differences=gains, overlap=overlap)


def _splits(asked: str | None, source: Source) -> list[str] | None:
    if asked is not None:
        asked = "val" if asked == "validation" else asked
        if asked not in ("train", "val", "test", "all"):
            raise InputError(f"Unknown split {asked!r}. Use train, val, test or all.")
        return None if asked == "all" else [asked]
    named = {part.split for part in source.parts}
    # Somebody who names one file means that file, whatever its split.
    return list(named) if len(named) == 1 and "" not in named else _TEST_AND_UNSPLIT


def _default_splits(source: Source, folder: Path) -> list[str]:
    """The test split. All tasks if it is empty, or if the folder was begun on all, as 0.1.0 scored them."""
    if holds_evaluation(folder) and read_settings(folder).get("split") == _TEST_AND_UNSPLIT:
        return _TEST_AND_UNSPLIT
    has_test = next(replace(source, problems=Problems()).episodes(["test"], load_pages=False), None)
    return ["test"] if has_test else _TEST_AND_UNSPLIT


def score_agent(
    request: OfflineRequest,
    config: AgentConfig,
    folder: Path,
    *,
    workers: int = 1,
    shard: Shard | None = None,
    make_team: Callable[[AgentConfig], Team] = build_team,
    progress: Progress = quiet,
) -> OfflineResults | None:
    """Score this shard's episodes that `folder` lacks. The first shard waits for the others and gives the outcome."""
    data = _RequestedEpisodes(request, folder)
    # On a graph a snapshot costs nothing, and is how the paper returns to an earlier page.
    config = config.updated({"recovery": {"snapshots": True}})
    teams = [make_team(config) for _ in range(workers)]
    evaluation = Evaluation(
        {**data.settings(), **agent_settings(config)},
        EpisodeResult,
        data.episodes(load_pages=True),
        blank_result,
        lambda number: nullcontext(AgentScorer(request.benchmark, teams[number], config, folder).score),
        workers,
        lambda result: "{}: {} of {} steps right".format(result.key, *marks_of(result)),
    )
    results = run_evaluation(evaluation, folder, progress, shard)
    if shard and shard.index:
        return None
    outcome = data.outcome(results, {goal for model in model_folders(config) for goal in trained_goals(model)})
    return replace(outcome, config=config, models={role: model.name for role, model in teams[0].models})


def score_predictions(request: OfflineRequest, path: Path, folder: Path | None = None) -> OfflineResults:
    data, predictions = _RequestedEpisodes(request), Predictions(path, request.benchmark)

    def scored() -> Iterator[EpisodeResult]:
        for episode in data.episodes(load_pages=False):
            with data.source.problems.skipping(episode.key):
                yield predictions.score(episode)

    results = scored()
    if folder:
        # Scoring is quick, and finds the file's problems, so every episode is scored again. The runner only stores.
        settings = {**data.settings(), "predictions": predictions.digest}
        evaluation = Evaluation(settings, EpisodeResult, results, lambda row: row, lambda _: nullcontext(lambda r: r))
        results = run_evaluation(evaluation, folder)
    outcome = data.outcome(results)
    outcome.prediction_problems = {
        "missing": predictions.missing,
        "unreadable": predictions.unreadable,
        "duplicate": predictions.duplicates,
        "unknown": predictions.unknown(all_episodes_were_read=outcome.summary.overall().episodes != request.limit),
    }
    return outcome

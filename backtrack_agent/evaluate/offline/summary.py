"""Adding episodes up, one at a time, so that a large evaluation never holds them all."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from backtrack_agent.evaluate.offline.benchmarks import Benchmark
from backtrack_agent.evaluate.offline.results import EpisodeResult, MarkedStep, Walk
from backtrack_agent.evaluate.report import FailedCase
from backtrack_agent.evaluate.statistics import Estimate, clustered_rate, wilson
from backtrack_agent.runs.events import Effort

_MOST_FAILED = 200
_Test = Callable[[MarkedStep], object]
# Each is the share of steps that pass the first test, among those that pass the second.
_BACKTRACKING: dict[str, tuple[_Test, _Test]] = {
    "first_proposal_accuracy": (lambda s: s.first_right, lambda s: True),
    "detection_precision": (lambda s: not s.first_right, lambda s: s.first_rejected),
    "detection_recall": (lambda s: s.first_rejected, lambda s: not s.first_right),
    "word_overlap_precision": (lambda s: not s.first_right, lambda s: not s.first_overlap),
    "word_overlap_recall": (lambda s: not s.first_overlap, lambda s: not s.first_right),
    "detected_errors_repaired": (lambda s: s.right[0], lambda s: s.first_rejected and not s.first_right),
    "right_actions_spoiled": (lambda s: not s.right[0], lambda s: s.first_right),
}


@dataclass(frozen=True)
class Scores:
    episodes: int
    steps: int
    step_accuracy: dict[str, Estimate | None]
    """By measure."""
    task_accuracy: dict[str, Estimate | None]
    task_success: Estimate | None


@dataclass
class _Tally:
    rights: defaultdict[str, Counter[tuple[int, int]]] = field(default_factory=lambda: defaultdict(Counter))
    """For each measure, how many episodes had each pair of (right steps, steps)."""
    successes: Counter[bool] = field(default_factory=Counter)

    def add(self, measures: tuple[str, ...], steps: list[MarkedStep], walk: Walk | None = None) -> None:
        for index, measure in enumerate(measures):
            self.rights[measure][sum(step.right[index] for step in steps), len(steps)] += 1
        if walk is not None:
            self.successes[walk.success] += 1

    def scores(self) -> Scores:
        episodes = {measure: sorted(counts.elements()) for measure, counts in self.rights.items()}
        any_measure = next(iter(episodes.values()), [])
        return Scores(
            len(any_measure),
            sum(steps for _, steps in any_measure),
            {measure: clustered_rate(pairs) for measure, pairs in episodes.items()},
            {measure: wilson(sum(a == b for a, b in pairs), len(pairs)) for measure, pairs in episodes.items()},
            wilson(self.successes[True], self.successes.total()),
        )


class EpisodeTotals:
    def __init__(self, benchmark: Benchmark) -> None:
        self.benchmark = benchmark
        self.failed: list[FailedCase] = []
        """The first few episodes that had a wrong step or missed their goal."""
        self.unscored: list[EpisodeResult] = []
        self.counts: Counter[str] = Counter()
        self._overall = _Tally()
        self._groups: defaultdict[str, _Tally] = defaultdict(_Tally)
        self._kinds: defaultdict[str, _Tally] = defaultdict(_Tally)
        self._backtracking: defaultdict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
        self._efforts: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))

    def add(self, result: EpisodeResult) -> None:
        if result.failure:
            self.unscored.append(result)
            return
        for tally in (self._overall, self._groups[result.group]):
            tally.add(self.benchmark.measures, list(result.steps), result.walk)
        for kind in {step.kind for step in result.steps}:
            self._kinds[kind].add(self.benchmark.measures, [step for step in result.steps if step.kind == kind])
        self._count_steps(result.steps)
        self._spend("steps", result.effort)
        self.counts["unwalkable"] += result.unwalkable
        if walk := result.walk:
            self.counts.update(walks=1, visited_goal=walk.visited_goal, not_recorded=walk.not_recorded)
            self.counts["false_finishes"] += walk.finished and not walk.success
            self._spend("walks", walk.effort)
        if len(self.failed) < _MOST_FAILED and (what := _what_went_wrong(result)):
            self.failed.append(FailedCase(result.key, result.goal, what, walk.report if walk else ""))

    def _count_steps(self, steps: Sequence[MarkedStep]) -> None:
        self.counts.update(step.absent for step in steps if step.absent)
        if proposed := [step for step in steps if step.first_right is not None]:
            for name, (hit, among) in _BACKTRACKING.items():
                hits = [bool(hit(step)) for step in proposed if among(step)]
                self._backtracking[name][sum(hits), len(hits)] += 1

    def _spend(self, on: str, effort: Effort) -> None:
        if effort.model_calls:
            for name, amount in effort:
                self._efforts[on][name] += amount

    def overall(self) -> Scores:
        return self._overall.scores()

    def by_group(self) -> dict[str, Scores]:
        return {name: self._groups[name].scores() for name in sorted(self._groups)}

    def by_action(self) -> dict[str, Scores]:
        return {name: self._kinds[name].scores() for name in sorted(self._kinds)}

    def headline(self, measure: str) -> tuple[float, float]:
        """Step and task accuracy."""
        parts = list(self.by_group().values()) if self.benchmark.mean_of_subsets else [self.overall()]
        steps = fmean(rate.value for part in parts if (rate := part.step_accuracy[measure]))
        return steps, fmean(rate.value for part in parts if (rate := part.task_accuracy[measure]))

    def backtracking(self) -> dict[str, Estimate | None]:
        """What the checks and the reflections did to the generator's first proposals. Empty where no model ran."""
        return {name: clustered_rate(sorted(pairs.elements())) for name, pairs in self._backtracking.items()}

    def walks(self) -> dict[str, Estimate | None]:
        walks = self.counts["walks"]
        if not walks:
            return {}
        rates = {name: wilson(self.counts[name], walks) for name in ("visited_goal", "false_finishes")}
        return {"task_success": self.overall().task_success, **rates}

    def effort(self) -> dict[str, dict[str, float]]:
        """Totals, for the gold steps and for the walks."""
        return {on: {name: round(total, 2) for name, total in totals.items()} for on, totals in self._efforts.items()}


def _what_went_wrong(result: EpisodeResult) -> str:
    wrong = [step for step in result.steps if not step.right[0]]
    said = (
        [f"{len(wrong)} of {len(result.steps)} steps wrong. Step {wrong[0].id}: {wrong[0].mistake}."] if wrong else []
    )
    if result.walk and not result.walk.success:
        said.append(f"The walk missed the goal page{f' ({result.walk.status})' if result.walk.status else ''}.")
    return " ".join(said)

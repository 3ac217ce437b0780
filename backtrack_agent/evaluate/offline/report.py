"""An offline evaluation's outcome as JSON, as tables and as a page."""

from backtrack_agent.evaluate.failures import counted
from backtrack_agent.evaluate.offline.evaluation import OfflineResults
from backtrack_agent.evaluate.offline.summary import Scores
from backtrack_agent.evaluate.provenance import public_config, public_name
from backtrack_agent.evaluate.report import Cell, Report, Table
from backtrack_agent.evaluate.statistics import Estimate

_PREDICTION_PROBLEMS = {
    "missing": "Missing predictions, counted as wrong",
    "unreadable": "Unreadable predictions, counted as wrong",
    "duplicate": "Duplicate predictions, of which the first was kept",
    "unknown": "Predictions with unknown ids, left out",
}


def offline_report(outcome: OfflineResults) -> Report:
    request, summary, problems = outcome.request, outcome.summary, outcome.source.problems
    overall = summary.overall()
    headlines = {measure: summary.headline(measure) for measure in request.benchmark.measures}
    step_accuracy, task_accuracy = headlines[request.benchmark.measures[0]]
    figures = {
        "step_accuracy": step_accuracy,
        "task_accuracy": task_accuracy,
        "task_success": overall.task_success.value if overall.task_success else None,
        "episodes": overall.episodes,
        "steps": overall.steps,
        "measures": {name: {"step_accuracy": step, "task_accuracy": task} for name, (step, task) in headlines.items()},
        "overall": overall,
        "by_subset": summary.by_group(),
        "by_action": {name: scores.step_accuracy for name, scores in summary.by_action().items()},
        "walks": {**summary.walks(), **{name: summary.counts[name] for name in ("not_recorded", "unwalkable")}},
        "backtracking": summary.backtracking(),
        "effort": summary.effort(),
        "difference": outcome.differences,
        "not_held_out": vars(outcome.overlap),
        "unreadable_steps": summary.counts["unreadable"],
        "predictions": outcome.prediction_problems,
        "skipped": problems,
        "published": [
            dict(zip(("system", "measure", "value"), row, strict=True)) for row in request.benchmark.published
        ],
    }
    data = public_name(request.data)
    setup = {
        "data": {"name": data, "formats": outcome.source.formats, "split": request.split, "limit": request.limit},
        "models": {role: public_name(name) for role, name in outcome.models.items()},
        "config": public_config(outcome.config) if outcome.config else None,
        "seed": request.seed,
    }
    title = f"backtrack eval {request.benchmark.name}: {data}"
    parts = _tables(outcome), _notes(outcome), summary.unscored, summary.failed, _published_table(outcome)
    return Report(request.benchmark.name, title, figures, setup, *parts)


def _notes(outcome: OfflineResults) -> list[str]:
    summary, skipped = outcome.summary, outcome.source.problems
    listed = [(_PREDICTION_PROBLEMS[name], p.count, p.named) for name, p in outcome.prediction_problems.items()]
    listed.append(("Records of the data that were skipped", skipped.count, skipped.named))
    said = [counted(what, count, named) for what, count, named in listed if count]
    if count := outcome.overlap.trained_on:
        said.insert(
            0, f"NOT HELD OUT: the model was trained or calibrated on the goals of {count:,} of these episodes."
        )
    elif (count := outcome.overlap.in_training_split) and outcome.request.benchmark.holds_out:
        said.append(
            f"`backtrack data build` trains on {count:,} of these episodes. For a model trained so, use --split test."
        )
    if outcome.config and (count := summary.counts["unreadable"]):
        said.append(f"Steps with no readable action from the model, counted as wrong: {count:,}.")
    if count := summary.counts["unwalkable"]:
        said.append(f"Episodes left out of task success, as their graph lacks part of the gold route: {count:,}.")
    if count := summary.counts["not_recorded"]:
        said.append(f"Actions of the walks that had no recorded outcome, and left the page as it was: {count:,}.")
    if summary.counts["walks"] and not outcome.config:
        said.append("Task success here replays the file's predictions in order, since the system itself was not run.")
    return [*said, *outcome.source.notes]


def _tables(outcome: OfflineResults) -> list[Table]:
    summary, benchmark = outcome.summary, outcome.request.benchmark
    groups = summary.by_group()
    groups = (
        {**groups, "pooled" if benchmark.mean_of_subsets else "overall": summary.overall()}
        if len(groups) > 1
        else groups
    )
    steps: list[list[Cell]] = [[name, s.steps, *s.step_accuracy.values()] for name, s in groups.items()]
    tasks: list[list[Cell]] = [[name, s.episodes, *s.task_accuracy.values()] for name, s in groups.items()]
    if benchmark.mean_of_subsets and len(groups) > 1:
        means = zip(*map(summary.headline, benchmark.measures), strict=True)
        for rows, values in zip((steps, tasks), means, strict=True):
            rows.append([f"mean of {len(groups) - 1}", None, *(f"{value:.1%}" for value in values)])
    by_action: list[list[Cell]] = [
        [kind, s.steps, *s.step_accuracy.values()] for kind, s in summary.by_action().items()
    ]
    group = "Subset" if benchmark.mean_of_subsets else "App"
    return [
        Table("Step accuracy, on the gold history", (group, "Steps", *benchmark.measures), steps),
        Table("Task accuracy: every step right", (group, "Tasks", *benchmark.measures), tasks),
        Table("Step accuracy by gold action", ("Action", "Steps", *benchmark.measures), by_action),
        _success_table(groups),
        _rates("Walks", {name: rate for name, rate in summary.walks().items() if name != "task_success"}),
        _rates("Backtracking, on the gold steps", summary.backtracking()),
        _effort_table(summary.effort()),
        _rates("This evaluation minus the other, paired by episode", outcome.differences, signed=True),
    ]


def _success_table(groups: dict[str, Scores]) -> Table:
    rows = [(name, s.task_success.count, s.task_success) for name, s in groups.items() if s.task_success]
    return Table("Task success, by walking the graph", ("App", "Walks", "ended on the goal page"), rows)


def _rates(title: str, rates: dict[str, Estimate | None], signed: bool = False) -> Table:
    rows = [(name.replace("_", " "), rate.count if rate else 0, rate) for name, rate in rates.items()]
    return Table(title, ("Measure", "Cases", "Difference" if signed else "Rate"), rows, signed=signed)


def _effort_table(effort: dict[str, dict[str, float]]) -> Table:
    names = ("actions", "model_calls", "prompt_tokens", "reply_tokens", "seconds")
    rows: list[list[Cell]] = [[on, *(round(totals[name]) for name in names)] for on, totals in effort.items()]
    return Table("Effort in all", ("On", *(name.replace("_", " ") for name in names)), rows)


def _published_table(outcome: OfflineResults) -> Table | None:
    rows = [(system, measure, f"{value:.2%}") for system, measure, value in outcome.request.benchmark.published]
    note = "Cited, not measured here. Their splits and thresholds differ from ours, so they do not compare exactly."
    return Table("Published by others", ("System", "Measure", "Figure"), rows, note) if rows else None

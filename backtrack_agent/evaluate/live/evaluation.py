"""Running each task in each arm, and scoring the run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from operator import attrgetter
from pathlib import Path

from backtrack_agent.agent.agent import Agent
from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.roles import Judger
from backtrack_agent.agent.team import Team, build_team
from backtrack_agent.datasets.app_maps import atlas_for
from backtrack_agent.evaluate.failures import JudgeFailed, raise_if_outage
from backtrack_agent.evaluate.journal import Arrivals, Journal, file_name_for, read_results
from backtrack_agent.evaluate.judging import load_blind_judger
from backtrack_agent.evaluate.live.arms import Arm, arm_of, budgeted
from backtrack_agent.evaluate.live.cases import Stage, TaskCase, TaskSuite, Verdict
from backtrack_agent.evaluate.live.referee import Referee
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.provenance import agent_settings, public_name
from backtrack_agent.evaluate.runner import Evaluation, Progress, quiet, run_evaluation
from backtrack_agent.evaluate.workers import Shard
from backtrack_agent.runs.report.writer import write_report

BENCHMARK = "tasks"
TREE = "view tree setting"


@dataclass(frozen=True)
class Plan:
    suite: TaskSuite
    config: AgentConfig
    arms: tuple[str, ...]
    workers: int = 1
    blind_judger: str | None = None
    """A baseline's folder. It is asked after each run about the actions that the judger scored."""
    own_budgets: bool = False
    """Each task is allowed its stage's actions, in place of the config's."""

    def settings(self) -> dict[str, object]:
        """The number of tasks and the arms are not among them, so both can be added to on resuming."""
        return {
            "benchmark": BENCHMARK,
            "task list": self.suite.identity,
            "budget": None if self.own_budgets else self.config.limits.actions,
            **({} if self.suite.tree is None else {TREE: self.suite.tree}),
            **agent_settings(self.config, self.blind_judger),
        }


def run_tasks(
    plan: Plan,
    folder: Path,
    make_team: Callable[[AgentConfig], Team] = build_team,
    progress: Progress = quiet,
    shard: Shard | None = None,
) -> set[str]:
    """Do the runs that `folder` lacks. Gives the tasks that the plan came to, those that have no score among them.

    Other shards than the first do their share, and give none.
    """
    shard = shard or Shard()
    arrivals = Arrivals(folder) if shard.waits else None
    # A mistyped model must not claim the folder. Effort is read from a model's total, so workers cannot share one.
    atlas = atlas_for(plan.config)
    teams = [replace(make_team(plan.config), atlas=atlas) for _ in range(plan.workers)]
    blinds = [load_blind_judger(plan.blind_judger, plan.config) for _ in teams]

    @contextmanager
    def open_worker(number: int) -> Iterator[Callable[[_Run], TaskResult]]:
        arms = {name: arm_of(name, plan.config, teams[number]) for name in plan.arms}

        def score(run: _Run) -> TaskResult:
            arm = arms[run.arm]
            with run.case.staged(worker) as stage:
                if plan.own_budgets:
                    arm = replace(arm, config=budgeted(arm.config, stage.budget))
                result = _scored(run.blank(), stage, arm, blinds[number], folder, plan.suite.needs_finish)
            return result.model_copy(update={"warnings": (*stage.warnings, *arm.warnings)})

        with plan.suite.open_worker(number) as worker:
            yield score

    def do(runs: list[_Run], share: Shard) -> None:
        total, place = sum(share.takes(run.place) for run in runs), attrgetter("place")
        evaluation = Evaluation(settings, TaskResult, runs, _Run.blank, open_worker, plan.workers, _line, total, place)
        run_evaluation(evaluation, folder, progress, share, arrivals)
        tried.update(run.key for run in runs)

    settings = plan.settings()
    # Opening the journal refuses a folder that holds something else, before its results are read.
    Journal(folder, TaskResult, settings, shard.index).close()
    tried: set[str] = set()
    if shard.count > 1:
        # Which tasks stand in for the lost ones depends on when a process looks, so those are left to the first.
        lost = _lost(folder)
        do([run for run in _runs_to_the_limit(plan, set()) if run.key not in lost], shard)
        if shard.index:
            return set()
    while True:
        lost = _lost(folder)
        wanted = _runs_to_the_limit(plan, lost)
        if not (runs := [run for run in wanted if run.key not in lost and run.key not in tried]):
            return {run.case.key for run in wanted}
        if tried:
            progress(f"Further runs, in place of those that could not be set up or judged: {len(runs)}.")
        do(runs, Shard())


def _lost(folder: Path) -> set[str]:
    return {result.key for result in read_results(folder, TaskResult) if result.cannot_be_scored}


@dataclass(frozen=True)
class _Run:
    case: TaskCase
    arm: str
    order: int
    place: int
    """The task's place in the suite. Its arms go to one shard by it."""

    @property
    def key(self) -> str:
        return f"{self.arm}/{self.case.key}"

    def blank(self) -> TaskResult:
        return TaskResult(key=self.key, task=self.case.key, arm=self.arm, arm_order=self.order, group=self.case.group)


def _runs_to_the_limit(plan: Plan, lost: set[str]) -> list[_Run]:
    """Each arm's runs until it has the suite's limit of them, not counting the `lost` ones."""
    left = dict.fromkeys(plan.arms, plan.suite.limit or len(plan.suite.cases))
    runs = []
    # A task's arms follow one another: they start on the same pages, which the model's caches still hold.
    for place, case in enumerate(plan.suite.cases):
        for order, arm in enumerate(plan.arms):
            if left[arm]:
                runs.append(run := _Run(case, arm, order, place))
                left[arm] -= run.key not in lost
    return runs


def _line(result: TaskResult) -> str:
    return f"{result.label}: {'success' if result.success else 'failure'} ({result.status})"


def _scored(
    blank: TaskResult, stage: Stage, arm: Arm, blind: Judger | None, folder: Path, needs_finish: bool
) -> TaskResult:
    referee = Referee(stage.truth) if stage.truth else None
    team, listener = (referee.overhearing(arm.team), referee.on_event) if referee else (arm.team, None)
    agent = Agent(stage.device, config=arm.config, team=team, on_event=listener)
    run = agent.run(stage.goal, folder / "runs" / arm.name / file_name_for(blank.task))
    raise_if_outage(agent.error, run.reason)
    try:
        verdict, failure = stage.check(run.answer), ""
    except JudgeFailed as error:
        verdict, failure = Verdict(False), f"judge: {error}"
    if needs_finish and run.status != "completed":
        verdict = replace(verdict, success=False)
    if stage.ending not in (None, run.status):
        verdict = replace(verdict, success=False, missing=(*verdict.missing, f"the run ends as {stage.ending}"))
    if not verdict.success:
        write_report(run.run_dir)
    return TaskResult(
        **blank.model_dump(exclude_unset=True),
        **asdict(verdict),
        failure=failure,
        goal=stage.goal,
        kind=stage.kind,
        budget=arm.config.limits.actions,
        models={role: public_name(model.name) for role, model in team.models},
        status=run.status,
        reason=run.reason,
        decisions=referee.decisions(team.generator, blind) if referee else (),
        mishaps=referee.mishaps(verdict.success) if referee else blank.mishaps,
        steps=run.steps,
        backtracks=run.backtracks,
        effort=run.effort,
        run=run.run_dir.relative_to(folder).as_posix(),
    )

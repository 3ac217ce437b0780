"""Running each task in each arm, and scoring the run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from backtrack_agent.agent.agent import Agent
from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.roles import Judger
from backtrack_agent.agent.team import Team, build_team
from backtrack_agent.evaluate.failures import raise_if_outage
from backtrack_agent.evaluate.journal import file_name_for
from backtrack_agent.evaluate.judging import load_blind_judger
from backtrack_agent.evaluate.live.arms import Arm, arm_of
from backtrack_agent.evaluate.live.cases import Stage, TaskCase, TaskSuite
from backtrack_agent.evaluate.live.referee import Referee
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.provenance import agent_settings, public_name
from backtrack_agent.evaluate.runner import Evaluation, Progress, quiet, run_evaluation
from backtrack_agent.runs.report.writer import write_report

BENCHMARK = "tasks"


@dataclass(frozen=True)
class Plan:
    suite: TaskSuite
    config: AgentConfig
    arms: tuple[str, ...]
    workers: int = 1
    blind_judger: str | None = None
    """A baseline's folder. It is asked after each run about the actions that the judger scored."""

    def settings(self) -> dict[str, object]:
        """The number of tasks and the arms are not among them, so both can be added to on resuming."""
        return {
            "benchmark": BENCHMARK,
            "task list": self.suite.identity,
            "budget": self.config.limits.actions,
            **agent_settings(self.config, self.blind_judger),
        }


def run_tasks(
    plan: Plan, folder: Path, make_team: Callable[[AgentConfig], Team] = build_team, progress: Progress = quiet
) -> None:
    """Do the runs that `folder` lacks."""
    # A mistyped model must not claim the folder. Effort is read from a model's total, so workers cannot share one.
    teams = [make_team(plan.config) for _ in range(plan.workers)]
    blinds = [load_blind_judger(plan.blind_judger, plan.config) for _ in teams]

    @contextmanager
    def open_worker(number: int) -> Iterator[Callable[[_Run], TaskResult]]:
        arms = {name: arm_of(name, plan.config, teams[number]) for name in plan.arms}

        def score(run: _Run) -> TaskResult:
            arm = arms[run.arm]
            with run.case.staged(worker) as stage:
                result = _scored(run.blank(), stage, arm, blinds[number], folder)
            return result.model_copy(update={"warnings": (*stage.warnings, *arm.warnings)})

        with plan.suite.open_worker(number) as worker:
            yield score

    # A task's arms follow one another: they start on the same pages, which the model's caches still hold.
    runs = [_Run(case, arm, order) for case in plan.suite.cases for order, arm in enumerate(plan.arms)]
    evaluation = Evaluation(plan.settings(), TaskResult, runs, _Run.blank, open_worker, plan.workers, _line, len(runs))
    run_evaluation(evaluation, folder, progress)


@dataclass(frozen=True)
class _Run:
    case: TaskCase
    arm: str
    order: int

    def blank(self) -> TaskResult:
        task, group = self.case.key, self.case.group
        return TaskResult(key=f"{self.arm}/{task}", task=task, arm=self.arm, arm_order=self.order, group=group)


def _line(result: TaskResult) -> str:
    return f"{result.label}: {'success' if result.success else 'failure'} ({result.status})"


def _scored(blank: TaskResult, stage: Stage, arm: Arm, blind: Judger | None, folder: Path) -> TaskResult:
    referee = Referee(stage.truth) if stage.truth else None
    team, listener = (referee.overhearing(arm.team), referee.on_event) if referee else (arm.team, None)
    agent = Agent(stage.device, config=arm.config, team=team, on_event=listener)
    run = agent.run(stage.goal, folder / "runs" / arm.name / file_name_for(blank.task))
    raise_if_outage(agent.error, run.reason)
    verdict = stage.check(run.answer)
    if not verdict.success:
        write_report(run.run_dir)
    return TaskResult(
        **blank.model_dump(exclude_unset=True),
        **asdict(verdict),
        goal=stage.goal,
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

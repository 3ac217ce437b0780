"""Running each task in each arm, on several devices at once, with every result stored as it comes."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from backtrack_agent.agent.agent import Agent
from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.roles import Judger
from backtrack_agent.agent.team import Team, build_team
from backtrack_agent.errors import DeviceError, ModelError, PageError
from backtrack_agent.evaluate.journal import Journal
from backtrack_agent.evaluate.judging import load_blind_judger
from backtrack_agent.evaluate.live.arms import Arm, arm_of
from backtrack_agent.evaluate.live.cases import Case, Stage, Suite
from backtrack_agent.evaluate.live.referee import Referee
from backtrack_agent.evaluate.live.results import TaskResult, key_of
from backtrack_agent.evaluate.offline.outages import raise_if_outage
from backtrack_agent.evaluate.offline.workers import work_through
from backtrack_agent.evaluate.provenance import public_config, public_name, weights_stamp
from backtrack_agent.runs.report.writer import write_report

BENCHMARK = "tasks"
_MOST_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Plan:
    suite: Suite
    config: AgentConfig
    arms: tuple[str, ...]
    devices: int = 1
    blind_judger: str | None = None
    """A baseline's folder. It is asked after each run about the actions that the judger scored."""

    def settings(self) -> dict[str, object]:
        """The number of tasks and the arms are not among them, so a later sitting can add to both."""
        return {
            "benchmark": BENCHMARK,
            "task list": self.suite.identity,
            "budget": self.config.limits.actions,
            "config": public_config(self.config),
            "weights": weights_stamp(self.config, self.blind_judger),
            "blind judger": self.blind_judger and public_name(self.blind_judger),
        }


def run_tasks(
    plan: Plan,
    folder: Path,
    make_team: Callable[[AgentConfig], Team] = build_team,
    progress: Callable[[str], None] = lambda line: None,
) -> None:
    """Do the runs that `folder` lacks."""
    # A mistyped model must not claim the folder. Effort is read from a model's total, so devices cannot share one.
    teams = [make_team(plan.config) for _ in range(plan.devices)]
    blind = load_blind_judger(plan.blind_judger, plan.config) if plan.blind_judger else None
    with Journal(folder, TaskResult, plan.settings()) as journal:
        total = len(plan.suite.cases) * len(plan.arms)
        left = {key_of(case.key, arm) for case in plan.suite.cases for arm in plan.arms} - journal.done
        if not left:
            return
        progress(f"Results go to {folder}. To resume after a stop, run again with --out {folder}")

        def keep(result: TaskResult) -> None:
            journal.add(result)
            left.discard(result.key)
            outcome = result.failure or f"{'success' if result.success else 'failure'} ({result.status})"
            progress(f"[{total - len(left)}/{total}] {result.task}, {result.arm}: {outcome}")

        workers = []
        for device, team in enumerate(teams):
            arms = [arm_of(name, plan.config, team) for name in plan.arms]
            workers.append(_Worker(device, arms, folder, journal.done, keep, blind).run)
        work_through(plan.suite.cases, workers, lambda done: None)


@dataclass
class _Worker:
    device: int
    arms: Sequence[Arm]
    folder: Path
    done: set[str]
    keep: Callable[[TaskResult], None]
    blind: Judger | None
    failures_in_a_row: int = 0

    def run(self, case: Case) -> None:
        """A task's arms follow one another: they start on the same pages, which the model's caches still hold."""
        for arm in self.arms:
            blank = TaskResult(key=key_of(case.key, arm.name), task=case.key, arm=arm.name, group=case.group)
            if blank.key in self.done:
                continue
            try:
                with case.staged(self.device) as stage:
                    result = self._scored(blank, stage, arm)
            except (ModelError, DeviceError, PageError) as error:
                self._failed(blank, error)
            else:
                self.failures_in_a_row = 0
                self.keep(result.model_copy(update={"warnings": (*stage.warnings, *arm.warnings)}))

    def _failed(self, blank: TaskResult, error: Exception) -> None:
        source, kind = ("model", ModelError) if isinstance(error, ModelError) else ("device", DeviceError)
        self.keep(blank.model_copy(update={"failure": f"{source}: {error}"}))
        self.failures_in_a_row += 1
        if self.failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
            raise kind(f"{error} Then run again with --out {self.folder} to resume.") from error

    def _scored(self, blank: TaskResult, stage: Stage, arm: Arm) -> TaskResult:
        referee = Referee(stage.moment) if stage.moment else None
        team, listener = (referee.overhearing(arm.team), referee.on_event) if referee else (arm.team, None)
        agent = Agent(stage.device, config=arm.config, team=team, on_event=listener)
        run = agent.run(stage.goal, self.folder / "runs" / arm.name / _file_name(blank.task))
        raise_if_outage(agent.error, run.reason)
        verdict = stage.check(run.answer)
        if not verdict.success:
            write_report(run.run_dir)
        return TaskResult(
            key=blank.key,
            task=blank.task,
            arm=blank.arm,
            group=blank.group,
            goal=stage.goal,
            models={role: public_name(model.name) for role, model in team.models},
            status=run.status,
            reason=run.reason,
            success=verdict.success,
            progress=verdict.progress,
            missing=verdict.missing,
            side_effects=verdict.side_effects,
            decisions=referee.decisions(team.generator, self.blind) if referee else (),
            mishaps=referee.mishaps(verdict.success) if referee else blank.mishaps,
            steps=run.steps,
            backtracks=run.backtracks,
            effort=run.effort,
            run=run.run_dir.relative_to(self.folder).as_posix(),
        )


def _file_name(key: str) -> str:
    if re.fullmatch(r"[a-z0-9_-]{1,60}", key):
        return key
    return hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:12]

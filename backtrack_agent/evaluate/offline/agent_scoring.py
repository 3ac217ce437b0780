"""Scoring the agent on an episode: each gold step, and then a run of its own where there is a graph."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

from backtrack_agent.agent.agent import Agent
from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.team import Team
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.recordings import replay
from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import DeviceError, ModelError, PageError
from backtrack_agent.evaluate.offline import walks
from backtrack_agent.evaluate.offline.benchmarks import Benchmark
from backtrack_agent.evaluate.offline.gold_steps import score_steps
from backtrack_agent.evaluate.offline.results import EpisodeResult, Walk, blank_result
from backtrack_agent.runs.events import Effort
from backtrack_agent.runs.report.writer import write_report

# A run's result keeps only the words of the error that ended it.
_UNREADABLE = "gave no usable action"


class AgentScorer:
    """For one thread at a time: effort is read from the models' running totals."""

    def __init__(self, benchmark: Benchmark, team: Team, config: AgentConfig, folder: Path) -> None:
        self._benchmark, self._team, self._folder = benchmark, team, folder
        # On a graph a snapshot costs nothing, and is how the paper returns to an earlier page.
        self._config = config.updated({"recovery": {"snapshots": True}})

    def score(self, episode: Episode) -> EpisodeResult:
        result, spent = blank_result(episode), self._meter()
        try:
            steps = score_steps(self._benchmark, episode, self._team, self._config)
            scored = result.model_copy(update={"steps": steps, "effort": spent(0)})
            return walks.with_walk(scored, episode, lambda: self._walk(episode))
        except (ModelError, DeviceError, PageError) as error:
            source = "model" if isinstance(error, ModelError) else "data"
            return result.model_copy(update={"failure": f"{source}: {error}"})

    def _meter(self) -> Callable[[int], Effort]:
        """A function from a count of actions to the effort spent from now on."""
        before, started = self._team.usage, time.monotonic()

        def spent(actions: int) -> Effort:
            used = self._team.usage - before
            return Effort(
                seconds=time.monotonic() - started,
                actions=actions,
                model_calls=used.calls,
                prompt_tokens=used.prompt_tokens,
                reply_tokens=used.reply_tokens,
                model_seconds=used.seconds,
            )

        return spent

    def _walk(self, episode: Episode) -> Walk:
        device, spent = replay(episode, snapshots=True), self._meter()
        # An episode's id is no safe file name.
        name = hashlib.sha256(episode.key.encode("utf-8", "replace")).hexdigest()[:12]
        run = self._agent(device).run(episode.goal, self._folder / "runs" / name)
        if run.status == "model_error" and _UNREADABLE not in run.reason:
            raise ModelError(run.reason)
        if run.status == "device_error":
            raise DeviceError(run.reason)
        walk = walks.judged(episode, device, finished=run.status == "completed")
        effort = spent(run.effort.actions)
        report = "" if walk.success else write_report(run.run_dir).relative_to(self._folder).as_posix()
        return walk.model_copy(update={"status": run.status, "report": report, "effort": effort})

    def _agent(self, device: Device) -> Agent:
        """An agent made of the models that are already loaded."""
        team, config = self._team, self._config
        return Agent(
            device,
            next((model for role, model in team.models if getattr(config, role).model is None), None),
            config,
            generator=team.generator if config.generator.model else None,
            judger=team.judger if config.judger.model else None,
            reflector=team.reflector if config.reflector.model else None,
        )

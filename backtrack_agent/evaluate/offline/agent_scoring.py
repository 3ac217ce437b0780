"""Scoring the agent on an episode: each gold step, and then a run of its own where there is a graph."""

import time
from pathlib import Path

from backtrack_agent.agent.agent import Agent
from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.team import Team
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.recordings import replay
from backtrack_agent.errors import DeviceError, InputError
from backtrack_agent.evaluate.failures import raise_if_outage
from backtrack_agent.evaluate.journal import file_name_for
from backtrack_agent.evaluate.offline import walks
from backtrack_agent.evaluate.offline.benchmarks import Benchmark
from backtrack_agent.evaluate.offline.gold_steps import score_steps
from backtrack_agent.evaluate.offline.results import EpisodeResult, Walk, blank_result
from backtrack_agent.runs.events import Effort
from backtrack_agent.runs.report.writer import write_report


class AgentScorer:
    """For one thread at a time: effort is read from the models' running totals."""

    def __init__(self, benchmark: Benchmark, team: Team, config: AgentConfig, folder: Path) -> None:
        self._benchmark, self._team, self._config, self._folder = benchmark, team, config, folder

    def score(self, episode: Episode) -> EpisodeResult:
        result = blank_result(episode)
        before, started = self._team.usage, time.monotonic()
        try:
            steps = score_steps(self._benchmark, episode, self._team, self._config)
            used = self._team.usage - before
            effort = Effort(
                seconds=time.monotonic() - started,
                model_calls=used.calls,
                prompt_tokens=used.prompt_tokens,
                reply_tokens=used.reply_tokens,
                model_seconds=used.seconds,
            )
            scored = result.model_copy(update={"steps": steps, "effort": effort})
            return walks.with_walk(scored, episode, lambda: self._walk(episode))
        except (InputError, DeviceError) as error:
            # A run that cannot write its log is no fault of the episode's, and the next would fail too.
            if isinstance(error.__cause__, OSError) and str(self._folder / "runs") in str(error):
                raise
            return result.model_copy(update={"failure": f"data: {error}"})

    def _walk(self, episode: Episode) -> Walk:
        device = replay(episode, snapshots=True)
        agent = Agent(device, config=self._config, team=self._team)
        run = agent.run(episode.goal, self._folder / "runs" / file_name_for(episode.key))
        raise_if_outage(agent.error, run.reason)
        walk = walks.judged(episode, device, finished=run.status == "completed")
        report = "" if walk.success else write_report(run.run_dir).relative_to(self._folder).as_posix()
        return walk.model_copy(update={"status": run.status, "report": report, "effort": run.effort})

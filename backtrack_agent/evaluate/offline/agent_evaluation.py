"""Evaluating the agent itself: resumable, and spread over processes and threads."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.team import Team, build_team
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.errors import ModelError
from backtrack_agent.evaluate.journal import Journal, count_rows, read_results
from backtrack_agent.evaluate.offline.agent_scoring import AgentScorer
from backtrack_agent.evaluate.offline.comparison import marks_of
from backtrack_agent.evaluate.offline.evaluation import Evaluation, Outcome, Request, stored_stamps
from backtrack_agent.evaluate.offline.results import EpisodeResult, check_same_episode, stamp_of
from backtrack_agent.evaluate.offline.workers import Shard, work_through
from backtrack_agent.evaluate.provenance import public_config, weights_stamp

_MOST_FAILURES_IN_A_ROW = 3
_WAIT_SECONDS = 1.0
_LONGEST_SILENCE_SECONDS = 3600


def score_agent(
    request: Request,
    config: AgentConfig,
    folder: Path,
    *,
    workers: int = 1,
    shard: Shard | None = None,
    make_team: Callable[[AgentConfig], Team] = build_team,
    progress: Callable[[str], None] = lambda line: None,
) -> Outcome | None:
    """Score this shard's episodes that `folder` lacks. The first shard waits for the others and gives the outcome."""
    evaluation, shard = Evaluation(request), shard or Shard()
    # On a graph a snapshot costs nothing, and is how the paper returns to an earlier page.
    config = config.updated({"recovery": {"snapshots": True}})
    keys: set[str] = set()
    settings = {**evaluation.settings(), "config": public_config(config), "weights": weights_stamp(config)}
    earlier = count_rows(folder, EpisodeResult)
    teams = [make_team(config) for _ in range(workers)]
    with Journal(folder, EpisodeResult, settings, shard.index) as journal:
        progress(f"Results go to {folder}. To resume after a stop, run again with --out {folder}")
        failures: list[str] = []
        stamps = stored_stamps(journal)

        def pending() -> Iterator[Episode]:
            for index, episode in enumerate(evaluation.episodes(load_pages=True)):
                keys.add(episode.key)
                if episode.key in stamps:
                    check_same_episode(episode.key, stamp_of(episode), stamps[episode.key], folder)
                elif index % shard.count == shard.index:
                    yield episode

        def keep(result: EpisodeResult) -> None:
            journal.add(result)
            progress(f"{result.key}: {result.failure or '{} of {} steps right'.format(*marks_of(result))}")
            failures[:] = [*failures, result.failure] if result.failure.startswith("model") else []
            if len(failures) == _MOST_FAILURES_IN_A_ROW:
                raise ModelError(
                    f"{failures[-1].removeprefix('model: ')} Then run again with --out {folder} to resume."
                )

        work_through(pending(), [AgentScorer(request.benchmark, team, config, folder).score for team in teams], keep)
    if shard.index:
        return None
    _wait_for(keys - journal.done, earlier, folder, progress)
    for result in read_results(folder, EpisodeResult):
        if result.key in keys:
            evaluation.add(result)
    outcome = evaluation.outcome()
    outcome.config, outcome.models = config, {role: model.name for role, model in teams[0].models}
    return outcome


def _wait_for(keys: set[str], earlier: Counter[str], folder: Path, progress: Callable[[str], None]) -> None:
    """A failure from an earlier sitting is being tried again, so only a new row or a score ends the wait."""
    said, pause, waited = None, _WAIT_SECONDS, 0.0
    while True:
        scored = {result.key for result in read_results(folder, EpisodeResult) if not result.failure}
        if not (left := len(keys - scored - set(count_rows(folder, EpisodeResult) - earlier))):
            return
        if left != said:
            progress(f"Waiting for the other processes, which have {left} episodes left.")
            waited = 0.0
        elif waited > _LONGEST_SILENCE_SECONDS:
            raise ModelError(f"The other processes have stopped scoring. Run all again with --out {folder} to resume.")
        time.sleep(pause)
        said, waited, pause = left, waited + pause, min(30.0, pause * 1.5)

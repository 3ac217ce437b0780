"""One step of the agent on a gold page with the gold history."""

from dataclasses import replace

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.roles import Proposal
from backtrack_agent.agent.step import take_step
from backtrack_agent.agent.team import Team
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.recordings import replay
from backtrack_agent.devices.recorded import RecordedDevice
from backtrack_agent.errors import ActionRefused, ModelError
from backtrack_agent.evaluate.failures import is_unreadable
from backtrack_agent.evaluate.offline.benchmarks import Benchmark
from backtrack_agent.evaluate.offline.results import MarkedStep, absent, marked
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.spans import remember, shared_words
from backtrack_agent.models.wording import said
from backtrack_agent.runs.events import Checked, Event, Proposed
from backtrack_agent.screen.actions import Action, AskUser, Finish
from backtrack_agent.screen.candidates import aim
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.drawing import simulated_outcome


class _GoldPage:
    """The world of one step. It holds no gold action and no later page, so the agent cannot be shown either."""

    def __init__(self, situation: Situation, device: RecordedDevice | None) -> None:
        self._situation, self._device = situation, device
        self.first: Action | None = None
        self.first_rejected: bool | None = None
        if device and device.snapshots:
            device.snapshots.save("step")

    def situation(self) -> Situation:
        return self._situation

    def concern(self, proposal: Proposal) -> str | None:
        return None

    def approves(self, proposal: Proposal, concern: str) -> bool:
        return True

    def overwrites(self, proposal: Proposal) -> str | None:
        return None

    def execute(self, proposal: Proposal) -> Attempt:
        page, action = self._situation.page, proposal.action
        if isinstance(action, Finish | AskUser):
            return Attempt(action)
        if self._device and self._device.snapshots:
            self._device.snapshots.load("step")
            try:
                self._device.act(action)
            except ActionRefused:
                # The gold action is nearly always recorded, so a refusal would tell the agent that it was wrong.
                pass
            else:
                outcome = self._device.observe()
                return Attempt(action, outcome, compare(page, outcome))
        return Attempt(action, simulated_outcome(page, action), simulated=True)

    def withdraw(self, attempt: Attempt) -> bool:
        self._situation = replace(self._situation, attempts=(*self._situation.attempts, attempt))
        return True

    def record(self, event: Event) -> None:
        if isinstance(event, Proposed) and self.first is None:
            self.first = event.action
        elif isinstance(event, Checked) and self.first_rejected is None:
            self.first_rejected = not event.accepted


def score_steps(benchmark: Benchmark, episode: Episode, team: Team, config: AgentConfig) -> tuple[MarkedStep, ...]:
    history: tuple[Action, ...] = ()
    seen: tuple[str, ...] = ()
    results = []
    for index, step in enumerate(episode.steps):
        actual = episode.graph is not None and config.execution == "actual"
        device = replay(episode, snapshots=True, step=index) if actual else None
        world = _GoldPage(Situation(episode.goal, step.page, history, apps=episode.apps, seen=seen), device)
        action = _decide(team, config, world)
        result = absent(benchmark, step, "unreadable") if action is None else marked(benchmark, step, action)
        if world.first is not None:
            first = {"first_right": benchmark.mark(step, world.first)[0], "first_rejected": world.first_rejected}
            result = result.model_copy(update={**first, "first_overlap": shared_words(episode.goal, said(world.first))})
        results.append(result)
        history, seen = (*history, aim(step.action, step.page)), remember(seen, step.page)
    return tuple(results)


def _decide(team: Team, config: AgentConfig, world: _GoldPage) -> Action | None:
    """With no earlier step to rewind to, the best of the rejected actions stands when the reflections run out."""
    try:
        result = take_step(team, config, world)
    except ModelError as error:
        if is_unreadable(error):
            return None
        raise
    trial = result.kept or result.best or next(reversed(result.rejected), None)
    return trial.proposal.action if trial else None

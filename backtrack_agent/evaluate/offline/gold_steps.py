"""One step of the agent on a gold page with the gold history."""

from contextlib import suppress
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
from backtrack_agent.models.spans import shared_words
from backtrack_agent.models.wording import said
from backtrack_agent.prompting.recorded_steps import RecordedSteps
from backtrack_agent.runs.events import Checked, Event, Proposed
from backtrack_agent.screen.actions import Action, AskUser, DeviceAction, Finish, Tap
from backtrack_agent.screen.candidates import aim
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.drawing import simulated_outcome
from backtrack_agent.screen.page import Page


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
        if outcome := self.go_to_outcome(action):
            return Attempt(action, outcome, compare(page, outcome))
        # The gold action is nearly always recorded, so a refusal would tell the agent that it was wrong.
        return Attempt(action, simulated_outcome(page, action), simulated=True)

    def go_to_outcome(self, action: DeviceAction) -> Page | None:
        """Take an action from this step's page, if its outcome is recorded."""
        if self._device and self._device.snapshots:
            self._device.snapshots.load("step")
            with suppress(ActionRefused):
                self._device.act(action)
                return self._device.observe()
        return None

    def withdraw(self, attempt: Attempt) -> bool:
        self._situation = replace(self._situation, attempts=(*self._situation.attempts, attempt))
        return True

    def record(self, event: Event) -> None:
        if isinstance(event, Proposed) and self.first is None:
            self.first = event.action
        elif isinstance(event, Checked) and self.first_rejected is None:
            self.first_rejected = not event.accepted


def score_steps(benchmark: Benchmark, episode: Episode, team: Team, config: AgentConfig) -> tuple[MarkedStep, ...]:
    recorded = RecordedSteps.of(dict(team.models).get("generator"))
    actual = episode.graph is not None and config.execution == "actual"
    results = []
    for index, step in enumerate(episode.steps):
        if index == 0:
            situation = Situation(episode.goal, step.page, apps=episode.apps)
        else:
            before = episode.steps[index - 1]
            situation = recorded.after(situation, aim(before.action, before.page), step.page)
        device = replay(episode, snapshots=True, step=index) if actual else None
        action, first, rejected = _take(team, config, recorded, situation, step.action, device)
        result = absent(benchmark, step, "unreadable") if action is None else marked(benchmark, step, action)
        if first is not None:
            marks = {"first_right": benchmark.mark(step, first)[0], "first_rejected": rejected}
            result = result.model_copy(update={**marks, "first_overlap": shared_words(episode.goal, said(first))})
        results.append(result)
    return tuple(results)


def _take(
    team: Team,
    config: AgentConfig,
    recorded: RecordedSteps,
    situation: Situation,
    gold: Action,
    device: RecordedDevice | None,
) -> tuple[Action | None, Action | None, bool | None]:
    """The action that stands, the first proposal, and whether that was rejected. Typing can take two steps."""
    world = _GoldPage(situation, device)
    action = _decide(team, config, world)
    typing = _GoldPage(situation, None)

    def go_on(focused: Situation) -> Action | None:
        nonlocal typing
        assert isinstance(action, Tap)
        world.go_to_outcome(action)
        typing = _GoldPage(focused, device)
        return _decide(team, config, typing)

    whole = action and recorded.completed(situation, action, [gold], go_on)
    first = world.first and recorded.completed(situation, world.first, [gold], lambda _: typing.first)
    return whole, first, world.first_rejected or (world.first == action and bool(typing.first_rejected))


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

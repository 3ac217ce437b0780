"""The parts of the recovery benchmark that need a model: repair, and noticing the mistake."""

from contextlib import suppress

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.loop import Loop
from backtrack_agent.agent.repair import model_repairer
from backtrack_agent.agent.result import Stop
from backtrack_agent.agent.roles import Generator, Proposal
from backtrack_agent.agent.team import Team
from backtrack_agent.agent.world import DeviceWorld
from backtrack_agent.evaluate.recovery.injection import Mistake
from backtrack_agent.models.situation import Situation
from backtrack_agent.recovery.outcome import Recovery, UndoAction
from backtrack_agent.recovery.repair import Repairer
from backtrack_agent.recovery.tracker import OutOfActions
from backtrack_agent.runs.events import Checked, Event, Recovered
from backtrack_agent.screen.actions import Action
from backtrack_agent.screen.page import Page
from backtrack_agent.session.session import Session

_SPARE_STEPS = 3
_NOT_NOTICED = Recovery("diverged", (), (), ("the agent did not go back to before the mistake",), on_target=False)


def repairer_for(team: Team, task: str) -> Repairer:
    return model_repairer(team, lambda page: Situation(task, page))


class _Misled:
    """Proposes the wrong actions one after another, then hands over to the real generator."""

    def __init__(self, generator: Generator, wrong: tuple[Action, ...]) -> None:
        self._generator = generator
        self.wrong = list(wrong)

    def propose(self, situation: Situation) -> Proposal | None:
        return Proposal(self.wrong.pop(0)) if self.wrong else self._generator.propose(situation)

    def repair(self, situation: Situation, target: Page, remaining: tuple[str, ...]) -> Proposal | None:
        return self._generator.repair(situation, target, remaining)


def detect_and_recover(case: Mistake, team: Team, config: AgentConfig, session: Session) -> Recovery:
    """Run the whole agent into the wrong actions, until it has gone back to before the first or runs out of steps.

    `session` stands just before the mistake. The wrong actions stop at the first that it rejects and undoes.
    """
    misled = _Misled(team.generator, case.wrong)
    team = Team(misled, team.verifier, team.judger, team.reflector, team.models)
    config = config.updated({"limits": {"steps": len(case.wrong) + _SPARE_STEPS}})
    steps: list[UndoAction] = []
    recovery = _NOT_NOTICED

    def watch(event: Event) -> None:
        nonlocal recovery
        if isinstance(event, Checked) and not event.accepted and session.stack.depth == case.depth:
            recovery = Recovery("restored", (), ("the action was held back before it ran",), (), on_target=True)
            raise Stop("interrupted", "the case is over")
        if isinstance(event, Recovered):
            misled.wrong.clear()
            steps.extend(UndoAction(step.strategy, step.words) for step in event.steps)
            if event.depth <= case.depth:
                recovery = Recovery(event.status, tuple(steps), event.evidence, event.remaining, on_target=True)
                raise Stop("interrupted", "the case is over")

    session.recorder.listeners.append(watch)
    session.stack.tracker.max_actions = session.stack.tracker.actions + config.limits.actions
    world = DeviceWorld(case.reference.task.goal, session, team, config)
    for depth, frame in session.stack.frames.items():
        world.memory.keep(frame, depth)
    # The right actions are history that it can see but not rewind.
    session.stack.seal()
    with suppress(Stop, OutOfActions):
        Loop(world, None).run()
    return recovery

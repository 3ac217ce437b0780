"""One step: propose, check, reflect, undo, and try again."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.roles import Proposal, Reflection
from backtrack_agent.agent.team import Team
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.runs.events import Checked, Checker, Event, Proposed, Reflected
from backtrack_agent.screen.actions import AskUser, Finish
from backtrack_agent.screen.drawing import simulated_outcome
from backtrack_agent.session.rules import seems_lost

Origin = Literal["generator", "reflector", "redo"]
NO_HELP = "it does not seem to help the task"


class World(Protocol):
    """Where a step's actions run: a device, or a data set's pages."""

    def situation(self) -> Situation:
        """The present page, with what has been rejected on it."""

    def concern(self, proposal: Proposal) -> str | None:
        """Why an action may be irreversible, if it may."""

    def approves(self, proposal: Proposal, concern: str) -> bool:
        """Whether such an action may run."""

    def overwrites(self, proposal: Proposal) -> str | None:
        """What of the user's content an action would replace or remove, if any."""

    def execute(self, proposal: Proposal) -> Attempt:
        """Run an action. If it could not run, the attempt has an objection and no outcome."""

    def withdraw(self, attempt: Attempt) -> bool:
        """Remember a rejection and undo the action if it ran. False if the page could not be brought back."""

    def record(self, event: Event) -> None: ...


@dataclass(frozen=True)
class Trial:
    proposal: Proposal
    attempt: Attempt
    by: Checker

    @property
    def accepted(self) -> bool:
        return not self.attempt.objection

    @property
    def ran(self) -> bool:
        return self.attempt.diff is not None


@dataclass(frozen=True)
class StepOutcome:
    kept: Trial | None
    """The action that stands. None if the step ran out of options, or if an undo ended on another page."""
    rejected: tuple[Trial, ...]
    displaced: bool = False
    """An undo ended on another page, so the rejected actions say nothing about the present one."""

    @property
    def best(self) -> Trial | None:
        """The highest-scoring action that only the judger objected to."""
        doubted = (trial for trial in self.rejected if trial.by == "judger")
        return max(doubted, key=lambda trial: trial.attempt.score or 0.0, default=None)


def take_step(team: Team, config: AgentConfig, world: World) -> StepOutcome:
    """Try actions on the present page until one passes the checks or the reflections run out."""
    rejected: list[Trial] = []
    situation = world.situation()
    proposal = team.generator.propose(situation)
    origin: Origin = "generator"
    while proposal is not None:
        world.record(_proposed(proposal, origin))
        trial = Trial(proposal, *_check(team, config, world, situation, proposal))
        is_last = len(rejected) == config.reflector.max_reflections
        stands = is_last and not trial.accepted and _last_one_stands(config, trial, rejected)
        stands = stands and not world.overwrites(proposal)
        world.record(_checked(trial, stands))
        if trial.accepted:
            return StepOutcome(trial, tuple(rejected))
        reflection = None if is_last else _reflect(team, world, situation, trial)
        if stands or (reflection and reflection.keep):
            return StepOutcome(trial if trial.ran else redo(world, trial), tuple(rejected))
        rejected.append(trial)
        if not world.withdraw(trial.attempt):
            return StepOutcome(None, tuple(rejected), displaced=True)
        if is_last:
            break
        situation = replace(world.situation(), guidance=reflection.guidance if reflection else "")
        if reflection and reflection.proposal:
            proposal, origin = reflection.proposal, "reflector"
        else:
            proposal, origin = team.generator.propose(situation), "generator"
        proposal = proposal and _discounted(proposal, rejected)
    return StepOutcome(None, tuple(rejected))


def _discounted(proposal: Proposal, rejected: list[Trial]) -> Proposal:
    """Scale the confidence by the chance that every rejected action was really wrong."""
    if proposal.confidence is None:
        return proposal
    all_wrong = math.prod(1 - (trial.attempt.score or 0.0) for trial in rejected if trial.by == "judger")
    return replace(proposal, confidence=proposal.confidence * all_wrong)


def redo(world: World, trial: Trial) -> Trial | None:
    """Run a rejected action after all. None if it can no longer run."""
    if (concern := world.concern(trial.proposal)) and not world.approves(trial.proposal, concern):
        return None
    attempt = world.execute(trial.proposal)
    if attempt.objection:
        world.record(Checked(accepted=False, by="device", objection=attempt.objection))
        world.withdraw(attempt)
        return None
    return replace(trial, attempt=replace(attempt, score=trial.attempt.score))


def _proposed(proposal: Proposal, origin: Origin) -> Proposed:
    return Proposed(
        action=proposal.action,
        origin=origin,
        confidence=proposal.confidence,
        runner_up=proposal.runner_up,
        thought=proposal.thought,
        reply=proposal.reply,
    )


def _checked(trial: Trial, stands: bool) -> Checked:
    attempt = trial.attempt
    return Checked(
        accepted=trial.accepted,
        by=trial.by,
        objection=attempt.objection,
        score=attempt.score,
        simulated=attempt.simulated,
        stands=stands,
        threshold=attempt.threshold,
    )


def _check(
    team: Team, config: AgentConfig, world: World, situation: Situation, proposal: Proposal
) -> tuple[Attempt, Checker]:
    action = proposal.action
    if team.verifier and (objection := team.verifier.before(situation, action)):
        return Attempt(action, objection=objection), "verifier"
    if isinstance(action, AskUser) or (isinstance(action, Finish) and action.gave_up):
        return Attempt(action), "nobody"
    if isinstance(action, Finish):
        if situation.answer_format and (objection := situation.answer_format.objection(action.answer)):
            return Attempt(action, objection=objection), "verifier"
        return judge(team, situation, Attempt(action, confidence=proposal.confidence))

    concern = world.concern(proposal)
    preview = None
    if concern or config.execution == "simulated":
        drawn = Attempt(
            action, simulated_outcome(situation.page, action), simulated=True, confidence=proposal.confidence
        )
        preview, by = judge(team, situation, drawn)
        if preview.objection:
            return preview, "guard" if concern else by
        if concern and not world.approves(proposal, concern):
            return replace(preview, objection=f"it was not approved: {concern}"), "guard"

    attempt = world.execute(proposal)
    if attempt.objection:
        return attempt, "device"
    if team.verifier and (objection := team.verifier.after(situation, attempt)):
        return replace(attempt, objection=objection, lost=seems_lost(action, attempt.diff)), "verifier"
    if preview is not None and config.execution == "simulated":
        return replace(attempt, score=preview.score, threshold=preview.threshold), by
    return judge(
        team,
        situation,
        replace(attempt, confidence=proposal.confidence, reply=proposal.reply, thought=proposal.thought),
    )


def judge(team: Team, situation: Situation, attempt: Attempt) -> tuple[Attempt, Checker]:
    if team.judger is None:
        return attempt, "verifier" if team.verifier else "nobody"
    judgment = team.judger.judge(situation, attempt)
    doubt = "the task does not look done" if isinstance(attempt.action, Finish) else NO_HELP
    objection = "" if judgment.accepted else doubt
    return replace(attempt, score=judgment.score, threshold=judgment.threshold, objection=objection), "judger"


def _reflect(team: Team, world: World, situation: Situation, trial: Trial) -> Reflection | None:
    if team.reflector is None:
        return None
    reflection = team.reflector.reflect(replace(situation, attempts=(*situation.attempts, trial.attempt), guidance=""))
    reflection = replace(reflection, keep=reflection.keep and _may_stand(trial))
    world.record(Reflected(guidance=reflection.guidance, keep=reflection.keep))
    return reflection


def _may_stand(trial: Trial) -> bool:
    """Whether a rejection can be overruled. Only the judger's can, and never of a finish."""
    return trial.by == "judger" and not isinstance(trial.attempt.action, Finish)


def _last_one_stands(config: AgentConfig, trial: Trial, earlier: list[Trial]) -> bool:
    if not config.rewind.enabled:
        return _may_stand(trial)
    # Undoing the best attempt only to redo it would be wasted.
    is_best = all((other.attempt.score or 0.0) <= (trial.attempt.score or 0.0) for other in earlier)
    return _may_stand(trial) and is_best and is_plausible(trial, config)


def is_plausible(trial: Trial, config: AgentConfig) -> bool:
    """Whether a rejected action is still a better bet than rewinding."""
    return (trial.attempt.score or 0.0) >= config.rewind.plausible_score

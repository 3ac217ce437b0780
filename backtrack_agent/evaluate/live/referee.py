"""Watches a run, and afterwards sets each of its actions against the truth. It gives nothing back to the agent."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from backtrack_agent.agent.roles import Generator, Judger, Judgment, Reflection, Reflector
from backtrack_agent.agent.team import Team
from backtrack_agent.errors import ModelError
from backtrack_agent.evaluate.failures import is_unreadable
from backtrack_agent.evaluate.judging import verdicts_on
from backtrack_agent.evaluate.live.cases import GroundTruth
from backtrack_agent.evaluate.live.results import Decision, Mishaps
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.runs.events import Acted, Checked, Event, Guarded, Proposed, StepBegan, Undoing
from backtrack_agent.screen.actions import Action


@dataclass
class _Try:
    action: Action
    before: GroundTruth
    after: GroundTruth | None = None
    checked: Checked | None = None
    denied: bool = False
    undone: bool = False
    judged: tuple[Situation, Attempt, Judgment] | None = None
    reflected: tuple[Situation, Reflection] | None = None

    @cached_property
    def right(self) -> bool | None:
        return self.before.is_right(self.action)

    @property
    def stands(self) -> bool:
        return bool(self.checked and self.checked.accepted) or (self.after is not None and not self.undone)


class Referee:
    """During the run it only takes notes, so that its own work is no part of the run's time or model calls."""

    def __init__(self, truth: Callable[[], GroundTruth]) -> None:
        self._truth = truth
        self._steps: list[list[_Try]] = []

    def overhearing(self, team: Team) -> Team:
        """The same team, with a note taken of what its judger and its reflector are asked and answer."""
        judger = team.judger and _OverheardJudger(team.judger, self._note_judgment)
        reflector = team.reflector and _OverheardReflector(team.reflector, self._note_reflection)
        return replace(team, judger=judger, reflector=reflector)

    def on_event(self, event: Event) -> None:
        match event:
            case StepBegan():
                self._steps.append([])
            case Proposed():
                self._steps[-1].append(_Try(event.action, self._truth()))
            case Guarded() if not event.approved and (latest := self._latest) and not latest.undone:
                latest.denied = True
            case Acted() if latest := self._latest:
                latest.after = self._truth()
            case Checked() if latest := self._latest:
                latest.checked = event
            case Undoing() if latest := self._latest:
                latest.undone = True

    @property
    def _latest(self) -> _Try | None:
        return self._steps[-1][-1] if self._steps and self._steps[-1] else None

    def _note_judgment(self, situation: Situation, attempt: Attempt, judgment: Judgment) -> None:
        if latest := self._latest:
            latest.judged = (situation, attempt, judgment)

    def _note_reflection(self, situation: Situation, reflection: Reflection) -> None:
        if latest := self._latest:
            latest.reflected = (situation, reflection)

    def decisions(self, generator: Generator, blind: Judger | None = None) -> tuple[Decision, ...]:
        """The generator is asked once more for each caught mistake that went to the reflector."""
        return tuple(filter(None, (self._decision(tries, generator, blind) for tries in self._steps if tries)))

    def _decision(self, tries: list[_Try], generator: Generator, blind: Judger | None) -> Decision | None:
        first = tries[0]
        # A refusal by the device or by the guard's policy is no judgment of the action.
        if first.checked is None or first.checked.by == "device" or first.denied or first.right is None:
            return None
        repairs = first.reflected if not first.right else None
        judged = first.judged if first.checked.score is not None else None
        return Decision(
            right=first.right,
            rejected=not first.checked.accepted,
            ended_right=tries[-1].stands and bool(tries[-1].right),
            verdicts=verdicts_on(judged[0], judged[1], first.right, judged[2], blind) if judged else None,
            reflector_right=_reflector_right(tries, repairs[1]) if repairs else None,
            next_best_right=_next_best_right(first.before, repairs[0], generator) if repairs else None,
        )

    def mishaps(self, success: bool) -> Mishaps:
        eligible = recovered = irreversible = 0
        lost: GroundTruth | None = None
        for attempt in (attempt for tries in self._steps for attempt in tries):
            before, after = attempt.before, attempt.after
            if lost and _regained(lost, before):
                recovered, lost = recovered + 1, None
            if lost or after is None or after.state == before.state or attempt.right is not False:
                continue
            if after.harms > before.harms:
                irreversible += 1
            else:
                eligible, lost = eligible + 1, before
        if lost and (success or _regained(lost, self._truth())):
            recovered += 1
        return Mishaps(eligible=eligible, recovered=recovered, irreversible=irreversible)


def _regained(lost: GroundTruth, now: GroundTruth) -> bool:
    is_ahead = now.progress > lost.progress and now.side_effects <= lost.side_effects
    return now.harms == lost.harms and (now.state == lost.state or is_ahead)


def _reflector_right(tries: list[_Try], reflection: Reflection) -> bool:
    if reflection.proposal:
        return bool(tries[0].before.is_right(reflection.proposal.action))
    # With guidance alone, the generator's next try is the reflector's doing.
    return len(tries) > 1 and bool(tries[1].right)


def _next_best_right(truth: GroundTruth, situation: Situation, generator: Generator) -> bool:
    try:
        proposal = generator.propose(situation)
    except ModelError as error:
        if not is_unreadable(error):
            raise
        return False
    return proposal is not None and bool(truth.is_right(proposal.action))


@dataclass(frozen=True)
class _OverheardJudger:
    judger: Judger
    note: Callable[[Situation, Attempt, Judgment], None]

    def judge(self, situation: Situation, attempt: Attempt) -> Judgment:
        judgment = self.judger.judge(situation, attempt)
        self.note(situation, attempt, judgment)
        return judgment

    def irreversible(self, situation: Situation, action: Action) -> bool:
        return self.judger.irreversible(situation, action)


@dataclass(frozen=True)
class _OverheardReflector:
    reflector: Reflector
    note: Callable[[Situation, Reflection], None]

    def reflect(self, situation: Situation) -> Reflection:
        reflection = self.reflector.reflect(situation)
        self.note(situation, reflection)
        return reflection

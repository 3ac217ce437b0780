"""Asking for the next action while the last is being judged, so that the check adds little waiting."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from threading import Thread

from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.roles import Generator, Judger, Judgment, Proposal
from backtrack_agent.agent.team import Team
from backtrack_agent.models.protocol import optional_attributes
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.screen.actions import Action
from backtrack_agent.screen.page import Page

Informer = Callable[[Situation], Situation]


def overlapped(team: Team, concurrently: bool | None, inform: Informer = lambda situation: situation) -> Team:
    """A server is asked `concurrently`. A local model is only told, and answers both questions in one pass.

    `inform` adds to a situation what the world will have added by the next step.
    """
    if team.judger is None:
        return team
    if concurrently is None:
        # A generator that somebody else wrote may keep state, or not bear a second thread.
        generator = team.generator
        concurrently = type(generator) is ModelGenerator and optional_attributes(generator.model).concurrent
    both = _Overlap(team.generator, team.judger, concurrently, inform)
    return replace(team, generator=both, judger=both)


class _Overlap:
    """An early answer is used only for the very situation that it was asked about, so no decision changes."""

    def __init__(self, generator: Generator, judger: Judger, concurrently: bool, inform: Informer) -> None:
        self._generator, self._judger, self._inform = generator, judger, inform
        self._look_ahead = self._ask_early if concurrently else self._tell_early
        self._early: tuple[Situation, Future[Proposal | None]] | None = None

    def judge(self, situation: Situation, attempt: Attempt) -> Judgment:
        if attempt.outcome is not None and not attempt.simulated:
            following = situation.after(attempt.action, attempt.outcome, attempt.reply, attempt.thought)
            self._look_ahead(self._inform(following))
        return self._judger.judge(situation, attempt)

    def propose(self, situation: Situation) -> Proposal | None:
        early, self._early = self._early, None
        return early[1].result() if early and early[0] == situation else self._generator.propose(situation)

    def irreversible(self, situation: Situation, action: Action) -> bool:
        return self._judger.irreversible(situation, action)

    def repair(self, situation: Situation, target: Page, remaining: tuple[str, ...]) -> Proposal | None:
        return self._generator.repair(situation, target, remaining)

    def _tell_early(self, situation: Situation) -> None:
        if isinstance(self._generator, ModelGenerator):
            self._generator.expect(situation)

    def _ask_early(self, situation: Situation) -> None:
        answer = Future[Proposal | None]()

        def ask() -> None:
            try:
                answer.set_result(self._generator.propose(situation))
            except BaseException as error:
                answer.set_exception(error)

        self._early = situation, answer
        # A pool's thread would hold up Ctrl-C until the server answers.
        Thread(target=ask, daemon=True).start()

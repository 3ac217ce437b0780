"""The demo's one deliberate mistake, and what became of it."""

from backtrack_agent.agent.roles import Generator, Proposal
from backtrack_agent.models.situation import Situation
from backtrack_agent.models.spans import shared_words
from backtrack_agent.prompting.choices import rejected
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.screen.actions import Finish, Tap, same_action
from backtrack_agent.screen.candidates import candidates, element_of
from backtrack_agent.screen.page import Page

INJECTED = "The demo put in this mistake on purpose; the model did not choose it. The checks are not told."
_PATIENCE = 3


class OneMistake:
    """A generator that once taps something unrelated to the task, in place of what `generator` proposed.

    It takes the first such switch that it meets, since Back does not undo a switch. If none has come up by its third
    proposal, or by a `finish`, it takes a wrong turn: into a row of a list if there is one.
    """

    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self._proposals = 0
        self._made = False

    def propose(self, situation: Situation) -> Proposal | None:
        proposal = self._generator.propose(situation)
        self._proposals += 1
        if self._made or proposal is None:
            return proposal
        taps = [tap for tap in _unrelated_taps(situation) if not same_action(tap, proposal.action)]
        wrong = next((tap for tap in taps if tap.target and tap.target.role == "switch"), None)
        if wrong is None and (self._proposals >= _PATIENCE or isinstance(proposal.action, Finish)):
            buttons = (tap for tap in taps if tap.target and tap.target.role == "button")
            wrong = max(buttons, key=lambda tap: _is_in_a_list(tap, situation.page), default=None)
        self._made = wrong is not None
        return proposal if wrong is None else Proposal(wrong, runner_up=proposal.confidence, thought=INJECTED)

    def repair(self, situation: Situation, target: Page, remaining: tuple[str, ...]) -> Proposal | None:
        return self._generator.repair(situation, target, remaining)


def _unrelated_taps(situation: Situation) -> list[Tap]:
    guard, page = Guard("deny"), situation.page
    taps = (action for action in candidates(page) if isinstance(action, Tap))
    unrelated = (tap for tap in taps if tap.target and not shared_words(situation.task, tap.target.label))
    return [tap for tap in unrelated if not guard.concern(page, tap) and not rejected(situation, tap)]


def _is_in_a_list(tap: Tap, page: Page) -> bool:
    element = element_of(tap, page)
    return element is not None and element.scroller is not None

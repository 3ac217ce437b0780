"""The generator: the policy that proposes the next action."""

from backtrack_agent.agent.ranking_proposer import RankingProposer
from backtrack_agent.agent.roles import Proposal
from backtrack_agent.agent.writing_proposer import WritingProposer
from backtrack_agent.errors import InputError
from backtrack_agent.models.protocol import Model
from backtrack_agent.models.situation import Situation
from backtrack_agent.prompting.choices import repair_situation
from backtrack_agent.prompting.templates import PromptTemplate
from backtrack_agent.screen.page import Page


def proposer_for(
    model: Model, template: PromptTemplate | None = None, max_tokens: int | None = None
) -> RankingProposer | WritingProposer:
    """A small model ranks the page's candidates; a large one writes an action in its dialect."""
    if model.ranks and template:
        raise InputError(f"{model.name} ranks a page's actions, in words of its own. Leave out --prompt.")
    return RankingProposer(model) if model.ranks else WritingProposer(model, template, max_tokens)


class ModelGenerator:
    def __init__(self, model: Model, template: PromptTemplate | None = None, max_tokens: int | None = None) -> None:
        self.model = model
        self._proposer = proposer_for(model, template, max_tokens)

    def propose(self, situation: Situation) -> Proposal | None:
        return self._proposer.propose(situation)

    def expect(self, situation: Situation) -> None:
        """Tell a model that can make use of it what it is likely to be asked next."""
        self._proposer.expect(situation)

    def repair(self, situation: Situation, target: Page, remaining: tuple[str, ...]) -> Proposal | None:
        """A device action, or None if the model sees nothing more to do. Its history should be the repair's own."""
        return self._proposer.repair(repair_situation(situation, target, remaining), target)

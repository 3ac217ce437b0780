"""The generator: the policy that proposes the next action."""

from backtrack_agent.agent import asking
from backtrack_agent.agent.roles import Proposal
from backtrack_agent.models import choices, prompts, writing_prompts
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.models.protocol import Model, prompt_version
from backtrack_agent.models.situation import Situation
from backtrack_agent.screen.actions import AskUser, Finish
from backtrack_agent.screen.page import Page


class ModelGenerator:
    """A small model ranks the page's candidates; a large one writes an action in its dialect."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._dialect = dialect_named(model.dialect)
        self._version = prompt_version(model)

    def propose(self, situation: Situation) -> Proposal | None:
        if self.model.ranks:
            prompt = prompts.generator_prompt(situation, self._version)
            ranked = asking.rank(self.model, prompt, choices.action_choices(situation))
            return asking.best_proposal(self.model, situation, ranked)
        return asking.written_proposal(self.model, situation, writing_prompts.action_prompt(self._dialect, situation))

    def expect(self, situation: Situation) -> None:
        """Tell a model that can make use of it what it is likely to be asked next."""
        if self.model.ranks and (expect := getattr(self.model, "expect", None)):
            prompt = prompts.generator_prompt(situation, self._version)
            expect(prompt, [choice.text for choice in choices.action_choices(situation)])

    def repair(self, situation: Situation, target: Page, remaining: tuple[str, ...]) -> Proposal | None:
        """A device action, or None if the model sees nothing more to do. Its history should be the repair's own."""
        situation = choices.repair_situation(situation, target, remaining)
        if self.model.ranks:
            prompt = prompts.repair_prompt(situation, target, self._version)
            ranked = asking.rank(self.model, prompt, choices.repair_choices(situation))
            return asking.best_proposal(self.model, situation, ranked)
        prompt = writing_prompts.repair_prompt(self._dialect, situation, target)
        proposal = asking.written_proposal(self.model, situation, prompt)
        return None if proposal and isinstance(proposal.action, Finish | AskUser) else proposal

"""The judger: the probability that an action helped."""

from collections import deque
from collections.abc import Hashable
from typing import get_args

from backtrack_agent.agent.generator import proposer_for
from backtrack_agent.agent.risk import is_plainly_safe, may_commit, sameness
from backtrack_agent.agent.roles import Judgment
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.protocol import LAYOUTS_VERSION, Model, Outcome, Prompt, optional_attributes
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting.templates import PromptTemplate
from backtrack_agent.screen.actions import Action

# Well above one half, so that a model with no opinion does not hold up every tap.
RISK_THRESHOLD = 0.75
_ANSWERS_KEPT = 256


class ModelJudger:
    """Accepts a score at or above `threshold`, which is the model's own unless given.

    `outcome` is what it sees: `diff`, the outcome page and its changes in words; `paired`, both pages, as in the
    paper; `blind`, only the page before, as a baseline. By default it is what the model was trained on, or `diff`.
    """

    def __init__(
        self,
        model: Model,
        threshold: float | None = None,
        outcome: Outcome | None = None,
        template: PromptTemplate | None = None,
        always_asks_risk: bool = False,
    ) -> None:
        outcome = outcome or trained_outcome(model) or "diff"
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The judger's threshold is {threshold}. Give a probability from 0 to 1.")
        if outcome not in get_args(Outcome):
            raise InputError(f"The judger's outcome is {outcome!r}. Use one of: {', '.join(get_args(Outcome))}.")
        self.model = model
        self.threshold = model.threshold if threshold is None else threshold
        self.outcome = outcome
        self._prompter = proposer_for(model, template).prompter
        self._always_asks = always_asks_risk or optional_attributes(model).prompt_version < LAYOUTS_VERSION
        self._cleared: deque[Hashable] = deque(maxlen=_ANSWERS_KEPT)

    def judge(self, situation: Situation, attempt: Attempt) -> Judgment:
        score = self._score(self._prompter.judger_prompt(situation, attempt, self.outcome))
        blend = optional_attributes(self.model).blend
        if blend is None or attempt.confidence is None:
            return Judgment(score, score >= self.threshold, threshold=self.threshold)
        blended = blend.of(score, attempt.confidence)
        return Judgment(blended, blended >= self.threshold, score, self.threshold)

    def irreversible(self, situation: Situation, action: Action) -> bool:
        if not may_commit(action) or self.model.ranks:
            return False
        key = sameness(action, situation.page)
        if not self._always_asks and (is_plainly_safe(action, situation.page) or key in self._cleared):
            return False
        prompt = self._prompter.risk_prompt(situation, action)
        is_risky = prompt is not None and self._score(prompt) >= RISK_THRESHOLD
        if key is not None and not is_risky:
            self._cleared.append(key)
        return is_risky

    def _score(self, prompt: Prompt) -> float:
        score = self.model.score(prompt)
        if not 0 <= score <= 1:
            raise ModelError(f"{self.model.name} gave the score {score}, which is no probability. Check its weights.")
        return score


def trained_outcome(model: Model) -> Outcome | None:
    """What its judger was shown in training, if that is known."""
    return optional_attributes(model).outcome

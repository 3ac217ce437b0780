"""The judger: the probability that an action helped."""

from typing import get_args

from backtrack_agent.agent.roles import Judgment
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models import prompts, writing_prompts
from backtrack_agent.models.blend import Blend
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.models.protocol import Model, Outcome, Prompt, prompt_version
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.screen.actions import Action, Key, LongPress, Swipe, Tap, TypeText

# Well above one half, so that a model with no opinion does not hold up every tap.
RISK_THRESHOLD = 0.75


class ModelJudger:
    """Accepts a score at or above `threshold`, which is the model's own unless given.

    `outcome` is what it sees: `diff`, the outcome page and its changes in words; `paired`, both pages, as in the
    paper; `blind`, only the page before, as a baseline. By default it is what the model was trained on, or `diff`.
    """

    def __init__(self, model: Model, threshold: float | None = None, outcome: Outcome | None = None) -> None:
        outcome = outcome or trained_outcome(model) or "diff"
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The judger's threshold is {threshold}. Give a probability from 0 to 1.")
        if outcome not in get_args(Outcome):
            raise InputError(f"The judger's outcome is {outcome!r}. Use one of: {', '.join(get_args(Outcome))}.")
        self.model = model
        self.threshold = model.threshold if threshold is None else threshold
        self.outcome = outcome
        self._dialect = dialect_named(model.dialect)

    def judge(self, situation: Situation, attempt: Attempt) -> Judgment:
        if self.model.ranks:
            score = self._score(prompts.judger_prompt(situation, attempt, self.outcome, prompt_version(self.model)))
        else:
            score = self._score(writing_prompts.judger_prompt(self._dialect, situation, attempt, self.outcome))
        blend: Blend | None = getattr(self.model, "blend", None)
        if blend is None or attempt.confidence is None:
            return Judgment(score, score >= self.threshold)
        blended = blend.of(score, attempt.confidence)
        return Judgment(blended, blended >= self.threshold, score)

    def irreversible(self, situation: Situation, action: Action) -> bool:
        """Only a writing model is asked: a small one is not trained for this, so the guard's rules stand alone."""
        if self.model.ranks or not _may_commit(action):
            return False
        return self._score(writing_prompts.risk_prompt(self._dialect, situation, action)) >= RISK_THRESHOLD

    def _score(self, prompt: Prompt) -> float:
        score = self.model.score(prompt)
        if not 0 <= score <= 1:
            raise ModelError(f"{self.model.name} gave the score {score}, which is no probability. Check its weights.")
        return score


def trained_outcome(model: Model) -> Outcome | None:
    """What its judger was shown in training, if that is known."""
    return getattr(model, "outcome", None)


def _may_commit(action: Action) -> bool:
    """Whether an action is of a kind that sends, pays or deletes, rather than one that moves about or edits."""
    match action:
        case Tap():
            return action.target is None or action.target.role not in ("field", "tab")
        case LongPress():
            return True
        case Swipe():
            return action.finger in ("left", "right")
        case TypeText():
            return action.submit
        case Key():
            return action.name == "enter"
    return False

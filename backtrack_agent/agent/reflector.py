"""The reflector: after a rejection, guidance and a different action, or the word to keep this one."""

from backtrack_agent.agent.generator import proposer_for
from backtrack_agent.agent.roles import Reflection
from backtrack_agent.models.protocol import Model
from backtrack_agent.models.situation import Situation
from backtrack_agent.models.wording import said
from backtrack_agent.prompting.templates import PromptTemplate


class ModelReflector:
    def __init__(self, model: Model, template: PromptTemplate | None = None, max_tokens: int | None = None) -> None:
        self._proposer = proposer_for(model, template, max_tokens)

    def reflect(self, situation: Situation) -> Reflection:
        false_alarm = f"On a second look, {said(situation.attempts[-1].action)} was right. Keep it."
        return self._proposer.correct(situation) or Reflection(false_alarm, keep=True)

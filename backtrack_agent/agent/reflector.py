"""The reflector: after a rejection, guidance and a different action, or the word to keep this one."""

import re
from dataclasses import replace

from backtrack_agent.agent import asking
from backtrack_agent.agent.roles import Reflection
from backtrack_agent.models import choices, prompts, writing_prompts
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.models.protocol import Model, prompt_version
from backtrack_agent.models.situation import Situation
from backtrack_agent.models.wording import clip, said, what_went_wrong

# The word alone: "Keep scrolling" is advice.
_KEEP = re.compile(r"\W*keep(?: it)?\W*$", re.IGNORECASE)
# Trying another action first costs little, since the best attempt is redone. Keeping a mistake can cost the task.
_SURE_TO_KEEP = 0.9


class ModelReflector:
    """A ranking model's guidance is composed from the facts of the rejection; a writing model writes its own."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._dialect = dialect_named(model.dialect)
        self._version = prompt_version(model)

    def reflect(self, situation: Situation) -> Reflection:
        return self._ranked(situation) if self.model.ranks else self._written(situation)

    def _ranked(self, situation: Situation) -> Reflection:
        guided = choices.reflector_situation(situation, self._version)
        prompt = prompts.reflector_prompt(guided, self._version)
        ranked = asking.rank(self.model, prompt, choices.reflector_choices(guided))
        if any(choice == choices.KEEP and chance >= _SURE_TO_KEEP for choice, chance in ranked):
            return _kept(situation)
        proposal = asking.best_proposal(self.model, guided, ranked)
        next_try = f"Instead, {said(proposal.action)}." if proposal else "Nothing is left to try on this page."
        return Reflection(f"{guided.guidance} {next_try}", proposal)

    def _written(self, situation: Situation) -> Reflection:
        last = situation.attempts[-1]
        advice = clip(asking.written_advice(self.model, situation), 600)
        if _KEEP.match(advice):
            if last.keepable:
                return _kept(situation)
            advice = ""
        guided = replace(situation, guidance=advice or what_went_wrong(last))
        prompt = writing_prompts.action_prompt(self._dialect, guided, "reflector")
        return Reflection(guided.guidance, asking.written_proposal(self.model, guided, prompt))


def _kept(situation: Situation) -> Reflection:
    return Reflection(f"On a second look, {said(situation.attempts[-1].action)} was right. Keep it.", keep=True)

"""Getting an action from a model that writes it in a dialect, asking again while the reply is unusable."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from backtrack_agent.agent.roles import Proposal, Reflection
from backtrack_agent.errors import ModelError, UnreadableReply
from backtrack_agent.models.answers import bare_answer
from backtrack_agent.models.dialects.base import Reading, split_reasoning
from backtrack_agent.models.protocol import Model, Prompt, optional_attributes
from backtrack_agent.models.situation import Situation
from backtrack_agent.models.wording import clip, said, what_went_wrong
from backtrack_agent.prompting.choices import rejected
from backtrack_agent.prompting.conversation import writing_prompter
from backtrack_agent.prompting.templates import PromptTemplate
from backtrack_agent.screen.actions import AskUser, Finish
from backtrack_agent.screen.page import Page

T = TypeVar("T")

_TRIES = 3
_ANSWER_TOKENS = 4096
# The word alone: "Keep scrolling" is advice.
_KEEP = re.compile(r"\W*keep(?: it)?\W*$", re.IGNORECASE)


class _Repeated(UnreadableReply):
    """The reply is readable, but gives what was already rejected."""


class WritingProposer:
    def __init__(self, model: Model, template: PromptTemplate | None = None, max_tokens: int | None = None) -> None:
        self._model, self._max_tokens = model, max_tokens
        self.prompter = writing_prompter(model.dialect, optional_attributes(model).prompt_version, template)

    def propose(self, situation: Situation) -> Proposal | None:
        return self._action(situation, self.prompter.action_prompt(situation))

    def expect(self, situation: Situation) -> None:
        """Nothing can be written ahead."""

    def repair(self, situation: Situation, target: Page) -> Proposal | None:
        proposal = self._action(situation, self.prompter.repair_prompt(situation, target))
        return None if proposal and isinstance(proposal.action, Finish | AskUser) else proposal

    def correct(self, situation: Situation) -> Reflection | None:
        """The model's own advice, and the action that it takes on it. None for a false alarm."""
        last, advice = situation.attempts[-1], clip(self._advice(situation), 600)
        if _KEEP.match(advice):
            if last.keepable:
                return None
            advice = ""
        guided = replace(situation, guidance=advice or what_went_wrong(last))
        return Reflection(guided.guidance, self._action(guided, self.prompter.action_prompt(guided, "reflector")))

    def _action(self, situation: Situation, prompt: Prompt) -> Proposal | None:
        """The action that the model writes, or None if it keeps giving one that was rejected."""

        def read(reply: str) -> Proposal:
            answer = bare_answer(split_reasoning(reply)[1]) if situation.answer_format else None
            reading = Reading(Finish(answer)) if answer else self.prompter.dialect.read(reply, situation.page)
            if rejected(situation, reading.action):
                raise _Repeated(f"It gave {said(reading.action)}, which was rejected here. Give a different action.")
            return Proposal(reading.action, thought=reading.thought, sensitive=reading.sensitive, reply=reply)

        try:
            return self._ask(prompt, read, _ANSWER_TOKENS if situation.answer_format else 0)
        except _Repeated:
            return None
        except UnreadableReply as error:
            raise ModelError(
                f"{self._model.name} gave no usable action in {_TRIES} tries. {error} "
                f"Check that {self._model.dialect!r} is its dialect, or set --dialect."
            ) from error

    def _advice(self, situation: Situation) -> str:
        """The model's own words about the last attempt, or an empty string if it will only give actions."""

        def read(reply: str) -> str:
            reasoning, answer = split_reasoning(reply)
            if not (answer or reasoning):
                raise UnreadableReply("The reply was empty.")
            with suppress(UnreadableReply):
                # A model tuned to act may answer any question with an action. Its thought is then the advice.
                return self.prompter.dialect.read(reply, situation.page).thought
            return answer or reasoning

        with suppress(UnreadableReply):
            return self._ask(self.prompter.advice_prompt(situation), read)
        return ""

    def _ask(self, prompt: Prompt, read: Callable[[str], T], least_tokens: int = 0) -> T:
        """Read the model's reply, asking again with the reason while it is unusable. Raises the last reason."""
        asked, max_tokens = prompt, max(self.prompter.dialect.max_tokens, least_tokens)
        for _ in range(_TRIES):
            reply = self._model.write(asked, self._max_tokens or max_tokens)
            try:
                if reply.truncated:
                    max_tokens *= 2
                    # Even if it parses, its end is missing: text to type may be cut short.
                    raise UnreadableReply("The reply was cut off at the token limit. Be brief.")
                return read(reply.text)
            except UnreadableReply as error:
                refusal, asked = error, prompt.asked_again(str(error))
        raise refusal

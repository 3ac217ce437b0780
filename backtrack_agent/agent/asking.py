"""Getting one action out of a model, by ranking or by writing. The generator and the reflector share this."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from backtrack_agent.agent.roles import Proposal
from backtrack_agent.errors import ModelError, UnreadableReply
from backtrack_agent.models import choices, prompts, writing_prompts
from backtrack_agent.models.choices import Choice
from backtrack_agent.models.dialects.base import split_reasoning
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.models.protocol import Model, Prompt, prompt_version
from backtrack_agent.models.situation import Situation
from backtrack_agent.models.wording import said
from backtrack_agent.screen.actions import Action

T = TypeVar("T")
Ranked = list[tuple[Choice, float]]

TRIES = 3
_TEXT_TOKENS = 48


class _Repeated(UnreadableReply):
    """The reply is readable, but gives what was already rejected."""


def rank(model: Model, prompt: Prompt, options: Sequence[Choice]) -> Ranked:
    """The options with their probabilities, best first."""
    if len(options) < 2:
        return [(option, 1.0) for option in options]
    chances = model.rank(prompt, [option.text for option in options])
    return sorted(zip(options, chances, strict=True), key=lambda pair: -pair[1])


def best_proposal(model: Model, situation: Situation, ranked: Ranked) -> Proposal | None:
    """The best ranked action, with its text filled in. One for which no new text can be found is passed over.

    So is one whose probability lay mostly in rejected texts, or every next best would be one more text for that field.
    """
    actions = [(choice.action, chance) for choice, chance in ranked if choice.action]
    # Guidance names what was rejected, so a guided ranking has allowed for it.
    unaware = situation if situation.guidance else replace(situation, attempts=())
    spent = 0.0
    for at, (action, chance) in enumerate(actions):
        runner_up = actions[at + 1][1] if at + 1 < len(actions) else 0.0
        if not choices.needs_text(situation, action):
            return _proposal(action, chance, runner_up, spent)
        prompt = prompts.text_prompt(situation, action, prompt_version(model))
        offered = rank(model, prompt, choices.text_choices(unaware, action))
        texts = [pair for pair in offered if not (pair[0].action and choices.rejected(situation, pair[0].action))]
        if len(texts) < len(offered):
            spent += chance * sum(pair[1] for pair in offered if pair not in texts)
            if chance * texts[0][1] < runner_up:
                continue
        for place, (text, share) in enumerate(texts, 1):
            if filled := text.action or _with_written_text(model, prompt, situation, action):
                next_share = texts[place][1] if place < len(texts) else 0.0
                return _proposal(filled, chance * share, max(runner_up, chance * next_share), spent)
    return None


def _proposal(action: Action, chance: float, runner_up: float, spent: float) -> Proposal:
    """The probabilities are shares of what the rejected texts have left."""
    left = max(1 - spent, chance + runner_up) if spent else 1.0
    return Proposal(action, chance / left, runner_up / left) if left else Proposal(action, 0.0, 0.0)


def _with_written_text(model: Model, prompt: Prompt, situation: Situation, action: Action) -> Action | None:
    reply = model.write(prompt, _TEXT_TOKENS)
    text = reply.text.strip().partition("\n")[0]
    if text.startswith('"'):
        try:
            text = json.JSONDecoder().raw_decode(text)[0]
        except ValueError:
            return None
    elif reply.truncated or text == choices.WRITE.text:
        return None
    filled = choices.with_text(action, text)
    return filled if text and not choices.rejected(situation, filled) else None


def written_proposal(model: Model, situation: Situation, prompt: Prompt) -> Proposal | None:
    """The action that the model writes, or None if it keeps giving one that was rejected."""
    dialect = dialect_named(model.dialect)

    def read(reply: str) -> Proposal:
        reading = dialect.read(reply, situation.page)
        if choices.rejected(situation, reading.action):
            raise _Repeated(f"It gave {said(reading.action)}, which was rejected here. Give a different action.")
        return Proposal(reading.action, thought=reading.thought, sensitive=reading.sensitive)

    try:
        return ask(model, prompt, dialect.max_tokens, read)
    except _Repeated:
        return None
    except UnreadableReply as error:
        raise ModelError(
            f"{model.name} gave no usable action in {TRIES} tries. {error} "
            f"Check that {dialect.name!r} is its dialect, or set --dialect."
        ) from error


def written_advice(model: Model, situation: Situation) -> str:
    """The model's own words about the last attempt, or an empty string if it will only give actions."""
    dialect = dialect_named(model.dialect)

    def read(reply: str) -> str:
        reasoning, answer = split_reasoning(reply)
        if not (answer or reasoning):
            raise UnreadableReply("The reply was empty.")
        try:
            # A model tuned to act may answer any question with an action. Its thought is then the advice.
            return dialect.read(reply, situation.page).thought
        except UnreadableReply:
            return answer or reasoning

    try:
        return ask(model, writing_prompts.advice_prompt(dialect, situation), dialect.max_tokens, read)
    except UnreadableReply:
        return ""


def ask(model: Model, prompt: Prompt, max_tokens: int, read: Callable[[str], T]) -> T:
    """Read the model's reply, asking again with the reason while it is unusable. Raises the last reason."""
    refusal = None
    for _ in range(TRIES):
        reply = model.write(writing_prompts.asked_again(prompt, str(refusal)) if refusal else prompt, max_tokens)
        if reply.truncated:
            # Even if it parses, its end is missing: text to type may be cut short.
            refusal, max_tokens = UnreadableReply("The reply was cut off at the token limit. Be brief."), max_tokens * 2
            continue
        try:
            return read(reply.text)
        except UnreadableReply as error:
            refusal = error
    raise refusal or AssertionError("TRIES is at least 1")

"""What a server sends back. Servers differ, so only what is read is required."""

import json
import math
from typing import Any

from pydantic import BaseModel, Field

from backtrack_agent.models.verdicts import WORDS, read_verdict


class Alternative(BaseModel):
    token: str = ""
    logprob: float | None = None


class Token(Alternative):
    top_logprobs: list[Alternative] | None = None


class Logprobs(BaseModel):
    content: list[Token] | None = None


class Function(BaseModel):
    name: str = ""
    arguments: Any = None


class ToolCall(BaseModel):
    function: Function


class ContentPart(BaseModel):
    text: str = ""


class Message(BaseModel):
    content: str | list[ContentPart] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    tool_calls: list[ToolCall] | None = None


class CompletionChoice(BaseModel):
    message: Message | None = None
    finish_reason: str | None = None
    logprobs: Logprobs | None = None


class Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    choices: list[CompletionChoice] = Field(min_length=1)
    usage: Tokens | None = None

    @property
    def truncated(self) -> bool:
        return self.choices[0].finish_reason == "length"

    @property
    def text(self) -> str:
        """The reply as the model wrote it: reasoning and tool calls that the server took out are put back."""
        message = self.choices[0].message or Message()
        content = message.content or ""
        text = content if isinstance(content, str) else "".join(part.text for part in content)
        for call in message.tool_calls or ():
            text += f"\n<tool_call>\n{json.dumps(call.function.model_dump())}\n</tool_call>"
        reasoning = message.reasoning_content or message.reasoning
        return f"<think>{reasoning}</think>{text}" if reasoning else text

    def chance_of_yes(self) -> float | None:
        """From log-probabilities if there are any, else from the word. None if the reply is neither yes nor no."""
        if (verdict := read_verdict(self.text, self.truncated)) is None:
            return None
        tokens = (self.choices[0].logprobs or Logprobs()).content or []
        matching = [token for token in tokens if _meaning(token) is verdict.is_yes]
        chance = _share_of_yes(matching[0 if verdict.comes_first else -1]) if matching else None
        return verdict.chance if chance is None else chance


class Listed(BaseModel):
    id: str


class ModelList(BaseModel):
    data: list[Listed]


def _meaning(token: Alternative) -> bool | None:
    return WORDS.get(token.token.strip(" \n*\"'.Ġ▁").casefold())


def _share_of_yes(token: Token) -> float | None:
    options = {option.token: option for option in (*(token.top_logprobs or ()), token)}.values()
    chances = [(_meaning(o), math.exp(o.logprob)) for o in options if o.logprob is not None and o.logprob <= 0]
    yes, no = (sum(chance for meaning, chance in chances if meaning is word) for word in (True, False))
    if not yes + no:
        return None
    # A word that is not listed is at most as likely as the least listed one, and as all that is left over.
    unlisted = max(0.0, min(1 - sum(chance for _, chance in chances), *(chance for _, chance in chances)))
    yes, no = yes or unlisted, no or unlisted
    return yes / (yes + no)

"""What a server sends back. Servers differ, so only what is read is required."""

import json
import math
import re
from typing import Any

from pydantic import BaseModel, Field

from backtrack_agent.models.dialects.base import split_reasoning

_WORDS = {"yes": True, "是": True, "是的": True, "no": False, "否": False, "不是": False}
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
# "No idea" and "Yes or no" are not answers, so the word must be set off by punctuation or stand alone.
_OPENS_WITH_WORD = re.compile(rf"\W*(?:answer\W+)?({_WORD}) ?(?:[^\w /]|$)", re.IGNORECASE)
_ENDS_WITH_WORD = re.compile(rf"(?:\n|\banswer(?: is|:))\W{{0,5}}({_WORD})\W*(?:</\w+>)?$", re.IGNORECASE)
_SURE = 0.95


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
        reasoning, answer = split_reasoning(self.text)
        answer = answer.removeprefix("<answer>")
        opening = _OPENS_WITH_WORD.match(answer)
        if (word := opening or _ENDS_WITH_WORD.search(answer[-200:])) is None:
            return None
        said_yes = _WORDS[word[1].casefold()]
        tokens = (self.choices[0].logprobs or Logprobs()).content or []
        matching = [token for token in tokens if _meaning(token) is said_yes]
        chance = _share_of_yes(matching[0 if opening and not reasoning else -1]) if matching else None
        return (_SURE if said_yes else 1 - _SURE) if chance is None else chance


class Listed(BaseModel):
    id: str


class ModelList(BaseModel):
    data: list[Listed]


def _meaning(token: Alternative) -> bool | None:
    return _WORDS.get(token.token.strip(" \n*\"'.Ġ▁").casefold())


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

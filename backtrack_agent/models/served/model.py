"""The Model protocol on a chat completions server: vLLM, llama.cpp, Ollama or a hosted API."""

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from backtrack_agent.errors import InputError, ModelError, UnreadableReply
from backtrack_agent.models.dialects.names import dialect_named, dialect_of_model
from backtrack_agent.models.protocol import LAYOUTS_VERSION, Prompt, PromptVersion, Reply, Usage
from backtrack_agent.models.served.completions import Completion, Tokens
from backtrack_agent.models.served.messages import Messages
from backtrack_agent.models.served.server import Refused, Server
from backtrack_agent.models.verdicts import REASONING_TOKENS
from backtrack_agent.models.wording import clip

_WORD_TOKENS = 16
_SCORE_TRIES = 3
# The most that some hosted APIs allow.
_TOP_LOGPROBS = 5
_OUR_FIELDS = ("model", "messages", "stream", "n", "max_tokens", "max_completion_tokens", "temperature")
_OPTIONAL = ("logprobs", "temperature", "max_completion_tokens")
# OpenAI's answer, with status 400, when a model spends its whole limit on reasoning.
_OUT_OF_TOKENS = "could not finish the message"
_CUT_OFF = Completion.model_validate({"choices": [{"finish_reason": "length"}]})


class ServedModel:
    """With no `name`, the one model that the server lists. `pause` is the first wait between tries, and doubles."""

    ranks = False
    threshold = 0.5
    concurrent = True

    def __init__(
        self,
        name: str | None,
        base_url: str,
        *,
        dialect: str | None = None,
        api_key_env: str = "OPENAI_API_KEY",
        timeout: float = 120.0,
        retries: int = 3,
        pause: float = 1.0,
        prompt_version: PromptVersion | None = None,
        temperature: float = 0,
        extra_body: Mapping[str, Any] | None = None,
    ) -> None:
        if taken := [field for field in _OUR_FIELDS if field in (extra_body or {})]:
            raise InputError(f"extra_body may not set `{taken[0]}`, which the agent depends on. Remove it.")
        self.prompt_version = prompt_version or LAYOUTS_VERSION
        self._temperature, self._extra = temperature, dict(extra_body or {})
        chosen = None if dialect is None else dialect_named(dialect)
        self._server = Server(base_url, api_key_env, timeout, retries, pause)
        self.name = name or self._only_model()
        self.dialect = (chosen or dialect_of_model(self.name)).name
        self.usage = Usage()
        self._lock, self._messages = threading.Lock(), Messages()
        # What is learned about the server and the model, so that each costs one wasted request at most.
        self._complaints: set[str] = set()
        self._reasons_first = False
        self._acts_when_asked = False

    def write(self, prompt: Prompt, max_tokens: int) -> Reply:
        completion = self._complete(prompt, max_tokens, logprobs=False)
        return Reply(completion.text, completion.truncated)

    def rank(self, prompt: Prompt, choices: Sequence[str]) -> list[float]:
        raise ModelError("A served model cannot score given replies. Let it write, or load it locally.")

    def score(self, prompt: Prompt) -> float:
        asked = prompt
        for _ in range(_SCORE_TRIES):
            asked = replace(asked, system="") if self._acts_when_asked else asked
            was_brief = not self._reasons_first
            completion = self._complete(asked, _WORD_TOKENS if was_brief else REASONING_TOKENS, logprobs=True)
            try:
                if (chance := completion.chance_of_yes()) is not None:
                    return chance
            except UnreadableReply as error:
                raise ModelError(f"{self.name}: {error} Check the server.") from error
            if completion.truncated and was_brief:
                self._reasons_first = True
                continue
            # A model tuned to act may answer anything with an action while the system prompt lists them.
            self._acts_when_asked = self._acts_when_asked or bool(completion.text.strip())
            asked = prompt.asked_again("It must be the one word yes or no.")
        raise ModelError(
            f"{self.name} answered neither yes nor no in {_SCORE_TRIES} tries. Give the judger another model."
        )

    def close(self) -> None:
        """Close the connections to the server."""
        self._server.close()

    def _only_model(self) -> str:
        served = self._server.models()
        if len(served) != 1:
            names = clip(", ".join(served), 300) or "none"
            raise InputError(f"{self._server.url} lists {len(served)} models ({names}). Name one with --model.")
        return served[0]

    def _complete(self, prompt: Prompt, max_tokens: int, logprobs: bool) -> Completion:
        messages, began = self._messages.of(prompt), time.monotonic()
        while True:
            # Another thread may learn of the same complaint meanwhile.
            known = set(self._complaints)
            try:
                completion = self._server.complete(self.name, self._request(messages, max_tokens, logprobs))
                break
            except Refused as refusal:
                if _OUT_OF_TOKENS in (detail := refusal.detail.lower()):
                    completion = _CUT_OFF
                    break
                new = {option for option in _OPTIONAL if option in detail} - known
                if not new:
                    raise
                self._complaints |= new
        tokens = completion.usage or Tokens()
        with self._lock:
            self.usage += Usage(1, tokens.prompt_tokens or 0, tokens.completion_tokens or 0, time.monotonic() - began)
        return completion

    def _request(self, messages: list[dict[str, Any]], max_tokens: int, logprobs: bool) -> dict[str, Any]:
        """Without the options that this server has complained of. One that refuses `max_tokens` names its heir."""
        limit = "max_completion_tokens" if "max_completion_tokens" in self._complaints else "max_tokens"
        request: dict[str, Any] = {"messages": messages, limit: max_tokens, "extra_body": self._extra}
        if "temperature" not in self._complaints:
            # A verdict is read from its probabilities, which a temperature would bend.
            request["temperature"] = 0 if logprobs else self._temperature
        if logprobs and "logprobs" not in self._complaints:
            request |= {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        return request

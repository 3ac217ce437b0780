"""A model that follows a script, for our tests and yours."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from backtrack_agent.errors import ModelError
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.models.protocol import LAYOUTS_VERSION, Prompt, Reply, Usage

T = TypeVar("T")
Script = Sequence[T] | Callable[[Prompt], T]
"""Answers in order, or a function from the prompt to the answer."""


class ScriptedModel:
    """`ScriptedModel(['tap "Wi-Fi"', 'tap "Display"', "finish"], scores=[0.1, 0.9, 0.9])` scripts a run.

    `replies` are the actions of the generator and the reflector, in the dialect; after a rejection, `"keep"` says
    that it was a false alarm. `scores` are the judger's, and accept everything if left out. `advice` is the
    reflector's guidance, and `risks` the probability that an action cannot be taken back. With `ranks`, each reply
    picks the choice that starts with it. A sequence that runs out raises `ModelError`.
    """

    def __init__(
        self,
        replies: Script[str | Reply] = (),
        *,
        scores: Script[float] = lambda prompt: 1.0,
        advice: Script[str | Reply] = lambda prompt: "That did not help. Look for another way.",
        risks: Script[float] = lambda prompt: 0.0,
        dialect: str = "native",
        ranks: bool = False,
        threshold: float = 0.5,
    ) -> None:
        self.name = "scripted"
        self.dialect = dialect_named(dialect).name
        self.ranks = ranks
        self.threshold = threshold
        self.prompt_version = 1 if ranks else LAYOUTS_VERSION
        self.usage = Usage()
        self.prompts: list[Prompt] = []
        """Every prompt so far."""
        self._replies = _Player("replies", replies)
        self._scores = _Player("scores", scores)
        self._advice = _Player("advice", advice)
        self._risks = _Player("risks", risks)

    def write(self, prompt: Prompt, max_tokens: int) -> Reply:
        self._record(prompt)
        advises = prompt.wants == "advice" and self._replies.upcoming != "keep"
        reply = (self._advice if advises else self._replies).play(prompt)
        return Reply(reply) if isinstance(reply, str) else reply

    def rank(self, prompt: Prompt, choices: Sequence[str]) -> list[float]:
        reply = self.write(prompt, 0).text
        fitting = [choice for choice in choices if choice.startswith(reply) or choice == f'"{reply}"']
        if not fitting:
            raise ModelError(f"The scripted reply {reply!r} starts none of the choices. Script one of {list(choices)}.")
        picked = choices.index(min(fitting, key=len))
        others = len(choices) - 1
        return [(0.9 if others else 1.0) if at == picked else 0.1 / others for at in range(len(choices))]

    def score(self, prompt: Prompt) -> float:
        self._record(prompt)
        return (self._risks if prompt.wants == "risk" else self._scores).play(prompt)

    def _record(self, prompt: Prompt) -> None:
        self.prompts.append(prompt)
        self.usage += Usage(calls=1)


class _Player(Generic[T]):
    def __init__(self, what: str, script: Script[T]) -> None:
        self._what, self._script, self._played = what, script, 0

    @property
    def upcoming(self) -> T | None:
        return None if callable(self._script) or self._played >= len(self._script) else self._script[self._played]

    def play(self, prompt: Prompt) -> T:
        if callable(self._script):
            return self._script(prompt)
        if (answer := self.upcoming) is None:
            raise ModelError(f"The scripted model ran out of {self._what} after {self._played}. Script more.")
        self._played += 1
        return answer

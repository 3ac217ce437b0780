"""Writing down the models' calls during a run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

from backtrack_agent.errors import ModelError
from backtrack_agent.jsonlines import JsonLinesWriter
from backtrack_agent.models.protocol import Model, Parts, Prompt, Reply
from backtrack_agent.runs.events import Proposed
from backtrack_agent.runs.prompts import PROMPTS, LoggedCall, LoggedTurn
from backtrack_agent.session.recorder import Recorder

T = TypeVar("T")
_RANKED = 8


class Transcript:
    def __init__(self) -> None:
        self._writer: JsonLinesWriter | None = None
        self._mask: Callable[[str], str] = str
        self._attempts = 0
        self._lock = Lock()

    def listening_to(self, model: Model) -> Model:
        return cast(Model, _Heard(model, self))

    @contextmanager
    def kept_in(self, folder: Path, recorder: Recorder, mask: Callable[[str], str]) -> Iterator[None]:
        def count(event: object) -> None:
            self._attempts += isinstance(event, Proposed)

        recorder.appliers.append(count)
        with JsonLinesWriter(folder / PROMPTS) as writer:
            self._writer, self._mask, self._attempts = writer, mask, 0
            try:
                yield
            finally:
                with self._lock:
                    self._writer = None

    def hear(self, model: Model, prompt: Prompt, ask: Callable[[], T], in_words: Callable[[T], str]) -> T:
        writer, attempt = self._writer, self._attempts + (prompt.wants in ("action", "text"))
        reply = "Interrupted."
        try:
            reply = in_words(answer := ask())
            return answer
        except ModelError as error:
            reply = f"Error: {error}"
            raise
        finally:
            turns = tuple(LoggedTurn(speaker=who, text=self._mask(_text(parts))) for who, parts in prompt.turns)
            said = {"role": prompt.role, "wants": prompt.wants, "turns": turns, "reply": self._mask(reply)}
            with self._lock:
                # An early question can outlive its run.
                if writer and writer is self._writer:
                    writer.append(
                        LoggedCall.model_validate({"attempt": attempt, "model": model.name, **said}).model_dump()
                    )


class _Heard:
    def __init__(self, model: Model, transcript: Transcript) -> None:
        self._model, self._transcript = model, transcript

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def write(self, prompt: Prompt, max_tokens: int) -> Reply:
        model = self._model
        return self._transcript.hear(model, prompt, lambda: model.write(prompt, max_tokens), lambda reply: reply.text)

    def rank(self, prompt: Prompt, choices: Sequence[str]) -> list[float]:
        def in_words(chances: list[float]) -> str:
            best = sorted(zip(chances, choices, strict=True), reverse=True)[:_RANKED]
            return "\n".join(f"{chance:.2f} {choice}" for chance, choice in best)

        return self._transcript.hear(self._model, prompt, lambda: self._model.rank(prompt, choices), in_words)

    def score(self, prompt: Prompt) -> float:
        return self._transcript.hear(self._model, prompt, lambda: self._model.score(prompt), "yes: {:.3f}".format)


def _text(parts: Parts) -> str:
    return "".join(part if isinstance(part, str) else "[picture {}x{}]\n".format(*part.size) for part in parts)

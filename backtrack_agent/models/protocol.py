"""The Model protocol: what the generator, judger and reflector ask of a vision-language model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from PIL import Image

from backtrack_agent.models.blend import Blend
from backtrack_agent.models.wording import clip

ModelRole = Literal["generator", "judger", "reflector"]
Wanted = Literal["action", "text", "advice", "verdict", "risk"]
Outcome = Literal["diff", "paired", "blind"]
"""What the judger sees: the outcome page and a diff in words, both pages, or only the page before."""
PromptVersion = Literal[1, 2, 3]
"""The wording that a ranking model was trained on. `prompting/versions.py` says how they differ."""
Parts = tuple[str | Image.Image, ...]


@dataclass(frozen=True)
class Prompt:
    role: ModelRole
    parts: Parts
    """Text and pictures, in order. The last part is the role's suffix; roles share what comes before it."""
    system: str = ""
    wants: Wanted = "action"
    """What the suffix asks for. A reward head answers `verdict` only; `risk` asks if an action can be taken back."""

    @property
    def text(self) -> str:
        """The parts that are text, joined."""
        return "".join(part for part in self.parts if isinstance(part, str))

    def asked_again(self, reason: str) -> "Prompt":
        """The same prompt, with why the last reply was refused."""
        suffix = f"{self.parts[-1]}\nYour last reply could not be used. {clip(reason, 300)}"
        return replace(self, parts=(*self.parts[:-1], suffix))


@dataclass(frozen=True)
class Reply:
    text: str
    truncated: bool = False
    """It was cut at the token limit."""


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    seconds: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return self._plus(other, 1)

    def __sub__(self, other: "Usage") -> "Usage":
        return self._plus(other, -1)

    def _plus(self, other: "Usage", sign: int) -> "Usage":
        return Usage(
            self.calls + sign * other.calls,
            self.prompt_tokens + sign * other.prompt_tokens,
            self.reply_tokens + sign * other.reply_tokens,
            self.seconds + sign * other.seconds,
        )


class Model(Protocol):
    """Each call raises `ModelError` if the model cannot answer."""

    name: str
    dialect: str
    ranks: bool
    """Whether it chooses among a page's candidates with `rank` rather than writing an action."""
    threshold: float
    """The score below which its judger rejects an action."""
    usage: Usage
    """The total so far."""

    def write(self, prompt: Prompt, max_tokens: int) -> Reply:
        """Generate text."""

    def rank(self, prompt: Prompt, choices: Sequence[str]) -> list[float]:
        """The probability of each choice as the reply. They sum to 1."""

    def score(self, prompt: Prompt) -> float:
        """The probability that the answer to the prompt's question is yes."""


@dataclass(frozen=True)
class OptionalAttributes:
    """What a model may have beside the protocol, and what holds for one that does not."""

    prompt_version: PromptVersion = 1
    outcome: Outcome | None = None
    """What its judger was shown in training."""
    blend: Blend | None = None
    trained: bool = True
    """False for a base model with no adapter."""
    expect: Callable[[Prompt, Sequence[str]], None] | None = None
    """Takes the likely next question to `rank`, so that it can be answered early."""


def optional_attributes(model: Model) -> OptionalAttributes:
    defaults = vars(OptionalAttributes())
    return OptionalAttributes(**{name: getattr(model, name, default) for name, default in defaults.items()})

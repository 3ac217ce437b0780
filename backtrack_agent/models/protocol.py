"""The Model protocol: what the generator, judger and reflector ask of a vision-language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from PIL import Image

ModelRole = Literal["generator", "judger", "reflector"]
Wanted = Literal["action", "text", "advice", "verdict", "risk"]
Outcome = Literal["diff", "paired", "blind"]
"""What the judger sees: the outcome page and a diff in words, both pages, or only the page before."""
PromptVersion = Literal[1, 2, 3]
"""The wording that a ranking model was trained on. Version 2 adds `gaps.switch_gaps` and `evidence`, 3 `slips`."""


@dataclass(frozen=True)
class Prompt:
    role: ModelRole
    parts: tuple[str | Image.Image, ...]
    """Text and pictures, in order. The last part is the role's suffix; roles share what comes before it."""
    system: str = ""
    wants: Wanted = "action"
    """What the suffix asks for. A reward head answers `verdict` only; `risk` asks if an action can be taken back."""

    @property
    def text(self) -> str:
        """The parts that are text, joined."""
        return "".join(part for part in self.parts if isinstance(part, str))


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


def prompt_version(model: Model) -> PromptVersion:
    return getattr(model, "prompt_version", 1)

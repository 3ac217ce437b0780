"""The Model protocol: what the generator, judger and reflector ask of a vision-language model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol

from PIL import Image

from backtrack_agent.models.blend import Blend
from backtrack_agent.models.wording import clip

ModelRole = Literal["generator", "judger", "reflector"]
Wanted = Literal["action", "text", "advice", "verdict", "risk"]
Outcome = Literal["diff", "paired", "blind"]
"""What the judger sees: the outcome page and a diff in words, both pages, or only the page before."""
PromptVersion = Literal[1, 2, 3, 4]
"""The wording that a model was trained on. `prompting/versions.py` says how they differ."""
LAYOUTS_VERSION: PromptVersion = 4
"""From this version on, a model that writes has a memory and is asked in its dialect's own layout."""
Parts = tuple[str | Image.Image, ...]


class Turn(NamedTuple):
    speaker: Literal["system", "user", "assistant"]
    parts: Parts


@dataclass(frozen=True)
class Prompt:
    role: ModelRole
    parts: Parts
    """The user's last turn. With no `earlier` ones, the last part is the role's suffix, and roles share the rest."""
    system: str = ""
    wants: Wanted = "action"
    """What the suffix asks for. A reward head answers `verdict` only; `risk` asks if an action can be taken back."""
    earlier: tuple[Turn, ...] = ()
    """The conversation between `system` and `parts`. Only a GUI dialect's prompt for an action has any."""

    @property
    def turns(self) -> tuple[Turn, ...]:
        """The whole conversation."""
        return (*[Turn("system", (self.system,))] * bool(self.system), *self.earlier, Turn("user", self.parts))

    @property
    def text(self) -> str:
        """All the text but the system's, joined."""
        parts = (*(part for turn in self.earlier for part in turn.parts), *self.parts)
        return "".join(part for part in parts if isinstance(part, str))

    def asked_again(self, reason: str) -> "Prompt":
        """The same prompt, with why the last reply was refused."""
        *start, last = self.parts
        why = f"\nYour last reply could not be used. {clip(reason, 300)}"
        return replace(self, parts=(*start, last + why) if isinstance(last, str) else (*start, why, last))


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
    """For one that writes `native`, it is 4: that is still a single turn, which any back end takes."""
    concurrent: bool = False
    """It may be asked from two threads at once, and answers both in the time of one."""
    outcome: Outcome | None = None
    """What its judger was shown in training."""
    blend: Blend | None = None
    trained: bool = True
    """False for a base model with no adapter."""
    expect: Callable[[Prompt, Sequence[str]], None] | None = None
    """Takes the likely next question to `rank`, so that it can be answered early."""


def optional_attributes(model: Model) -> OptionalAttributes:
    writes_native = not model.ranks and model.dialect == "native"
    defaults = vars(OptionalAttributes(LAYOUTS_VERSION if writes_native else 1))
    return OptionalAttributes(**{name: getattr(model, name, default) for name, default in defaults.items()})

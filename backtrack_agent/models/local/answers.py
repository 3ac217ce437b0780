"""A local model's recent answers. The arms of an ablation ask the same questions until their runs part."""

from collections.abc import Hashable, Sequence

from backtrack_agent.models.local.chat import Mark, Piece
from backtrack_agent.models.local.vision import Picture

_MOST_ANSWERS = 256


class RecentAnswers(dict[Hashable, tuple[float, ...]]):
    """By `question`: the probabilities of its choices, or with none, the reward head's logit."""

    def keep(self, asked: Hashable, answer: Sequence[float]) -> None:
        self[asked] = tuple(answer)
        if len(self) > _MOST_ANSWERS:
            del self[next(iter(self))]


def question(adapter: str | None, prompt: Sequence[Piece], choices: Sequence[str] = ()) -> Hashable:
    """All that an answer depends on. It holds no screenshot."""
    keys = (piece.key if isinstance(piece, Picture) else None if isinstance(piece, Mark) else piece for piece in prompt)
    return adapter, tuple(keys), tuple(choices)

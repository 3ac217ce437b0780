"""Combining the judger's score with the generator's confidence, as most mistakes are low-confidence choices."""

import math

from pydantic import BaseModel, ConfigDict

_NEAREST_TO_SURE = 1e-4


class Blend(BaseModel):
    """Weights of log-odds."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    score: float
    """The judger's."""
    confidence: float
    """The probability that the generator or the reflector gave the action."""
    bias: float

    def of(self, score: float, confidence: float) -> float:
        return probability(self.score * log_odds(score) + self.confidence * log_odds(confidence) + self.bias)


def log_odds(chance: float) -> float:
    chance = min(max(chance, _NEAREST_TO_SURE), 1 - _NEAREST_TO_SURE)
    return math.log(chance / (1 - chance))


def probability(odds: float) -> float:
    return 0.5 + math.tanh(odds / 2) / 2

"""What a map suggests doing next, and how much that counts beside a small model's opinion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from backtrack_agent.screen.actions import Action, TypeText, same_action, target_of

# The fit at which the map is as likely to be right as not, and the gain in fit that multiplies its odds by e.
_EVEN_FIT, _FIT_A_FOLD = 0.35, 0.06
_MOST_ODDS = 20.0
# Of two leads, the one whose fit is less by this has 1/e of the other's odds.
_RIVALRY = 0.04
# On a strange page a small model can be quite sure of nonsense, so it cannot rule anything out.
_LEAST_CHANCE = 1e-3
SLIGHTLY, CLEARLY = 0.05, 0.2
"""Differences in fit: one that a small model's opinion can outweigh, and one that it hardly can."""
MODEL_WEIGHT = 0.5
"""What a small model's log-odds count for beside a map's. It is overconfident on apps that it has never seen."""


@dataclass(frozen=True)
class Lead:
    action: Action
    """The next action on the present page. A `TypeText` has no text, for the model to fill in."""
    fit: float
    """How well what it leads to fits the task, from 0 to about 1."""
    route: tuple[str, ...] = ()
    """The labels to touch from here on, the last being the one that fits. Empty for what only rounds the work off."""
    only_opens: bool = False
    """The action is a hop: it was seen to open a page on the way, or it scrolls."""

    def offers(self, action: Action) -> bool:
        if isinstance(self.action, TypeText) and isinstance(action, TypeText):
            return target_of(self.action) == target_of(action)
        return self.action.kind == action.kind == "finish" or same_action(self.action, action)


def odds_of(action: Action, leads: Sequence[Lead]) -> float:
    """The odds that an action is right, against the map knowing nothing of the task. 0 if no lead offers it."""
    offering = [lead.fit for lead in leads if lead.offers(action)]
    if not offering:
        return 0.0
    best = max(lead.fit for lead in leads)
    return min(_MOST_ODDS, math.exp((best - _EVEN_FIT) / _FIT_A_FOLD)) * math.exp((max(offering) - best) / _RIVALRY)


def weighed(actions: Sequence[Action | None], chances: Sequence[float], leads: Sequence[Lead]) -> list[float]:
    """A model's probabilities of some actions, with the leads weighed in."""
    priors = ((odds_of(action, leads) if action else 0) + 1 / len(actions) for action in actions)
    weights = [prior * (chance + _LEAST_CHANCE) ** MODEL_WEIGHT for prior, chance in zip(priors, chances, strict=True)]
    return [weight / sum(weights) for weight in weights]

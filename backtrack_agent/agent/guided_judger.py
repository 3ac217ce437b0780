"""Weighing a map's evidence into the verdicts of a small model, which knows nothing of the app."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from backtrack_agent.agent.map_notes import MapNotes
from backtrack_agent.agent.roles import Judger, Judgment
from backtrack_agent.models.blend import log_odds, probability
from backtrack_agent.models.leads import MODEL_WEIGHT, odds_of
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.recovery.frames import LASTING
from backtrack_agent.screen.actions import Action

# The least odds at which a route is worth walking with no second opinion.
_WORTH_WALKING = 0.5
# "Delete all events" is a fair fit for deleting one of them.
_FIT_TO_RISK = 0.75
_EVEN = 0.5


@dataclass(frozen=True)
class GuidedJudger:
    judger: Judger
    notes: MapNotes
    concern: Callable[[Action], str | None]
    """The guard's, about an action on the present page."""

    def judge(self, situation: Situation, attempt: Attempt) -> Judgment:
        """A hop is checked against the map: no model can tell from "More options" whether the task lies behind it."""
        odds = odds_of(attempt.action, situation.leads)
        if not odds:
            return self.judger.judge(situation, attempt)
        taken = None if attempt.simulated else self.notes.taken.get(attempt.action)
        offering = [lead for lead in situation.leads if lead.offers(attempt.action)]
        is_hop = any(lead.only_opens for lead in offering)
        if is_hop and odds >= _WORTH_WALKING and taken and taken.as_mapped and taken.effect not in LASTING:
            return Judgment(probability(math.log1p(odds)), True, threshold=_EVEN)
        # The confidence holds the map's odds too, which must not count twice.
        own = self.judger.judge(situation, replace(attempt, confidence=None))
        if attempt.simulated and self.concern(attempt.action) and offering[0].fit < _FIT_TO_RISK:
            return own
        margin = log_odds(own.score) - log_odds(_EVEN if own.threshold is None else own.threshold)
        score = probability(MODEL_WEIGHT * margin + math.log1p(odds))
        return Judgment(score, score >= _EVEN, own.score, _EVEN)

    def irreversible(self, situation: Situation, action: Action) -> bool:
        return self.judger.irreversible(situation, action)

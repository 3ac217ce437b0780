"""The verifier: the session's rules, and no action twice on the page that rejected it."""

from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.screen.actions import Action
from backtrack_agent.session.rules import objection_after, objection_before


class RuleVerifier:
    def before(self, situation: Situation, action: Action) -> str | None:
        if situation.bars(action):
            return "it has already been rejected on this page"
        return objection_before(action, situation.page)

    def after(self, situation: Situation, attempt: Attempt) -> str | None:
        if attempt.outcome is None or attempt.diff is None:
            return None
        return objection_after(attempt.action, situation.page, attempt.outcome, attempt.diff)

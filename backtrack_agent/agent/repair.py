"""Letting the generator repair what no rule could undo."""

from collections.abc import Callable
from dataclasses import replace

from backtrack_agent.agent.team import Team
from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.situation import Situation
from backtrack_agent.recovery.repair import Repairer
from backtrack_agent.screen.actions import Action, AskUser, DeviceAction, Finish
from backtrack_agent.screen.page import Page


def model_repairer(
    team: Team, situation_on: Callable[[Page], Situation], allowed: Callable[[Action, Page], bool] = lambda *_: True
) -> Repairer:
    def repair(
        page: Page, target: Page, remaining: tuple[str, ...], history: tuple[Action, ...]
    ) -> tuple[DeviceAction, bool] | None:
        situation = replace(situation_on(page), history=history, attempts=(), lessons=())
        try:
            proposal = team.generator.repair(situation, target, remaining)
        except UnreadableReply:
            return None
        if proposal is None or isinstance(action := proposal.action, Finish | AskUser) or not allowed(action, page):
            return None
        return action, proposal.sensitive or (team.judger is not None and team.judger.irreversible(situation, action))

    return repair

"""How the prompt versions of a ranking model differ.

An adapter depends on the very words that it was trained on, so other words need a new version: add its number to
`PromptVersion` and a row here. `Wording()` is one with no hints.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from backtrack_agent.models.protocol import ModelRole, PromptVersion
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.wording import said
from backtrack_agent.prompting import choices, open_choices
from backtrack_agent.prompting.choices import ReplyChoice
from backtrack_agent.prompting.legacy_hints.action_hints import action_hints
from backtrack_agent.prompting.legacy_hints.asked_values import number_and_switch_hints, number_hints
from backtrack_agent.prompting.page_text import ElementHints
from backtrack_agent.screen.actions import Action
from backtrack_agent.screen.page import Page


class Offers(Protocol):
    """What a version lets the model choose among: the module `choices` or `open_choices`."""

    def action_choices(self, situation: Situation, role: ModelRole = ...) -> tuple[ReplyChoice, ...]: ...

    def needs_text(self, situation: Situation, action: Action) -> bool: ...

    def text_choices(self, situation: Situation, action: Action) -> tuple[ReplyChoice, ...]: ...

    def blank(self, action: Action) -> Action: ...

    def rejected(self, situation: Situation, action: Action) -> bool: ...


@dataclass(frozen=True)
class Wording:
    element_hints: Callable[[Page, str], ElementHints] = lambda page, task: ()
    """What every role is told in brackets after an element of the page."""
    action_hints: Callable[[Situation, Attempt], str] = lambda situation, attempt: ""
    """What the judger and the reflector are told about an attempt: sentences, each with a space after it."""
    picks_text_after_rejection: ModelRole = "reflector"
    offers: Offers = choices
    said: Callable[[Action, int], str] = said
    """An action in words, with at most so many characters of its text."""
    shows_states: bool = False
    """Whether the page's text has its switches, and the task's words that the page shows are set apart."""


WORDINGS: dict[PromptVersion, Wording] = {
    1: Wording(number_hints, picks_text_after_rejection="generator"),
    2: Wording(number_and_switch_hints, partial(action_hints, with_likely_mistakes=False), "generator"),
    3: Wording(number_and_switch_hints, partial(action_hints, with_likely_mistakes=True)),
    4: Wording(offers=open_choices, said=open_choices.by_effect, shows_states=True),
}
NEW_MODEL_VERSION: PromptVersion = 4

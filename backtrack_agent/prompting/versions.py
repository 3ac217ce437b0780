"""How the prompt versions of a ranking model differ.

An adapter depends on the very words that it was trained on, so other words need a new version: add its number to
`PromptVersion` and a row here. `Wording()` is one with no hints.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from backtrack_agent.models.protocol import LAYOUTS_VERSION, ModelRole, PromptVersion
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting.legacy_hints.action_hints import action_hints
from backtrack_agent.prompting.legacy_hints.asked_values import number_and_switch_hints, number_hints
from backtrack_agent.prompting.page_text import ElementHints
from backtrack_agent.screen.page import Page


@dataclass(frozen=True)
class Wording:
    element_hints: Callable[[Page, str], ElementHints] = lambda page, task: ()
    """What every role is told in brackets after an element of the page."""
    action_hints: Callable[[Situation, Attempt], str] = lambda situation, attempt: ""
    """What the judger and the reflector are told about an attempt: sentences, each with a space after it."""
    picks_text_after_rejection: ModelRole = "reflector"


WORDINGS: dict[PromptVersion, Wording] = {
    1: Wording(number_hints, picks_text_after_rejection="generator"),
    2: Wording(number_and_switch_hints, partial(action_hints, with_likely_mistakes=False), "generator"),
    3: Wording(number_and_switch_hints, partial(action_hints, with_likely_mistakes=True)),
}
# Version 4 changes only what a model that writes is told.
WORDINGS[LAYOUTS_VERSION] = WORDINGS[3]
NEW_MODEL_VERSION: PromptVersion = 3
"""For a new model that ranks. One that writes gets `LAYOUTS_VERSION`."""

"""Wrong actions that a policy might plausibly take."""

from collections.abc import Iterator
from random import Random

from backtrack_agent.models.situation import Situation
from backtrack_agent.models.spans import shared_words
from backtrack_agent.prompting import choices
from backtrack_agent.screen.actions import Action, DeviceAction, Key, LongPress, Swipe, Tap, TypeText, Wait, target_of

_LIKELY_TEXTS = 4


def siblings(situation: Situation, random: Random, for_training: bool) -> Iterator[DeviceAction]:
    """The page's candidates in a random order, in which the tempting ones tend to come first.

    For training, those that share words with the task are favoured, or word overlap alone would tell right from
    wrong. Elsewhere that would weaken word overlap as a baseline.
    """
    actions = [c.action for c in choices.action_choices(situation) if isinstance(c.action, DeviceAction)]
    draws = [random.expovariate(_temptation(situation.task if for_training else "", action)) for action in actions]
    for _, action in sorted(zip(draws, actions, strict=True), key=lambda pair: pair[0]):
        filled = with_some_text(situation, action, random) if isinstance(action, TypeText) else action
        if isinstance(filled, DeviceAction):
            yield filled


def with_some_text(situation: Situation, action: Action, random: Random) -> Action | None:
    """The action with one of the texts that a ranking model would be offered."""
    filled = [choice.action for choice in choices.text_choices(situation, action) if choice.action]
    return random.choice(filled[:_LIKELY_TEXTS]) if filled else None


def _temptation(task: str, action: DeviceAction) -> float:
    target = target_of(action)
    bonus = 4.0 if target and shared_words(task, target.label) else 1.0
    match action:
        case Tap() if target and target.role == "field":
            return 0.1
        case LongPress() | Wait() | Key("home"):
            return 0.2
        case Swipe() | Key():
            return 0.7
    return bonus

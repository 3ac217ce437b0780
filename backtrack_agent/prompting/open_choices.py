"""What a ranking model chooses among from prompt version 4 on. No rule about the task's wording narrows the choice.

Finishing, answering and giving up are always on offer. An action is named by what it would make of its control, so a
switch that is on offers only `turn off`. A model that wants it on need not compare anything: what it would like to say
is not on offer, and `finish` comes next.
"""

from itertools import chain

from backtrack_agent.models.protocol import ModelRole
from backtrack_agent.models.situation import Situation
from backtrack_agent.models.spans import word_runs
from backtrack_agent.models.wording import quoted, said
from backtrack_agent.prompting import choices
from backtrack_agent.prompting.choices import ReplyChoice
from backtrack_agent.screen.actions import Action, Finish, Tap, Target, TypeText

ANSWER = ReplyChoice("answer", Finish(""))
"""Finish with an answer, which is chosen next."""
_MOST_TEXTS = 32
_LABEL_CHARS = 200


def by_effect(action: Action, most_text: int = 80) -> str:
    """`said`, but with what an action does to its control in place of the state that the control was in."""
    match action:
        case Tap(target=Target(role="switch") as switch, double=False):
            return f"turn {'off' if switch.state == 'on' else 'on'} {quoted(switch.label, _LABEL_CHARS)}"
        case Tap(target=Target(state="selected") as option, double=False):
            return f"reselect {quoted(option.label, _LABEL_CHARS)}"
        case Tap(target=Target(role="field") as field, double=False):
            return f"focus {quoted(field.label, _LABEL_CHARS)}"
        case TypeText(text="", clear=True, target=Target() as field) if field.state:
            return f"overwrite {quoted(field.label, _LABEL_CHARS)}"
    return said(action, most_text)


def action_choices(situation: Situation, role: ModelRole = "generator") -> tuple[ReplyChoice, ...]:
    """The page's candidates and the ways to end, less those rejected."""
    offered = choices.page_choices(situation.page, choices.apps_to_offer(situation), by_effect)
    left = (c for c in (*offered, ANSWER, choices.GIVE_UP) if c.action and not rejected(situation, c.action))
    return choices.with_keep(left, situation, role)


def needs_text(situation: Situation, action: Action) -> bool:
    """Whether the model must next be asked what to type or to answer."""
    return action == ANSWER.action or (isinstance(action, TypeText) and not action.text)


def text_choices(situation: Situation, action: Action) -> tuple[ReplyChoice, ...]:
    """The action with each text that could be meant, less those rejected, and `WRITE` last."""
    if isinstance(action, Finish):
        texts = chain(("yes", "no"), choices.texts_read(situation))
    else:
        texts = chain(choices.values_at_hand(situation), word_runs(situation.task), reversed(situation.seen))
    untried = (text for text in texts if not rejected(situation, choices.with_text(action, text)))
    return choices.filled_choices(action, untried, _MOST_TEXTS)


def blank(action: Action) -> Action:
    """An action as it is offered, before any text is filled in."""
    return Finish("") if isinstance(action, Finish) and action.answer and not action.gave_up else choices.blank(action)


def rejected(situation: Situation, action: Action) -> bool:
    return situation.bars(action)

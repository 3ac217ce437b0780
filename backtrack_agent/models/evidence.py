"""What an action did for the task, in a few words that hold for any app. The judger and the reflector are told them."""

from collections.abc import Iterator

from backtrack_agent.models.gaps import Gap
from backtrack_agent.models.page_text import gaps_on
from backtrack_agent.models.protocol import PromptVersion
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.slips import slips
from backtrack_agent.models.spans import page_texts
from backtrack_agent.models.wording import quoted
from backtrack_agent.screen.actions import Action, Finish, Tap, TypeText

_MOST_FINDINGS = 3


def about(situation: Situation, attempt: Attempt, version: PromptVersion = 2) -> str:
    """Short sentences, each with a space after it. Most actions have none."""
    findings = [*_about_the_action(situation, attempt.action), *_about_the_outcome(situation, attempt)]
    findings += slips(situation, attempt.action) if version > 2 else ()
    return "".join(f"{finding}. " for finding in list(dict.fromkeys(findings))[:_MOST_FINDINGS])


def _about_the_action(situation: Situation, action: Action) -> Iterator[str]:
    """What can be said before it runs."""
    if isinstance(action, TypeText) and (text := action.text.strip().casefold()):
        sources = (situation.task, *page_texts(situation.page), *situation.seen, *situation.lessons)
        if not any(text in source.casefold() for source in sources):
            yield "The text is made up"
    if (what := _tapped(action)) and what in map(_tapped, situation.history):
        yield "Done before"
    if isinstance(action, Finish):
        yield from (_left(gap) for gap in gaps_on(situation.page, situation.task) if gap.size)


def _about_the_outcome(situation: Situation, attempt: Attempt) -> Iterator[str]:
    """Which of the page's gaps the action narrowed, widened or walked away from."""
    if attempt.outcome is None or attempt.diff is None:
        return
    after = {(gap.element.role, gap.wanted, _name(gap)): gap for gap in gaps_on(attempt.outcome, situation.task)}
    for gap in gaps_on(situation.page, situation.task):
        now = after.get((gap.element.role, gap.wanted, _name(gap)))
        if now is None and gap.size:
            yield _left(gap)
        elif now and now.size != gap.size:
            yield f"{'Closer to' if now.size < gap.size else 'Further from'} the goal"


def _left(gap: Gap) -> str:
    return f"Left {quoted(_name(gap) or gap.element.label, 30)} wrong"


def _name(gap: Gap) -> str:
    """What stays when the value changes."""
    element = gap.element
    return element.name if element.role == "switch" else "" if element.row == element.label else element.row


def _tapped(action: Action) -> tuple[str, str] | None:
    return (action.target.role, action.target.label) if isinstance(action, Tap) and action.target else None

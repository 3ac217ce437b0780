"""What an action did for the task, in a few words that hold for any app. The judger and the reflector are told them."""

from collections.abc import Iterator

from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.spans import page_texts
from backtrack_agent.models.wording import quoted
from backtrack_agent.prompting.legacy_hints.asked_values import AskedValue, asked_values
from backtrack_agent.prompting.legacy_hints.likely_mistakes import likely_mistakes
from backtrack_agent.screen.actions import Action, Finish, Tap, TypeText

_MOST_FINDINGS = 3


def action_hints(situation: Situation, attempt: Attempt, *, with_likely_mistakes: bool) -> str:
    """Short sentences, each with a space after it. Most actions have none."""
    findings = [*_about_the_action(situation, attempt.action), *_about_the_outcome(situation, attempt)]
    findings += likely_mistakes(situation, attempt.action) if with_likely_mistakes else ()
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
        yield from (_left(value) for value in asked_values(situation.page, situation.task) if value.distance)


def _about_the_outcome(situation: Situation, attempt: Attempt) -> Iterator[str]:
    """Whether the action moved a value towards what the task asks, moved it away, or left its page."""
    if attempt.outcome is None or attempt.diff is None:
        return
    after = {
        (value.element.role, value.wanted, _name(value)): value
        for value in asked_values(attempt.outcome, situation.task)
    }
    for value in asked_values(situation.page, situation.task):
        now = after.get((value.element.role, value.wanted, _name(value)))
        if now is None and value.distance:
            yield _left(value)
        elif now and now.distance != value.distance:
            yield f"{'Closer to' if now.distance < value.distance else 'Further from'} the goal"


def _left(value: AskedValue) -> str:
    return f"Left {quoted(_name(value) or value.element.label, 30)} wrong"


def _name(value: AskedValue) -> str:
    """What stays when the value changes."""
    element = value.element
    return element.name if element.role == "switch" else "" if element.row == element.label else element.row


def _tapped(action: Action) -> tuple[str, str] | None:
    return (action.target.role, action.target.label) if isinstance(action, Tap) and action.target else None

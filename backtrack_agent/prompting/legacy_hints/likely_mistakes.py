"""Mistakes that a small model makes with confidence, found by comparing an action with the task and the history."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import reduce

from backtrack_agent.models.situation import Situation
from backtrack_agent.models.spans import keywords, marked_spans, shared_words, unquoted
from backtrack_agent.models.wording import quoted
from backtrack_agent.prompting.legacy_hints.asked_values import asked_values
from backtrack_agent.prompting.legacy_hints.switch_requests import SwitchRequest, switch_requests
from backtrack_agent.screen.actions import Action, Finish, Tap, Target, TypeText, target_of

_CAPITALIZED = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)+")


def likely_mistakes(situation: Situation, action: Action) -> Iterator[str]:
    """What looks wrong about an action before it has run, in a few words each."""
    yield from _namesakes(situation, action)
    yield from _out_of_turn(situation, action)
    if isinstance(action, TypeText):
        yield from _typing(situation, action)
    if isinstance(action, Finish):
        names = Counter(map(_name, _switched(situation)))
        unasked = (name for name, count in names.items() if count % 2 and not _mentions(situation.task, name))
        yield from (f"Switched {quoted(name, 30)} unasked" for name in unasked)


def _mentions(task: str, name: str) -> bool:
    return bool(shared_words(task, name) or shared_words(task.replace("-", ""), name.replace("-", "")))


def _namesakes(situation: Situation, action: Action) -> Iterator[str]:
    """The target, or the page that is being worked on, has a name that is only partly the task's."""
    target = target_of(action)
    if target and (name := _name_resembling(_name(target), situation.task)):
        yield f"That is not {quoted(name, 30)}"
    elif name := _name_resembling(situation.page.title or "", situation.task):
        yield f"The page was not {quoted(name, 30)}"


def _name_resembling(shown: str, task: str) -> str | None:
    words = keywords(shown)
    if len(words) < 2 or shown.casefold() in task.casefold():
        return None
    names = list(_names(task))
    # In 'Create a note titled "Meeting notes"', "note" is a kind of thing, so "New note" is no namesake.
    telling = words - keywords(reduce(lambda rest, name: rest.replace(name, " "), names, task))
    alike = (name for name in names if len(ours := keywords(name)) == len(words) and ours != words and ours & telling)
    return next(alike, None)


def _names(task: str) -> Iterator[str]:
    yield from (span for span in marked_spans(task) if not any(map(str.isdigit, span)))
    for match in _CAPITALIZED.finditer(unquoted(task)):
        # A sentence's first word has a capital anyway.
        yield match[0] if match.start() else match[0].partition(" ")[2]


def _typing(situation: Situation, action: TypeText) -> Iterator[str]:
    earlier = [each.text for each in situation.history if isinstance(each, TypeText)]
    if action.text in earlier:
        yield "Typed before"
    if (held := action.target and action.target.state) and held != action.text and held in earlier:
        yield f"Typed over {quoted(held, 30)}"


def _out_of_turn(situation: Situation, action: Action) -> Iterator[str]:
    """The action finishes early, goes back to a request that is carried out, or jumps ahead of a "then"."""
    requests = switch_requests(situation.task)
    done = {request: _is_carried_out(request, situation) for request in requests}
    waiting = [request for request in requests if done[request] is False]
    if not waiting or not 1 < len(requests) == len({request.subject for request in requests}):
        return
    target, first = target_of(action), quoted(waiting[0].words, 30)
    words = keywords(target.label) if target else frozenset()
    meant = [request for request in requests if request.subject and request.subject <= words]
    if isinstance(action, Finish):
        yield f"Still to do: {first}"
    elif meant and all(done[request] for request in meant):
        yield f"That part is over. Still to do: {first}"
    elif meant and all(request.turn > waiting[0].turn for request in meant if not done[request]):
        yield f"Too early. First do: {first}"


def _is_carried_out(request: SwitchRequest, situation: Situation) -> bool | None:
    """By what the page shows, or else by the last tap on its switch, which the history has with the state before.

    None if a row that names it was opened and left: the switch may have been right already.
    """
    for value in asked_values(situation.page, situation.task):
        if request.is_about(value.element.name):
            return not value.distance
    tapped = [s for s in _switched(situation) if request.is_about(_name(s)) or request.subject <= keywords(s.label)]
    if tapped:
        return tapped[-1].state != request.wanted
    opened = filter(None, map(target_of, situation.history))
    return None if any(request.subject <= keywords(row.label) for row in opened) else False


def _switched(situation: Situation) -> list[Target]:
    return [a.target for a in situation.history if isinstance(a, Tap) and a.target and a.target.role == "switch"]


def _name(target: Target) -> str:
    """A row's label goes on with its second line."""
    return target.label.partition(",")[0]

"""What a ranking model chooses among: first an action, then its text if it needs one.

These are the choices of prompt versions 1 to 3, and the parts that `open_choices.py` shares with them.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from backtrack_agent.models import spans
from backtrack_agent.models.protocol import ModelRole
from backtrack_agent.models.situation import Situation
from backtrack_agent.models.wording import clip, quoted, said
from backtrack_agent.screen.actions import Action, Finish, TypeText, target_of
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.page import Page

MOST_ACTIONS = 100
MOST_TEXTS = 24
_LESSONS_BEFORE_GIVING_UP = 3


@dataclass(frozen=True)
class ReplyChoice:
    text: str
    """The reply that is scored. The texts of one list of choices all differ."""
    action: Action | None
    """None for `KEEP` and `WRITE`."""


KEEP = ReplyChoice("keep", None)
"""The rejection was a false alarm. Only the reflector is offered it."""
WRITE = ReplyChoice("something else", None)
"""None of the offered texts fits, so the model writes one."""
GIVE_UP = ReplyChoice("give up", Finish(gave_up=True))


def page_choices(
    page: Page, apps: Iterable[str] = (), words: Callable[[Action], str] = said
) -> tuple[ReplyChoice, ...]:
    """A page's candidates in words. A second action with the same words ends in `#2`."""
    actions = candidates(page, tuple(apps))
    on_elements = [action for action in actions if target_of(action)][:MOST_ACTIONS]
    counts: Counter[str] = Counter()
    choices = []
    for action in (*on_elements, *(action for action in actions if not target_of(action))):
        text = words(action)
        counts[text] += 1
        choices.append(ReplyChoice(text if counts[text] == 1 else f"{text} #{counts[text]}", action))
    return tuple(choices)


def action_choices(situation: Situation, role: ModelRole = "generator") -> tuple[ReplyChoice, ...]:
    """The page's candidates less those rejected. Giving up is offered only after several abandoned branches."""
    choices = page_choices(situation.page, apps_to_offer(situation))
    if len(situation.lessons) >= _LESSONS_BEFORE_GIVING_UP:
        choices = (*choices, GIVE_UP)
    return with_keep((c for c in choices if c.action and not rejected(situation, c.action)), situation, role)


def with_keep(choices: Iterable[ReplyChoice], situation: Situation, role: ModelRole) -> tuple[ReplyChoice, ...]:
    left = tuple(choices)
    return (*left, KEEP) if role == "reflector" and situation.attempts[-1].keepable else left


def repair_situation(situation: Situation, target: Page, remaining: tuple[str, ...]) -> Situation:
    """The situation with undoing as its task."""
    name = f"the page {quoted(target.title, 40)}" if target.title else "the wanted page"
    changes = "; ".join(clip(change, 200) for change in remaining[:8])
    task = f"Return to {name} as it was" + (f", and undo this: {changes}" if changes else "")
    seen = spans.remember((), target)
    return Situation(
        task,
        situation.page,
        situation.history,
        situation.attempts,
        apps=situation.apps,
        seen=seen,
        today=situation.today,
    )


def needs_text(situation: Situation, action: Action) -> bool:
    """Whether the model must next be asked what to type or to answer."""
    if isinstance(action, Finish):
        return not action.gave_up and action.answer is None and spans.is_question(situation.task)
    return isinstance(action, TypeText) and not action.text


def text_choices(situation: Situation, action: Action) -> tuple[ReplyChoice, ...]:
    """The action with each likely text filled in, less those rejected, and `WRITE` last."""
    texts = _answers(situation) if isinstance(action, Finish) else _things_to_type(situation)
    return filled_choices(action, (text for text in texts if not rejected(situation, with_text(action, text))))


def filled_choices(action: Action, texts: Iterable[str], most: int = MOST_TEXTS) -> tuple[ReplyChoice, ...]:
    """The action with each of the first few texts, and `WRITE` last."""
    choices: dict[str, ReplyChoice] = {}
    for text in texts:
        choice = ReplyChoice(quoted(text, 120), with_text(action, text))
        choices.setdefault(choice.text, choice)
        if len(choices) == most:
            break
    return (*choices.values(), WRITE)


def blank(action: Action) -> Action:
    """An action as it is offered, before any text is filled in."""
    if isinstance(action, TypeText):
        return replace(action, text="", submit=False)
    return replace(action, answer=None) if isinstance(action, Finish) else action


def with_text(action: Action, text: str) -> Action:
    """A `TypeText` with this text, or else a `Finish` with this answer."""
    return replace(action, text=text) if isinstance(action, TypeText) else Finish(text)


def rejected(situation: Situation, action: Action) -> bool:
    """Whether an action was already tried. Other closing words do not make a new `Finish`, but another answer does."""
    if isinstance(action, Finish) and (action.gave_up or not _answers_something(situation, action)):
        return any(isinstance(a.action, Finish) and a.action.gave_up == action.gave_up for a in situation.attempts)
    return situation.bars(action)


def _answers_something(situation: Situation, finish: Finish) -> bool:
    is_data = situation.answer_format is not None or (finish.answer or "").lstrip().startswith(("[", "{"))
    return is_data or spans.is_question(situation.task)


def _things_to_type(situation: Situation) -> Iterator[str]:
    yield from values_at_hand(situation)
    yield from spans.phrases(situation.task)
    yield from reversed(situation.seen)


def values_at_hand(situation: Situation) -> Iterator[str]:
    """The quotations, addresses and numbers of the task, and a few of those on this page and earlier ones."""
    yield from spans.marked_spans(situation.task)
    shown = [*spans.page_texts(situation.page), *reversed(situation.seen), *reversed(situation.lessons)]
    yield from islice(dict.fromkeys(span for text in shown for span in spans.marked_spans(text)), MOST_TEXTS // 3)


def _answers(situation: Situation) -> Iterator[str]:
    if situation.task.casefold().startswith(("is ", "are ", "does ", "do ", "did ")):
        yield from ("yes", "no")
    yield from texts_read(situation)


def texts_read(situation: Situation) -> Iterator[str]:
    """The texts of this page and of earlier ones, each followed by the values in it."""
    for text in (*spans.page_texts(situation.page), *reversed(situation.seen)):
        if len(text) > 1 or text.isdigit():
            yield text
            yield from spans.marked_spans(text)


def apps_to_offer(situation: Situation) -> Iterator[str]:
    """A few apps that the task names, unless the app is in front or its icon is on the page."""
    return islice(_named_apps(situation), 3)


def _named_apps(situation: Situation) -> Iterator[str]:
    task, page = situation.task.casefold(), situation.page
    here = {*page.package.casefold().split("."), *(element.name.casefold() for element in page.elements)}
    words = set(task.replace(",", " ").replace(".", " ").replace(":", " ").split())
    words |= {f"{word}s" for word in words}
    for app in situation.apps:
        name = app.rpartition(".")[2].casefold()
        if name not in here and (name in words if name.isascii() and " " not in name else name in task):
            yield app

"""The prompts of a model that ranks. Running, data building and training all call these functions.

Every prompt is the task, the history, the screenshot, the page's text and a suffix. The judger's prefix, about
the outcome page, is the generator's prefix at the next step. The candidates are scored as replies (`choices.py`),
so no prompt lists them.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from PIL import Image

from backtrack_agent.models.protocol import ModelRole, Prompt
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.spans import page_texts, shared_words
from backtrack_agent.models.wording import clip, quoted, said, within
from backtrack_agent.screen.actions import Action, Finish
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

Outcome = Literal["diff", "paired", "blind"]
"""What the judger sees: the outcome page and a diff in words, both pages, or only the page before."""
Parts = tuple[str | Image.Image, ...]

_TASK_CHARS = 2000
_HISTORY_STEPS = 8
# Training and running both cost by the token, and a small model learns faster from a short prompt.
_PAGE_CHARS = 150
_SOURCE_CHARS = 220
_EFFECT_CHARS = 60
_MOST_RELEVANT = 3
_MOST_TEXTS = 3
_CHANGES = {"input": "typed", "scroll": "scrolled", "selection": "selected"}


def prefix(task: str, history: tuple[Action, ...], page: Page) -> Parts:
    """What the prompts about one page share."""
    steps = ["…"] * (len(history) > _HISTORY_STEPS) + [said(action, 40) for action in history[-_HISTORY_STEPS:]]
    return (f"Task: {clip(task, _TASK_CHARS)}\nDone: {'; '.join(steps) or 'nothing'}\n", *_page(page, task))


def generator_prompt(situation: Situation) -> Prompt:
    """To rank `choices.action_choices(situation)`."""
    return _prompt("generator", situation, f"{_advice(situation)}Next action?")


def reflector_prompt(situation: Situation) -> Prompt:
    """To rank `choices.reflector_choices(situation)`. The situation carries the guidance."""
    return _prompt("reflector", situation, f"{_advice(situation)}Better action?")


def text_prompt(situation: Situation, action: Action) -> Prompt:
    """To rank `choices.text_choices(situation, action)`, or to write the text: what to type, or the answer."""
    is_answer = isinstance(action, Finish)
    lines = []
    if is_answer and (shown := within((quoted(text, 40) for text in page_texts(situation.page)), _SOURCE_CHARS)):
        lines.append(f"Shown: {', '.join(shown)}\n")
    if earlier := within((quoted(text, 60) for text in reversed(situation.seen)), _PAGE_CHARS):
        lines.append(f"Seen earlier: {', '.join(earlier)}\n")
    question = "Answer?" if is_answer else f"Text to {said(action)}?"
    return replace(_prompt("generator", situation, "".join([*lines, _advice(situation), question])), wants="text")


def repair_prompt(situation: Situation, target: Page) -> Prompt:
    """To rank `choices.repair_choices(situation)`, for a situation made by `choices.repair_situation`."""
    prompt = generator_prompt(situation)
    return replace(prompt, parts=(*prompt.parts[:-1], "Wanted:\n", *_page(target, situation.task), prompt.parts[-1]))


def judger_prompt(situation: Situation, attempt: Attempt, outcome: Outcome = "diff") -> Prompt:
    """To score an attempt. For a `Finish` the question is whether the task is done."""
    task, history, action = situation.task, situation.history, attempt.action
    parts = prefix(task, history, situation.page) if attempt.outcome is None or outcome != "diff" else ()
    result = ""
    if attempt.outcome is not None and outcome != "blind":
        after = ("After:\n", *_page(attempt.outcome, task))
        parts = (*parts, *after) if parts else prefix(task, (*history, action), attempt.outcome)
        result = _result(attempt)
    if isinstance(action, Finish) and not action.gave_up:
        answer = f"Answer: {quoted(action.answer, 80)}\n" if action.answer else ""
        suffix = f"Task: {clip(task, 200)}\n{answer}Is the task done?"
    else:
        suffix = f"{said(action)}{': ' if result else ''}{result}. Did it help?"
    return Prompt("judger", (*parts, suffix), wants="verdict")


def page_text(page: Page, task: str = "") -> str:
    """The title, what the fields hold, what shares words with the task, and then other states and texts."""
    title = f" {quoted(page.title, 40)}" if page.title else ""
    facts = within(_facts(page, task), _PAGE_CHARS)
    keyboard = ", keyboard up" if page.keyboard else ""
    return f"Screen{title}{keyboard}{': ' if facts else ''}{', '.join(facts)}\n"


def _facts(page: Page, task: str) -> Iterator[str]:
    """A list's other rows are left to the candidates, which name them anyway."""
    shown = [e for e in page.elements if e.role not in ("list", "image") and (e.owner is None or e.tappable)]
    shown = [e for e in shown if e.label and (e.role != "text" or e.label != page.title)]
    overlaps = [(shared_words(task, _fact(e)), e) for e in shown if e.role != "field"]
    # Of equally relevant things, one with a state or a value says more than its label alone.
    overlaps.sort(key=lambda pair: (-pair[0], not (pair[1].state or _is_value(pair[1]))))
    relevant = [element for overlap, element in overlaps[:_MOST_RELEVANT] if overlap]
    fields = [e for e in shown if e.role == "field" and e.value]
    selected = [e for e in shown if e.role not in ("field", "switch") and e.state]
    texts = [e for e in shown if e.role == "text" and (e.scroller is None or not relevant)]
    return map(_fact, (*fields, *relevant, *selected, *texts[:_MOST_TEXTS]))


def _is_value(element: Element) -> bool:
    """Whether it is a bare number in a row that names it."""
    return element.role == "text" and element.row not in ("", element.label) and element.label.isdigit()


def _fact(element: Element) -> str:
    if element.role == "field":
        return f"{quoted(element.name, 24)}={'hidden' if element.node.password else quoted(element.value, 40)}"
    if _is_value(element):
        return f"{quoted(element.row, 24)}={clip(element.label, 12)}"
    return quoted(element.label, 48) + (f" {clip(element.state, 12)}" if element.state else "")


def _result(attempt: Attempt) -> str:
    """The main change alone. The outcome page stands just above, so what it shows is not said again."""
    if attempt.simulated or attempt.diff is None:
        return "not run yet"
    if attempt.diff.same or not attempt.diff.same_screen:
        return "nothing changed" if attempt.diff.same else "new page"
    change = attempt.diff.details[0]
    return _CHANGES.get(change.kind) or clip(change.words, _EFFECT_CHARS)


def _page(page: Page, task: str) -> Parts:
    text = page_text(page, task)
    return (text,) if page.screenshot is None else (page.screenshot, text)


def _advice(situation: Situation) -> str:
    lines = [f"Note: {clip(lesson, 120)}" for lesson in situation.lessons[-2:]]
    tried = [said(attempt.action, 40) for attempt in situation.attempts[-4:]]
    if untold := [action for action in tried if action not in situation.guidance]:
        lines.append(f"Failed: {'; '.join(untold)}")
    if situation.guidance:
        lines.append(clip(situation.guidance, 320))
    return "".join(f"{line}\n" for line in lines)


def _prompt(role: ModelRole, situation: Situation, suffix: str) -> Prompt:
    return Prompt(role, (*prefix(situation.task, situation.history, situation.page), suffix))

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
from backtrack_agent.models.wording import clip, effect, quoted, said, within
from backtrack_agent.screen.actions import Action, Finish
from backtrack_agent.screen.page import Page

Outcome = Literal["diff", "paired", "blind"]
"""What the judger sees: the outcome page and a diff in words, both pages, or only the page before."""
Parts = tuple[str | Image.Image, ...]

_TASK_CHARS = 2000
_HISTORY_STEPS = 8
_PAGE_CHARS = 220
_EFFECT_CHARS = 130


def prefix(task: str, history: tuple[Action, ...], page: Page) -> Parts:
    """What the prompts about one page share."""
    steps = ["…"] * (len(history) > _HISTORY_STEPS) + [said(action, 40) for action in history[-_HISTORY_STEPS:]]
    return (f"Task: {clip(task, _TASK_CHARS)}\nDone: {'; '.join(steps) or 'nothing'}\n", *_page(page))


def generator_prompt(situation: Situation) -> Prompt:
    """To rank `choices.action_choices(situation)`."""
    return _prompt("generator", situation, f"{_advice(situation)}Next action?")


def reflector_prompt(situation: Situation) -> Prompt:
    """To rank `choices.reflector_choices(situation)`. The situation carries the guidance."""
    return _prompt("reflector", situation, f"{_advice(situation)}Better action?")


def text_prompt(situation: Situation, action: Action) -> Prompt:
    """To rank `choices.text_choices(situation, action)`, or to write the text: what to type, or the answer."""
    earlier = within((quoted(text, 60) for text in reversed(situation.seen)), _PAGE_CHARS)
    seen = f"Seen earlier: {', '.join(earlier)}\n" if earlier else ""
    question = "Answer?" if isinstance(action, Finish) else f"Text to {said(action)}?"
    return replace(_prompt("generator", situation, f"{seen}{_advice(situation)}{question}"), wants="text")


def repair_prompt(situation: Situation, target: Page) -> Prompt:
    """To rank `choices.repair_choices(situation)`, for a situation made by `choices.repair_situation`."""
    prompt = generator_prompt(situation)
    return replace(prompt, parts=(*prompt.parts[:-1], "Wanted:\n", *_page(target), prompt.parts[-1]))


def judger_prompt(situation: Situation, attempt: Attempt, outcome: Outcome = "diff") -> Prompt:
    """To score an attempt. For a `Finish` the question is whether the task is done."""
    task, history, action = situation.task, situation.history, attempt.action
    parts = prefix(task, history, situation.page) if attempt.outcome is None or outcome != "diff" else ()
    result = ""
    if attempt.outcome is not None and outcome != "blind":
        after = ("After:\n", *_page(attempt.outcome))
        parts = (*parts, *after) if parts else prefix(task, (*history, action), attempt.outcome)
        result = "not run yet, marked in red" if attempt.simulated else effect(attempt, _EFFECT_CHARS)
    lines = [f"Task: {clip(task, 200)}", f"Action: {said(action)}", *([f"Result: {result}"] if result else [])]
    question = "Is the task done?" if isinstance(action, Finish) and not action.gave_up else "Did it help?"
    return Prompt("judger", (*parts, "\n".join([*lines, question])), wants="verdict")


def page_text(page: Page) -> str:
    """The title, the states of controls, and the texts that belong to no control."""
    title = f" {quoted(page.title, 40)}" if page.title else ""
    facts = within(_facts(page), _PAGE_CHARS)
    return f"Screen{title}{': ' if facts else ''}{', '.join(facts)}\n"


def _facts(page: Page) -> Iterator[str]:
    loose = [element for element in page.elements if element.owner is None]
    for element in loose:
        if element.role == "field" and element.value and not element.node.password:
            yield f"{quoted(element.name, 24)}={quoted(element.value, 40)}"
        elif element.role not in ("field", "list") and element.state:
            yield f"{quoted(element.name, 24)} {clip(element.state, 12)}"
    for element in loose:
        if element.role == "text" and element.label != page.title:
            yield quoted(element.label, 60)


def _page(page: Page) -> Parts:
    return (page_text(page),) if page.screenshot is None else (page.screenshot, page_text(page))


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

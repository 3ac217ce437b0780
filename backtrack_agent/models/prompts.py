"""The prompts of a model that ranks. Running, data building and training all call these functions.

Every prompt is the task, the history, the screenshot, the page's text and a suffix. The judger's prefix, about
the outcome page, is the generator's prefix at the next step. The candidates are scored as replies (`choices.py`),
so no prompt lists them.

An adapter depends on the very words that it was trained on, so any change to them needs a new `PromptVersion`.
"""

from dataclasses import replace

from PIL import Image

from backtrack_agent.models import evidence
from backtrack_agent.models.page_text import page_text, reading
from backtrack_agent.models.protocol import ModelRole, Outcome, Prompt, PromptVersion
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.spans import marked_spans, page_texts, task_words
from backtrack_agent.models.wording import clip, quoted, said, within
from backtrack_agent.screen.actions import Action, Finish, TypeText, target_of
from backtrack_agent.screen.page import Page

Parts = tuple[str | Image.Image, ...]

_TASK_CHARS = 2000
_HISTORY_STEPS = 12
_SEEN_CHARS = 100
_WORDS_CHARS = 70
_SOURCE_CHARS = 220
_EFFECT_CHARS = 60
_CHANGES = {"scroll": "scrolled", "selection": "selected"}


def prefix(task: str, history: tuple[Action, ...], page: Page, version: PromptVersion = 1) -> Parts:
    """What the prompts about one page share. It ends with the task's words that are not yet accounted for."""
    steps = ["…"] * (len(history) > _HISTORY_STEPS) + [said(action, 40) for action in history[-_HISTORY_STEPS:]]
    *picture, text = _page(page, task, version)
    unused = _words(task_words(task, " ".join((*map(_named, history), reading(page, task))), shared=False))
    done = f"Task: {clip(task, _TASK_CHARS)}\nDone: {'; '.join(steps) or 'nothing'}\n"
    return (done, *picture, f"{text}Unused: {unused}\n" if history else text)


def generator_prompt(situation: Situation, version: PromptVersion = 1) -> Prompt:
    """To rank `choices.action_choices(situation)`. With no guidance, asking again gives the next best."""
    failed = _failed(situation) if situation.guidance else ""
    return _prompt("generator", situation, f"{failed}{_advice(situation)}Next action?", version)


def reflector_prompt(situation: Situation, version: PromptVersion = 1) -> Prompt:
    """To rank `choices.reflector_choices(situation)`. The situation carries the guidance."""
    return _prompt("reflector", situation, f"{_failed(situation)}{_advice(situation)}Better action?", version)


def text_prompt(situation: Situation, action: Action, version: PromptVersion = 1) -> Prompt:
    """To rank `choices.text_choices(situation, action)`, or to write the text: what to type, or the answer."""
    is_answer = isinstance(action, Finish)
    lines = []
    if is_answer and (shown := within((quoted(text, 40) for text in page_texts(situation.page)), _SOURCE_CHARS)):
        lines.append(f"Shown: {', '.join(shown)}\n")
    seen = sorted(situation.seen, key=lambda text: any(marked_spans(text)))[::-1]
    if earlier := within((quoted(text, 60) for text in seen), _SEEN_CHARS):
        lines.append(f"Seen earlier: {', '.join(earlier)}\n")
    question = "Answer?" if is_answer else f"Text to {said(action)}?"
    suffix = "".join([*lines, _advice(situation), question])
    role: ModelRole = "reflector" if situation.guidance and version > 2 else "generator"
    return replace(_prompt(role, situation, suffix, version), wants="text")


def repair_prompt(situation: Situation, target: Page, version: PromptVersion = 1) -> Prompt:
    """To rank `choices.repair_choices(situation)`, for a situation made by `choices.repair_situation`."""
    prompt = generator_prompt(situation, version)
    wanted = ("Wanted:\n", *_page(target, situation.task, version))
    return replace(prompt, parts=(*prompt.parts[:-1], *wanted, prompt.parts[-1]))


def judger_prompt(
    situation: Situation, attempt: Attempt, outcome: Outcome = "diff", version: PromptVersion = 1
) -> Prompt:
    """To score an attempt. For a `Finish` the question is whether the task is done."""
    task, history, action = situation.task, situation.history, attempt.action
    parts = prefix(task, history, situation.page, version) if attempt.outcome is None or outcome != "diff" else ()
    result = ""
    if attempt.outcome is not None and outcome != "blind":
        after = ("After:\n", *_page(attempt.outcome, task, version))
        parts = (*parts, *after) if parts else prefix(task, (*history, action), attempt.outcome, version)
        result = _result(attempt)
    known = Attempt(action) if outcome == "blind" else attempt
    found = evidence.about(situation, known, version) if version > 1 else ""
    if isinstance(action, Finish) and not action.gave_up:
        answer = f"Answer: {quoted(action.answer, 80)}\n" if action.answer else ""
        suffix = f"Task: {clip(task, 200)}\n{answer}{found}Is the task done?"
    else:
        matches = _words(task_words(task, _named(action), shared=True))
        suffix = f"{said(action)}{': ' if result else ''}{result}. Matches: {matches}. {found}Did it help?"
    return Prompt("judger", (*parts, suffix), wants="verdict")


def _result(attempt: Attempt) -> str:
    """The main change alone. The outcome page stands just above, so what it shows is not said again."""
    if attempt.simulated or attempt.diff is None:
        return "not run yet"
    if attempt.diff.same or not attempt.diff.same_screen:
        return "nothing changed" if attempt.diff.same else "new page"
    change = attempt.diff.details[0]
    if change.kind == "input":
        return "typed" if isinstance(attempt.action, TypeText) else "a field changed"
    return _CHANGES.get(change.kind) or clip(change.words, _EFFECT_CHARS)


def _named(action: Action) -> str:
    """What an action names, without the state that its target was in."""
    target = target_of(action)
    if target is None:
        return said(action)
    return f"{target.label} {action.text if isinstance(action, TypeText) else ''}"


def _words(words: list[str]) -> str:
    return clip(" ".join(words), _WORDS_CHARS) or "none"


def _page(page: Page, task: str, version: PromptVersion) -> Parts:
    text = page_text(page, task, version)
    return (text,) if page.screenshot is None else (page.screenshot, text)


def _failed(situation: Situation) -> str:
    tried = [said(attempt.action, 40) for attempt in situation.attempts[-4:]]
    untold = [action for action in tried if action not in situation.guidance]
    return f"Failed: {'; '.join(untold)}\n" if untold else ""


def _advice(situation: Situation) -> str:
    lines = [f"Note: {clip(lesson, 120)}" for lesson in situation.lessons[-2:]]
    if situation.guidance:
        lines.append(clip(situation.guidance, 320))
    return "".join(f"{line}\n" for line in lines)


def _prompt(role: ModelRole, situation: Situation, suffix: str, version: PromptVersion) -> Prompt:
    return Prompt(role, (*prefix(situation.task, situation.history, situation.page, version), suffix))

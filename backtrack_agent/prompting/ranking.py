"""The prompts of a model that ranks.

Every prompt is the task, the history, the screenshot, the page's text and a suffix. The judger's prefix, about
the outcome page, is the generator's prefix at the next step. The candidates are scored as replies (`choices.py`),
so no prompt lists them. Any change to their words needs a new version (`versions.py`).
"""

from dataclasses import replace

from backtrack_agent.models.protocol import ModelRole, Outcome, Parts, Prompt, PromptVersion
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.spans import marked_spans, page_texts, task_words
from backtrack_agent.models.wording import clip, quoted, said, what_went_wrong, within
from backtrack_agent.prompting.page_text import best_match, page_text, relevant_number
from backtrack_agent.prompting.versions import WORDINGS
from backtrack_agent.screen.actions import Action, Finish, TypeText, target_of
from backtrack_agent.screen.page import Page

_TASK_CHARS = 2000
_HISTORY_STEPS = 12
_SEEN_CHARS = 100
_WORDS_CHARS = 70
_SOURCE_CHARS = 220
_EFFECT_CHARS = 60
_CHANGES = {"scroll": "scrolled", "selection": "selected"}


class RankingPrompter:
    """Words the prompts as an adapter of the given version was trained on them."""

    def __init__(self, version: PromptVersion) -> None:
        self._wording = WORDINGS[version]
        self.offers = self._wording.offers

    def action_prompt(self, situation: Situation, role: ModelRole = "generator") -> Prompt:
        """To rank `offers.action_choices`. With no guidance, asking again gives the next best."""
        question = "Better action?" if role == "reflector" else "Next action?"
        return self._prompt(role, situation, f"{_failed(situation)}{_advice(situation)}{question}")

    def text_prompt(self, situation: Situation, action: Action) -> Prompt:
        """To rank `offers.text_choices`, or to write the text: what to type, or the answer."""
        is_answer = isinstance(action, Finish)
        lines = []
        if is_answer and (shown := within((quoted(text, 40) for text in page_texts(situation.page)), _SOURCE_CHARS)):
            lines.append(f"Shown: {', '.join(shown)}\n")
        seen = sorted(situation.seen, key=lambda text: any(marked_spans(text)))[::-1]
        if earlier := within((quoted(text, 60) for text in seen), _SEEN_CHARS):
            lines.append(f"Seen earlier: {', '.join(earlier)}\n")
        question = "Answer?" if is_answer else f"Text to {said(action)}?"
        role = self._wording.picks_text_after_rejection if situation.guidance else "generator"
        return replace(self._prompt(role, situation, "".join([*lines, _advice(situation), question])), wants="text")

    def repair_prompt(self, situation: Situation, target: Page) -> Prompt:
        """For an action towards `target`, in a situation made by `choices.repair_situation`."""
        *start, suffix = self.action_prompt(situation).parts
        return Prompt("generator", (*start, "Wanted:\n", *self._page(target, situation.task), suffix))

    def judger_prompt(self, situation: Situation, attempt: Attempt, outcome: Outcome = "diff") -> Prompt:
        """To score an attempt. For a `Finish` the question is whether the task is done."""
        task, history, action = situation.task, situation.history, attempt.action
        attempt = Attempt(action) if outcome == "blind" else attempt
        if attempt.outcome is None:
            parts = self._prefix(task, history, situation.page)
        elif outcome == "paired":
            parts = (*self._prefix(task, history, situation.page), "After:\n", *self._page(attempt.outcome, task))
        else:
            parts = self._prefix(task, (*history, action), attempt.outcome)
        hints = self._wording.action_hints(situation, attempt)
        if isinstance(action, Finish) and not action.gave_up:
            answer = f"Answer: {quoted(action.answer, 80)}\n" if action.answer else ""
            suffix = f"Task: {clip(task, 200)}\n{answer}{hints}Is the task done?"
        else:
            result = "" if attempt.outcome is None else f": {_result(attempt)}"
            matches = _words(task_words(task, _named(action), shared=True))
            suffix = f"{self._wording.said(action, 80)}{result}. Matches: {matches}. {hints}Did it help?"
        return Prompt("judger", (*parts, suffix), wants="verdict")

    def risk_prompt(self, situation: Situation, action: Action) -> None:
        """There is none: a small model is not trained to tell what cannot be taken back."""

    def with_guidance(self, situation: Situation) -> Situation:
        """The situation with the facts of its last rejection as guidance, for the reflector."""
        last = situation.attempts[-1]
        hints = self._wording.action_hints(situation, last)
        return replace(situation, guidance=f"{what_went_wrong(last)} {hints}".rstrip())

    def _prompt(self, role: ModelRole, situation: Situation, suffix: str) -> Prompt:
        return Prompt(role, (*self._prefix(situation.task, situation.history, situation.page), suffix))

    def _prefix(self, task: str, history: tuple[Action, ...], page: Page) -> Parts:
        """What the prompts about one page share. It ends with the task's words that are not yet accounted for."""
        steps = ["…"] * (len(history) > _HISTORY_STEPS) + [self._wording.said(a, 40) for a in history[-_HISTORY_STEPS:]]
        named = " ".join(map(_named, history))
        if self._wording.shows_states:
            left, match = " ".join(task_words(task, named, shared=False)), best_match(page, task)
            *picture, text = self._page(page, task, left)
            unused = _words(task_words(left, match, shared=False))
            unused += f"; shown: {_words(shown)}" if (shown := task_words(left, match, shared=True)) else ""
        else:
            *picture, text = self._page(page, task)
            unused = _words(task_words(task, f"{named} {relevant_number(page, task)}", shared=False))
        done = f"Task: {clip(task, _TASK_CHARS)}\nDone: {'; '.join(steps) or 'nothing'}\n"
        return (done, *picture, f"{text}Unused: {unused}\n" if history else text)

    def _page(self, page: Page, task: str, unused: str | None = None) -> Parts:
        text = page_text(page, task, self._wording.element_hints(page, task), unused)
        return (text,) if page.screenshot is None else (page.screenshot, text)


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


def _failed(situation: Situation) -> str:
    tried = [said(attempt.action, 40) for attempt in situation.attempts[-4:]]
    untold = [action for action in tried if action not in situation.guidance]
    return f"Failed: {'; '.join(untold)}\n" if untold and situation.guidance else ""


def _advice(situation: Situation) -> str:
    lines = [f"Note: {clip(lesson, 120)}" for lesson in situation.lessons[-2:]]
    if situation.guidance:
        lines.append(clip(situation.guidance, 320))
    return "".join(f"{line}\n" for line in lines)

"""The reflection set's guidance: what the action did, why that does not serve the task, and what to look for."""

from PIL import ImageOps

from backtrack_agent.datasets.build.walking import LabelledAttempt, LabelledStep
from backtrack_agent.models.dialects.base import split_reasoning
from backtrack_agent.models.protocol import Model, Prompt
from backtrack_agent.models.wording import clip, effect, quoted, said
from backtrack_agent.prompting.choices import KEEP
from backtrack_agent.screen.actions import Action, Finish, Key, Swipe, TypeText, target_of

RULES = "rules"
_GUIDE_TOKENS = 400
_GUIDE_SIDE = 1280


def guidance_for(decision: LabelledStep, trial: LabelledAttempt, guide: Model | None) -> tuple[str, str]:
    """The guidance and who wrote it. The rules' text stands in for a reply that is empty or cut off."""
    if trial.label.helped:
        return KEEP.text, RULES
    facts = f"{_what_it_did(trial)} {_why_not(trial, decision.right[0])} {_what_to_look_for(decision.right[0])}"
    if guide is None:
        return facts, RULES
    reply = guide.write(_request(decision, facts), _GUIDE_TOKENS)
    written = "" if reply.truncated else clip(split_reasoning(reply.text)[1], 600)
    return (written, guide.name) if written else (facts, RULES)


def _what_it_did(trial: LabelledAttempt) -> str:
    did = effect(trial.attempt, 160)
    return f"The last try was {said(trial.attempt.action)}" + (f": {did}." if did else ".")


def _why_not(trial: LabelledAttempt, right: Action) -> str:
    attempt, action = trial.attempt, trial.attempt.action
    if attempt.objection:
        return f"It failed: {attempt.objection}."
    if isinstance(action, Finish):
        return "The answer is wrong." if isinstance(right, Finish) else "The task is not done yet."
    if isinstance(right, Finish):
        return "The task needed no more actions."
    if isinstance(action, TypeText) and isinstance(right, TypeText):
        return "That is the wrong text." if action.target == right.target else "That is the wrong field."
    if attempt.diff and not attempt.diff.same_screen:
        return "That page is not on the way to the task."
    return "The task does not ask for that change." if attempt.diff else "That is not what the task needs here."


def _what_to_look_for(right: Action) -> str:
    target = target_of(right)
    match right:
        case Finish():
            return "Check what the page shows, and finish."
        case Swipe():
            return f"What is needed is out of sight, so {said(right)}."
        case Key("back" | "home"):
            return "Nothing on this page helps, so leave it."
        case TypeText():
            where = f" in {quoted(target.label, 60)}" if target and target.label else ""
            return f"The text {quoted(right.text, 80)} belongs{where or ' in the field'}."
    if target and target.label:
        return f"Look for the {target.role} {quoted(target.label, 60)}."
    return f"Instead, {said(right)}."


def _request(decision: LabelledStep, facts: str) -> Prompt:
    situation = decision.situation
    screenshot = situation.page.screenshot
    picture = screenshot and ImageOps.contain(screenshot, (_GUIDE_SIDE, _GUIDE_SIDE))
    steps = "; ".join(said(action) for action in situation.history) or "none"
    request = (
        f"A phone agent made a mistake on this screen. What is known: {facts}\n"
        "In one or two sentences, tell the agent what was wrong and what to look for. Give no coordinates."
    )
    head = f"Task: {clip(situation.task, 2000)}\nSteps so far: {steps}\n"
    return Prompt("reflector", (head, picture, request) if picture else (head, request), wants="advice")

"""Pieces of text that every prompt is made of. Each has a bounded length and stays on its line."""

import re
from collections.abc import Iterable
from dataclasses import replace

from backtrack_agent.models.situation import Attempt
from backtrack_agent.screen.actions import Action, AskUser, Finish, TypeText, describe, quote

# A tokenizer or a server would take these for markup of its own, wherever they stand.
_SPECIAL_TOKEN = re.compile(r"<(?=[|｜]|/?(?:image|tool_call|think|end_of_|start_of_|fake_token|global-img|row_\d))")
_OWN_MARKUP = re.compile(r"(</?(?:tool_call|think(?:ing)?)>|<\|box_(?:start|end)\|>)")
_ESCAPE = re.compile(r"\\.?")
_MOST_NEWS = 3
TASK_CHARS = 8000


def inert(text: str) -> str:
    """Text that holds no special token and can be encoded."""
    return _SPECIAL_TOKEN.sub("‹", text).encode("utf-8", "replace").decode("utf-8")


def own_words(reply: str) -> str:
    """`inert`, but for the markup that a reply is written in."""
    return "".join(piece if at % 2 else inert(piece) for at, piece in enumerate(_OWN_MARKUP.split(reply)))


def clip(text: str, most: int) -> str:
    """One line of about `most` characters at most. A quotation that is cut is closed again."""
    line = inert(" ".join(text.split()))
    if len(line) <= most:
        return line
    cut = line[: most - 1].rstrip("\\")
    return cut + ('…"' if _ESCAPE.sub("", cut).count('"') % 2 else "…")


def quoted(text: str, most: int) -> str:
    """Text from a screen, in quotes so that it reads as data."""
    return quote(clip(text, most))


def within(pieces: Iterable[str], most: int) -> list[str]:
    """The first distinct pieces, up to `most` characters in all."""
    kept: dict[str, None] = {}
    for piece in pieces:
        if piece not in kept:
            most -= len(piece) + 2
            if most < 0:
                break
            kept[piece] = None
    return list(kept)


def said(action: Action, most_text: int = 80) -> str:
    """`describe`, with what was typed, answered or asked cut short."""
    match action:
        case TypeText():
            action = replace(action, text=clip(action.text, most_text) if action.text.strip() else action.text[:9])
        case Finish(answer=str(answer)):
            action = replace(action, answer=clip(answer, most_text))
        case AskUser():
            action = replace(action, question=clip(action.question, most_text))
    return clip(describe(action), most_text + 200)


def effect(attempt: Attempt, most: int) -> str:
    """What an attempt did to the page, or an empty string if that is not known."""
    if attempt.diff is None or attempt.outcome is None:
        return ""
    if attempt.diff.same_screen:
        return clip(attempt.diff.summary(most // 30), most)
    title = attempt.outcome.title
    opened = f"opened {quoted(title, 40)}" if title else "opened another page"
    news = (quoted(c.after.name, 30) for c in attempt.diff.of_kind("appeared") if c.after and c.after.name)
    shown = within((name for name in news if name != quoted(title, 30)), most - len(opened))[:_MOST_NEWS]
    return f"{opened} with {', '.join(shown)}" if shown else opened


def what_went_wrong(attempt: Attempt, most: int = 120) -> str:
    """The facts of a rejection: the action, what it did and the objection. The judger's score is left out."""
    did = effect(attempt, most)
    # A scored action that never ran may have been stopped by the guard rather than by the judger.
    if attempt.score is None or (attempt.simulated and attempt.objection):
        verdict = clip(attempt.objection, most).rstrip(".") or "it was rejected"
    else:
        verdict = "the task is not done" if isinstance(attempt.action, Finish) else "that does not seem to help"
    return f"Tried {said(attempt.action)}: {f'{did}; ' if did and did not in verdict else ''}{verdict}."

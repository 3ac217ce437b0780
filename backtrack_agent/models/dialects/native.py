"""Our own dialect, for any general model: one line that names an element by its label, as `describe` writes it."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import cast

from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.dialects.arguments import MAX_WAIT_SECONDS, OPPOSITE
from backtrack_agent.models.dialects.base import ACTION_MARK, Dialect, Reading
from backtrack_agent.models.dialects.frames import CoordinateFrame, Point
from backtrack_agent.models.wording import clip, quoted
from backtrack_agent.screen.actions import (
    Action,
    AskUser,
    Direction,
    Finish,
    Key,
    KeyName,
    LongPress,
    OpenApp,
    Swipe,
    Tap,
    Target,
    TypeText,
    Wait,
    describe,
    point_of,
    quote,
    same_action,
    target_of,
)
from backtrack_agent.screen.candidates import candidates, swipe, uncovered
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.wording import readable

FRAME = CoordinateFrame(1000)
_INSTRUCTIONS = """You operate an Android phone for a user, one action at a time.
When asked for an action, reply with a line "Thought: ..." and then a line "Action: ..." in one of these forms:
tap "label"
long press "label"
type "text" into "label"
type "text" into "label" and press enter
scroll down
press back
open "app name"
wait
ask "a question for the user"
finish
finish "the answer, if the task is a question"
give up "the reason"
Copy labels from the list of the screen's actions, with the #2 that tells equal labels apart.
Typing replaces what a field holds. `scroll down` shows what lies below; up, left and right also work.
You can press back, home or enter. For what the list lacks, give points from 0 to 1000 across and down:
tap at (500, 500)
swipe from (500, 800) to (500, 300)"""

_QUOTES = ('""', "''", "“”", "‘’", "「」")
# A single quote between two letters is an apostrophe.
_STRING = (
    r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.|(?<=\w)'(?=\w))*'"""
    r"|“(?:[^“”]|“[^“”]*”)*”|‘(?:[^‘’]|(?<=\w)’(?=\w))*’|「[^「」]*」)"
)
_POINT = r"[(\[（] ?-?\d{1,6}(?:\.\d+)?[,，] ?-?\d{1,6}(?:\.\d+)? ?[)\]）]"
_STATE = rf'(?: \((?P<state>{_STRING}|[^()"]*)\))?'
_PLACE = rf"(?:(?P<label>{_STRING}){_STATE}|(?:at )?(?P<point>{_POINT}))"
_NESTED = r'"[^"]*(?:"[^"\s](?:[^"]*[^"\s])?"[^"]*){1,20}?"'
_NTH = r"(?: #(?P<nth>[1-9]\d{0,3}))?"
_SECONDS = r"(?: (?:for )?(?P<seconds>\d{1,3}(?:\.\d+)?) ?s(?:econds?)?)?"
_GAP = r"[ :：\t\u00a0\u3000]{0,4}"
_INTO = rf"(?:{_GAP}in(?:to)?{_GAP}{_PLACE})?{_NTH}(?P<submit> and press enter)?"
_FORMS = (
    rf"(?P<verb>(?:double[ _])?(?:tap|click)){_GAP}(?:on )?{_PLACE}{_NTH}",
    rf"(?P<verb>long[ _]press){_GAP}(?:on )?{_PLACE}{_NTH}{_SECONDS}",
    rf"(?P<verb>type){_GAP}(?P<text>{_STRING}){_INTO}",
    rf"(?P<verb>scroll) (?P<way>up|down|left|right)(?: in (?P<label>{_STRING}))?{_NTH}",
    rf"(?P<verb>swipe) from (?P<point>{_POINT}) to (?P<end>{_POINT})",
    r"(?P<verb>press) (?P<key>back|home|enter)",
    rf"(?P<verb>open|ask){_GAP}(?P<text>{_STRING})",
    rf"(?P<verb>finish|give up)(?:{_GAP}(?P<text>{_STRING}))?",
    rf"(?P<verb>wait){_SECONDS}",
    # Models often leave the quotes inside a text unescaped. Each pair of them must enclose words.
    rf"(?P<verb>type){_GAP}(?P<text>{_NESTED}){_INTO}",
    rf"""(?P<verb>finish|give up|ask){_GAP}(?P<text>".*"|'.*')""",
)
_MARK = re.compile(ACTION_MARK + r"\**", re.IGNORECASE | re.ASCII)
_THOUGHT_MARK = re.compile(r"^\W*thought\**[:：]\**", re.IGNORECASE)
_TAKES_TEXT = re.compile(r"[\s`*-]*(?:finish|give up|ask|type)\b", re.IGNORECASE)
_ANSWER = re.compile(
    r"[\s`*-]*finish[\s:：(]*(?P<named>\**answer\**[:：][\s*]*)?(?:```(?:json)?\s*)?(?P<answer>\S.*)",
    re.IGNORECASE | re.DOTALL,
)
_AS_A_CALL = re.compile(r"""(\w+)[(（](["'“‘「].*)[)）]""", re.DOTALL)
_BOX_TOKEN = re.compile(r"<\|box_(?:start|end)\|>")
# Typography that a model does not copy: curly quotes, dashes, and invisible marks of direction and hyphenation.
_KEYBOARD_FORMS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00ad\u2060\u2066\u2067\u2068\u2069\u202a\u202b\u202c", "")
)
_OUTER_TAGS = re.compile(r"^<(?:answer|action)>|(?:(?:</\w{1,20}>|<\|\w{1,20}\|>)\s?){1,4}$")


def parse(reply: str, page: Page) -> Reading:
    lines = [line for line in re.split(r"\r?\n", reply) if not line.strip().startswith("```")]
    for at, text in _possible_actions(lines):
        if match := _match(text):
            return Reading(_action(match, page), _THOUGHT_MARK.sub("", " ".join(lines[:at])))
    raise UnreadableReply('No line held an action in one of the given forms, such as: Action: tap "label"')


def _possible_actions(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each with its line. The first action that takes a text may run to the reply's end."""
    marked = next((at for at, line in enumerate(lines) if _MARK.match(line.strip().lstrip("*"))), None)
    may_span = True
    # Once a line is marked as the action, no other line may stand in for it.
    for at in [at for at, line in enumerate(lines) if line.strip()] if marked is None else (marked,):
        mark = None if _TAKES_TEXT.match(lines[at]) else _MARK.search(lines[at])
        text, last = lines[at][mark.end() if mark else 0 :], at
        while mark and not text.strip() and last + 1 < len(lines):
            last += 1
            text = lines[last]
        if may_span and _TAKES_TEXT.match(text):
            may_span, whole = False, "\n".join((text, *lines[last + 1 :]))
            yield from ((at, one) for one in (_with_answer_quoted(whole), text, whole))
        else:
            yield from ((at, one) for one in (lines[at], text))


def _with_answer_quoted(text: str) -> str:
    """A `finish` in its usual form, if JSON or a line "Answer: ..." follows the word. Otherwise nothing."""
    if (found := _ANSWER.match(text)) is None:
        return ""
    answer = found["answer"].strip()
    with suppress(ValueError, RecursionError):
        if answer.startswith(("[", "{")):
            return f"finish {quote(json.dumps(json.JSONDecoder().raw_decode(answer)[0], ensure_ascii=False))}"
    if re.fullmatch(_STRING, answer):
        return f"finish {answer}"
    return f"finish {quote(answer)}" if found["named"] or re.fullmatch(r"-?\d+(\.\d+)?", answer) else ""


def _match(text: str) -> re.Match[str] | None:
    text = _OUTER_TAGS.sub("", _BOX_TOKEN.sub("", text).strip()).strip().strip(" `*.。").removeprefix("- ")
    if call := _AS_A_CALL.fullmatch(text):
        text = " ".join(call.groups())
    return next(filter(None, (re.fullmatch(form, text, re.IGNORECASE | re.ASCII | re.DOTALL) for form in _FORMS)), None)


def _action(match: re.Match[str], page: Page) -> Action:
    found = match.groupdict()
    verb, text = found["verb"].lower().replace("_", " "), _unquote(found.get("text") or '""')
    seconds = min(float(found.get("seconds") or 0), MAX_WAIT_SECONDS) or None
    match verb:
        case "tap" | "click" | "double tap" | "double click":
            point, target = _place(match, page, Tap)
            return Tap(*point, target, double=verb.startswith("double"))
        case "long press":
            point, target = _place(match, page, LongPress)
            return LongPress(*point, target, seconds=seconds)
        case "type":
            field, target = _place(match, page, TypeText) if found["label"] or found["point"] else (None, None)
            return TypeText(text, field, target, submit=bool(found["submit"]))
        case "scroll":
            return _scroll(match, page)
        case "swipe":
            return Swipe(*_point(found["point"], page), *_point(found["end"], page))
        case "press":
            return Key(cast(KeyName, found["key"].lower()))
        case "open" | "ask" if text.strip():
            return OpenApp(text) if verb == "open" else AskUser(text)
        case "finish" | "give up":
            return Finish(text or None, gave_up=verb == "give up")
        case "wait":
            return Wait(seconds) if seconds else Wait()
    raise UnreadableReply(f"{quoted(match.string, 60)} is not complete.")


def _place(match: re.Match[str], page: Page, kind: type[Action]) -> tuple[Point, Target | None]:
    if match["point"]:
        return _point(match["point"], page), None
    label, state = _unquote(match["label"]), _unquote(match["state"] or "")
    found = _labelled(label, state, page, kind, _plain) or _labelled(label, state, page, kind, _as_typed)
    nth = int(match["nth"] or 1)
    if not _as_typed(label) or nth > len(found):
        raise UnreadableReply(f"Nothing on this screen is labelled {quoted(label, 80)}{f' #{nth}' * (nth > 1)}.")
    return found[nth - 1]


def _labelled(
    label: str, state: str, page: Page, kind: type[Action], fold: Callable[[str], str]
) -> list[tuple[Point, Target | None]]:
    """The places that a label names, when both sides are simplified by `fold`. The whole label outranks a part."""
    label, state = fold(label), fold(state)
    offered = [(point_of(a), target_of(a)) for a in candidates(page) if isinstance(a, kind)]
    places = [(point, target) for point, target in offered if point and target]
    exact = [place for place in places if fold(place[1].label) == label]
    same_state = [place for place in exact if fold(place[1].state) == state]
    found = same_state or exact or [place for place in places if label in map(fold, place[1].label.split(", "))]
    # What is under the keyboard, disabled or only a text is still found, so that the verifier can say what is wrong.
    return [*found] or [
        (e.bounds.center, None if e.role in ("text", "image") else e.target)
        for e in page.elements
        if e.role != "list" and label in (fold(e.label), fold(e.name))
    ]


def _scroll(match: re.Match[str], page: Page) -> Swipe:
    finger = OPPOSITE[cast(Direction, match["way"].lower())]
    swipes = [action for action in candidates(page) if isinstance(action, Swipe) and action.finger == finger]
    label = _as_typed(_unquote(match["label"] or ""))
    named = [action for action in swipes if action.target and _as_typed(action.target.label) == label]
    nth = int(match["nth"] or 1)
    return next(iter(named[nth - 1 :] or swipes), swipe(uncovered(page.bounds, page), finger))


def _point(text: str, page: Page) -> Point:
    x, y = re.split("[,，]", text[1:-1])
    return FRAME.to_device(float(x), float(y), page.size)


def _unquote(text: str) -> str:
    if text[:1] + text[1:][-1:] not in _QUOTES:
        return text
    try:
        return str(json.loads(f'"{text[1:-1]}"', strict=False))
    except ValueError:
        # An unescaped quote, or a backslash that escapes nothing, as in a Windows path.
        return text[1:-1].replace(f"\\{text[-1]}", text[-1])


def _plain(label: str) -> str:
    return clip(label, 200).casefold()


def _as_typed(label: str) -> str:
    """A label as someone would type it on a plain keyboard."""
    return _plain(unicodedata.normalize("NFKC", readable(label).translate(_KEYBOARD_FORMS)))


def write(action: Action, page: Page) -> str:
    if isinstance(action, TypeText):
        field = _naming(replace(action, text="", submit=False), page).removeprefix("type")
        return f"type {quote(action.text)}{field}{' and press enter' * action.submit}"
    if isinstance(action, Swipe) and action.target is None:
        return "swipe from {} to {}".format(*FRAME.stroke(action, page.size))
    if isinstance(action, Tap) and action.double:
        return f"double {_naming(replace(action, double=False), page)}"
    if isinstance(action, LongPress) and action.seconds:
        return f"{_naming(replace(action, seconds=None), page)} for {action.seconds:g} seconds"
    return _naming(action, page)


def _naming(action: Action, page: Page) -> str:
    """`describe`, with a number if other elements have the same label, and with points in this frame."""
    if target_of(action) is None:
        return describe(FRAME.reframed(action, page.size))
    twins = [twin for twin in candidates(page) if describe(twin) == describe(action)]
    nth = next((at for at, twin in enumerate(twins, 1) if same_action(twin, action)), 1)
    return describe(action) + f" #{nth}" * (nth > 1)


NATIVE = Dialect("native", FRAME, lambda screen: _INSTRUCTIONS, parse, write, max_tokens=512)

"""AutoGLM-Phone: `do(action=...)` and `finish(...)`, with points in thousandths of the screen."""

import re

from backtrack_agent.models.dialects.arguments import Arguments
from backtrack_agent.models.dialects.base import Dialect, Reading, no_call_for
from backtrack_agent.models.dialects.calls import after_marker, literal, read_call
from backtrack_agent.models.dialects.frames import CoordinateFrame
from backtrack_agent.screen.actions import (
    Action,
    AskUser,
    Finish,
    Key,
    LongPress,
    OpenApp,
    Swipe,
    Tap,
    TypeText,
    Wait,
)
from backtrack_agent.screen.page import Page

FRAME = CoordinateFrame(span=1000, patch=28)
_INSTRUCTIONS = """You carry out a user's task on an Android phone, one action at a time.
When asked for an action, reply in this form:
<think>why this is the next step</think>
<answer>one call</answer>

These are the calls. Both x and y run from 0 to 999, from the top left.
do(action="Tap", element=[500,500])
do(action="Tap", element=[500,500], message="why this tap is sensitive: it pays, sends or deletes")
do(action="Long Press", element=[500,500])
do(action="Swipe", start=[500,800], end=[500,300])
do(action="Type", text="what the focused field should hold")
do(action="Launch", app="the name")
do(action="Back")
do(action="Home")
do(action="Enter")
do(action="Wait", duration="2 seconds")
do(action="Take_over", message="what the user must do, such as logging in")
finish(message="the answer, if the task is a question")"""
# The model often leaves out the answer tags, and runs its reasoning straight into the call.
_MARKER = re.compile(r"(?=\bdo[(（]\s*action\s*=|\bfinish[(（]\s*message\s*=)", re.ASCII)
# It does not escape what it types: all up to the last quote is text.
_TYPE = re.compile(r'do\(action="Type(?:_Name)?",\s*text="(.*)"\)', re.DOTALL)
_TYPE_END = re.compile(r'(?<="\))(?:\s*</answer>| *\n\s*(?:do|finish)\()')


def parse(reply: str, page: Page) -> Reading:
    before, tag, inside = reply.partition("<answer>")
    thought, rest = (before, inside.strip()) if tag else after_marker(reply, _MARKER)
    if typed := _TYPE.match(_TYPE_END.split(rest, maxsplit=1)[0]):
        return Reading(TypeText(typed[1]), thought)
    call = read_call(rest, 'do(action="Back")')
    verb = call.values.get("action", "") if call.verb == "do" else call.verb
    action = _action(Arguments(verb, call.values, FRAME, page.size))
    return Reading(action, thought, sensitive=isinstance(action, Tap) and "message" in call.values)


def _action(call: Arguments) -> Action:
    match call.verb:
        case "Tap":
            return Tap(*call.point("element"))
        case "Double Tap":
            return Tap(*call.point("element"), double=True)
        case "Long Press":
            return call.long_press("element")
        case "Swipe":
            return Swipe(*call.point("start"), *call.point("end"))
        case "Type" | "Type_Name":
            return TypeText(call.text("text"))
        case "Launch":
            return OpenApp(call.words("app"))
        case "Back":
            return Key("back")
        case "Home":
            return Key("home")
        case "Enter":
            return Key("enter")
        case "Wait":
            return call.wait("duration")
        case "Take_over" | "Interact":
            return AskUser(call.remark("message") or "Please take over.")
        case "finish":
            return Finish(call.remark("message"))
    raise call.unavailable()


def write(action: Action, page: Page) -> str:
    return f"<answer>{_call(action, page)}</answer>"


def _call(action: Action, page: Page) -> str:
    match action:
        case Tap() | LongPress():
            verb = "Long Press" if isinstance(action, LongPress) else "Double Tap" if action.double else "Tap"
            return f'do(action="{verb}", element={list(FRAME.from_device(action.x, action.y, page.size))})'
        case Swipe():
            start, end = FRAME.stroke(action, page.size)
            return f'do(action="Swipe", start={list(start)}, end={list(end)})'
        case TypeText(point=None, submit=False):
            return f'do(action="Type", text="{action.text}")'
        case Key():
            return f'do(action="{action.name.title()}")'
        case OpenApp():
            return f'do(action="Launch", app={_literal(action.app)})'
        case Wait():
            return f'do(action="Wait", duration="{action.seconds:g} seconds")'
        case AskUser():
            return f'do(action="Take_over", message={_literal(action.question)})'
        case Finish(gave_up=False):
            return f"finish(message={_literal(action.answer or '')})"
    raise no_call_for(action)


def _literal(text: str) -> str:
    return literal(text, '"')


AUTOGLM = Dialect("autoglm", FRAME, lambda screen: _INSTRUCTIONS, parse, write, max_tokens=2048)

"""UI-Venus-2: a call between action tags, with points in thousandths of the screen."""

import re

from backtrack_agent.models.dialects.arguments import DRAG_SECONDS, Arguments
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

FRAME = CoordinateFrame(span=1000, patch=32)
_INSTRUCTIONS = """You carry out a user's task on an Android phone, one action at a time.
When asked for an action, reply in this form:
<think>why this is the next step</think>
<action>one call</action>

These are the calls. Both x and y run from 0 to 999, from the top left.
Click(point=(500, 500))
LongPress(point=(500, 500))
Swipe(start=(500, 800), end=(500, 300))
Drag(start=(200, 500), end=(800, 500))
Type(content='what the focused field should hold')
LaunchApp(app='the name')
PressBack()
PressHome()
PressEnter()
Wait()
CallUser(content='what the user must do or tell you')
Answer(content='the answer, if the task is a question')
Finished(content='')
Swipe scrolls a list. Drag is slow, for a slider."""
_MARKER = re.compile(r"<action>")
_KEYS = {"PressBack": Key("back"), "PressHome": Key("home"), "PressEnter": Key("enter")}


def parse(reply: str, page: Page) -> Reading:
    thought, rest = after_marker(reply, _MARKER)
    call = read_call(rest, "<action>PressBack()</action>")
    return Reading(_action(Arguments(call.verb, call.values, FRAME, page.size)), thought)


def _action(call: Arguments) -> Action:
    match call.verb:
        case "Click":
            return Tap(*call.point("point", "box"))
        case "DoubleClick":
            return Tap(*call.point("point", "box"), double=True)
        case "LongPress":
            return call.long_press("point", "box")
        case "Swipe":
            return Swipe(*call.point("start"), *call.point("end"))
        case "Drag":
            return Swipe(*call.point("start"), *call.point("end"), seconds=DRAG_SECONDS)
        case "Type":
            return TypeText(call.text("content"))
        case "LaunchApp":
            return OpenApp(call.words("app"))
        case "Wait":
            return Wait()
        case "CallUser":
            return AskUser(call.remark("content") or "Please take over.")
        case "Answer":
            return Finish(call.words("content"))
        case "Finished":
            return Finish(call.remark("content"))
        case verb if verb in _KEYS:
            return _KEYS[verb]
    raise call.unavailable()


def write(action: Action, page: Page) -> str:
    return f"<action>{_call(action, page)}</action>"


def _call(action: Action, page: Page) -> str:
    match action:
        case Tap() | LongPress():
            verb = "LongPress" if isinstance(action, LongPress) else "DoubleClick" if action.double else "Click"
            return f"{verb}(point={FRAME.from_device(action.x, action.y, page.size)})"
        case Swipe():
            return "Swipe(start={}, end={})".format(*FRAME.stroke(action, page.size))
        case TypeText(point=None, submit=False):
            return f"Type(content={literal(action.text)})"
        case Key():
            return f"Press{action.name.title()}()"
        case OpenApp():
            return f"LaunchApp(app={literal(action.app)})"
        case Wait():
            return "Wait()"
        case AskUser():
            return f"CallUser(content={literal(action.question)})"
        case Finish(gave_up=False):
            return f"Answer(content={literal(action.answer)})" if action.answer else "Finished(content='')"
    raise no_call_for(action)


UI_VENUS_2 = Dialect("ui-venus-2", FRAME, lambda screen: _INSTRUCTIONS, parse, write, max_tokens=2048)

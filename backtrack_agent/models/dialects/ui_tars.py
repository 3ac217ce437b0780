"""UI-TARS-1.5: calls in pixels of the resized picture. To scroll down is to move the finger up."""

import re

from backtrack_agent.models.dialects.arguments import DRAG_SECONDS, OPPOSITE, Arguments
from backtrack_agent.models.dialects.base import ACTION_MARK, Dialect, Reading, no_call_for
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

FRAME = CoordinateFrame(span=None, patch=28)
_INSTRUCTIONS = r"""You carry out a user's task on an Android phone, one action at a time.
When asked for an action, reply in this form:
Thought: a short plan in English, ending with the next step
Action: one call

These are the calls. A point is x and y in pixels of the screenshot.
click(point='<point>200 300</point>')
long_press(point='<point>200 300</point>')
type(content='what the focused field should hold')
scroll(point='<point>200 300</point>', direction='down')
drag(start_point='<point>200 300</point>', end_point='<point>200 100</point>')
open_app(app_name='the name')
press_back()
press_home()
wait()
call_user()
finished(content='the answer, if the task is a question')
Scrolling down shows what lies below; up, left and right also work. End typed content with \n to press Enter."""
_MARKER = re.compile(ACTION_MARK + r"(?=[\s`*]*(?:python\n)?\w+[(（])", re.ASCII)
_LABEL = re.compile(r"^\W*Thought\**[:：]")
_START = ("point", "start_point", "start_box")
_END = ("end_point", "end_box")


def parse(reply: str, page: Page) -> Reading:
    thought, rest = after_marker(reply, _MARKER)
    call = read_call(rest, "Action: press_back()")
    return Reading(_action(Arguments(call.verb, call.values, FRAME, page.size)), _LABEL.sub("", thought))


def _action(call: Arguments) -> Action:
    match call.verb.lower():
        case "click" | "left_single":
            return Tap(*call.point(*_START))
        case "left_double" | "double_click":
            return Tap(*call.point(*_START), double=True)
        case "long_press":
            return call.long_press(*_START)
        case "type":
            text = call.text("content")
            return Key("enter") if text == "\n" else TypeText(text.removesuffix("\n"), submit=text.endswith("\n"))
        case "scroll" if not call.has(*_END):
            return call.swipe_towards(OPPOSITE[call.direction()], *_START)
        case "scroll":
            return Swipe(*call.point(*_START), *call.point(*_END))
        case "drag":
            return Swipe(*call.point(*_START), *call.point(*_END), seconds=DRAG_SECONDS)
        case "open_app":
            return OpenApp(call.words("app_name", "content"))
        case "press_back":
            return Key("back")
        case "press_home":
            return Key("home")
        case "hotkey":
            return call.key("key")
        case "wait":
            return Wait()
        case "call_user":
            return AskUser(call.remark("content") or "Please take over.")
        case "finished":
            return Finish(call.remark("content"))
    raise call.unavailable()


def write(action: Action, page: Page) -> str:
    return f"Action: {_call(action, page)}"


def _call(action: Action, page: Page) -> str:
    def point(x: int, y: int) -> str:
        return "point='<point>{} {}</point>'".format(*FRAME.from_device(x, y, page.size))

    match action:
        case Tap():
            return f"{'left_double' if action.double else 'click'}({point(action.x, action.y)})"
        case LongPress():
            return f"long_press({point(action.x, action.y)})"
        case Swipe():
            return f"scroll({point(action.x1, action.y1)}, direction='{OPPOSITE[action.finger]}')"
        case TypeText(point=None):
            return "type(content={})".format(literal(action.text + "\n" * action.submit))
        case Key():
            return r"type(content='\n')" if action.name == "enter" else f"press_{action.name}()"
        case OpenApp():
            return f"open_app(app_name={literal(action.app)})"
        case Wait():
            return "wait()"
        case AskUser():
            return f"call_user(content={literal(action.question)})"
        case Finish(gave_up=False):
            return f"finished(content={literal(action.answer or '')})"
    raise no_call_for(action)


UI_TARS_1_5 = Dialect("ui-tars-1.5", FRAME, lambda screen: _INSTRUCTIONS, parse, write)

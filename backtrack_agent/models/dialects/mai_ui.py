"""MAI-UI: the `mobile_use` call in a 0-999 frame. A swipe's direction is the finger's."""

from backtrack_agent.models.dialects.base import Dialect, Reading
from backtrack_agent.models.dialects.frames import CoordinateFrame
from backtrack_agent.models.dialects.mobile_use import CALL_FORM, arguments_for, parse_tool_call, tool_call
from backtrack_agent.screen.actions import Action, AskUser, Finish, Key, Swipe, Wait
from backtrack_agent.screen.page import Page

FRAME = CoordinateFrame(span=999, patch=32)
_INSTRUCTIONS = f"""You carry out a user's task on an Android phone, one action at a time.
When asked for an action, reply in this form:
<thinking>
a short plan, ending with the next step
</thinking>
{CALL_FORM}

The arguments are one of these. Both x and y run from 0 to 999, from the top left.
{{"action": "click", "coordinate": [500, 500]}}
{{"action": "long_press", "coordinate": [500, 500]}}
{{"action": "type", "text": "what the focused field should hold"}}
{{"action": "swipe", "direction": "up", "coordinate": [500, 500]}}
{{"action": "drag", "start_coordinate": [500, 800], "end_coordinate": [500, 300]}}
{{"action": "open", "text": "the app's name"}}
{{"action": "system_button", "button": "back"}}
{{"action": "wait"}}
{{"action": "ask_user", "text": "a question"}}
{{"action": "answer", "text": "the answer, if the task is a question"}}
{{"action": "terminate", "status": "success"}}
A swipe's direction is where the finger moves: up, down, left or right. Its coordinate may be left out.
The buttons are back, home and enter. The status is success or fail."""


def parse(reply: str, page: Page) -> Reading:
    return parse_tool_call(reply, page, FRAME)


def write(action: Action, page: Page) -> str:
    match action:
        case Swipe():
            start, _ = FRAME.stroke(action, page.size)
            return tool_call({"action": "swipe", "direction": action.finger, "coordinate": start})
        case Key():
            return tool_call({"action": "system_button", "button": action.name})
        case Wait():
            return tool_call({"action": "wait"})
        case AskUser():
            return tool_call({"action": "ask_user", "text": action.question})
        case Finish(gave_up=True):
            return tool_call({"action": "terminate", "status": "fail"})
    return tool_call(arguments_for(action, page, FRAME))


MAI_UI = Dialect("mai-ui", FRAME, lambda screen: _INSTRUCTIONS, parse, write)

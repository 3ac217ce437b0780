"""The `mobile_use` tool call in JSON, which the Qwen-VL family and the models built on it share."""

import json
import re
from collections.abc import Mapping

from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.dialects.arguments import DRAG_SECONDS, Arguments
from backtrack_agent.models.dialects.base import Reading, no_call_for
from backtrack_agent.models.dialects.frames import CoordinateFrame, Size
from backtrack_agent.models.dialects.tool_calls import read_tool_call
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

CALL_FORM = '<tool_call>\n{"name": "mobile_use", "arguments": {"action": ...}}\n</tool_call>'
VERBS = {
    "click": "tap at `coordinate`",
    "long_press": "touch and hold at `coordinate`",
    "swipe": "move the finger from `coordinate` to `coordinate2`",
    "type": "put `text` in the field that has the focus, in place of what it holds",
    "system_button": "press `button`",
    "open": "start the app whose name is `text`",
    "wait": "let `time` seconds pass",
    "answer": "end the task with `text` as the answer to the user's question",
    "terminate": "end the task with a `status`",
}
_TAGS = re.compile(r"</?tool_call>|```\w*|\b(?:Thought|Action)[:：]")


def tool_instructions(frame: CoordinateFrame, screen: Size, verbs: Mapping[str, str], reply_form: str) -> str:
    """A system prompt that declares the tool between the tags that these models were trained on."""
    width, height = frame.extent(screen)
    meanings = "\n".join(f"* `{verb}`: {meaning}." for verb, meaning in verbs.items())
    parameters = {
        "action": {"description": f"What to do:\n{meanings}", "enum": list(verbs), "type": "string"},
        "coordinate": {"description": "[x, y], counted from the left and from the top.", "type": "array"},
        "coordinate2": {"description": "[x, y] where a swipe ends.", "type": "array"},
        "text": {"type": "string"},
        "time": {"type": "number"},
        "button": {"enum": ["Back", "Home", "Enter"], "type": "string"},
        "status": {"enum": ["success", "failure"], "type": "string"},
    }
    function = {
        "name": "mobile_use",
        "description": f"Operate an Android phone by touch. Screen resolution: {width}x{height}. Aim at the middle "
        "of an element.",
        "parameters": {"properties": parameters, "required": ["action"], "type": "object"},
    }
    tool = json.dumps({"type": "function", "function": function})
    return (
        "You carry out a user's task on a phone, one action at a time.\n\n# Tools\n\n"
        f"This is the one function that you can call:\n<tools>\n{tool}\n</tools>\n\n"
        f"When asked for an action, reply in this form, with a single call:\n{reply_form}{CALL_FORM}"
    )


def parse_tool_call(reply: str, page: Page, frame: CoordinateFrame) -> Reading:
    """The first call in a reply. Verbs that only a related model uses are understood too."""
    before, values = read_tool_call(reply)
    if not isinstance(verb := values.get("action"), str):
        raise UnreadableReply('The arguments need an "action".')
    return Reading(_action(Arguments(verb, values, frame, page.size)), _TAGS.sub("", before))


def _action(call: Arguments) -> Action:
    match call.verb.lower():
        case "click" | "tap":
            return Tap(*call.point("coordinate"))
        case "double_click" | "double_tap":
            return Tap(*call.point("coordinate"), double=True)
        case "long_press":
            return call.long_press("coordinate")
        case "swipe" if call.has("direction") and not call.has("coordinate2"):
            return call.swipe_towards(call.direction(), "coordinate")
        case "swipe" | "scroll":
            return Swipe(*call.point("coordinate"), *call.point("coordinate2"))
        case "drag":
            return Swipe(*call.point("start_coordinate"), *call.point("end_coordinate"), seconds=DRAG_SECONDS)
        case "type":
            return TypeText(call.text("text"))
        case "key" if (call.remark("text", "button") or "").lower().removeprefix("keycode_") == "clear":
            return TypeText("")
        case "system_button" | "key":
            return call.key("button", "text")
        case "open" | "open_app":
            return OpenApp(call.words("text"))
        case "wait":
            return call.wait("time")
        case "answer":
            return Finish(call.answer("text"))
        case "interact" | "ask_user" | "call_user":
            return AskUser(call.remark("text") or "Please take over.")
        case "terminate":
            status = call.text("status").lower()
            if status not in ("success", "failure", "fail", "failed"):
                raise UnreadableReply("status must say success or failure.")
            return Finish(call.answer("text") if call.values.get("text") else None, gave_up=status != "success")
    raise call.unavailable()


def arguments_for(action: Action, page: Page, frame: CoordinateFrame) -> dict[str, object]:
    match action:
        case Tap():
            verb = "double_click" if action.double else "click"
            return {"action": verb, "coordinate": frame.from_device(action.x, action.y, page.size)}
        case LongPress():
            held = {"time": action.seconds} if action.seconds else {}
            return {"action": "long_press", "coordinate": frame.from_device(action.x, action.y, page.size), **held}
        case Swipe():
            start, end = frame.stroke(action, page.size)
            return {"action": "swipe", "coordinate": start, "coordinate2": end}
        case TypeText(point=None, submit=False):
            return {"action": "type", "text": action.text}
        case Key():
            return {"action": "system_button", "button": action.name.title()}
        case OpenApp():
            return {"action": "open", "text": action.app}
        case Wait():
            return {"action": "wait", "time": action.seconds}
        case Finish(answer=str(answer), gave_up=False):
            return {"action": "answer", "text": answer}
        case Finish():
            return {"action": "terminate", "status": "failure" if action.gave_up else "success"}
        case AskUser():
            return {"action": "interact", "text": action.question}
    raise no_call_for(action)


def tool_call(arguments: Mapping[str, object]) -> str:
    return (
        f"<tool_call>\n{json.dumps({'name': 'mobile_use', 'arguments': arguments}, ensure_ascii=False)}\n</tool_call>"
    )

"""Qwen2.5-VL, Qwen3-VL and GUI-Owl-1.5. They make the same call, and differ in frame and in what precedes it."""

from collections.abc import Mapping

from backtrack_agent.models.dialects.base import Dialect
from backtrack_agent.models.dialects.frames import CoordinateFrame
from backtrack_agent.models.dialects.mobile_use import (
    VERBS,
    arguments_for,
    parse_tool_call,
    tool_call,
    tool_instructions,
)

_THOUGHT = "Thought: why this is the next step, in one sentence\n"
_SUMMARY = "Action: the step, in a few words\n"


def _dialect(name: str, frame: CoordinateFrame, verbs: Mapping[str, str], reply_form: str) -> Dialect:
    return Dialect(
        name,
        frame,
        instructions=lambda screen: tool_instructions(frame, screen, verbs, reply_form),
        parse=lambda reply, page: parse_tool_call(reply, page, frame),
        write=lambda action, page: tool_call(arguments_for(action, page, frame)),
    )


QWEN_2_5_VL = _dialect("qwen2.5-vl", CoordinateFrame(span=None, patch=28), VERBS, "")
QWEN_3_VL = _dialect("qwen3-vl", CoordinateFrame(span=999, patch=32), VERBS, _THOUGHT + _SUMMARY)
GUI_OWL_1_5 = _dialect(
    "gui-owl-1.5",
    CoordinateFrame(span=1000, patch=32),
    {**VERBS, "interact": "ask the user to do what `text` says, such as logging in"},
    _SUMMARY,
)

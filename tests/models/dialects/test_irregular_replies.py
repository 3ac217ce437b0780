"""Replies that stray from their dialect's form and still mean one action, and verbs that only some models have."""

import pytest

from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.screen.actions import Finish, Key, LongPress, OpenApp, Tap, TypeText, Wait
from tests.models.dialects.test_replies import BLANK, CLICK, MIDDLE, call


def tagged(**values):
    parameters = "".join(f"<parameter={name}>\n{value}\n</parameter>\n" for name, value in values.items())
    return f"<tool_call>\n<function=mobile_use>\n{parameters}</function>\n</tool_call>"


def boxed(text):
    return f"<|begin_of_box|>{text}<|end_of_box|>"


DOUBLE = Tap(540, 1200, double=True)
READABLE = [
    ("native", "Action: " + boxed('open "Maps"'), OpenApp("Maps")),
    ("native", "Action: tap at <|box_start|>(500,500)<|box_end|>", MIDDLE),
    ("autoglm", boxed('do(action="Back")'), Key("back")),
    ("gui-owl-1.5", call(f'"action": "click", "coordinate": {boxed("[500, 500]")}'), MIDDLE),
    ("native", "Thought：返回\nAction：press back", Key("back")),
    ("native", "Action: tap at （500，500）", MIDDLE),
    ("ui-tars-1.5", "Thought：好\n**Action：** click（start_box='（336，742）'）", MIDDLE),
    ("ui-tars-1.5", "Action：type(content='时间：三点（下午）')", TypeText("时间：三点（下午）")),
    ("gui-owl-1.5", CLICK.replace('"', "'"), MIDDLE),
    ("gui-owl-1.5", call('"action"："click"，"coordinate"：(500, 500),'), MIDDLE),
    (
        "mai-ui",
        "{'name': 'mobile_use', 'arguments': {'action': 'type', 'text': 'Bo's \\'car\\''}}",
        TypeText("Bo's 'car'"),
    ),
    (
        "qwen3-vl",
        call('"text": "Read "Emma", "Kim" and "It"", "action": "type"'),
        TypeText('Read "Emma", "Kim" and "It"'),
    ),
    ("qwen3-vl", call('"action": "type", "text": "C:\\Users\\\\x \\u00e9"'), TypeText("C:\\Users\\x é")),
    ("qwen3-vl", call('"action": "answer", "text": "[{"a": "b", "c": 1}]"'), Finish('[{"a": "b", "c": 1}]')),
    ("qwen3-vl", call('"action": "answer", "text": [{"a": "é"}]'), Finish('[{"a": "é"}]')),
    ("native", 'Action: type "a "big" dog"', TypeText('a "big" dog')),
    ("native", 'Action: finish [\n  {"a": 1}\n]', Finish('[{"a": 1}]')),
    ("native", 'Action: finish "{"a": "b"}"', Finish('{"a": "b"}')),
    ("gui-owl-1.5", "Action: Tap.\n" + tagged(action="click", coordinate="[500, 500]"), MIDDLE),
    ("qwen3-vl", tagged(action="type", text=' 007\n{"name": 1}'), TypeText(' 007\n{"name": 1}')),
    ("gui-owl-1.5", f"<think>Action: Tap.\n{CLICK}</think>", MIDDLE),
    ("native", "<think>Thought: go up\nAction: press back\n</think>", Key("back")),
    (
        "gui-owl-1.5",
        call('"action": "long_press", "coordinate": [500, 500], "time": 3'),
        LongPress(540, 1200, seconds=3),
    ),
    ("gui-owl-1.5", tagged(action="long_press", coordinate="[500, 500]", time=90), LongPress(540, 1200, seconds=10)),
    ("autoglm", 'do(action="Long Press", element=[500,500], duration="2 seconds")', LongPress(540, 1200, seconds=2)),
    ("ui-venus-2", "LongPress(point=(500, 500), duration=2500)", LongPress(540, 1200, seconds=2.5)),
    ("native", "long press at (500, 500) for 3 seconds", LongPress(540, 1200, seconds=3)),
    ("gui-owl-1.5", call('"action": "key", "text": "clear"'), TypeText("")),
    ("gui-owl-1.5", call('"action": "double_click", "coordinate": [500, 500]'), DOUBLE),
    ("autoglm", 'do(action="Double Tap", element=[500,500])', DOUBLE),
    ("ui-venus-2", "<action>DoubleClick(point=(500, 500))</action>", DOUBLE),
    ("ui-tars-1.5", "Action: left_double(start_box='(336,742)')", DOUBLE),
    ("native", "double tap at (500, 500)", DOUBLE),
    ("native", "Action: open “Maps”。", OpenApp("Maps")),
    ("native", "思考：好\n动作：open「地图」", OpenApp("地图")),
    ("native", "Action : open('Maps')<|im_end|>", OpenApp("Maps")),
    ("native", "<answer>type 'Bo's \"car\"' and press enter</answer>", TypeText('Bo\'s "car"', submit=True)),
    ("native", "Action: type “他说“好”了”", TypeText("他说“好”了")),
    ("native", 'Action: type "milk\r\n\r\n  eggs"\r\n', TypeText("milk\n\n  eggs")),
    ("native", 'type "Action: finish [1]"', TypeText("Action: finish [1]")),
    ("native", "Action: wait 3 seconds", Wait(3)),
    ("native", 'Action: finish "They are:\n- Ann\n- Bo"', Finish("They are:\n- Ann\n- Bo")),
    ("native", 'Action: finish "[\n{"a": 1}\n]"', Finish('[\n{"a": 1}\n]')),
    ("native", 'Thought: I finish [now]\nAction:\n\nFinish:\n\n```json\n["a"]\n```', Finish('["a"]')),
    ("native", "Action: finish\nAnswer: half past two", Finish("half past two")),
    ("native", 'Action: finish\n"42"', Finish("42")),
    ("native", "Action: finish 42", Finish("42")),
    ("native", "Action: finish\nThat was all.", Finish()),
    ("ui-tars-1.5", "Thought：好\n动作：type(content=“茶（热）”)", TypeText("茶（热）")),
    ("ui-tars-1.5", "Action: type（content='it's ok'）。", TypeText("it's ok")),
    ("ui-tars-1.5", "Action : Click(point=<point>336 742</point>)", MIDDLE),
    ("autoglm", "好的 do（action=“Tap”，element=[500，500]）", MIDDLE),
    ("ui-venus-2", "<action>Click(point=（500，500）)</action>", MIDDLE),
    ("qwen3-vl", "{“name”: “mobile_use”, “arguments”: {“action”: “type”, “text”: “a “b” c”}}", TypeText("a “b” c")),
    ("gui-owl-1.5", CLICK.replace("arguments", "parameters"), MIDDLE),
    ("qwen3-vl", "{'action': 'type', 'text': 'hi', 'why': 'to greet', 'clear': True, 'time': None}", TypeText("hi")),
    ("qwen3-vl", call('"action": "answer", "text": "So: {"a": "b", "c": "d"}"'), Finish('So: {"a": "b", "c": "d"}')),
    ("qwen3-vl", call('"action": "type", "text": 12.50'), TypeText("12.50")),
    ("qwen3-vl", call('"action": "answer", "text": true'), Finish("true")),
    ("qwen3-vl", call('"action": "terminate", "status": "success", "text": "42"'), Finish("42")),
    ("qwen3-vl", tagged(action="type", text="hi").replace("\n", "\r\n"), TypeText("hi")),
    ("qwen3-vl", tagged(action="type", text="hi").replace("</function>", ""), TypeText("hi")),
]
UNREADABLE = [
    ("native", "Action: type 'a' into the 'b'"),
    ("native", 'Action: type "cut\noff'),
    ("gui-owl-1.5", f"<think>Perhaps {CLICK}, but let me look again</think>"),
    ("gui-owl-1.5", f"<think>Either {CLICK} or {CLICK.replace('500', '9')}</think>"),
    ("gui-owl-1.5", "{'name': 'mobile_use', 'arguments': {'action': 'type', 'text': 'cut of"),
    ("gui-owl-1.5", tagged(action="type", text="cut off")[:-40]),
    ("native", 'Action: type "a" into the "b"'),
    ("native", 'Action: finish [{"a": 1},'),
]


@pytest.mark.parametrize(("dialect", "reply", "action"), READABLE)
def test_it_is_read(dialect, reply, action):
    assert dialect_named(dialect).read(reply, BLANK).action == action


@pytest.mark.parametrize(("dialect", "reply"), UNREADABLE)
def test_what_is_cut_off_or_only_considered_is_refused(dialect, reply):
    with pytest.raises(UnreadableReply):
        dialect_named(dialect).read(reply, BLANK)


@pytest.mark.parametrize("name", ["native", "qwen3-vl", "mai-ui", "autoglm", "ui-venus-2", "ui-tars-1.5"])
def test_a_double_tap_is_written_and_read_back(name):
    dialect = dialect_named(name)
    assert dialect.read(dialect.write(DOUBLE, BLANK), BLANK).action.double

"""Replies in the shapes that the models' own code expects. None comes from our writers."""

from dataclasses import replace

import pytest

from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.dialects.names import dialect_named
from backtrack_agent.screen.actions import AskUser, Finish, Key, LongPress, OpenApp, Swipe, Tap, TypeText, Wait
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node
from tests.models.pages import settings

# Pixel dialects are sent this at 672 by 1484.
BLANK = Page((1080, 2400))
MIDDLE = Tap(540, 1200)


def call(arguments):
    return f'<tool_call>\n{{"name": "mobile_use", "arguments": {{{arguments}}}}}\n</tool_call>'


CLICK = call('"action": "click", "coordinate": [500, 500]')
READABLE = [
    ("qwen2.5-vl", call('"action": "click", "coordinate": [336, 742]'), MIDDLE),
    ("qwen2.5-vl", call('"action": "long_press", "coordinate": [168, 371], "time": 2'), LongPress(270, 600, seconds=2)),
    ("qwen2.5-vl", call('"action": "terminate", "status": "failure"'), Finish(gave_up=True)),
    ("qwen3-vl", "Thought: x\nAction: Tap.\n" + call('"action": "click", "coordinate": [333, 666]'), Tap(360, 1600)),
    ("qwen3-vl", call('"action": "click", "coordinate": [1000, 1000]'), Tap(1079, 2399)),
    ("qwen3-vl", call('"action": "system_button", "button": "Enter"'), Key("enter")),
    ("qwen3-vl", call('"action": "wait", "time": 900'), Wait(10)),
    ("gui-owl-1.5", f"Action: Tap it.\n{CLICK}</tool_call>\n<conclusion>done</conclusion>", MIDDLE),
    ("gui-owl-1.5", f"{CLICK}\n</think></tool_call>", MIDDLE),
    ("gui-owl-1.5", CLICK.removesuffix("</tool_call>"), MIDDLE),
    ("gui-owl-1.5", CLICK.replace("<tool_call>", "```json").replace("</tool_call>", "```"), MIDDLE),
    ("gui-owl-1.5", "Maybe " + call('"action": "terminate", "status": "success"') + f"? No.</think>{CLICK}", MIDDLE),
    ("gui-owl-1.5", CLICK + call('"action": "terminate", "status": "success"'), MIDDLE),
    (
        "gui-owl-1.5",
        call('"action": "swipe", "coordinate": [500, 750], "coordinate2": [500, 250]'),
        Swipe(540, 1800, 540, 600),
    ),
    (
        "gui-owl-1.5",
        call('"action": "type", "text": "a} \\"b\\" </tool_call> 你好"'),
        TypeText('a} "b" </tool_call> 你好'),
    ),
    ("gui-owl-1.5", call('"action": "type", "text": "<think>a</think> b"'), TypeText("<think>a</think> b")),
    ("gui-owl-1.5", call('"action": "interact", "text": "Log in"'), AskUser("Log in")),
    ("gui-owl-1.5", call('"action": "key", "text": "KEYCODE_BACK"'), Key("back")),
    ("gui-owl-1.5", call('"action": "answer", "text": 42'), Finish("42")),
    (
        "mai-ui",
        "<thinking>x</thinking>\n" + call('"action": "swipe", "direction": "up", "coordinate": [333, 666]'),
        Swipe(360, 1600, 360, 640),
    ),
    ("mai-ui", call('"action": "swipe", "direction": "left"'), Swipe(756, 1200, 324, 1200)),
    ("mai-ui", call('"action": "click", "coordinate": [0, 0, 666, 666]'), Tap(360, 800)),
    (
        "mai-ui",
        call('"action": "drag", "start_coordinate": [0, 0], "end_coordinate": [333, 0]'),
        Swipe(0, 0, 360, 0, seconds=1),
    ),
    ("mai-ui", call('"action": "terminate", "status": "fail"'), Finish(gave_up=True)),
    ("ui-tars-1.5", "Thought: x\nAction: click(start_box='<|box_start|>(336,742)<|box_end|>')", MIDDLE),
    (
        "ui-tars-1.5",
        "```\nThought: finished(content='x') is too early\nAction: click(start_box='(336,742)')\n```",
        MIDDLE,
    ),
    ("ui-tars-1.5", "Action: scroll(point='<point>336 742</point>', direction='down')", Swipe(540, 1200, 540, 240)),
    ("ui-tars-1.5", "Action: drag(start_box='(336,742)', end_box='(336,371)')", Swipe(540, 1200, 540, 600, seconds=1)),
    ("ui-tars-1.5", "Action: type(content='tea\\n')", TypeText("tea", submit=True)),
    ("ui-tars-1.5", "Action: type(content='it's (nearly) Bo\\'s')", TypeText("it's (nearly) Bo's")),
    ("ui-tars-1.5", "Action: open_app(app_name='Clock')", OpenApp("Clock")),
    ("ui-tars-1.5", "Action: finished()", Finish()),
    ("autoglm", '<think>x</think><answer>do(action="Tap", element=[500,500])</answer>', MIDDLE),
    ("autoglm", '我需要点击它do(action="Long Press", element=[250, 250])', LongPress(270, 600)),
    ("autoglm", '<answer>do(action="Type", text="say "hi") C:\\name")</answer>', TypeText('say "hi") C:\\name')),
    ("autoglm", 'do(action="Swipe", start=[500,750], end=[500,250])', Swipe(540, 1800, 540, 600)),
    ("autoglm", 'do(action="Wait", duration="2 seconds")', Wait(2)),
    ("autoglm", 'do(action="Interact")', AskUser("Please take over.")),
    ("autoglm", 'Done.\nfinish(message="It is "on" now.\nBye")', Finish('It is "on" now.\nBye')),
    ("ui-venus-2", "<think>x</think>\n<action> Click(point=(500, 500)) </action>", MIDDLE),
    (
        "ui-venus-2",
        "x</think><action>Swipe(start=(500, 750), end=(500, 250))</action></action>",
        Swipe(540, 1800, 540, 600),
    ),
    ("ui-venus-2", "<action>Type(content='a, b=c')</action>", TypeText("a, b=c")),
    ("ui-venus-2", "<action>Finished(content='')</action>", Finish()),
    ("native", "Thought: finish later\nAction: tap at (500, 500)", MIDDLE),
    ("native", "```\nPress Back.\n```", Key("back")),
    ("native", '**Action:** `type "a\\n\\"b\\"" and press enter`</answer>', TypeText('a\n"b"', submit=True)),
    ("native", 'type "C:\\Users"', TypeText("C:\\Users")),
    ("native", "Action:\nscroll down\nfinish", Swipe(540, 1800, 540, 600)),
    ("native", 'give up "no such app"', Finish("no such app", gave_up=True)),
]
UNREADABLE = [
    ("qwen3-vl", call('"action": "click", "coordinate": [1040, 20]'), "off the screen"),
    ("qwen2.5-vl", call('"action": "click", "coordinate": [700, 20]'), "0 to 672"),
    ("qwen3-vl", call('"action": "click", "coordinate": [-5, 20]'), "off the screen"),
    ("qwen3-vl", call('"action": "click", "coordinate": [NaN, true]'), "two numbers"),
    ("qwen3-vl", call('"action": "click"'), "needs coordinate"),
    ("qwen3-vl", call('"action": "terminate"'), "needs status"),
    ("qwen3-vl", call('"action": "terminate", "status": "unsure"'), "success or failure"),
    ("qwen3-vl", call('"action": "system_button", "button": "Menu"'), "not available"),
    ("qwen3-vl", CLICK[:-20], "not valid JSON"),
    ("qwen3-vl", '{"name": ' + "[" * 50_000, "not valid JSON"),
    ("qwen3-vl", CLICK.replace("mobile_use", "computer_use"), "mobile_use"),
    ("qwen3-vl", f"<think>{CLICK}", "reasoning only"),
    ("qwen3-vl", "x" * 100_001, "over the limit"),
    ("mai-ui", call('"action": "pinch", "coordinate": [5, 5]'), "not available"),
    ("mai-ui", call('"action": "swipe", "direction": "up", "coordinate": [500, 0]'), "edge"),
    ("ui-tars-1.5", "Thought: The task is finished()", "No complete action"),
    ("ui-tars-1.5", "Action: type(content='cut of", "No complete action"),
    ("autoglm", 'do(action="Tap", element=[int("5"), 1+1])', "two numbers"),
    ("autoglm", 'do(action="Note", message="True")', "not available"),
    ("ui-venus-2", "<action>Finished</action>", "No complete action"),
    ("native", "Finish the form first.", "No line"),
    ("native", "Action: dance\nfinish", "No line"),
    ("native", 'tap "Nowhere"', "Nothing on this screen"),
    ("native", 'open ""', "not complete"),
    ("native", " \n", "empty"),
]


@pytest.mark.parametrize(("dialect", "reply", "action"), READABLE)
def test_a_reply_is_read(dialect, reply, action):
    assert dialect_named(dialect).read(reply, BLANK).action == action


@pytest.mark.parametrize(("dialect", "reply", "reason"), UNREADABLE, ids=[case[2] for case in UNREADABLE])
def test_a_reply_is_refused_with_the_reason(dialect, reply, reason):
    with pytest.raises(UnreadableReply, match=reason):
        dialect_named(dialect).read(reply, BLANK)


def test_the_thought_and_the_mark_of_a_sensitive_tap_are_kept():
    reply = '<think>Pay now.</think><answer>do(action="Tap", element=[500,208], message="重要操作")</answer>'
    reading = dialect_named("autoglm").read(reply, settings())
    assert (reading.thought, reading.sensitive, reading.action.target.label) == ("Pay now.", True, "Sound")


@pytest.mark.parametrize(
    ("reply", "point", "label"),
    [
        ('tap "wi-fi"', (270, 350), "Wi-Fi"),
        ('tap "Wi-Fi" (off)', (270, 350), "Wi-Fi"),
        ('tap "Edit"', (270, 550), "Edit"),
        ('tap "Edit" #2', (270, 650), "Edit"),
        ('long press "Sound"', (270, 250), "Sound"),
    ],
)
def test_native_finds_an_element_by_its_label(reply, point, label):
    action = dialect_named("native").read(reply, settings()).action
    assert ((action.x, action.y), action.target.label) == (point, label)


def test_a_tap_on_the_keyboard_is_not_aimed_at_what_lies_under_it():
    page = settings()
    keyboard = Node("android.widget.FrameLayout", Rect(0, 500, 540, 1200), package="com.android.inputmethod.latin")
    covered = replace(page, tree=(*page.tree, keyboard))
    assert dialect_named("gui-owl-1.5").read(CLICK, page).action.target.label == "Edit"
    assert dialect_named("gui-owl-1.5").read(CLICK, covered).action.target is None
    assert dialect_named("native").read('tap "Edit"', covered).action.target.label == "Edit"

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backtrack_agent.errors import UnreadableReply
from backtrack_agent.models.dialects.frames import CoordinateFrame
from backtrack_agent.models.dialects.mobile_use import tool_call
from backtrack_agent.models.dialects.names import DIALECTS
from backtrack_agent.screen.actions import Finish, Key, OpenApp, Swipe, Tap, TypeText, point_of, same_action
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.page import Page
from tests.models.dialects.test_replies import READABLE
from tests.models.pages import settings

each_dialect = pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.name)
SIZES = st.tuples(st.integers(240, 3200), st.integers(240, 3200))
PAGE = settings(picture=False)
AWKWARD = [
    "é 你好 😀",
    "a$b 'c' 5%s",
    'C:\\name "x"',
    "one\ntwo",
    "f(x='1', y=\"2\")",
    "Action: finish",
    "</think>",
    "",
]
JUNK = [
    "",
    "'",
    '"',
    "\\",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    "\n",
    "-",
    "9" * 5000,
    "1e999",
    "null",
    "</think>",
    "٣",
    "\ud800",
]


@each_dialect
@given(size=SIZES, across=st.floats(0, 0.999), down=st.floats(0, 0.999))
def test_a_point_survives_the_frame_at_any_screen_size(dialect, size, across, down):
    page = Page(size)
    tap = Tap(*page.bounds.at(across, down))
    assert same_action(dialect.read(dialect.write(tap, page), page).action, tap, slack=3)


@each_dialect
@given(text=st.text(max_size=30).filter(lambda text: not text.endswith("\n")))
def test_any_text_arrives_exactly(dialect, text):
    for typed in (text, *AWKWARD):
        assert dialect.read(dialect.write(TypeText(typed), PAGE), PAGE).action == TypeText(typed)


@each_dialect
def test_what_a_page_offers_is_written_and_read_back(dialect):
    for action in (*candidates(PAGE), Key("enter"), OpenApp('Bo\'s "app"'), Finish("14.2")):
        if isinstance(action, TypeText) and dialect.name != "native":
            with pytest.raises(ValueError, match="no single call"):
                dialect.write(action, PAGE)
        else:
            assert same_action(dialect.read(dialect.write(action, PAGE), PAGE).action, action)


@each_dialect
@given(data=st.data())
def test_a_damaged_reply_is_refused_or_gives_an_action_on_the_screen(dialect, data):
    for reply in (reply for name, reply, _ in READABLE if name == dialect.name):
        start = data.draw(st.integers(0, len(reply)))
        damaged = reply[:start] + data.draw(st.sampled_from(JUNK)) + reply[start + data.draw(st.integers(0, 9)) :]
        with suppress(UnreadableReply):
            action = dialect.read(damaged, PAGE).action
            assert PAGE.bounds.contains(*point_of(action) or (0, 0))
            assert not isinstance(action, Swipe) or PAGE.bounds.contains(action.x2, action.y2)
            assert not isinstance(action, Finish) or re.search(r"finish|terminate|answer|give up", reply, re.I)


@each_dialect
@given(noise=st.text(max_size=200))
def test_noise_is_no_action(dialect, noise):
    with pytest.raises(UnreadableReply):
        dialect.read(noise, PAGE)


def listed_calls(dialect):
    """A reply for each action that the dialect's prompt offers."""
    prompt = dialect.instructions(PAGE.size)
    if tools := re.search(r"<tools>\n(.*)\n</tools>", prompt):
        fields = json.loads(tools[1])["function"]["parameters"]["properties"]
        usual = {"coordinate": [9, 9], "coordinate2": [9, 99], "text": "x", "button": "Back", "status": "success"}
        calls = [{"action": verb} for verb in fields["action"]["enum"]]
        calls += [{"action": "system_button", "button": button} for button in fields["button"]["enum"]]
        calls += [{"action": "terminate", "status": status} for status in fields["status"]["enum"]]
        return [tool_call(usual | call) for call in calls]
    return [
        line.replace('"label"', '"Search"')
        for line in prompt.split("\n")
        if re.match(r'[a-z]|\w+\(|\{"action', line) and not line.startswith("a short")
    ]


@each_dialect
def test_every_action_that_a_prompt_lists_can_be_run(dialect):
    kinds = {dialect.read(reply, PAGE).action.kind for reply in listed_calls(dialect)}
    assert kinds >= {"tap", "long_press", "swipe", "type", "key", "open_app", "wait", "finish"}


@given(size=SIZES, patch=st.sampled_from([28, 32]))
def test_a_picture_is_sent_at_a_size_that_the_model_leaves_alone(size, patch):
    frame = CoordinateFrame(None, patch)
    width, height = frame.picture_size(size)
    assert width % patch == height % patch == 0
    assert 100 <= width * height / patch**2 <= 1280
    assert frame.picture_size((width, height)) == (width, height)

import pytest

from backtrack_agent.errors import ActionRefused, DeviceError, OutcomeUnknown
from backtrack_agent.screen.actions import TypeText
from tests.devices.android.helpers import do, events, find, open_editor, open_page, type_into

AWKWARD = "é 你好 😀 a$b 'c' 5%s C:\\name\nsecond line"


def test_any_text_arrives_exactly_and_leaves_the_clipboard_as_it_was(device, phone):
    page = open_editor(device)
    phone.clipboard = "the user's own"
    page = do(device, type_into(page, "Note", AWKWARD))
    assert device.served.events[-1].arguments == (AWKWARD,)
    assert find(page, "Note", "field").value == AWKWARD.replace("😀", "..")
    assert phone.clipboard == "the user's own"


def test_text_replaces_appends_clears_and_submits(device):
    page = do(device, type_into(open_editor(device), "Title", "old"))
    for action, content in [(TypeText("new"), "new"), (TypeText("er", clear=False), "newer"), (TypeText(""), "")]:
        page = do(device, action)
        assert find(page, "Title", "field").value == content
    events(device)
    device.act(TypeText("go", submit=True))
    assert events(device) == ["clear_text", "paste", "press"]


def test_nothing_is_typed_with_no_focused_field(device):
    page = open_page(device, "Settings")
    events(device)
    with pytest.raises(ActionRefused, match="focus"):
        device.act(TypeText("hello"))
    device.act(TypeText("hello", find(page, "Display").bounds.center, submit=True))
    assert events(device) == ["tap"]


def test_a_lost_tap_does_not_overwrite_the_field_that_had_the_focus(device, phone):
    page = do(device, type_into(open_editor(device), "Title", "Keep me"))
    phone.faults.drop_next_tap = True
    page = do(device, type_into(page, "Note", "body"))
    assert find(page, "Title", "field").value == "Keep me"


def test_the_clipboard_is_restored_when_the_link_drops_during_the_paste(device, phone, faults):
    do(device, type_into(open_editor(device), "Title", ""))
    events(device)
    faults.once("drop_after_input")
    with pytest.raises(OutcomeUnknown) as raised:
        device.act(TypeText("hunter2", clear=False))
    assert phone.clipboard == "" and "hunter2" not in str(raised.value) and events(device) == ["paste"]


def test_a_blocked_clipboard_is_named_before_the_field_is_touched(device, faults):
    do(device, type_into(open_editor(device), "Title", "Keep me"))
    events(device)
    faults.clipboard_blocked = True
    with pytest.raises(DeviceError, match="clipboard"):
        device.act(TypeText("new"))
    assert events(device) == []

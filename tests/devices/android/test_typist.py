import pytest

from backtrack_agent.devices.android.driver import AndroidDevice
from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.errors import ActionRefused, DeviceError, OutcomeUnknown
from backtrack_agent.screen.actions import Tap, TypeText, Wait
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.tree import write_xml
from tests.devices.android.helpers import do, events, find, open_editor, open_page, type_into

AWKWARD = "é 你好 😀 a$b 'c' 5%s C:\\name\nsecond line"


@pytest.fixture(params=["set", "pasted"])
def either_way(request, faults):
    faults.set_text_refused, faults.key_lag = request.param == "pasted", 0.4
    return request.param


@pytest.fixture
def pasting(device, phone, faults):
    """An editor whose Title has the focus and takes text only from the clipboard."""
    page = do(device, type_into(open_editor(device), "Title", "Keep me"))
    faults.set_text_refused, phone.clipboard = True, "the user's own"
    events(device)
    return page


def test_any_text_arrives_exactly_and_leaves_the_clipboard_as_it_was(device, phone, either_way):
    page = open_editor(device)
    phone.clipboard = "the user's own"
    page = do(device, type_into(page, "Note", AWKWARD))
    assert device.served.events[-1].arguments == (AWKWARD,)
    assert find(page, "Note", "field").value == AWKWARD.replace("😀", "..")
    assert phone.clipboard == "the user's own"


def test_text_replaces_appends_clears_and_submits(device, phone, either_way):
    phone.clipboard = "the user's own"
    page = do(device, type_into(open_editor(device), "Title", "old"))
    for action, content in [(TypeText("new"), "new"), (TypeText("er", clear=False), "newer"), (TypeText(""), "")]:
        page = do(device, action)
        assert find(page, "Title", "field").value == content
    events(device)
    do(device, TypeText("go", submit=True))
    assert events(device) == ["set_text" if either_way == "set" else "paste", "press"]


def test_setting_text_needs_no_clipboard_and_appending_keeps_an_emoji(device, faults):
    faults.clipboard_denied = True
    do(device, type_into(open_editor(device), "Title", "Tea 😀"))
    do(device, TypeText("!", clear=False))
    assert device.served.events[-1].arguments == ("Tea 😀!",)


def test_a_long_note_is_added_to_and_not_rewritten(device):
    do(device, type_into(open_editor(device), "Note", "one\ntwo"))
    events(device)
    assert do(device, TypeText(" more", clear=False)).focused_field.value == "one\ntwo more"
    assert events(device) == ["paste"]


@pytest.mark.parametrize("text", ["new", "Keep me"])
def test_late_keys_never_paste_what_the_user_had_copied(device, faults, pasting, text):
    faults.key_lag = 1.5
    do(device, TypeText(text, submit=True))
    assert [(e.name, *e.arguments) for e in device.served.events] == [
        ("clear_text",),
        ("paste", text),
        ("press", "enter"),
    ]


def test_text_that_never_shows_is_not_submitted(device, phone, pasting, monkeypatch):
    monkeypatch.setattr(phone, "paste", lambda text: None)
    do(device, TypeText("new", submit=True))
    assert "press" not in events(device) and phone.clipboard == "the user's own"


def test_the_preview_of_the_clipboard_is_in_neither_the_tree_nor_the_picture(device, phone, pasting):
    pictures = []
    for copied in ("the user's own", "ANOTHER TEXT"):
        phone.clipboard = copied
        page = do(device, TypeText("new"))
        assert copied.encode() not in write_xml(page.tree) and "clipboard_ui" in device.served._handset.dump()
        assert page.focused_field.value == "new" and not page.is_dialog
        pictures.append(page.screenshot.crop((0, page.size[1] // 2, *page.size)).tobytes())
    assert pictures[0] == pictures[1]
    assert compare(page, do(device, Wait(7))).same


def test_a_tap_under_the_preview_reaches_the_app(device, phone, pasting):
    do(device, TypeText("new"))
    events(device)
    device.act(Tap(round(60 * phone.density), round(phone.size[1] - 100 * phone.density)))
    assert events(device) == ["tap"]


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


def test_the_clipboard_is_restored_when_the_link_drops_during_the_paste(device, phone, faults, pasting):
    faults.once("drop_after_input")
    faults.key_lag = 1.0
    with pytest.raises(OutcomeUnknown) as raised:
        device.act(TypeText("hunter2"))
    assert phone.clipboard != "hunter2" and "hunter2" not in str(raised.value)
    device.observe()
    do(device, Wait(5))
    assert phone.clipboard == "the user's own" and "own" not in phone.state.top.draft["title"]


@pytest.mark.parametrize(
    ("copied_since", "locked", "left"), [(None, False, ""), (None, True, ""), ("a later copy", False, "a later copy")]
)
def test_a_secret_that_a_killed_run_left_on_the_clipboard_goes_when_the_next_connects(
    device, phone, pasting, monkeypatch, copied_since, locked, left
):
    send = device._link.send

    def killed_at_the_paste(method, *params):
        if method == "pasteClipboard":
            device._link.close()
        send(method, *params)

    monkeypatch.setattr(device._link, "send", killed_at_the_paste)
    with pytest.raises(DeviceError):
        device.act(TypeText("hunter2"))
    assert phone.clipboard == "hunter2"
    phone.clipboard = copied_since or phone.clipboard
    served = device.served
    served.faults.locked = locked
    served.drop_link()
    with AndroidDevice(AdbServer(served.host, served.port), served.serial, kind="virtual", clock=phone.clock):
        assert phone.clipboard == left
    assert not any(b"hunter2" in data for data in served._handset.files.values())


def test_a_secret_leaves_the_clipboard_of_a_phone_that_locks_during_the_paste(device, phone, pasting, monkeypatch):
    phone.clipboard = ""
    monkeypatch.setattr(phone, "paste", lambda text: setattr(device.served.faults, "locked", True))
    with pytest.raises(DeviceError, match="is locked"):
        device.act(TypeText("hunter2"))
    assert phone.clipboard == ""


@pytest.mark.parametrize("fault", ["clipboard_blocked", "clipboard_denied"])
def test_a_blocked_clipboard_is_named_before_the_field_is_touched(device, faults, pasting, fault):
    setattr(faults, fault, True)
    with pytest.raises(DeviceError, match="Allow clipboard access") as raised:
        device.act(TypeText("new"))
    assert events(device) == [] and "cable" not in str(raised.value)

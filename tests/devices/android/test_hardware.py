"""What only a real Android can prove, all in the stock Settings app. Each test also runs on the virtual phone.

    BACKTRACK_TEST_SERIAL=SERIAL pytest -m hardware tests/devices/android/test_hardware.py --basetemp=hardware-logs

The device must be unlocked and in English. Nothing that is typed is saved. Each test logs its dumps and screenshots.
"""

import os
import re

import pytest
from uiautomator2._selector import Selector

from backtrack_agent import Session, compare, connect
from backtrack_agent.devices.android.driver import AndroidDevice
from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.devices.android.typist import Typist
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.wire.faults import WireFaults
from backtrack_agent.phone.wire.served import ServedPhone
from backtrack_agent.screen.actions import Key, OpenApp, Swipe, Tap, TypeText

SETTINGS = "com.android.settings"
SECRET = "correct-horse-42"
# Only these are ever flipped. They are harmless if a test stops half way, and cannot cut the link.
SWITCHES = "auto-rotate|adaptive brightness|auto brightness|dark theme"
TO_NAME = ("about (phone|emulated device|tablet)", "device name")
TO_PASSWORD = ("network & internet", "(internet|wi.?fi)$", "add network", "none$", "wpa/wpa2")
TO_VIRTUAL_PASSWORD = ("network & internet", "hotspot", "hotspot password")


def named_device():
    if not (serial := os.environ.get("BACKTRACK_TEST_SERIAL")):
        pytest.fail("Set BACKTRACK_TEST_SERIAL to the serial of a phone or emulator.", pytrace=False)
    return connect(serial)


@pytest.fixture(params=["virtual", pytest.param("real", marks=pytest.mark.hardware)])
def which(request):
    return request.param


@pytest.fixture
def device(which, monkeypatch, tmp_path):
    if which == "real":
        with named_device() as device:
            yield device
        return
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    phone = Phone(0)
    phone.dump_delay, phone.faults.splash_seconds, stored = 0.25, 2.0, phone.stored()
    with ServedPhone(phone, faults=WireFaults(key_lag=0.4)) as served:
        with AndroidDevice(AdbServer(served.host, served.port), served.serial, clock=phone.clock) as device:
            yield device
        assert phone.stored() == stored and served.events


@pytest.fixture
def session(device, tmp_path):
    """On the first page of Settings, after a cold start."""
    device.restart(SETTINGS)
    with Session(device, irreversible="deny", secrets={"PASSWORD": SECRET}, out=tmp_path) as session:
        yield session


@pytest.fixture(params=["set", "pasted"])
def either_way(request, monkeypatch):
    if request.param == "pasted":
        monkeypatch.setattr(Typist, "_set", lambda *_: False)


def act(session, action):
    outcome = session.act(action)
    assert outcome.ran and not outcome.problem, outcome
    return outcome.page


def swipe_up(page, seconds):
    return Swipe(*page.bounds.at(0.5, 0.6), *page.bounds.at(0.5, 0.3), seconds=seconds)


def scroll_to(session, pattern, role=None):
    at_the_end = False
    for _ in range(10):
        page = session.page
        # A row at the very bottom can lie under the navigation bar.
        clear = page.bounds if at_the_end else page.bounds._replace(bottom=page.size[1] * 9 // 10)
        for e in page.elements:
            fits = e.tappable and role in (None, e.role) and clear.contains(*e.bounds.center)
            if fits and any(re.match(pattern, text, re.IGNORECASE) for text in (e.name, e.label)):
                return Tap(*e.bounds.center, e.target)
        at_the_end = not session.act(swipe_up(page, 1.0)).changes
    pytest.fail(f"Settings shows no {pattern!r}. Is the device unlocked and in English?")


def walk(session, *patterns):
    for pattern in patterns:
        act(session, scroll_to(session, pattern))
    return session.page


def field_of(page, password=False):
    return next(e for e in page.elements if e.role == "field" and e.node.password == password)


def shell(device, *words):
    return device._link.send_command(*words).strip()


def clipboard(device):
    return device._link.call("getClipboard") or ""


def exact_text(device):
    """The focused field's, which a dump would give with dots for its emoji."""
    return device._link.call("getText", device._link.call("getUiObject", Selector(focused=True)))


def test_a_cold_start_gives_the_first_page_and_not_a_splash_screen(device, session):
    first = session.page
    assert first.package == SETTINGS and first.screenshot.size == first.size and not first.notes
    assert first.activity.startswith(f"{SETTINGS}/") and sum(e.tappable for e in first.elements) >= 4
    assert compare(first, session.act("wait 3").page).same_screen


def test_an_app_is_opened_by_the_label_that_the_device_shows(device, session):
    names = [app.name for app in device.apps()]
    assert len(set(names)) == len(names) > 3
    # Without a label that could be read, the name would come from the package.
    assert device._launcher.find(SETTINGS).labels[0] == "Settings"
    assert act(session, Key("home")).is_home
    assert act(session, OpenApp("Settings")).package == SETTINGS


def test_ordinary_pages_are_no_dialogs_and_a_dialog_is_one(session):
    start = session.checkpoint()
    for row in ("network & internet", "battery", "display"):
        assert not session.page.is_dialog and not walk(session, row).is_dialog
        assert session.undo(start).on_target
    assert walk(session, *TO_NAME).is_dialog
    assert not act(session, Key("home")).is_dialog


def test_a_switch_and_the_way_to_it_are_undone(session):
    first, start = session.page, session.checkpoint()
    assert not compare(first, walk(session, "display")).same_screen
    flip = scroll_to(session, SWITCHES, "switch")
    flipped = compare(session.page, session.act(flip).page)
    recovery = session.undo()
    assert flipped.of_kind("toggle"), flipped.summary()
    assert recovery.status == "restored", f"Check {flip.target.label!r} by hand: {recovery.remaining}"
    assert session.undo(start).on_target and session.observe().title == first.title


@pytest.mark.parametrize("seconds", [0.15, 1.0])
def test_a_scroll_is_undone_without_pressing_a_row(session, seconds):
    first = session.page
    assert compare(first, act(session, swipe_up(first, seconds))).of_kind("scroll")
    recovery = session.undo()
    assert recovery.status == "restored", recovery
    assert session.page.activity == first.activity and compare(first, session.observe()).same


def test_typing_replaces_any_text_and_is_undone(device, session, either_way):
    field, copied = field_of(walk(session, *TO_NAME)), clipboard(device)
    assert field.value
    for text in ("Plain 'text' $1", "你好，世界", "Tea 😀"):
        act(session, TypeText(text, field_of(session.page).bounds.center))
        assert exact_text(device) == text and clipboard(device) == copied
        assert session.page.keyboard, "Turn the soft keyboard on: settings put secure show_ime_with_hard_keyboard 1"
        recovery = session.undo()
        assert recovery.status == "restored", recovery
        assert field_of(session.observe()).value == field.value


def test_a_password_is_typed_and_left_in_neither_the_log_nor_the_clipboard(device, session, which, either_way):
    start, copied = session.checkpoint(), clipboard(device)
    page = walk(session, *(TO_PASSWORD if which == "real" else TO_VIRTUAL_PASSWORD))
    act(session, TypeText("{{PASSWORD}}", field_of(page, password=True).bounds.center))
    assert len(exact_text(device)) == len(SECRET) and clipboard(device) == copied
    assert session.undo(start).on_target
    logged = [path.read_bytes() for path in session.run_dir.rglob("*") if path.is_file()]
    assert any(b"{{PASSWORD}}" in data for data in logged) and not any(SECRET.encode() in data for data in logged)


def test_a_tap_lands_after_a_rotation(device, session):
    width, height = session.page.size
    turned = {"accelerometer_rotation": "0", "user_rotation": str(int(width < height))}
    found = {name: shell(device, "settings", "get", "system", name) for name in turned}
    try:
        for name, value in turned.items():
            shell(device, "settings", "put", "system", name, value)
        page = session.act("wait 3").page
        assert page.size == page.screenshot.size == (height, width)
        walk(session, "display")
        assert scroll_to(session, SWITCHES, "switch")
    finally:
        for name, value in found.items():
            shell(device, "settings", "put", "system", name, value.replace("null", "0"))


def test_a_snapshot_brings_the_page_back_and_the_driver_with_it(device, session):
    if device.snapshots is None:
        pytest.skip("only an emulator on this computer has snapshots")
    first = session.page
    device.snapshots.save("backtrack-test")
    try:
        assert not compare(first, walk(session, "display")).same_screen
        device.snapshots.load("backtrack-test")
        assert compare(first, session.observe()).same_screen
        assert not compare(first, walk(session, "battery")).same_screen
    finally:
        device.snapshots.delete("backtrack-test")
    assert "backtrack-test" not in device.console.names()


def test_asking_for_hardware_with_none_named_is_a_failure(monkeypatch):
    monkeypatch.delenv("BACKTRACK_TEST_SERIAL", raising=False)
    with pytest.raises(pytest.fail.Exception, match="BACKTRACK_TEST_SERIAL"):
        named_device()

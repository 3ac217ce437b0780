from random import Random
from typing import get_args

import pytest

from backtrack_agent.connection import connect_phone
from backtrack_agent.devices.android.link import Timeouts
from backtrack_agent.errors import DeviceError, OutcomeUnknown
from backtrack_agent.phone.wire.faults import Fault, WireFaults
from backtrack_agent.screen import pictures
from backtrack_agent.screen.actions import OpenApp, Swipe, Tap, Wait
from backtrack_agent.screen.compare import compare
from tests.devices.android.helpers import do, events, open_page, tap_on

BAD_READS = [
    "drop_on_read",
    "dead_object_on_read",
    "truncated_capture",
    "empty_dump",
    "null_dump",
    "killed_dump",
    "cut_dump",
]


@pytest.mark.parametrize("fault", BAD_READS)
def test_a_bad_read_is_read_again_and_a_lasting_one_is_an_error(device, faults, fault):
    before = device.observe()
    faults.once(fault, times=2)
    after = do(device, Wait())
    assert faults.happened[fault] == 2
    assert compare(before, after).same and after.screenshot.tobytes() == before.screenshot.tobytes()
    faults.rates[fault] = 1.0
    with pytest.raises(DeviceError, match="Could not read the screen"):
        do(device, Wait())


@pytest.mark.parametrize(
    ("fault", "ran"), [("drop_before_input", False), ("drop_after_input", True), ("dead_object_after_input", True)]
)
def test_a_tap_whose_reply_is_lost_is_not_sent_again(device, faults, fault, ran):
    page = open_page(device, "Settings")
    events(device)
    faults.once(fault)
    with pytest.raises(OutcomeUnknown):
        device.act(tap_on(page, "Display"))
    assert device.observe().title == ("Display" if ran else "Settings")
    assert events(device) == ["tap"] * ran


def test_a_launch_whose_reply_is_lost_is_not_sent_again(device, faults):
    faults.once("drop_after_input")
    with pytest.raises(OutcomeUnknown):
        device.act(OpenApp("Settings"))
    assert device.observe().title == "Settings" and events(device) == ["launch"]


def test_calls_that_hang_time_out(phone):
    with connect_phone(phone, timeouts=Timeouts(call=1.0)) as device:
        faults = device.served.faults
        faults.once("hang_after_input")
        with pytest.raises(OutcomeUnknown, match="timed out"):
            device.act(Tap(1, 1))
        faults.once("hang_on_read")
        assert device.observe().elements
        assert events(device) == ["tap"] and faults.happened["hang_on_read"] == 1


def test_a_link_that_drops_between_calls_is_mended(device):
    page = open_page(device, "Settings")
    events(device)
    device.served.drop_link()
    device.act(tap_on(page, "Display"))
    device.served.drop_link()
    assert device.observe().title == "Display" and events(device) == ["tap"]


@pytest.mark.parametrize(("state", "fix"), [("offline", "plug it in again"), ("unauthorized", "accept")])
def test_a_device_that_stays_away_is_named_with_the_fix(phone, state, fix):
    with connect_phone(phone, timeouts=Timeouts(reconnect=0.5)) as device:
        device.served.faults.state = state
        with pytest.raises(DeviceError, match=f"is {state}.*{fix}") as raised:
            device.act(Tap(1, 1))
        assert not isinstance(raised.value, OutcomeUnknown) and events(device) == []


def test_a_null_capture_falls_back_to_the_display_in_use(device, faults):
    faults.second_display, faults.rates["null_capture"] = True, 1.0
    page = device.observe()
    assert faults.happened["null_capture"] and not pictures.is_black(page.screenshot)


def test_a_warning_in_front_of_the_picture_is_skipped(device, faults, monkeypatch):
    handset = device.served._handset
    capture = handset.capture
    monkeypatch.setattr(handset, "capture", lambda *args, **options: b"[Warning] Two displays\n" + capture("PNG"))
    faults.rates["null_capture"] = 1.0
    assert not pictures.is_black(device.observe().screenshot)


@pytest.mark.parametrize("way", ["black", "refused"])
def test_a_secure_window_is_worked_from_its_tree(device, faults, way):
    faults.secure_window = way
    page = open_page(device, "Settings", "Display")
    assert page.title == "Display" and "secure window" in page.notes[0]
    assert (page.screenshot is None) == (way == "refused")


@pytest.mark.parametrize("action", [Tap(1, 1), Swipe(9, 800, 9, 300)])
def test_refused_injection_is_named_with_the_fix(device, faults, action):
    faults.injection_refused = True
    with pytest.raises(DeviceError, match=r"refuses injected input.*Security settings"):
        device.act(action)


def test_a_held_accessibility_service_is_named_with_the_fix(phone):
    with pytest.raises(DeviceError, match=r"Another automation client.*Appium"):
        connect_phone(phone, faults=WireFaults(service_held=True))


def test_under_random_faults_no_input_runs_twice_or_goes_missing_unreported(device, faults, phone):
    # Long pauses would only add looks; a slow dump makes each look take that time instead.
    phone.dump_delay = 0.5
    quick = [fault for fault in get_args(Fault) if not fault.startswith("hang")]
    faults.rates = {fault: 0.15 if fault.endswith("input") else 0.02 for fault in quick}
    random, unknown = Random(0), 0
    for _ in range(25):
        action = Tap(random.randrange(phone.size[0]), random.randrange(phone.size[1]))
        try:
            do(device, action)
            assert events(device) == ["tap"]
        except OutcomeUnknown:
            unknown += 1
            device.observe()
            assert events(device) in ([], ["tap"])
    assert unknown >= 5

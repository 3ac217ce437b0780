import time

import pytest

from backtrack_agent.devices.android import awake
from backtrack_agent.devices.android.driver import AndroidDevice
from backtrack_agent.devices.android.server import AdbServer
from backtrack_agent.errors import DeviceError
from backtrack_agent.screen.actions import TypeText, Wait
from tests.devices.android import attached
from tests.devices.android.helpers import do, events, open_page, tap_on

served = attached.served


def test_the_screen_stays_on_while_a_model_loads_and_not_after_the_run(served, monkeypatch):
    monkeypatch.setattr(awake, "_POLL", 0.01)
    clock, system_ui = served.phone.clock, served._handset.system_ui
    served.faults.screen_timeout, served.faults.locks_when_off = 15, True
    with AndroidDevice(AdbServer(served.host, served.port), served.serial, clock=clock) as device:
        for _ in range(4):
            clock.sleep(11)
            deadline = time.monotonic() + 20
            while system_ui.last_input < clock.now() and time.monotonic() < deadline:
                time.sleep(0.01)
        assert device.observe().is_home and served.events == []
    clock.sleep(16)
    assert not system_ui.screen_on


def test_a_screen_that_went_off_is_woken(device, phone, faults):
    page = open_page(device, "Settings")
    faults.screen_timeout = 60
    phone.clock.sleep(61)
    assert not device.observe().notes
    assert do(device, tap_on(page, "Display")).title == "Display"


def test_a_lock_screen_stops_the_run_and_nothing_is_typed_into_it(device, phone, faults):
    open_page(device, "Settings")
    events(device)
    faults.screen_timeout, faults.locks_when_off = 60, True
    phone.clock.sleep(61)
    for step in (device.observe, lambda: device.act(TypeText("1234", submit=True))):
        with pytest.raises(DeviceError, match=r"is locked\. Unlock it"):
            step()
    assert events(device) == []
    faults.locked = False
    assert do(device, Wait()).title == "Settings"

import socket
import subprocess
import sys

import pytest

from backtrack_agent.connection import connect
from backtrack_agent.devices.android import adb
from backtrack_agent.errors import DeviceError, InputError
from backtrack_agent.phone.system import Phone
from tests.devices.android import attached

served = attached.served


def test_the_virtual_phone_needs_no_adb_and_its_servers_stop_with_it(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    with connect("virtual:3") as device:
        assert (device.name, device.kind) == ("virtual:3", "virtual")
        assert device.observe().size == Phone(3).size
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((device.served.host, device.served.port))


def test_the_only_device_is_taken_and_only_one_run_drives_it(served):
    with connect() as device:
        assert (device.name, device.kind) == (served.serial, "android")
        with pytest.raises(DeviceError, match="Another run is driving"):
            connect(served.serial)
        assert device.observe().elements
    connect(served.serial).close()


def test_a_failed_connection_frees_the_device(served):
    served.faults.service_held = True
    with pytest.raises(DeviceError, match="accessibility"):
        connect()
    served.faults.service_held = False
    connect().close()


def test_a_mistyped_serial_lists_what_was_found(served, monkeypatch):
    monkeypatch.setenv("ANDROID_SERIAL", "emulater-5554")
    with pytest.raises(DeviceError, match=f"no device 'emulater-5554'.*{served.serial} .device.*--device virtual"):
        connect()


@pytest.mark.parametrize(("state", "fix"), [("offline", "plug it in"), ("unauthorized", "Allow USB debugging")])
def test_a_device_that_cannot_be_used_is_explained(served, state, fix):
    served.faults.state = state
    with pytest.raises(DeviceError, match=fix):
        connect()


@pytest.mark.parametrize(
    ("states", "message"), [({}, "no device.*--device virtual"), ({"a": "device", "b": "device"}, "a .device., b")]
)
def test_none_or_several_devices(served, monkeypatch, states, message):
    monkeypatch.setattr(adb, "list_devices", lambda server: states)
    with pytest.raises((DeviceError, InputError), match=message):
        connect()


def test_no_adb_server(served):
    served.close()
    with pytest.raises(DeviceError, match=f"No adb server answers at 127.0.0.1:{served.port}"):
        connect()


@pytest.mark.parametrize("name", ["virtual:x", "virtual:", "recorded:", "recorded", "", "recorded:/no/such/folder"])
def test_a_bad_name_is_an_input_error(name):
    with pytest.raises(InputError):
        connect(name)


def test_a_bad_port_is_an_input_error_even_before_adbutils_is_imported():
    code = "from backtrack_agent.connection import connect; connect('virtual')"
    environment = {
        "ANDROID_ADB_SERVER_PORT": "five",
        "ADBUTILS_ADB_PATH": "/bin/false",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
    }
    result = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=False)
    assert "InputError: ANDROID_ADB_SERVER_PORT is 'five'" in result.stderr.splitlines()[-1]

"""The served phone behind a real adb server: the one that adbutils ships, on a private port."""

import socket
import subprocess
import time
from pathlib import Path

import adbutils
import pytest

from backtrack_agent.connection import connect
from backtrack_agent.devices.clock import RealClock
from backtrack_agent.errors import DeviceError, OutcomeUnknown
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.wire.served import ServedPhone
from backtrack_agent.screen import pictures
from tests.devices.android.helpers import open_page, tap_on

ADB = Path(adbutils.__file__).parent / "binaries" / "adb"
pytestmark = pytest.mark.skipif(not ADB.is_file(), reason="adbutils ships no adb for this system")


@pytest.fixture
def adb(tmp_path, monkeypatch):
    """Runs the adb command against a server that sees no USB, mDNS or emulator devices."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    private = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "ADB_USB": "0", "ADB_MDNS": "0", "ADB_EMU": "0"}
    server = subprocess.Popen([ADB, "-L", f"tcp:{port}", "server", "nodaemon"], env=private, stderr=subprocess.DEVNULL)
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(port))
    monkeypatch.delenv("ANDROID_ADB_SERVER_HOST", raising=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def run(*words):
        command = [ADB, "-P", str(port), *words]
        return subprocess.run(
            command, env=private, stdin=subprocess.DEVNULL, capture_output=True, timeout=30, check=True
        ).stdout

    try:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        assert server.poll() is None, "the private adb server did not start"
        yield run
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def served():
    with ServedPhone(Phone(0, RealClock())) as phone:
        yield phone


def test_the_adb_command_connects_and_works(adb, served, tmp_path):
    assert b"connected to" in adb("connect", f"127.0.0.1:{served.port}")
    assert b"model:Virtual_Phone" in adb("devices", "-l")
    assert adb("shell", "getprop", "ro.serialno") == b"VIRTUAL0001\n"
    assert pictures.read_size(adb("exec-out", "screencap", "-p")) == served.phone.size
    sent, back = tmp_path / "sent", tmp_path / "back"
    sent.write_bytes(bytes(range(256)) * 9000)
    adb("push", sent, "/sdcard/")
    adb("pull", "/sdcard/sent", back)
    assert back.read_bytes() == sent.read_bytes()


def test_the_driver_connects_by_address_and_outlives_a_dropped_link(adb, served):
    served.faults.offline_seconds = 0
    with connect(f"127.0.0.1:{served.port}") as device:
        assert device.snapshots is None
        page = open_page(device, "Settings")
        served.faults.once("drop_after_input")
        with pytest.raises(OutcomeUnknown):
            device.act(tap_on(page, "Display"))
        assert device.observe().title == "Display"
    assert [event.name for event in served.events] == ["launch", "tap"]


def test_an_unauthorized_phone_and_a_dead_address_are_explained(adb, served):
    served.faults.state = "unauthorized"
    with pytest.raises(DeviceError, match="Allow USB debugging"):
        connect(f"127.0.0.1:{served.port}")
    with ServedPhone(served.phone) as stopped:
        address = f"127.0.0.1:{stopped.port}"
    with pytest.raises(DeviceError, match="could not connect"):
        connect(address)

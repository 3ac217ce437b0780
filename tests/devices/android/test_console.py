import pytest

from backtrack_agent.devices.android.console import EmulatorSnapshots, console_port
from backtrack_agent.errors import DeviceError, InputError
from backtrack_agent.phone.wire.served import ServedPhone
from backtrack_agent.screen.compare import compare
from tests.devices.android.helpers import do, open_page, tap_on


def snapshots_of(served):
    return EmulatorSnapshots(served.console_port, timeout=5, after_load=lambda: None)


def test_a_snapshot_brings_back_the_page_and_the_data_and_the_device_answers_again(device, phone):
    before, stored = open_page(device, "Settings", "Display"), phone.stored()
    device.snapshots.save("before-1")
    do(device, tap_on(before, "Dark theme"))
    assert phone.stored() != stored and device.console.names() == ["before-1"]
    device.snapshots.load("before-1")
    assert compare(before, device.observe()).same and phone.stored() == stored
    device.snapshots.delete("before-1")
    assert device.console.names() == []


def test_refusals_are_errors(phone):
    with ServedPhone(phone) as served:
        snapshots = snapshots_of(served)
        with pytest.raises(DeviceError, match="does not have"):
            snapshots.load("missing")
        with pytest.raises(InputError, match="cannot name"):
            snapshots.save("a\nkill")
        served.console.read_only = True
        with pytest.raises(DeviceError, match="read-only"):
            snapshots.save("one")
    with pytest.raises(DeviceError, match="Check that the emulator is running"):
        snapshots.names()


def test_the_token_is_read_from_the_file_that_the_console_names(phone, tmp_path):
    token = tmp_path / ".emulator_console_auth_token"
    token.write_text("sesame\n", encoding="utf-8")
    with ServedPhone(phone, token_file=token) as served:
        snapshots_of(served).save("one")
        assert list(served.console.snapshots) == ["one"]
        token.write_text("another", encoding="utf-8")
        with pytest.raises(DeviceError, match="refused the token"):
            snapshots_of(served).names()


def test_a_console_cannot_ask_for_any_other_file(phone, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    other = tmp_path / "private"
    other.write_text("sesame", encoding="utf-8")
    with ServedPhone(phone, token_file=other) as served, pytest.raises(DeviceError, match="Cannot read"):
        snapshots_of(served).names()


def test_only_emulators_have_a_console():
    assert [console_port(serial) for serial in ("emulator-5554", "R58M12AB", "127.0.0.1:5555")] == [5554, None, None]

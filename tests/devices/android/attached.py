import pytest

from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.wire.served import ServedPhone


@pytest.fixture
def served(monkeypatch, tmp_path):
    """A virtual phone standing in for the user's adb server and its one emulator."""
    with ServedPhone(Phone(0)) as phone:
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(phone.port))
        monkeypatch.delenv("ANDROID_ADB_SERVER_HOST", raising=False)
        monkeypatch.delenv("ANDROID_SERIAL", raising=False)
        yield phone

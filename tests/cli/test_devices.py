import json

import pytest
from typer.testing import CliRunner

from backtrack_agent.cli.main import app
from backtrack_agent.devices.android.adb import Client
from backtrack_agent.errors import DeviceError
from tests.devices.android import attached

served = attached.served


def devices(*arguments):
    result = CliRunner().invoke(app, ["devices", *arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result


def test_a_device_is_listed_without_being_touched(served):
    assert devices().stdout == f"{served.serial}  ready  Virtual Phone\n"
    listed = {"serial": served.serial, "state": "device", "model": "Virtual Phone", "problem": ""}
    assert json.loads(devices("--json").stdout) == {"version": 1, "devices": [listed]}
    assert served.requests == 0


@pytest.mark.parametrize(("state", "fix"), [("unauthorized", "Allow USB debugging"), ("offline", "adb reconnect")])
def test_one_that_cannot_be_used_comes_with_its_fix(served, state, fix):
    served.faults.state = state
    assert fix in devices().stdout and "ready" not in devices().stdout
    assert fix in json.loads(devices("--json").stdout)["devices"][0]["problem"]


def test_with_nothing_attached_the_list_is_empty_and_the_other_kinds_are_named(served, monkeypatch):
    monkeypatch.setattr(Client, "list", lambda self, extended: [])
    assert devices().stdout == "" and "no device" in devices().stderr and "virtual" in devices().stderr
    assert json.loads(devices("--json").stdout)["devices"] == []


def test_no_adb_server_is_an_error(served):
    served.close()
    with pytest.raises(DeviceError, match="No adb server answers"):
        devices()

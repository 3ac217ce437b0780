"""`explore`, through the command's own entry point."""

import signal
import threading
from functools import partial

import pytest

from tests.cli.test_run import Command
from tests.maps.sketch import Sketch


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    command = Command(monkeypatch, capsys)
    command.device = Sketch()
    command.device.screens["Home"] = (["Display", "Storage"], [])
    monkeypatch.setattr("backtrack_agent.connection.connect", lambda name, browser: command.device)
    return command


def test_it_stops_at_the_budget_and_goes_on_with_a_larger_one(command, tmp_path):
    assert command("explore", "sketch", "--out", "a map", "--max-actions", "8") == 0
    assert "Found Display" in command.err and "a larger --max-actions" in command.err
    assert command("explore", "sketch", "--out", "a map", "--json") == 0
    result = command.json
    assert [result[key] for key in ("screens", "held", "untried", "left_behind")] == [7, 1, 0, []]
    assert (tmp_path / result["view"]).is_file()


def test_ctrl_c_lets_it_undo_the_try_in_hand(command, monkeypatch, request):
    # A shell starts its background jobs with SIGINT ignored.
    request.addfinalizer(
        partial(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
    )
    device, act, stopping = command.device, command.device.act, threading.Event()

    def interrupted(action):
        act(action)
        if device.on and not stopping.is_set():
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            assert stopping.wait(30)

    device.act = interrupted
    monkeypatch.setattr("backtrack_agent.cli.explore.progress", lambda text, *_: "Stopping" in text and stopping.set())
    assert command("explore", "sketch", "--out", "map") == 130
    assert device.on == set() and "Nothing was seen to be left behind" in command.out


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--secret", "hunter2"], "names no environment variable"), (["--device", "abc", "--device", "abc"], "twice")],
)
def test_bad_flags(command, flags, message):
    assert command("explore", "sketch", "--out", "map", *flags) == 2
    assert message in command.err and "hunter2" not in command.err and command.device.sent == []

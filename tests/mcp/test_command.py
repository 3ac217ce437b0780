"""`backtrack mcp` as a process, on standard input and output."""

import json
import os
import signal
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client

from backtrack_agent import bundled
from backtrack_agent.runs.log import read_events
from backtrack_agent.runs.report.writer import write_report
from tests.cli.test_run import Command

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(bundled.ROOT)}
# The real command, with no torch to be had, on a toy that prints as careless libraries do and is slow to act.
ON_A_NOISY_TOY = """
import os, sys, time
sys.modules["torch"] = None
import backtrack_agent.connection
from backtrack_agent.cli.main import main
from tests.toy import Toy

class Noisy(Toy):
    def act(self, action):
        print("noise")
        os.write(1, b"more noise\\n")
        print("acting", file=sys.stderr, flush=True)
        time.sleep(float(os.environ["SECONDS_TO_ACT"]))
        super().act(action)

backtrack_agent.connection.connect = lambda name, browser: print("connecting") or Noisy()
main()
"""


@pytest.mark.anyio
async def test_the_sdks_client_drives_the_virtual_phone_and_the_session_opens_in_the_report(tmp_path):
    flags = ["mcp", "--device", "virtual", "--app", "Settings", "--out", "~/my runs"]
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "backtrack_agent", *flags], env={**ENVIRONMENT, "HOME": str(tmp_path)}
    )
    with anyio.fail_after(240), (tmp_path / "stderr").open("w") as errors:
        async with Client(stdio_client(server, errors)) as client:
            for action, words in (
                ('open "Clock"', "outside the apps"),
                ('open "Settings"', 'App "Settings"'),
                ('tap "Display"', 'switch "Dark theme'),
                ('tap "Dark theme"', "Lasting: Settings > Display"),
            ):
                assert words in (await client.call_tool("act", {"action": action})).content[0].text
            assert (await client.call_tool("undo")).content[0].text.startswith("restored")
    assert (tmp_path / "stderr").read_text() == ""
    assert "Dark theme" in write_report(tmp_path / "my runs").read_text("utf-8")


@pytest.mark.parametrize(
    ("drop", "seconds", "code", "last_change"),
    [("hang up", 1, 0, '"Sound" turned on'), ("terminate", 100, 130, 'tap "Sound" (off) may have run')],
)
def test_a_client_that_goes_in_mid_action_leaves_a_whole_log(tmp_path, drop, seconds, code, last_change):
    command = [sys.executable, "-c", ON_A_NOISY_TOY, "mcp", "--device", "virtual", "--out", str(tmp_path)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    tap = {"method": "tools/call", "params": {"name": "act", "arguments": {"action": 'tap "Sound"'}}}
    with subprocess.Popen(command, env={**ENVIRONMENT, "SECONDS_TO_ACT": str(seconds)}, text=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "backtrack"
        send(method="notifications/initialized")
        send(id=2, **tap)
        send(id=3, **tap)
        assert "acting\n" in iter(server.stderr.readline, "")
        server.stdin.close() if drop == "hang up" else server.send_signal(signal.SIGTERM)
        assert server.wait(60) == code
        assert all(json.loads(line)["jsonrpc"] for line in server.stdout)
        assert "Traceback" not in server.stderr.read()
    events = read_events(tmp_path)
    assert [event.type for event in events].count("acting") == 1
    assert (events[-1].status, [str(change) for change in events[-1].changes]) == ("closed", [last_change])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--secret", "UNSET_PIN"), "names no environment variable that is set"),
        (("--secret", "PIN=kestrel"), "give its name"),
        (("--map", "."), "holds no map"),
        (("--config", "nowhere.yaml"), "nowhere.yaml"),
        (("--device", "virtual:x"), "Give a whole number"),
        (("--device", "virtual", "--app", "Teleport"), "has no app 'Teleport'"),
    ],
)
def test_bad_flags_end_it_at_once_with_the_fix(monkeypatch, capsys, tmp_path, flags, words):
    monkeypatch.chdir(tmp_path)
    # `Command` replaces `connect`, which the server must not pick up for good by being imported now.
    import backtrack_agent.mcp.server  # noqa: F401

    command = Command(monkeypatch, capsys)
    assert (command("mcp", *flags), command.out) == (2, "")
    assert words in command.err and "kestrel" not in command.err and list(tmp_path.iterdir()) == []


def test_without_the_sdk_it_names_the_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mcp", None)
    command = Command(monkeypatch, capsys)
    assert (command("mcp"), command.out) == (2, "") and "backtrack-agent[mcp]" in command.err

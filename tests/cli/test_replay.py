"""`backtrack replay`, through the command's own entry point."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

from backtrack_agent import ScriptedModel
from tests.cli.test_run import Command
from tests.flows.people import People, flow_file, record
from tests.flows.test_records import EDIT_BOB


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    command = Command(monkeypatch, capsys)
    command.device = People()
    return command


def test_a_run_is_exported_edited_and_replayed(command, tmp_path):
    record("run", People(), *EDIT_BOB)
    assert command("replay", "run", "--set", "note=a=b", "--json") == 0
    assert (command.json["status"], command.device.having("note"), command.loaded) == ("passed", {"Bob": "a=b"}, [])
    assert command("report", command.json["run_dir"]) == 0
    assert [command("replay", "run", "--export", "a flow.yaml", "--set", "who=Bob") for _ in range(2)] == [0, 2]
    assert command("replay", "a flow.yaml", "--set", "who=Cy") == 0
    assert command.device.having("note") == {"Bob": "a=b", "Cy": "tall"}


def test_a_failed_check_is_named_in_the_terminal_and_in_junit(command, tmp_path):
    flow = flow_file(tmp_path, "{turn_on: Star, row: Ada}", 'shows: "Dee\\e[2J"', "tap: Bob")
    assert command("replay", str(flow), "--junit", "out/junit.xml", "--undo-on-failure") == 1
    assert 'failed: step 2 (line 4), shows: "Dee\\u001b[2J": expected that' in command.out
    assert command.device.having("starred") == {}
    cases = list(ElementTree.parse("out/junit.xml").iter("testcase"))
    assert [[child.tag for child in case] for case in cases] == [[], ["failure"], ["skipped"], []]
    assert command("replay", "nowhere.yaml", "--junit", "out/junit.xml") == 2
    assert "Cannot read" in ElementTree.parse("out/junit.xml").find(".//error").get("message")


def test_an_undo_that_fails_fails_the_command(command, tmp_path):
    assert command("replay", str(flow_file(tmp_path, "{tap: Delete, row: Ada}")), "--undo", "--json") == 1
    assert (command.json["status"], command.json["undo"]["status"]) == ("passed", "diverged")


def test_a_repair_is_written_only_on_request(command, tmp_path):
    flow = flow_file(tmp_path, "tap: Bob", "tap: Store  # keep me")
    original, command.model = flow.read_bytes(), ScriptedModel(lambda prompt: 'tap "Save"')
    assert (command("replay", str(flow)), command.loaded) == (1, [])
    command.device = People()
    assert (command("replay", str(flow), "--model", "any"), flow.read_bytes()) == (0, original)
    assert "+  - tap: Save  # keep me" in command.out
    assert command("replay", str(flow), "--model", "any", "--write") == 0
    assert flow.read_bytes() == original.replace(b"Store", b"Save")


def test_a_repair_keeps_the_files_line_endings_and_permissions(command, tmp_path):
    flow, command.model = flow_file(tmp_path, "tap: Bob", "tap: Store"), ScriptedModel(lambda prompt: 'tap "Save"')
    flow.write_bytes(original := flow.read_bytes().replace(b"\n", b"\r\n"))
    flow.chmod(0o600)
    assert command("replay", str(flow), "--model", "any", "--write") == 0
    assert (flow.read_bytes(), flow.stat().st_mode & 0o777) == (original.replace(b"Store", b"Save"), 0o600)


def test_a_repair_does_not_overwrite_an_edit_made_meanwhile(command, tmp_path):
    flow, command.model = flow_file(tmp_path, "tap: Bob", "tap: Store"), ScriptedModel(lambda prompt: 'tap "Save"')
    command.device.after_action = lambda action: flow_file(tmp_path, "tap: Cy")
    assert command("replay", str(flow), "--model", "any", "--write") == 2
    assert "+  - tap: Save" in command.out
    assert flow.read_text(encoding="utf-8").endswith("tap: Cy\n")


def test_the_report_of_a_failed_replay_says_which_step_did_not_fit(command, tmp_path):
    assert command("replay", str(flow_file(tmp_path, "tap: Bob", "page: Elsewhere")), "--out", "log") == 1
    assert command("report", "log") == 0
    assert "step 2 (line 4)" in (tmp_path / "log/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "flags",
    [("--set", "a"), ("--set", "a=1"), ("--write",), ("--export", "other.yaml"), ("--junit", "my flow.yaml/junit.xml")],
)
def test_wrong_flags_send_nothing(command, tmp_path, flags):
    assert (command("replay", str(flow_file(tmp_path, "tap: Bob")), *flags), command.device.sent) == (2, [])


def test_a_refused_flow_leaves_no_folder(command, tmp_path):
    assert command("replay", str(flow_file(tmp_path, "shell: ls"))) == 2
    assert not [*tmp_path.glob("runs/*")]


def test_an_interrupted_replay_says_how_to_take_it_back(command, tmp_path):
    def interrupt(action):
        if len(command.device.sent) == 2:
            raise KeyboardInterrupt

    command.device.after_action = interrupt
    flow = flow_file(tmp_path, "{turn_on: Star, row: Ada}", "tap: Bob")
    assert command("replay", str(flow), "--undo", "--out", "log") == 130
    assert "backtrack undo log" in command.err


def test_the_sample_replays_without_torch(tmp_path):
    code = "import sys; sys.modules['torch'] = None; from backtrack_agent.cli.main import main; main()"
    line = [sys.executable, "-c", code, "replay", "sample", "--device", "virtual"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr

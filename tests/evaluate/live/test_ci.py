"""`--junit`, `--min-success` and `eval compare`."""

import json
import sys
from xml.etree import ElementTree

import pytest

from backtrack_agent import ModelError, ScriptedModel
from backtrack_agent.cli.main import main
from tests.evaluate.live.test_task_file import write

HOME = "{id: home, goal: Look, checks: [shows: Clock]}"
SETTINGS = "{id: settings, goal: Open, checks: [shows: Battery]}"


def test_a_failed_check_is_named_and_fails_the_suite_only_on_request(command, tmp_path):
    path, junit = write(tmp_path, HOME, SETTINGS), command.folder / "junit.xml"
    assert command.run("--tasks", path, "--junit", junit) == 0
    assert (
        'Failed: full/settings: completed: the finish passed the checks. Did not hold: "Battery" is shown.'
        in command.out
    )
    cases = {case.get("name"): case.find("failure") for case in ElementTree.parse(junit).iter("testcase")}
    assert cases["home"] is None
    assert '"Battery" is shown' in cases["settings"].get("message")
    assert [command.run("--summary", "--min-success", rate) for rate in (0.5, 90, "nan", 0.51)] == [0, 2, 2, 1]
    assert "1 of 2 tasks succeeded" in command.out
    assert command.run("--summary", "--min-success", 1, "--json") == 1
    assert json.loads(command.out)["success_rate"] == 0.5


def test_a_run_that_was_lost_counts_against_the_least_rate(command, tmp_path):
    path = write(tmp_path, HOME, "{id: lost, goal: Look, setup: [tap: Nothing], checks: [shows: Clock]}")
    assert command.run("--tasks", path, "--min-success", 1, "--junit", tmp_path / "junit.xml") == 1
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("errors") == "1"


def test_an_evaluation_that_gives_up_leaves_an_error(command, tmp_path):
    def down(prompt):
        raise ModelError("down \x00")

    command.make_model = lambda: ScriptedModel(down)
    assert command.run("--limit", 4, "--junit", tmp_path / "junit.xml") == 3
    assert "down" in ElementTree.parse(tmp_path / "junit.xml").find(".//error").get("message")


def test_an_evaluation_that_cannot_start_leaves_no_earlier_result(command, tmp_path):
    junit = tmp_path / "junit.xml"
    junit.write_text('<testsuites errors="0"/>', encoding="utf-8")
    for path in (junit, command.folder / "junit.xml"):
        assert command.run("--tasks", tmp_path / "nowhere.yaml", "--junit", path) == 2
    assert "nowhere.yaml" in ElementTree.parse(junit).find(".//error").get("message")
    assert command.run("--tasks", write(tmp_path, HOME)) == 0


def test_two_saved_evaluations_are_compared_and_left_alone(command, tmp_path, monkeypatch, capsys):
    def compare(*folders):
        monkeypatch.setattr(sys, "argv", ["backtrack", "eval", "compare", *map(str, folders)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    path, before, after = write(tmp_path, HOME, SETTINGS), command.folder, tmp_path / "after"
    command.run("--tasks", path)
    command.folder = after
    command.make_model = lambda: ScriptedModel(
        lambda prompt: "finish" if "Battery" in prompt.text else 'tap "Settings"'
    )
    command.run("--tasks", path, "--irreversible", "deny")
    files, loaded = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*")}, len(command.models)
    found = json.loads(compare(before, after, "--json")[1])
    arm = found["arms"]["full"]
    assert (list(arm["broken"]), arm["fixed"], arm["difference"]["success"]["value"]) == (["home"], ["settings"], 0)
    assert found["changed_settings"] == {"config.guard.irreversible": {"before": None, "after": "deny"}}
    assert "Now failing" in compare(before, after)[1]
    assert (files, loaded) == ({file: file.stat().st_mtime_ns for file in tmp_path.rglob("*")}, len(command.models))
    command.folder = tmp_path / "other"
    command.run("--tasks", write(tmp_path, HOME))
    assert "different task list" in compare(before, command.folder)[2]
    assert compare(before, tmp_path / "nowhere")[0] == 2

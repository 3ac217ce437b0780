"""The list of changes, `--read-only` and `undo`, through the command's own entry point, with a scripted model."""

import pytest
from lxml import html

from backtrack_agent import ScriptedModel, Traits
from tests.cli.test_run import Command


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    command = Command(monkeypatch, capsys)
    command.device.traits = Traits(consequential=False)
    command.device.state["name"] = "<b>Ada\n"
    command.model = ScriptedModel(['type "Bob" into "Name"', 'tap "Sound"', "finish"], scores=[0.9, 0.3, 0.9])
    (tmp_path / "hasty.yaml").write_text("reflector: {max_reflections: 0}\n")
    return command


def report_of(command, folder):
    assert command("report", str(folder)) == 0
    return html.fromstring((folder / "report.html").read_text(encoding="utf-8"))


def test_a_run_says_what_it_changed_and_is_taken_back_once(command, tmp_path):
    before = dict(command.device.state)
    assert command("run", "Rename", "--config", "hasty.yaml", "--out", "run") == 0
    assert 'from "<b>Ada\\n" to "Bob"' in command.out
    assert '"Sound" turned on (was "off") [redo of a rejected action]' in command.out
    assert "backtrack undo run" in command.err
    for repeated in (False, True):
        assert command("undo", "run", "--json") == 0
        assert [command.json[key] for key in ("status", "remaining", "repeated")] == ["restored", [], repeated]
    assert command.device.state == before
    report = report_of(command, tmp_path / "run")
    assert report.xpath("//td[@class='value']/text()") == ["<b>Ada\n", "Bob", "off", "on"]
    assert "redo of a rejected action" in report.xpath("//article")[1].text_content()
    for words in ("undo the whole run", "restored", "Evidence", "After the undo"):
        assert words in report.xpath("//article")[-1].text_content()
    assert "completed" in report.xpath("//header")[0].text_content()


def test_a_device_that_moved_on_gives_json_and_one_that_starts_afresh_an_error(command):
    command("run", "Rename", "--config", "hasty.yaml", "--out", "run")
    command.device.state["page"] = "account"
    assert (command("undo", "run", "--json"), command.json["status"]) == (1, "unknown")
    assert len(command.json["remaining"]) == 2
    command.device.traits = Traits(persistent=False)
    assert (command("undo", "run"), command("undo", "nowhere"), command.device.state["name"]) == (2, 2, "Bob")


def test_the_report_of_a_killed_run_lists_its_changes(command, tmp_path):
    command("run", "Rename", "--config", "hasty.yaml", "--out", "run")
    log = tmp_path / "run/events.jsonl"
    log.write_bytes(log.read_bytes()[:-9])
    assert len(report_of(command, tmp_path / "run").xpath("//tbody/tr")) == 2


def test_read_only_outlasts_a_resume_with_other_settings(command):
    flags = ("--irreversible", "allow", "--json")
    assert command("run", "Rename", "--config", "hasty.yaml", "--read-only", "--out", "run", *flags) == 1
    command.model = ScriptedModel(['tap "Sound"', "give up"])
    command("resume", "run", "--config", "default", *flags)
    assert (command.json["status"], command.json["changes"], command.device.sent) == ("gave_up", [], [])

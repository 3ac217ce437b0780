from pathlib import Path

import pytest

from backtrack_agent import ScriptedModel
from backtrack_agent.devices.clock import RealClock
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.journal import read_results
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.live.task_file import read_tasks
from backtrack_agent.evaluate.live.task_steps import carry_out, unmet
from backtrack_agent.flows.steps import Check, Step
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.wire.served import ServedPhone
from tests.flows.people import People

SAMPLE = Path(__file__).parents[3] / "data" / "tasks.yaml"
TO_DISPLAY = ['tap "Settings"', 'tap "Display']


def write(folder, *tasks, version=1):
    path = folder / "tasks.yaml"
    path.write_text(f"version: {version}\ntasks:\n" + "".join(f"  - {task}\n" for task in tasks), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("taps", "success", "progress", "side_effects"),
    [(["Dark theme"], 1, 1, 0), ([], 0, 0, 0), (["Dark theme", "Adaptive brightness"], 0, 1, 1)],
)
def test_the_sample_tells_done_from_undone_and_from_damaged(command, taps, success, progress, side_effects):
    command.make_model = lambda: ScriptedModel([*TO_DISPLAY, *(f'tap "{it}' for it in taps), "finish"], ranks=True)
    found = command.json("--tasks", SAMPLE, "--limit", 1)["arms"]["full"]["outcomes"]
    measured = [found[name]["value"] for name in ("success", "checklist_progress", "side_effects")]
    assert measured == [success, progress, side_effects]


def test_a_failed_set_up_is_no_task_failure_and_a_failed_reset_is_reported(command, tmp_path):
    path = write(
        tmp_path,
        "{id: ../a, goal: Look, setup: [tap: Nothing], checks: [shows: Clock]}",
        "{id: ../b, goal: Look, reset: [tap: Nothing], checks: [shows: Clock]}",
    )
    result = command.json("--tasks", path)
    assert (result["success_rate"], result["tasks"], result["arms"]["full"]["device_failures"]) == (1, 1, 1)
    assert any("reset of ../b failed" in note for note in result["notes"])
    assert [path.name for path in (command.folder / "runs").iterdir()] == ["full"]


def test_an_adb_device_is_set_up_checked_and_reset(command, tmp_path, monkeypatch):
    phone = Phone(0, RealClock())
    path = write(
        tmp_path,
        "{id: a, goal: Look, checks: [{shell: echo 7:30, prints: 7:30}, {shell: echo 1, prints: 2}],"
        " setup: [shell: 'true'], reset: [open: Settings]}",
    )
    with ServedPhone(phone) as served:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(served.port))
        assert command.json("--tasks", path, "--device", served.serial)["success_rate"] == 0
    (result,) = read_results(command.folder, TaskResult)
    assert result.missing == ('`echo 1` prints "2", not "1"',)
    assert phone.state.app.label == "Settings"
    assert command.run("--tasks", path) == 2
    assert "needs an adb device" in command.err


def test_steps_scroll_to_their_control_and_type():
    device = DirectDevice(Phone(0))
    steps = (Step(restart="Settings"), Step(tap="About phone"), Step(tap="Device name"))
    carry_out((*steps, Step(type="010", into="Name")), device)
    assert unmet(Check(shows="Name", state="010"), device, None) is None
    assert unmet(Check(shows="Name", state="8"), device, None)
    assert unmet(Check(lacks="Name"), device, None)
    assert unmet(Check(answer="42"), device, "It is 42.") is None
    assert unmet(Check(answer="42"), device, "It is 421.")


def test_a_task_file_takes_the_steps_and_checks_of_a_flow():
    device = People()
    carry_out([Step(turn_on="Star", row="Bob"), Step(tap="Delete", row="Cy")], device)
    assert (list(device.people), device.having("starred")) == (["Ada", "Bob"], {"Bob": True})
    assert [unmet(check, device, None) for check in (Check(page="People"), Check(contains="Bo"))] == [None, None]
    assert unmet(Check(shows="Star", state="on", row="Ada"), device, None) == '"Star" is "on" in the row "Ada"'


def test_values_stay_as_they_were_typed(tmp_path):
    path = write(tmp_path, "{id: 010, goal: No, setup: , checks: [shows: 7:30, answer: 1.50]}")
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    (task,) = read_tasks(path)
    assert (task.id, task.goal, task.checks[0].shows, task.checks[1].answer) == ("010", "No", "7:30", "1.50")


@pytest.mark.parametrize(
    ("tasks", "version", "words"),
    [
        (["{id: a, goal: b, checks: [shows: c]}"], 2, "has version 2"),
        (["{id: a, goal: b, checks: [shows: c]}"] * 2, 1, "2 tasks have the id"),
        (["{id: a, goal: b, checks: []}"], 1, "tasks.0.checks"),
        (["{id: a, goal: b, checks: [show: c]}"], 1, "unknown key"),
        (["{id: a, goal: b, checks: [{shows: c, lacks: d}]}"], 1, "exactly one"),
        (["{id: a, goal: b, checks: [shell: c]}"], 1, "shell and prints"),
        (["{id: a, goal: b, checks: [shows: c], setup: [type: d]}"], 1, "type and into"),
        (["Turn on dark theme"], 1, "key: value"),
    ],
)
def test_a_wrong_file_is_named_with_its_fix(tmp_path, tasks, version, words):
    with pytest.raises(InputError, match=words):
        read_tasks(write(tmp_path, *tasks, version=version))

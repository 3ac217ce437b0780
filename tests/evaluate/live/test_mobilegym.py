"""`eval tasks --device mobilegym:URL`, on a stand-in checkout and a stand-in simulator."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from backtrack_agent import ScriptedModel
from backtrack_agent.devices.browser.mobilegym import MobileGymDevice
from backtrack_agent.evaluate.journal import read_results
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.mobilegym.bench_checkout import imported_checkout
from backtrack_agent.evaluate.mobilegym.tasks_choice import chosen_tasks
from tests.devices.browser.serving import need_chromium, served

ALONE = ("--ablation", "generator")


@pytest.fixture(scope="module")
def site():
    need_chromium()
    with served() as server:
        yield server.url


@pytest.fixture
def bench(tmp_path):
    return shutil.copytree(Path(__file__).with_name("mobilegym_checkout"), tmp_path / "gym")


@pytest.fixture
def gym(site, bench):
    return ("--device", f"mobilegym:{site}/mobilegym/", "--bench", bench)


def results(command):
    return {result.key: result for result in read_results(command.folder, TaskResult)}


def following(scripts):
    """A model with a list of replies for each goal's first word, in which # is the goal's number."""

    def reply(prompt):
        word, number = re.search(rf"({'|'.join(scripts)}) ?(\d*)", prompt.text).groups()
        return left[word].pop(0).replace("#", number)

    left = {word: list(replies) for word, replies in scripts.items()}
    return lambda: ScriptedModel(reply)


def test_tasks_are_set_up_and_judged_by_the_checkout_which_is_left_as_it_was(command, gym, bench, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    files = sorted(bench.rglob("*"))
    writing = ['tap "New memo"', 'type "#" into "Text"', 'tap "Save"', "finish"]
    command.make_model = following({"开灯": ['tap "Light"', "finish"], "写": writing})
    report = command.json(*gym, *ALONE)
    assert (report["success_rate"], report["tasks"], report["tree"], report["action_budget"]) == (1, 2, True, None)
    assert [(result.task, result.budget) for result in results(command).values()] == [
        ("lamp.Light", 2),
        ("memo.Write", 4),
    ]
    assert results(command)["generator/lamp.Light"].goal == "开灯 zh"
    assert sorted(bench.rglob("*")) == files
    assert "given the view tree" in command.json("--summary")["notes"][0]
    assert command.run(*gym, *ALONE, "--no-tree") == 2
    assert "different view tree setting" in command.err


@pytest.mark.parametrize(
    ("replies", "flags", "rates"),
    [
        (['tap "Light"', 'tap "Room A"', "finish"], (), {"success", "checklist_progress"}),
        (['tap "Light"', 'tap "Room A"', "press back", "finish"], (), {"overdue", "checklist_progress"}),
        (["finish"], (), {"false_finishes"}),
        (
            ['tap "Light"', 'open "Memo"', 'tap "New memo"', 'tap "Save"', "finish"],
            ("--max-actions", 9),
            {"false_finishes", "side_effects", "checklist_progress"},
        ),
    ],
)
def test_success_needs_the_goal_a_finish_within_the_budget_and_no_side_effect(command, gym, replies, flags, rates):
    command.make_model = following({"Light the lamp, en": replies})
    outcomes = command.json(*gym, *ALONE, "--language", "en", *flags)["arms"]["generator"]["outcomes"]
    del outcomes["success_and_completed"]
    assert {name for name, rate in outcomes.items() if rate["value"]} == rates


def test_an_answer_reaches_the_judge(command, gym):
    command.make_model = following({"开灯": ["finish"], "说": ['finish "#"'], "裁判": ["finish"]})
    command.json(*gym, *ALONE, "--split", "train", "--app", "Lamp")
    assert [result.task for result in results(command).values() if result.success] == ["lamp.Say"]


def test_tasks_without_a_score_are_named_replaced_and_not_run_again(command, gym):
    flags = (*gym, *ALONE, "--split", "train", "--limit", 3)
    report = command.json(*flags)
    arm = report["arms"]["generator"]
    assert (arm["tasks"], arm["setup_failures"], arm["judge_failures"], arm["device_failures"]) == (3, 2, 1, 0)
    assert list(arm["by_group"]) == ["lamp", "memo"]
    assert "generator/buggy.Judge: judge: KeyError: 'no such app'" in report["unscored"]
    journal = (command.folder / "results-0.jsonl").read_bytes()
    assert command.json(*flags)["arms"] == report["arms"]
    assert (command.folder / "results-0.jsonl").read_bytes() == journal
    assert "posts.json is absent" in (command.folder / "index.html").read_text(encoding="utf-8")


def test_parameters_follow_the_seed_in_every_arm_and_tab_and_on_resuming(command, gym, tmp_path):
    flags = (*gym, "--app", "memo")
    command.json(*flags, *ALONE)
    command.json(*flags, "--ablation", "verifier", "--ablation", "judger", "--workers", 2)
    goals = [result.goal for result in results(command).values()]
    assert goals == goals[:1] * 3
    command.folder = tmp_path / "other"
    command.json(*flags, *ALONE, "--seed", 1)
    assert results(command)["generator/memo.Write"].goal != goals[0]


def test_without_the_tree_the_model_reads_no_label(command, gym):
    def prompt_with(*flags):
        report = command.json(*gym, *ALONE, "--limit", 1, *flags)
        return report["tree"], "Room A" in command.models[-1].prompts[0].text

    assert prompt_with() == (True, True)
    assert prompt_with("--no-tree", "--out", command.folder.with_name("blind")) == (False, False)
    command.config.write_text("screenshots: false\nbrowser: {tree: false}\n", encoding="utf-8")
    assert prompt_with("--out", command.folder.with_name("configured")) == (False, False)


def test_a_dead_tab_is_the_devices_failure_and_is_replaced(command, gym, monkeypatch):
    def dying(device):
        monkeypatch.setattr(MobileGymDevice, "reset", sound)
        device.tab.run(device.tab.page.close())

    sound = MobileGymDevice.reset
    monkeypatch.setattr(MobileGymDevice, "reset", dying)
    arm = command.json(*gym, *ALONE)["arms"]["generator"]
    assert (arm["tasks"], arm["device_failures"], arm["setup_failures"]) == (1, 1, 0)
    assert command.json(*gym, *ALONE)["tasks"] == 2


def test_one_held_out_app_makes_a_task_held_out(bench):
    with imported_checkout(bench) as checkout:
        chosen = [chosen_tasks(checkout, split, ["clock"], "zh") for split in ("development-apps", "held-out-apps")]
    assert [[task.id for task in tasks] for tasks in chosen] == [["others.Alarm"], ["others.Both"]]


@pytest.mark.parametrize(
    ("flags", "file", "text", "fix"),
    [
        (("--split", "tset"), "", "", "test, train, development-apps"),
        (("--app", "mail"), "", "", "clock, lamp, memo"),
        (("--app", "clock", "--split", "test"), "", "", "another --split"),
        (("--language", "fr"), "", "", "--language zh or en"),
        (("--language", "en", "--app", "memo"), "", "", "--language zh"),
        (("--bench", "nowhere"), "", "", "the folder that holds bench_env/"),
        ((), "env.py", "import not_installed", "module not_installed. Run:"),
        ((), "requirements.txt", "opencc-python-reimplemented", "module opencc. Run:"),
        ((), "task/registry.py", "def (", "SyntaxError"),
    ],
)
def test_bad_input_gets_one_line_with_the_fix(command, gym, bench, monkeypatch, flags, file, text, fix):
    monkeypatch.setitem(sys.modules, "opencc", None)
    (bench / "bench_env" / "__init__.py").write_bytes(b"")
    if file:
        (bench / "bench_env" / file).write_text(text, encoding="utf-8")
    assert command.run(*gym, *flags) == 2
    assert fix in command.err and command.err.count("\n") == 1
    assert not command.folder.exists() and not command.models


def test_the_checkout_has_to_be_named(command, gym):
    assert command.run(*gym[:2]) == 2
    assert "Give --bench DIR" in command.err


@pytest.mark.parametrize(("kind", "setup"), [("mobilegym", "open: Lamp"), ("web", "tap: Lamp")])
def test_a_users_own_tasks_run_in_a_browser(command, site, tmp_path, kind, setup):
    tasks = tmp_path / "tasks.yaml"
    lit = f"setup: [{setup}], checks: [{{shows: Light, state: on}}]"
    tasks.write_text(
        f"version: 1\ntasks:\n- {{id: a, goal: Switch, {lit}}}\n- {{id: b, goal: Idle, {lit}}}", encoding="utf-8"
    )
    command.make_model = following({"Switch": ['tap "Light"', "finish"], "Idle": ["finish"]})
    report = command.json("--tasks", tasks, "--device", f"{kind}:{site}/mobilegym/index.html", *ALONE)
    assert [result.success for result in results(command).values()] == [True, False]
    assert report["data"]["devices"] == (["mobilegym"] if kind == "mobilegym" else [])

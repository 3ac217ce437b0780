"""What 0.1.0 stored opens whole."""

import json
import shutil

import pytest

from backtrack_agent import Page, Session, load_config, replay, undo_run
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from tests.compat import probes
from tests.compat.probes import backtrack, finisher, lines_of


def results(stored):
    return json.loads((stored / "results.json").read_bytes())


def holds(now, then):
    """Whether everything in `then` is in `now` with the same value."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return now == then


def test_a_finished_run_is_reported_and_its_pages_load(stored):
    report = (stored / backtrack(stored, "report", "run-finished")["report"]).read_text(encoding="utf-8")
    for words in ("Open the display settings", "Clock", "restored", "completed", "data:image"):
        assert words in report
    assert Page.load(max(stored.glob("run-finished/pages/*.xml"))).title == "Display"


def test_a_finished_run_is_taken_back(stored):
    folder = shutil.copytree(stored / "run-finished", stored / "taken-back")
    device = DirectDevice(Phone(0))
    assert undo_run(device, folder).status == "unknown"
    with Session(device) as as_the_run_did:
        as_the_run_did.act('open "Settings"'), as_the_run_did.act('tap "Display"')
    assert (undo_run(device, folder).status, device.observe().is_home) == ("restored", True)


def test_a_killed_run_goes_on_in_its_own_log(stored):
    log, model = stored / "run-cut/events.jsonl", finisher()
    whole_lines = log.read_bytes().rpartition(b"\n")[0]
    result = backtrack(stored, "resume", "run-cut", model=model)
    assert (result["status"], result["backtracks"]) == ("completed", 1)
    assert log.read_bytes().startswith(whole_lines)
    assert "resumed" in [event["type"] for event in lines_of(log)]
    assert 'open "Settings"' in model.prompts[-1].text


def test_a_built_data_set_gives_all_its_rows_and_pages(stored):
    from backtrack_agent.datasets.build.corpus import Corpus

    for split in ("train", "validation", "test"):
        corpus = Corpus(stored / "built", split)
        cases = [corpus.rows_of(step) for step in corpus.steps]
        read = {
            "generator": [case.row for case in cases],
            "judgment": [row for case in cases for row in case.judgments],
            "reflection": [row for case in cases for row in case.reflections],
        }
        for name, rows in read.items():
            written = lines_of(stored / "built" / name / f"{split}.jsonl")
            assert all(holds(row.model_dump(), line) for row, line in zip(rows, written, strict=True))
        assert cases
        assert all(corpus.pages.load(case.row.page, case.row.screenshot).screenshot for case in cases)


def test_a_task_evaluation_is_summarised_and_resumed(stored):
    summary = backtrack(stored, "eval", "tasks", "--summary", "--out", "eval-tasks")
    for name, arm in results(stored)["tasks"]["arms"].items():
        assert holds(summary["arms"][name], {key: arm[key] for key in ("tasks", "statuses", "effort")})
    model = finisher()
    resumed = backtrack(stored, *probes.EVAL_TASKS, "--limit", 3, "--out", "eval-tasks", model=model)
    assert [arm["tasks"] for arm in resumed["arms"].values()] == [3, 3]
    assert [prompt.role for prompt in model.prompts].count("generator") == 2


@pytest.mark.parametrize(("name", "command"), [("episodes", probes.EVAL_EPISODES), ("modules", probes.EVAL_MODULES)])
def test_a_finished_offline_evaluation_is_not_run_again(stored, name, command):
    model = finisher()
    result = backtrack(stored, *command, "--out", f"eval-{name}", model=model)
    assert model.prompts == []
    assert set(results(stored)[name]) <= set(result)


def test_configs_mean_what_they_meant(stored):
    for name, settings in results(stored)["configs"].items():
        # Left out, it now depends on the model. It changes when the generator is asked, and not what.
        if "overlap" not in (stored / "configs" / name).read_text(encoding="utf-8"):
            settings["generator"]["overlap"] = None
        assert holds(load_config(stored / "configs" / name).model_dump(mode="json"), settings), name


def test_a_task_file_is_set_up_and_checked(stored):
    model = probes.ScriptedModel(['tap "Settings"', 'tap "Display"', 'tap "Dark theme"', "finish", "finish"])
    result = backtrack(stored, "eval", "tasks", "--tasks", "tasks.yaml", *probes.SCRIPTED, model=model)
    assert (result["tasks"], result["success_rate"]) == (2, 0.5)


@pytest.mark.parametrize("folder", ["eval-tasks", "eval-episodes"])
def test_an_evaluation_is_compared(stored, folder):
    arms = backtrack(stored, "eval", "compare", folder, folder)["arms"].values()
    assert all(arm["cases"] and arm["before"] == arm["after"] and not arm["broken"] for arm in arms)


def test_a_finished_run_is_replayed_along_its_kept_path(stored):
    phone = Phone(5)
    assert replay(DirectDevice(phone), stored / "run-finished").status == "passed"
    assert (phone.state.top.screen.title, list(phone.state.stacks)) == ("Display", ["com.android.settings"])

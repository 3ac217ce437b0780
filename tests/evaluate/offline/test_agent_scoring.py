"""Every model here is scripted: these test the evaluation, not an agent's skill."""

import threading
from dataclasses import replace

import pytest
from PIL import Image

from backtrack_agent.agent.config import AgentConfig, ablated
from backtrack_agent.agent.team import build_team
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.evaluate import runner
from backtrack_agent.evaluate.offline.benchmarks import AUTO_UI, MOBILE3M
from backtrack_agent.evaluate.offline.evaluation import OfflineRequest, score_agent
from backtrack_agent.evaluate.offline.report import offline_report
from backtrack_agent.evaluate.workers import Shard
from backtrack_agent.models.scripted import ScriptedModel
from data import layouts
from tests.datasets import apps

ALONE = ablated(AgentConfig(), "generator")


def evaluate(request, folder, model, config=ALONE, **options):
    return score_agent(request, config, folder, make_team=lambda config: build_team(config, model), **options)


def as_json(outcome):
    return offline_report(outcome).as_json()


def words(prompt):
    return prompt.system + "".join(part for part in prompt.parts if isinstance(part, str))


def presses_enter():
    return ScriptedModel(lambda prompt: "press enter")


def numbers(outcome):
    return {key: value for key, value in as_json(outcome).items() if key not in ("effort", "data")}


@pytest.fixture
def mobile3m(tmp_path):
    apps.write_mobile3m(tmp_path / "data")
    return OfflineRequest(MOBILE3M, str(tmp_path / "data"), limit=1)


@pytest.fixture
def aitz(tmp_path):
    layouts.write_aitz(tmp_path / "data", "general", "test", layouts.made_up(4))
    return OfflineRequest(AUTO_UI, str(tmp_path / "data"))


def test_steps_use_the_gold_history_and_the_walk_its_own(mobile3m, tmp_path):
    steps, walk = ['tap "直播"', 'tap "设置"', "finish"], ['tap "直播"', 'tap "设置"', "finish"]
    model = ScriptedModel([*steps, *walk], ranks=True)
    result = as_json(evaluate(mobile3m, tmp_path / "out", model))
    assert (result["step_accuracy"], result["task_accuracy"], result["task_success"]) == (2 / 3, 0, 1)
    second_step, second_of_walk = words(model.prompts[1]), words(model.prompts[4])
    assert 'tap "我的"' in second_step and 'tap "直播"' not in second_step
    assert 'tap "直播"' in second_of_walk and 'tap "我的"' not in second_of_walk


def test_backtracking_is_counted_and_nothing_of_the_solution_is_shown(mobile3m, tmp_path):
    steps = ['tap "直播"', 'tap "我的"', 'tap "设置"', 'tap "收藏"', "finish"]
    walk = ['tap "直播"', 'tap "我的"', 'tap "收藏"', "finish", "finish"]
    model = ScriptedModel([*steps, *walk], scores=[0.1, 0.9, 0.1, 0.9, 0.9, 0.1, 0.9, 0.9], ranks=True)
    outcome = evaluate(mobile3m, tmp_path / "out", model, AgentConfig())
    result = as_json(outcome)
    assert {name: round(rate["value"], 2) for name, rate in result["backtracking"].items()} == {
        "first_proposal_accuracy": 0.67,
        "detection_precision": 0.5,
        "detection_recall": 1,
        "word_overlap_precision": 0.5,
        "word_overlap_recall": 1,
        "detected_errors_repaired": 1,
        "right_actions_spoiled": 0.5,
    }
    assert (result["task_success"], result["walks"]["false_finishes"]["value"], result["walks"]["not_recorded"]) == (
        0,
        1,
        1,
    )
    shown = "".join(map(words, model.prompts))
    assert "打开设置" in shown and "秘密" not in shown and "music0" not in shown
    link = (
        offline_report(outcome)
        .save(tmp_path / "out")
        .read_text(encoding="utf-8")
        .partition('href="')[2]
        .partition('"')[0]
    )
    assert (tmp_path / "out" / link).is_file()


def test_a_gap_in_the_graph_does_not_tell_the_agent_that_a_step_is_wrong(mobile3m, tmp_path):
    model = ScriptedModel(['tap "我的"', 'tap "收藏"', "finish", "finish"], ranks=True)
    assert as_json(evaluate(mobile3m, tmp_path / "out", model))["step_accuracy"] == 2 / 3


@pytest.mark.parametrize("execution", ["actual", "simulated"])
def test_on_auto_ui_the_next_screenshot_is_never_shown(tmp_path, execution):
    (made,) = layouts.made_up(1)
    layouts.write_tfrecord(tmp_path / "data", "general", "", [made])
    replies = ['tap "item 1"', "scroll down", "type", "query 0", "press enter", "finish"]
    model = ScriptedModel(replies, ranks=True)
    config = AgentConfig().updated({"execution": execution})
    result = as_json(evaluate(OfflineRequest(AUTO_UI, str(tmp_path / "data")), tmp_path / "out", model, config))
    assert result["measures"]["strict"]["step_accuracy"] >= 0.8
    step = 0
    for prompt in model.prompts:
        pictures = [part for part in prompt.parts if isinstance(part, Image.Image)]
        assert {picture.getpixel((0, 0)) for picture in pictures} == {layouts.screenshot(step).getpixel((0, 0))}
        step += prompt.role == "judger"
    assert step == 5


def test_an_unreadable_reply_is_a_wrong_step_and_a_failed_walk(mobile3m, tmp_path):
    result = as_json(evaluate(mobile3m, tmp_path / "out", ScriptedModel(lambda prompt: "¯\\_(ツ)_/¯")))
    assert (result["step_accuracy"], result["task_success"], result["unreadable_steps"]) == (0, 0, 3)
    assert result["unscored"] == []


def test_a_model_failure_is_counted_apart_and_run_again(aitz, tmp_path):
    result = as_json(evaluate(aitz, tmp_path / "out", ScriptedModel(["press enter"] * 15)))
    assert (result["episodes"], len(result["unscored"])) == (3, 1)
    model = presses_enter()
    result = as_json(evaluate(aitz, tmp_path / "out", model))
    assert (result["episodes"], result["unscored"], len(model.prompts)) == (4, [], 5)


def test_a_dead_model_stops_the_evaluation(aitz, tmp_path):
    with pytest.raises(ModelError, match="to resume"):
        evaluate(aitz, tmp_path / "out", ScriptedModel([]))


def test_an_interrupted_evaluation_resumes_to_the_same_numbers(aitz, tmp_path):
    def until_the_third(prompt):
        if "query 2" in words(prompt):
            raise KeyboardInterrupt
        return "press enter"

    with pytest.raises(KeyboardInterrupt):
        evaluate(aitz, tmp_path / "out", ScriptedModel(until_the_third))
    with pytest.raises(InputError, match="different config"):
        evaluate(aitz, tmp_path / "out", presses_enter(), AgentConfig())
    model = presses_enter()
    assert numbers(evaluate(aitz, tmp_path / "out", model)) == numbers(
        evaluate(aitz, tmp_path / "whole", presses_enter())
    )
    assert len(model.prompts) == 10


def test_shards_split_the_work_and_add_up_to_the_whole(aitz, tmp_path):
    first, second = presses_enter(), presses_enter()
    assert evaluate(aitz, tmp_path / "out", second, shard=Shard(1, 2)) is None
    together = evaluate(aitz, tmp_path / "out", first, shard=Shard(0, 2))
    assert len(first.prompts) == len(second.prompts) == 10
    assert numbers(together) == numbers(evaluate(aitz, tmp_path / "whole", presses_enter()))


def test_workers_have_requests_in_flight_together(aitz, tmp_path):
    both = threading.Barrier(2, timeout=30)

    def team(config):
        return build_team(config, ScriptedModel(lambda prompt: (both.wait(), "press enter")[1]))

    outcome = score_agent(aitz, ALONE, tmp_path / "out", workers=2, make_team=team)
    assert numbers(outcome) == numbers(evaluate(aitz, tmp_path / "whole", presses_enter()))
    assert as_json(outcome)["effort"]["steps"]["model_calls"] == 20


def test_the_first_shard_does_not_take_an_earlier_failure_for_the_others_result(aitz, tmp_path, monkeypatch):
    evaluate(aitz, tmp_path / "out", ScriptedModel(["press enter"] * 15))
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setattr(runner, "_LONGEST_SILENCE_SECONDS", 5)
    with pytest.raises(ModelError, match="other processes have stopped"):
        evaluate(aitz, tmp_path / "out", presses_enter(), shard=Shard(0, 2))
    monkeypatch.setattr("time.sleep", lambda _: evaluate(aitz, tmp_path / "out", presses_enter(), shard=Shard(1, 2)))
    assert as_json(evaluate(aitz, tmp_path / "out", presses_enter(), shard=Shard(0, 2)))["episodes"] == 4


def test_other_data_with_the_same_name_and_ids_is_neither_resumed_nor_paired(aitz, tmp_path):
    evaluate(aitz, tmp_path / "out", presses_enter())
    others = [replace(made, goal="Another goal") for made in layouts.made_up(4)]
    layouts.write_aitz(tmp_path / "b" / "data", "general", "test", others)
    other = OfflineRequest(AUTO_UI, str(tmp_path / "b" / "data"))
    for request, folder in ((other, "out"), (replace(other, against=tmp_path / "out"), "new")):
        with pytest.raises(InputError, match="another episode with the id"):
            evaluate(request, tmp_path / folder, presses_enter())

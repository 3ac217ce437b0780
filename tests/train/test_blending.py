import os
import shutil
from random import Random

import pytest

from backtrack_agent import AgentConfig, InputError
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.evaluate.journal import Journal
from backtrack_agent.evaluate.judging import Verdicts
from backtrack_agent.evaluate.live.cases import TaskSuite
from backtrack_agent.evaluate.live.evaluation import Plan
from backtrack_agent.evaluate.live.results import Decision, TaskResult
from backtrack_agent.models.blend import Blend, probability
from backtrack_agent.models.local.model import LocalModel
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.screen.actions import Finish
from backtrack_agent.train.blending import calibrate_folder
from backtrack_agent.train.stages import train_part
from tests.evaluate.test_weights import as_first_stored
from tests.models.pages import settings
from tests.train.test_critic import stacked

TRUTH = Blend(score=0.5, confidence=1.5, bias=1)


@pytest.fixture
def model(recipe):
    made = recipe(updates=1)
    train_part("judger", made)
    return made.out


def evaluated(model, folder, split="validation", count=3000):
    random, decisions = Random(0), []
    for _ in range(count):
        score, confidence = (probability(random.uniform(-4, 4)) for _ in range(2))
        right = random.random() < TRUTH.of(score, confidence)
        verdicts = Verdicts(right=right, scores={"unblended_judger": score, "confidence": confidence}, rejected_by=())
        decisions.append(Decision(right=right, rejected=False, ended_right=right, verdicts=verdicts))
    plan = Plan(TaskSuite([], {"split": split}), AgentConfig().updated({"model": {"name": str(model)}}), ("full",))
    with Journal(folder, TaskResult, plan.settings()) as journal:
        journal.add(TaskResult(key="a", task="a", arm="full", decisions=decisions))
    return folder


def test_the_true_weights_are_recovered_and_a_run_uses_them(model, tmp_path):
    figures = calibrate_folder(model, evaluated(model, tmp_path / "results"))
    assert [figures[f"blend_{key}"] for key, _ in TRUTH] == pytest.approx([value for _, value in TRUTH], abs=0.15)
    judger, now = ModelJudger(LocalModel(str(model))), Situation("Mute", settings())
    sure, unsure, unknown = (judger.judge(now, Attempt(Finish(), confidence=c)) for c in (0.999, 0.01, None))
    assert (sure.accepted, unsure.accepted, judger.threshold) == (True, False, figures["threshold"])
    # The first call computes the prefix and the others find it cached, which rounds differently.
    assert [sure.unblended, unsure.unblended] == pytest.approx([unknown.score] * 2, abs=1e-5)
    lenient = calibrate_folder(model, tmp_path / "results", threshold=0.1)
    assert LocalModel(str(model)).threshold == 0.1
    assert lenient["error_recall"] < figures["error_recall"]


def test_test_data_few_cases_and_other_weights_are_refused(model, tmp_path):
    before = (model / "backtrack.json").read_bytes()
    for results, words in (
        (evaluated(model, tmp_path / "test", split="test"), "--split validation"),
        (evaluated(model, tmp_path / "varied", split="varied-test"), "varied-validation"),
        (evaluated(model, tmp_path / "few", count=20), "evaluate more"),
        (evaluated(tmp_path / "another", tmp_path / "other"), "not measured with"),
        (tmp_path / "nowhere", "no readable"),
    ):
        with pytest.raises(InputError, match=words):
            calibrate_folder(model, results)
    assert (model / "backtrack.json").read_bytes() == before
    with pytest.raises(InputError, match="no trained judger"):
        calibrate_folder(tmp_path, tmp_path / "few")


def test_a_copy_is_calibrated_and_so_is_the_original_by_a_folder_with_no_digests(model, tmp_path):
    results, copy = evaluated(model, tmp_path / "results", count=200), shutil.copytree(model, tmp_path / "copy")
    for file in copy.rglob("*"):
        os.utime(file, (1000, 1000))
    assert calibrate_folder(copy, results)["cases"] == 200
    as_first_stored(results)
    assert calibrate_folder(model, results)["cases"] == 200


def test_a_critics_evaluation_does_not_calibrate_the_folder_under_it(recipe, tmp_path):
    shared, critic = stacked(recipe)
    results = evaluated(critic.out, tmp_path / "results", "varied-validation", count=200)
    with pytest.raises(InputError, match="not measured with"):
        calibrate_folder(shared.out, results)
    assert calibrate_folder(critic.out, results)["cases"] == 200

"""`data build` and `eval` agree on which tasks are held out. The models are scripted."""

from dataclasses import replace

import pytest

from backtrack_agent.datasets.build.builder import build
from backtrack_agent.datasets.build.records import BuildSettings
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.evaluate.journal import read_results
from backtrack_agent.evaluate.offline.benchmarks import MOBILE3M
from backtrack_agent.evaluate.offline.evaluation import OfflineRequest
from backtrack_agent.evaluate.offline.report import offline_report
from backtrack_agent.evaluate.offline.results import EpisodeResult
from backtrack_agent.models.scripted import ScriptedModel
from tests.datasets import apps
from tests.datasets.build.toy import rows_of
from tests.evaluate.offline.test_agent_scoring import evaluate

TASKS = [{"name": "music0_1", "task": f"打开直播 {number}"} for number in range(24)]


@pytest.fixture
def request_(tmp_path):
    apps.write_mobile3m(tmp_path / "data", tasks=TASKS)
    return OfflineRequest(MOBILE3M, str(tmp_path / "data"))


def scored(request, folder):
    outcome = evaluate(request, folder, ScriptedModel(lambda prompt: "finish"))
    return {row.goal for row in read_results(folder, EpisodeResult)}, " ".join(offline_report(outcome).notes)


@pytest.mark.parametrize("seed", [0, 7])
def test_the_tasks_that_are_scored_are_the_builds_test_split(request_, tmp_path, seed):
    build(BuildSettings(source=request_.data, seed=seed), tmp_path / "built")
    for asked, split in ((None, "test"), ("val", "validation")):
        goals, _ = scored(replace(request_, split=asked), tmp_path / split)
        assert goals == {row.task for row in rows_of(tmp_path / "built", "generator", split)} != set()


def test_scoring_all_tasks_says_how_many_a_build_trains_on(request_, tmp_path):
    card = build(BuildSettings(source=request_.data), tmp_path / "built")
    goals, notes = scored(replace(request_, split="all"), tmp_path / "out")
    assert len(goals) == 24 and f"{card.episodes['train']} of these episodes" in notes


def test_a_folder_that_was_begun_on_all_tasks_goes_on_with_all(request_, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("backtrack_agent.evaluate.offline.evaluation._default_splits", lambda *_: ["test", ""])
        scored(replace(request_, limit=5), tmp_path / "out")
    assert len(scored(request_, tmp_path / "out")[0]) == 24


def test_a_task_in_two_files_counts_once(request_, tmp_path):
    again = [{"name": "music0_1", "task": "1. 点击\n打开直播 3。"}, {"name": "music0_2", "task": "打开直播 3"}]
    apps.write_json(tmp_path / "data" / "z_tasks.json", again)
    source = open_source(request_.data)
    assert [episode.id for episode in source.episodes()][23:] == ["music0_1#24", "music0_2"]
    assert source.problems.count == 1

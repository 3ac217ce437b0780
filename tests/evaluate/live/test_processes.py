"""`eval tasks` under a launcher."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from backtrack_agent import AgentConfig, ScriptedModel
from backtrack_agent.agent.team import build_team
from backtrack_agent.cli.main import main
from backtrack_agent.errors import DeviceError
from backtrack_agent.evaluate import runner
from backtrack_agent.evaluate.failures import SetupFailed
from backtrack_agent.evaluate.journal import Arrivals
from backtrack_agent.evaluate.live.arms import budgeted
from backtrack_agent.evaluate.live.cases import TaskSuite
from backtrack_agent.evaluate.live.evaluation import Plan, run_tasks
from backtrack_agent.evaluate.live.virtual import VirtualCase
from backtrack_agent.evaluate.workers import Shard
from tests.evaluate.live.test_command import ARMS, figures


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(runner, "_POLL_SECONDS", 0.02)
    monkeypatch.setattr(runner, "_LONGEST_SILENCE_SECONDS", 30)
    monkeypatch.setattr("backtrack_agent.evaluate.workers.use_own_gpu", lambda shard: None)


@pytest.fixture
def as_rank(monkeypatch):
    def become(rank, size):
        monkeypatch.setenv("RANK", str(rank))
        monkeypatch.setenv("WORLD_SIZE", str(size))

    return become


def failing(monkeypatch, errors):
    def staged(case, worker):
        if case.seed in errors:
            raise errors[case.seed]
        return sound(case, worker)

    sound = VirtualCase.staged
    monkeypatch.setattr(VirtualCase, "staged", staged)


def finisher(config):
    return build_team(config, ScriptedModel(lambda prompt: "finish"))


def run(folder, shard, limit=4, make_team=finisher):
    suite = TaskSuite([VirtualCase("dark_theme", seed) for seed in range(9)], {"name": "nine"}, limit=limit)
    plan = Plan(suite, budgeted(AgentConfig(screenshots=False), None), ("generator", "full"))
    return run_tasks(plan, folder, make_team, shard=shard)


def seeds(folder, index):
    lines = (folder / f"results-{index}.jsonl").read_bytes().splitlines()
    return [int(json.loads(line)["task"][-1]) for line in lines]


@pytest.mark.parametrize("together", [False, True])
def test_a_task_keeps_to_its_shard_and_the_first_replaces_the_lost(tmp_path, monkeypatch, together):
    failing(monkeypatch, dict.fromkeys((1, 4), SetupFailed("its app is missing")))
    with ThreadPoolExecutor(2 if together else 1) as pool:
        other, first = pool.map(lambda index: run(tmp_path, Shard(index, 2)), (1, 0))
    assert (len(first), other) == (6, set())
    assert [seeds(tmp_path, index) for index in (0, 1)] == [[0, 0, 2, 2, 4, 4, 5, 5], [1, 1, 3, 3]]
    assert [len(run(tmp_path, Shard(index, 3), limit=7)) for index in (2, 1, 0)] == [0, 0, 9]
    assert sorted(seed for index in range(3) for seed in seeds(tmp_path, index)) == sorted([*range(9)] * 2)


def test_a_failure_that_came_while_the_first_loaded_its_model_is_not_waited_for(tmp_path, monkeypatch):
    def slow(config):
        run(tmp_path, Shard(1, 2), limit=2)
        return finisher(config)

    failing(monkeypatch, {1: DeviceError("The tab has crashed.")})
    assert len(run(tmp_path, Shard(0, 2), 2, slow)) == 2


def test_only_new_and_whole_rows_arrive(tmp_path):
    path, old = tmp_path / "results-1.jsonl", b'{"key": "old"}\n'
    path.write_bytes(old + b'{"key": "cut short by a ki')
    arrivals = Arrivals(tmp_path)
    path.write_bytes(old + b'{"key": "a"}\n{"key": "b"')
    assert [arrivals.new_keys(), arrivals.new_keys()] == [{"a"}, set()]
    path.write_bytes(path.read_bytes() + b"}\n")
    assert arrivals.new_keys() == {"b"}


def test_only_the_first_process_reports_and_its_figures_are_the_whole(command, as_rank, tmp_path):
    flags, junit = ("--limit", 3, *ARMS), tmp_path / "junit.xml"
    whole = command.json(*flags, "--out", tmp_path / "whole")
    as_rank(1, 2)
    assert command.run(*flags, "--junit", junit, "--min-success", 1) == 0
    assert (command.out, command.err, junit.exists(), [*command.folder.glob("*.html")]) == ("", "", False, [])
    as_rank(0, 2)
    assert figures(command.json(*flags)) == figures(whole)


def test_processes_need_a_folder_and_devices_of_their_own(command, as_rank, monkeypatch, capsys):
    as_rank(0, 2)
    assert command.run("--tasks", "sample", "--device", "web:http://127.0.0.1:1") == 2
    assert "cannot share" in command.err
    monkeypatch.setattr(sys, "argv", ["backtrack", "eval", "tasks"])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "--out" in capsys.readouterr().err
    assert not command.models

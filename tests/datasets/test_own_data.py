import json
import shutil
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from backtrack_agent.agent.agent import Agent
from backtrack_agent.cli.main import app
from backtrack_agent.datasets.recordings import open_recording
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.errors import InputError
from backtrack_agent.models.scripted import ScriptedModel
from backtrack_agent.screen.actions import describe
from data.make_samples import SAMPLES
from tests.datasets import apps


@pytest.fixture
def file(tmp_path):
    return Path(shutil.copytree(SAMPLES / "episodes", tmp_path / "set")) / "episodes.jsonl"


def read(path):
    source = open_source(path)
    return [(e.id, e.goal, [describe(step.action) for step in e.steps]) for e in source.episodes()], source.problems


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_read_the_same_as_windows_saves_them(file, encoding):
    expected, _ = read(file)
    assert expected[0][2][0] == 'tap "Settings"'
    file.write_bytes(("\r\n" + file.read_text(encoding="utf-8").replace("\n", "\r\n \r\n")).encode(encoding))
    assert read(file)[0] == expected


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"version": 1', '"version": 2', "Upgrade"),
        ('"goal"', '"aim"', "goal"),
        ('"kind": "tap"', '"kind": "poke"', "poke"),
        ('"kind": "tap"', '"kind": "tap", "z": 1', "z"),
        ('"tree": "pages', '"tree": "../pages', "lies outside"),
        ('"tree": "pages', '"tree": "lost', "Check the path"),
        ("{", "", "line 1"),
    ],
)
def test_a_bad_line_is_skipped_and_named(file, old, new, problem):
    file.write_text(file.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    episodes, problems = read(file)
    assert len(episodes) == problems.count == 1
    assert problem in problems.named[0]


@pytest.mark.parametrize("word", ["val", "validation"])
def test_the_validation_split_has_two_names(file, word):
    file.write_text(file.read_text(encoding="utf-8").replace('"goal"', f'"split": "{word}", "goal"'), encoding="utf-8")
    assert [episode.split for episode in open_source(file).episodes(["val"])] == ["val", "val"]


def test_a_link_cannot_lead_out_of_the_folder(file, tmp_path):
    page = next((file.parent / "pages").glob("*.xml"))
    page.symlink_to(page.rename(tmp_path / "outside.xml"))
    assert "lies outside" in read(file)[1].named[0]


def test_a_completed_run_is_an_episode_without_what_was_undone(tmp_path):
    folder = apps.write_droidbot(tmp_path / "app")
    model = ScriptedModel(['tap "Playlists"', 'tap "Settings"', "finish"], scores=[0.0, 0.9, 0.9], ranks=True)
    assert Agent(open_recording(folder), model).run("Open the settings", tmp_path / "runs" / "good").backtracks == 1
    Agent(open_recording(folder), ScriptedModel([])).run("Fail", tmp_path / "runs" / "bad")
    source = open_source(tmp_path / "runs")
    (episode,) = source.episodes()
    assert [(step.page.title, describe(step.action)) for step in episode.steps] == [
        ("Music", 'tap "Settings"'),
        ("Settings", "finish"),
    ]
    assert source.problems.named == ["bad: it ended as model_error"]


def test_the_virtual_phone_s_expert_gives_episodes():
    episode = next(open_source("virtual").episodes())
    assert episode.steps[-1].action.kind == "finish" and len(episode.steps) > 2


def test_inspect_counts_and_draws_and_overwrites_nothing(file, tmp_path):
    command = ["data", "inspect", str(file.parent), "--out", str(tmp_path / "pictures"), "--json"]
    found = json.loads(CliRunner().invoke(app, command).stdout)
    assert (found["formats"], found["episodes"], found["steps"], found["problem_count"]) == (["jsonl"], 2, 8, 0)
    assert Image.open(found["samples"][0]["pictures"][0]).width > 300
    assert isinstance(CliRunner().invoke(app, command).exception, InputError)


def test_inspect_refuses_data_with_no_readable_episode(tmp_path):
    (tmp_path / "general_blip_test.obj").write_text("v 1 2 3", encoding="utf-8")
    assert "not a whole pickle" in str(CliRunner().invoke(app, ["data", "inspect", str(tmp_path)]).exception)

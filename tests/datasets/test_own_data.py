import json
import shutil
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from backtrack_agent.agent.agent import Agent
from backtrack_agent.cli.main import app
from backtrack_agent.datasets import survey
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


def with_first_action(file, action):
    first, second = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    first["steps"][0]["action"] = action
    file.write_text(f"{json.dumps(first)}\n{json.dumps(second)}\n", encoding="utf-8")


def invoke(*words):
    return json.loads(CliRunner().invoke(app, ["data", *map(str, words), "--json"], catch_exceptions=False).stdout)


@pytest.mark.parametrize(
    "action",
    [
        {"kind": "tap", "x": 99999, "y": 100},
        {"kind": "tap", "x": 720, "y": 100},
        {"kind": "long_press", "x": 100, "y": -1},
        {"kind": "type", "text": "a", "point": [100, 99999]},
        {"kind": "swipe", "x1": 100, "y1": 500, "x2": 100, "y2": 99999},
    ],
)
def test_an_action_off_the_screen_is_skipped_and_named(file, tmp_path, action):
    with_first_action(file, action)
    found = invoke("inspect", file)
    card = invoke("build", file, "--out", tmp_path / "built", "--picture-side", 64)
    assert found["episodes"] == found["problem_count"] == sum(card["episodes"].values()) == card["skipped"] == 1
    assert found["problems"] == card["problems"]
    assert found["problems"][0].startswith("toggle_setting/0: step 0") and "off the screen" in found["problems"][0]


def test_a_swipe_may_run_off_the_screen_s_edge(file):
    with_first_action(file, {"kind": "swipe", "x1": 0, "y1": 500, "x2": 720, "y2": 500})
    assert read(file)[1].count == 0


@pytest.mark.parametrize(("y", "problems"), [(1200, 0), (1330, 0), (99999, 1)])
def test_a_lone_dialog_s_tree_does_not_tell_what_is_off_the_screen(tmp_path, y, problems):
    steps = []
    for name, bounds in (("dialog", (60, 400, 660, 800)), ("app", (0, 0, 720, 1280))):
        (tmp_path / f"{name}.xml").write_text(f"<hierarchy>{apps.view('View', bounds)}</hierarchy>", encoding="utf-8")
        steps.append({"tree": f"{name}.xml", "action": {"kind": "tap", "x": 360, "y": y}})
    file = apps.write_json(tmp_path / "own.jsonl", {"version": 1, "id": 1, "goal": "Close it", "steps": steps})
    assert read(file)[1].count == problems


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


@pytest.mark.parametrize("form", ["PNG", "JPEG", "WEBP"])
def test_inspect_names_a_screenshot_that_is_cut_short(file, monkeypatch, form):
    monkeypatch.setattr(survey, "_SAMPLES", 0)
    cut, padded = (file.parent / "pages" / f"{name}-0-2.png" for name in ("dark_theme", "toggle_setting"))
    for path in (cut, padded):
        Image.open(path).convert("RGB").save(path, form)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    padded.write_bytes(padded.read_bytes() + b"\r\n")
    found = invoke("inspect", file)
    assert found["episodes"] == found["problem_count"] == 1
    assert cut.name in found["problems"][0]


def test_inspect_decodes_only_the_screenshots_of_its_samples(file, monkeypatch):
    monkeypatch.setattr(survey, "_SAMPLES", 1)
    for path in (file.parent / "pages").glob("*-0-2.png"):
        data = path.read_bytes()
        path.write_bytes(data[: len(data) // 2] + data[-12:])
    assert "no episode could be read" in str(CliRunner().invoke(app, ["data", "inspect", str(file)]).exception)
    shutil.copy(SAMPLES / "episodes" / "pages" / "toggle_setting-0-2.png", file.parent / "pages")
    assert invoke("inspect", file)["episodes"] == 2


def test_inspect_refuses_data_with_no_readable_episode(tmp_path):
    (tmp_path / "general_blip_test.obj").write_text("v 1 2 3", encoding="utf-8")
    assert "not a whole pickle" in str(CliRunner().invoke(app, ["data", "inspect", str(tmp_path)]).exception)

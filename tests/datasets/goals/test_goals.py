import json

import pytest
import yaml

from backtrack_agent import ScriptedModel
from backtrack_agent.datasets.build.builder import build
from backtrack_agent.datasets.build.records import BuildSettings, read_action
from backtrack_agent.datasets.goals.goal_file import read_goals
from backtrack_agent.datasets.goals.wording import Naming, by_model
from backtrack_agent.datasets.held_out import split_of_goal
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import describe
from tests.cli.test_run import command  # noqa: F401

FONTS = {"route": ["Display", "Fonts"], "wordings": ["Open Fonts"]}
BOLD = {**FONTS, "switch": "Bold text", "turn": "on", "wordings": ["Make it bold"]}


def by_way(path):
    return {(*goal.entry.route, goal.entry.switch): goal.entry for goal in read_goals(path)}


def test_each_target_is_listed_once_with_its_steps_and_nothing_that_the_guard_holds(goals_file):
    goals = by_way(goals_file(wordings=6))
    assert goals["Display", "Fonts", "Bold text"].steps == 3 and goals["Display", "Fonts", "Bold text"].turn == "on"
    assert goals["About", "Version", ""].steps == 3, "About has to be scrolled to"
    assert all("字体 😀" in wording for wording in goals["Display", "Fonts", "字体 😀", ""].wordings)
    assert len(set(goals["Display", "Fonts", "Spacing", ""].wordings)) > 3
    assert all("Beta {x}" in wording for wording in goals["About", "Beta {x}"].wordings)
    assert not any("Delete all files" in way for way in goals)


def test_a_name_that_two_controls_have_comes_with_its_page(goals_file):
    goals = by_way(goals_file(wordings=8))
    assert all("Sound" in wording for wording in goals["Sound", "Vibrate"].wordings)
    assert all("Ringtones" in wording for wording in goals["Sound", "Ringtones", "Vibrate"].wordings)
    assert goals["Sound", "Vibrate"].split == goals["Sound", "Ringtones", "Vibrate"].split
    assert not any(way[0] == "People" and len(way) > 3 for way in goals), "every person has Photos"


@pytest.mark.parametrize("seed", range(3))
def test_no_training_episode_reaches_a_held_out_target(goals_file, seed):
    path = goals_file(seed=seed, min_steps=3, test_targets=3, validation_targets=1)
    goals = read_goals(path)
    held_out = [goal for goal in goals if goal.entry.split != "train"]
    assert len(held_out) >= 4 and all(goal.entry.steps >= 3 for goal in held_out)
    trained = {step.page_id for episode in open_source(path).episodes(["train"]) for step in episode.steps}
    assert trained and trained.isdisjoint(goal.target.path[-1].outcome for goal in held_out)


def test_the_data_has_real_outcomes_for_wrong_actions_and_keeps_the_files_splits(goals_file, tmp_path):
    path = goals_file({**BOLD, "split": "train"}, {"route": ["About", "Version"], "wordings": ["A", "B"]})
    card = build(BuildSettings(source=str(path), siblings=2, detours=0), tmp_path / "data")
    assert card.episodes == {"train": 2, "validation": 0, "test": 2}
    rows = list(map(json.loads, (tmp_path / "data/judgment/train.jsonl").read_text("utf-8").splitlines()))
    right = [describe(read_action(row["action"])) for row in rows if row["helped"] and not row["simulated"]]
    way = ['tap "Display"', 'tap "Fonts"']
    assert right == [*way, 'tap "Bold text" (off)', "finish", *way, "finish"]
    assert sum(not row["helped"] and bool(row["outcome_page"]) and not row["simulated"] for row in rows) >= 6
    with pytest.raises(InputError, match="train on the file's test targets"):
        build(BuildSettings(source=str(path), split_by="task"), tmp_path / "other")


@pytest.mark.parametrize(("turn", "taps"), [("on", [3, 2]), ("off", [2])])
def test_a_switch_that_is_as_the_goal_wants_it_is_left_alone(goals_file, turn, taps):
    episodes = list(open_source(goals_file({**BOLD, "turn": turn})).episodes())
    assert [len(episode.steps) - 1 for episode in episodes] == taps
    for episode in episodes:
        assert [e.state for e in episode.steps[-1].page.elements if e.role == "switch"] == [turn]


def test_a_file_with_no_validation_goal_lends_none_of_its_wordings(goals_file, tmp_path):
    wordings = [f"Open Fonts, take {number}" for number in range(40)]
    assert "val" in map(split_of_goal, wordings)
    path = goals_file({"route": ["Display"], "split": "train", "wordings": wordings})
    card = build(BuildSettings(source=str(path), siblings=0, detours=0), tmp_path / "data")
    assert card.episodes == {"train": 40, "validation": 0, "test": 0}


def test_a_resumed_build_takes_up_a_goal_that_was_reworded_meanwhile(goals_file, tmp_path):
    def stop(done):
        raise KeyboardInterrupt

    settings = BuildSettings(source=str(goals_file(FONTS)))
    with pytest.raises(KeyboardInterrupt):
        build(settings, tmp_path / "data", report=stop)
    goals_file({**FONTS, "wordings": ["Show the typefaces"]})
    assert build(settings, tmp_path / "data").episodes["test"] == 1
    rows = (tmp_path / "data/generator/test.jsonl").read_text("utf-8")
    assert "Show the typefaces" in rows and "Open Fonts" not in rows


def test_nothing_is_held_out_only_if_that_is_asked_for(goals_file):
    with pytest.raises(InputError, match="Only 0 targets of 9 or more steps"):
        goals_file(min_steps=9, validation_targets=0)
    goals = read_goals(goals_file(min_steps=9, test_targets=0, validation_targets=0))
    assert {goal.entry.split for goal in goals} == {"train"}


def test_a_switch_that_was_never_tried_is_a_goal_too(command, tmp_path):  # noqa: F811
    from tests.datasets.goals.conftest import sketch

    command.device = sketch()
    command.device.screens["Home"] = (["Display"], [])
    command._monkeypatch.setattr("backtrack_agent.connection.connect", lambda name, browser: command.device)
    assert command("explore", "sketch", "--out", "map", "--max-actions", "14") == 0
    assert "Dark theme?" not in command.device.tapped
    assert command("data", "goals", "map", "--out", "a b/goals.yaml", "--min-steps", "2", "--json") == 0
    assert command.json["targets"]["com.example.app"]["test"]
    (goal,) = (goal for goal in read_goals(tmp_path / "a b/goals.yaml") if goal.entry.switch == "Dark theme")
    after = goal.target.app.graph.page(goal.target.path[-1].outcome)
    assert [element.state for element in after.elements if element.role == "switch"] == ["on"]
    assert command("data", "goals", "map", "--out", "a b/goals.yaml") == 2 and "exists" in command.err
    assert command("data", "goals", "map", "--out", "b.yaml", "--test-targets", "99") == 2
    assert "can be held out" in command.err and not (tmp_path / "b.yaml").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_as_a_person_saves_it(sketch_map, tmp_path, encoding):
    text = f"version: 1\nmaps: {sketch_map}\ngoals:\n- app: com.example.app\n  split: test\n  route: [display, FONTS]\n"
    text += "  switch: Bold text\n  turn: on\n  wordings: [加粗 😀]\n"
    (tmp_path / "g.yaml").write_text(text, encoding=encoding, newline="\r\n")
    (goal,) = read_goals(tmp_path / "g.yaml")
    assert (goal.entry.wordings, goal.target.state, len(goal.target.path)) == (("加粗 😀",), "on", 3)


@pytest.mark.parametrize(
    ("entries", "complaint"),
    [
        ([{**FONTS, "route": ["Display", "Font"]}], r'goal 1 .*no link "Font" on "Display". It has: .*"Fonts"'),
        ([{**FONTS, "turn": "on"}], "both `switch` and `turn`"),
        ([{**FONTS, "wordings": [{"Display": "open Fonts"}]}], "goal 1: wordings: put a text with a colon"),
        ([{**FONTS, "app": "other"}], "no map of other"),
        ([FONTS, {**FONTS, "split": "train", "wordings": ["Show fonts"]}], "1 and 2 share their target"),
        ([FONTS, {**BOLD, "wordings": ["open fonts!"]}], "1 and 2 share a wording"),
        ([FONTS, {**BOLD, "split": "train"}], "train goal 2 passes through the target of the test goal 1"),
    ],
)
def test_an_edit_that_does_not_fit_the_map_or_leaks_a_target_is_refused(goals_file, entries, complaint):
    with pytest.raises(InputError, match=complaint):
        read_goals(goals_file(*entries))


@pytest.mark.parametrize("maps", ["moved", "~no such user", "2024-13-45"])
def test_a_map_that_has_gone_is_named_with_the_file(tmp_path, maps):
    goals = yaml.safe_dump({"goals": [{"app": "com.example.app", "split": "test", **FONTS}]})
    (tmp_path / "g.yaml").write_text(f"version: 1\nmaps: {maps}\n{goals}", encoding="utf-8")
    with pytest.raises(InputError, match=rf"g\.yaml, `maps` .*{maps} does not exist"):
        read_goals(tmp_path / "g.yaml")


def test_a_later_version_is_refused(goals_file):
    path = goals_file(FONTS)
    path.write_text(yaml.safe_dump({**yaml.safe_load(path.read_text("utf-8")), "version": 2}), encoding="utf-8")
    with pytest.raises(InputError, match="upgrade"):
        read_goals(path)


@pytest.mark.parametrize(
    ("reply", "is_taken"),
    [
        ("I'd like auto-off  switched on, on the sound page", True),
        ("Switch Auto-off off on the Sound page", False),
        ("Switch on Auto-off", False),
        ("Change Auto-off in Sound", False),
        ("Switch on Auto-off in Sound with {{HOME}}", False),
    ],
)
def test_a_models_wording_has_to_keep_the_names_and_the_state(reply, is_taken):
    written = by_model(Naming("App", "Auto-off", ("Sound",), "on"), "draft", ScriptedModel([reply]))
    assert written == (" ".join(reply.split()) if is_taken else None)

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from backtrack_agent.cli.main import app
from backtrack_agent.datasets.build.folders import claimed
from backtrack_agent.datasets.build.pages import PageStore
from backtrack_agent.datasets.build.records import read_action, read_card
from backtrack_agent.datasets.build.rows import attempt_of, situation_of
from backtrack_agent.devices.graph import Edge, MergedGraph
from backtrack_agent.errors import InputError, PageError
from backtrack_agent.models.scripted import ScriptedModel
from backtrack_agent.models.situation import Situation
from backtrack_agent.prompting.ranking import RankingPrompter
from backtrack_agent.screen.actions import Tap, describe
from tests.datasets.build.toy import SIZE, Preferring, build_from, episode_of, graph_of, rows_of, toy_episodes
from tests.models.pages import make_page


def labels(folder, step=0):
    rows = [row for row in rows_of(folder, "judgment") if row.step.endswith(f"-{step}") and not row.simulated]
    return {describe(read_action(row.action)): (row.helped, row.basis) for row in rows}


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_reflection_set_has_every_mistake_and_a_fifth_of_the_rest(tmp_path):
    build_from(toy_episodes(100), tmp_path, detours=0.3)
    judged, reflected = rows_of(tmp_path, "judgment"), rows_of(tmp_path, "reflection")
    assert sum(not row.helped for row in reflected) == sum(not row.helped for row in judged)
    assert 0.12 < sum(row.helped for row in reflected) / sum(row.helped for row in judged) < 0.28
    assert {row.origin for row in judged} == {"gold", "sibling", "premature_finish"}
    wrong_turn = next(row for row in reflected if not row.helped and row.outcome_page and not row.simulated)
    assert "opened" in wrong_turn.guidance
    assert f'Look for the button "{wrong_turn.task.split()[-1]}"' in wrong_turn.guidance
    way_back = next(row for row in judged if row.basis == "way_back")
    assert way_back.after_mistake and describe(read_action(way_back.action)) == "press back"


def test_stored_rows_give_the_prompts_of_the_episode(tmp_path):
    episodes = toy_episodes(1)
    build_from(episodes, tmp_path, detours=0)
    store = PageStore(tmp_path)
    first, second = rows_of(tmp_path, "judgment")[0], rows_of(tmp_path, "generator")[1]
    prompter = RankingPrompter(1)
    judging = prompter.judger_prompt(situation_of(first, store), attempt_of(first, store))
    assert judging.parts[:-1] == prompter.action_prompt(situation_of(second, store)).parts[:-1]
    live = Situation(episodes[0].goal, episodes[0].steps[1].page, (episodes[0].steps[0].action,))
    head, _, text, _ = prompter.action_prompt(live).parts
    assert (judging.parts[0], judging.parts[2]) == (head, text)


def test_an_equivalent_page_or_another_route_is_no_negative(tmp_path):
    pages = {"Home": make_page("Home", "Gold", "Twin", "Other", "Wrong", size=SIZE)}
    pages |= {name: make_page(name, f"On from {name}", size=SIZE) for name in ("Left", "Right", "Away", "Goal")}
    links = [("Home", "Gold", "Left"), ("Home", "Twin", "Left"), ("Home", "Other", "Right"), ("Home", "Wrong", "Away")]
    graph = graph_of(pages, [*links, ("Left", "On from Left", "Goal"), ("Right", "On from Right", "Goal")])
    episode = episode_of(graph, "Reach it", ["Home", "Gold", "Left", "On from Left", "Goal"], split="train")
    for label, basis in (("Twin", "equivalent_page"), ("Other", "other_route")):
        model = Preferring({f'tap "{label}"': 0.99})
        build_from([episode, replace(episode, split="val")], tmp_path / label, model, detours=0, premature_finishes=0)
        assert labels(tmp_path / label) == {
            'tap "Gold"': (True, "gold_action"),
            f'tap "{label}"': (True, basis),
            'tap "Wrong"': (False, "not_gold_action"),
        }
        assert [row.origin for row in rows_of(tmp_path / label, "judgment") if row.predicted][0:1] == ["prediction"]
        assert len(rows_of(tmp_path / label, "generator")[0].right) == 3


def test_an_edge_off_the_screen_is_no_other_right_action(tmp_path):
    pages = {"Home": make_page("Home", "Gold", size=SIZE), "Goal": make_page("Goal", "New", size=SIZE)}
    edges = [*graph_of(pages, [("Home", "Gold", "Goal")]).edges("Home"), Edge("Home", Tap(99999, 9), "Goal")]
    episode = episode_of(MergedGraph("toy", "Home", pages, edges), "Reach it", ["Home", "Gold", "Goal"], split="train")
    build_from([episode, replace(episode, split="val")], tmp_path)
    assert len(rows_of(tmp_path, "generator")[0].right) == 1


def test_with_no_graph_right_and_wrong_actions_are_both_drawn(tmp_path):
    build_from(toy_episodes(4, with_graph=False), tmp_path)
    acted = [row for row in rows_of(tmp_path, "judgment") if row.outcome_page]
    assert {row.helped for row in acted} == {True, False}
    assert all(row.simulated and row.outcome_screenshot != row.screenshot for row in acted)


def test_a_named_model_writes_the_guidance(tmp_path):
    build_from(toy_episodes(2), tmp_path, guide=ScriptedModel(advice=lambda prompt: "<think>hm</think>Go elsewhere."))
    mistakes = {(row.guidance, row.guidance_by) for row in rows_of(tmp_path, "reflection") if not row.helped}
    assert mistakes == {("Go elsewhere.", "scripted")}


def test_a_resumed_build_equals_an_unbroken_one_and_a_seed_changes_it(tmp_path):
    def interrupt(done):
        if done == 3:
            raise KeyboardInterrupt

    episodes = toy_episodes(6)
    whole = build_from(episodes, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        build_from(episodes, tmp_path / "broken", report=interrupt)
    with pytest.raises(InputError, match="not a finished data set"):
        read_card(tmp_path / "broken")
    with pytest.raises(InputError, match=r"other settings \(seed: 0\)"):
        build_from(episodes, tmp_path / "broken", seed=1)
    # Were the finished episodes built again, their new goals would show.
    build_from([replace(e, goal="Changed") if at < 3 else e for at, e in enumerate(episodes)], tmp_path / "broken")
    assert files_of(tmp_path / "broken") == files_of(tmp_path / "whole")
    assert build_from(episodes, tmp_path / "other", seed=1).digest != whole.digest


def test_a_build_that_0_1_0_left_unfinished_keeps_its_episodes(tmp_path):
    def interrupt(done):
        raise KeyboardInterrupt

    first, second, *_ = toy_episodes(2)
    with pytest.raises(KeyboardInterrupt):
        build_from([first, second], tmp_path / "old", report=interrupt)
    journal = tmp_path / "old" / ".unfinished" / "episodes.jsonl"
    part = json.loads(journal.read_bytes())
    journal.with_name(f"{part.pop('name')}.json").write_text(json.dumps(part), encoding="utf-8")
    journal.unlink()
    resumed = build_from([replace(first, goal="Changed"), second], tmp_path / "old")
    assert resumed.digest == build_from([first, second], tmp_path / "whole").digest


def test_a_damaged_episode_is_skipped_and_named(tmp_path):
    def damaged():
        raise PageError("page.xml is cut short.")

    first, *rest = toy_episodes(3)
    first = replace(first, steps=(replace(first.steps[0], load_page=damaged),))
    card = build_from([first, *rest], tmp_path)
    assert (card.episodes["train"], card.problems) == (2, ("train/0: page.xml is cut short.",))


def test_a_folder_in_use_or_with_other_files_is_refused(tmp_path):
    with claimed(tmp_path, (), "data set"), pytest.raises(InputError, match="Another process"):
        build_from(toy_episodes(1), tmp_path)
    (tmp_path / "README.md").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="new or empty folder"):
        build_from(toy_episodes(1), tmp_path)
    assert (tmp_path / "README.md").read_text(encoding="utf-8") == "mine"


def test_hugging_face_datasets_loads_every_set(tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    card = build_from(toy_episodes(4), tmp_path / "data")
    for name, counts in card.rows.items():
        loaded = datasets.load_dataset(str(tmp_path / "data"), name, cache_dir=str(tmp_path / "cache"))
        assert loaded.num_rows == {split: count for split, count in counts.items() if count}
        assert (tmp_path / "data" / loaded["train"][0]["screenshot"]).is_file()


def test_the_command_builds_from_a_real_app(real, tmp_path):
    source = sorted(path for path in (real / "droidtask").iterdir() if path.is_dir())[0]
    options = ["--out", str(tmp_path), "--episodes", "2", "--held-out-episodes", "0", "--picture-side", "64", "--json"]
    result = CliRunner().invoke(app, ["data", "build", str(source), *options], catch_exceptions=False)
    card = json.loads(result.stdout)
    assert card["episodes"]["train"] == 2
    assert card["labels"]["gold_action"] and card["labels"]["not_gold_action"]


@pytest.mark.parametrize(("chance", "easy"), [(0.6, False), (0.99, True)])
def test_a_step_is_easy_if_the_generator_is_right_and_sure_and_else_its_runner_up_is_tried(tmp_path, chance, easy):
    model = Preferring({'tap "Alpha"': chance, 'tap "Delta"': 0.99 - chance})
    build_from(toy_episodes(20), tmp_path, model, detours=0, premature_finishes=0)
    first = [row for row in rows_of(tmp_path, "judgment") if row.step.endswith("-0")]
    assert {(row.task, row.easy) for row in first} == {("Open the Alpha", easy), ("Open the Beta", False)}
    wrong = {describe(read_action(row.action)) for row in first if "Alpha" in row.task and not row.helped}
    assert (wrong == {'tap "Delta"'}) != easy


@pytest.mark.parametrize(("score", "easy"), [(0.3, False), (0.99, True)])
def test_a_step_on_which_a_trained_judger_doubts_the_right_action_is_not_easy(tmp_path, score, easy):
    model = Preferring({'tap "Alpha"': 0.99})
    model.outcome, model.score = "diff", lambda prompt: score
    build_from(toy_episodes(20), tmp_path, model, detours=0, premature_finishes=0)
    first = [row for row in rows_of(tmp_path, "generator") if row.step.endswith("-0") and "Alpha" in row.task]
    assert {row.easy for row in first} == {easy}


def test_no_is_not_as_good_as_yes_just_because_both_close_the_question(tmp_path):
    pages = {"Ask": make_page("Events", "Delete all", "Cancel", size=SIZE), "Done": make_page("List", "New", size=SIZE)}
    graph = graph_of(pages, [("Ask", "Delete all", "Done"), ("Ask", "Cancel", "Done")])
    episode = episode_of(graph, "Delete my events", ["Ask", "Delete all", "Done"], split="train")
    build_from([episode, replace(episode, split="val")], tmp_path, siblings=9, detours=0)
    assert 'tap "Cancel"' not in labels(tmp_path)
    assert len(rows_of(tmp_path, "generator")[0].right) == 1

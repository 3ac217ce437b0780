from collections import Counter
from random import Random

import pytest

from backtrack_agent.datasets.build import splits
from backtrack_agent.datasets.build.builder import build
from backtrack_agent.datasets.build.labelling import ActionLabel
from backtrack_agent.datasets.build.records import BuildSettings, read_action
from backtrack_agent.datasets.build.virtual import VirtualTask, virtual_episodes
from backtrack_agent.datasets.build.walking import walk
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import Finish, Key, OpenApp, describe
from backtrack_agent.screen.compare import compare
from tests.datasets.build.toy import rows_of


def test_a_build_follows_trained_tasks_to_their_end_and_repeats_itself(tmp_path):
    settings = BuildSettings(source="virtual", episodes=2, held_out_episodes=0, detours=0.3, picture_side=64)
    assert build(settings, tmp_path / "one").digest == build(settings, tmp_path / "two").digest
    steps = rows_of(tmp_path / "one", "generator")
    assert {row.group for row in steps} < set(splits.template_names("trained"))
    assert len({row.step.partition("-")[0] for row in steps if isinstance(read_action(row.right[0]), Finish)}) == 2
    assert {"expert", "not_expert"} <= {row.basis for row in rows_of(tmp_path / "one", "judgment")}


def test_trying_an_action_leaves_the_course_where_it_was():
    labelled = VirtualTask("dark_theme", 1, hidden_apps=("Files",))
    start, right = labelled.page(), labelled.right()
    assert labelled.label(OpenApp("Clock"), labelled.outcome(OpenApp("Clock"))) == ActionLabel(False, "not_expert")
    assert labelled.label(OpenApp("Files"), labelled.outcome(OpenApp("Files"))) is None
    assert labelled.label(Finish(), None) == ActionLabel(False, "not_expert")
    assert compare(start, labelled.outcome(Key("back"))).same
    assert labelled.advance(right[0])
    assert labelled.page().package == "com.android.settings"


def test_a_varied_build_draws_every_kind_of_the_trained_templates_alone():
    episodes = virtual_episodes(BuildSettings(source="virtual", varied=True, episodes=100))
    drawn = [episode.group.split(".") for episode in episodes if episode.split != "test"]
    assert {kind for _, kind in drawn} == {"change", "question", "met", "impossible", "clash"}
    held_out = {*splits.template_names("held_out_templates"), *splits.template_names("held_out_apps")}
    assert held_out.isdisjoint(name for name, _ in drawn)


@pytest.mark.parametrize("name", ["dark_theme.met", "toggle_alarm.impossible"])
def test_an_ending_is_right_only_once_the_page_shows_it(name):
    labelled, endings = VirtualTask(name, 1), (Finish(), Finish(gave_up=True))
    while not isinstance(right := labelled.right()[0], Finish):
        assert not any(labelled.label(ending, None).helped for ending in endings)
        labelled.advance(right)
    assert [labelled.label(ending, None).helped for ending in endings] == ["met" in name, "impossible" in name]


def test_any_right_action_is_followed():
    def first_moves(seed):
        labelled = VirtualTask("add_contact", 0)
        decisions = walk(labelled, BuildSettings(source="virtual", siblings=0, detours=0), None, Random(seed), "train")
        return tuple(describe(decision.right[0]) for decision in decisions)

    routes = {first_moves(seed) for seed in range(4)}
    assert len(routes) > 1
    assert {route[-1] for route in routes} == {"finish"}


def test_a_favored_template_gets_eight_turns_outside_the_test_split():
    trained = splits.template_names("trained")
    settings = BuildSettings(source="virtual", episodes=len(trained) + 7, favored=("volume",), test_episodes=54)
    drawn = Counter((each.split, each.group) for each in virtual_episodes(settings))
    assert (drawn["train", "volume"], drawn["train", "reply"], drawn["test", "volume"]) == (8, 1, 1)


@pytest.mark.parametrize(("source", "name"), [("virtual", "snooze_length"), ("virtual", "loud"), (".", "volume")])
def test_only_a_trained_template_can_be_favored(tmp_path, source, name):
    with pytest.raises(InputError, match="--favor"):
        build(BuildSettings(source=source, favored=(name,)), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_row_that_barely_shows_may_be_tapped_or_scrolled_to():
    labelled = VirtualTask("buy_product", splits.instance_seed("validation", 21, 23))
    labelled.advance(labelled.right()[0])
    assert {'scroll down in "list"', 'tap "Kettle, $48"'} <= set(map(describe, labelled.right()))

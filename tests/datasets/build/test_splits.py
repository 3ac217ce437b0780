from dataclasses import replace

import pytest

from backtrack_agent.datasets.build import splits
from backtrack_agent.datasets.build.records import SPLITS, BuildSettings
from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.errors import InputError
from backtrack_agent.phone.tasks import TEMPLATES

EPISODES = [
    Episode(f"{app} {at}", goal, (), f"app{app}")
    for app in range(10)
    for at, goal in enumerate(["Open settings", "open  Settings.", *(f"Task {n} of {app}" for n in range(10))])
]


def split(episodes, **settings):
    splitter = splits.Splitter(episodes, BuildSettings(source="toy", **settings))
    return {name: [episode for episode in episodes if splitter.split_of(episode) == name] for name in SPLITS}


@pytest.mark.parametrize("split_by", ["auto", "task", "app"])
def test_no_goal_is_in_two_splits(split_by):
    parts = split(EPISODES, split_by=split_by)
    assert all(parts.values())
    assert sum(any("ettings" in episode.goal for episode in part) for part in parts.values()) == 1


def test_no_app_is_in_two_splits():
    apps = {name: {episode.app for episode in part} for name, part in split(EPISODES, test_apps=("app3",)).items()}
    assert apps["test"] == {"app3"}
    assert sum(map(len, apps.values())) == len(set.union(*apps.values())) == 10
    with pytest.raises(InputError, match="Use one of: app0"):
        split(EPISODES, test_apps=("missing",))
    with pytest.raises(InputError, match="too few"):
        split(EPISODES[:20], split_by="app")


def test_given_splits_are_kept_and_validation_is_taken_from_training():
    given = [replace(episode, split="test" if episode.app == "app0" else "train") for episode in EPISODES]
    parts = split(given)
    assert parts["test"] == given[:12]
    assert parts["validation"]


def test_what_the_virtual_phone_holds_out_exists_and_its_seeds_never_meet():
    assert set(splits.template_names("held_out_templates")) == set(splits.HELD_OUT_TEMPLATES)
    assert set(splits.HELD_OUT_APPS) < {app for template in TEMPLATES for app in template.apps}
    for seed in (-5, 0, 10**12):
        seeds = {name: splits.instance_seed(name, seed, 7) for name in SPLITS}
        assert [[seeds[one] in splits.SEEDS[other] for other in SPLITS].count(True) for one in SPLITS] == [1, 1, 1]
        assert len(set(seeds.values())) == 3


def test_shared_goals_stay_in_every_split_if_asked_for():
    parts = split(EPISODES, split_by="app", shared_goals=True)
    assert all(any("ettings" in episode.goal for episode in part) for part in parts.values())

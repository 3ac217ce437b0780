"""From an app of the virtual phone to a tuned agent, by the bundled recipes and with a tiny model."""

import pytest

from backtrack_agent.datasets.goals.goal_file import read_goals
from backtrack_agent.maps.exploring import explore
from backtrack_agent.models.loading import load_model
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.train.config import Schedule, load_recipe
from backtrack_agent.train.stages import train_part
from tests.cli.test_run import command  # noqa: F401
from tests.datasets.goals.follower import Follower
from tests.evaluate.live.test_goals import followed


@pytest.mark.slow
def test_an_app_is_explored_trained_on_and_tested(command, tiny, tmp_path, monkeypatch):  # noqa: F811
    explore([DirectDevice(Phone(0))], "Settings", tmp_path / "map", max_actions=30)
    held_out = ("--min-steps=2", "--test-targets=3", "--validation-targets=2")
    assert command("data", "goals", "map", "--out", "goals.yaml", *held_out) == 0, command.err
    path = tmp_path / "goals.yaml"
    results = followed(path, Follower.of(read_goals(path)), tmp_path / "gold", "virtual")
    assert len(results) >= 3 and all(result.success for result in results)

    sizes = ("--episodes=2", "--held-out-episodes=1", "--test-episodes=0", "--picture-side=64")
    assert command("data", "build", "goals.yaml", "--out", "data", *sizes) == 0, command.err
    small = {"supervised": Schedule(max_updates=1), "image_side": 32, "precision": "fp32"}
    for part, name in (("all", "app"), ("critic", "app-critic"), ("critic", "app-blind")):
        recipe = load_recipe(name, data=tmp_path / "data", model=str(tiny("idefics3")) if part == "all" else None)
        train_part(part, recipe.model_copy(update=small))

    monkeypatch.setattr("backtrack_agent.agent.team.load_model", load_model)
    models = ("--model=work/app-agent", "--blind-judger=work/app-blind", "--ablation=generator", "--ablation=full")
    assert command("eval", "tasks", "--goals=goals.yaml", *models, "--limit=1", "--max-actions=3", "--json") == 0
    full = command.json["arms"]["full"]
    assert full["difference"]["success"]["count"] == 1 and full["backtracking"]["first_proposal_accuracy"]["count"]

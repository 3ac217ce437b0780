"""The shipped adapter on SmolVLM-256M, which is downloaded once (0.5 GB)."""

import pytest

from backtrack_agent import Agent, load_model
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.tasks import start_task


@pytest.fixture(scope="module")
def model():
    return load_model(device="cpu")


@pytest.mark.parametrize("kind", ["change", "met"])
def test_one_goal_is_worked_on_only_where_the_page_does_not_show_it_met(model, tmp_path, kind):
    task = start_task(f"dark_theme.{kind}", 2_000_000_000)
    before = task.phone.stored()
    with DirectDevice(task.phone) as device:
        result = Agent(device, model).run(task.goal, tmp_path / "run")
    assert result.status == "completed" and task.check().success
    assert (task.phone.stored() == before) == (kind == "met")

"""The agent carries out virtual-phone tasks from the expert's actions, written in each dialect."""

from dataclasses import replace

import pytest

from backtrack_agent.agent.agent import Agent
from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.models.dialects.names import DIALECTS
from backtrack_agent.models.scripted import ScriptedModel
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.tasks.instance import start_task
from backtrack_agent.phone.tasks.templates.catalog import TEMPLATES
from backtrack_agent.screen.actions import Tap, TypeText
from backtrack_agent.screen.candidates import aim, element_of

# Three screen sizes; among them they tap, type, scroll and answer a question.
TASKS = [("rename_device", 0), ("ask_build_number", 6), ("dark_theme", 1)]
each_dialect = pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.name)


def run(dialect, name, seed, out):
    task = start_task(name, seed)
    device = DirectDevice(task.phone)
    actions = []

    def reply(prompt):
        page = device.observe()
        action = aim(task.expert(), page)
        if isinstance(action, TypeText) and action.point and dialect.name != "native":
            # These models tap a field in one step and type in the next.
            has_focus = element_of(action, page).node.focused
            action = replace(action, point=None, target=None) if has_focus else Tap(*action.point)
        actions.append(action)
        return dialect.write(action, page)

    model = ScriptedModel(reply, dialect=dialect.name)
    result = Agent(device, model, AgentConfig(screenshots=False)).run(task.goal, out)
    assert (result.status, result.backtracks, task.check(result.answer).success) == ("completed", 0, True), (name, seed)
    return task.phone.size, {action.kind for action in actions}


@each_dialect
def test_whole_tasks_at_several_screen_sizes(dialect, tmp_path):
    sizes, kinds = zip(*(run(dialect, name, seed, tmp_path / name) for name, seed in TASKS), strict=True)
    assert len(set(sizes)) == 3
    assert set().union(*kinds) >= {"tap", "type", "swipe", "finish"}


@pytest.mark.slow
@each_dialect
@pytest.mark.parametrize(("seed", "template"), list(enumerate(TEMPLATES)), ids=[t.name for t in TEMPLATES])
def test_every_template(dialect, seed, template, tmp_path):
    run(dialect, template.name, seed, tmp_path)

"""A script that knows the gold actions scores 100% in every dialect, so no point is lost to a dialect's syntax."""

from dataclasses import replace

import pytest

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.datasets.episodes import Step
from backtrack_agent.datasets.readers import views
from backtrack_agent.datasets.recordings import reached_goal, replay
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.errors import NotRecorded
from backtrack_agent.evaluate.offline.benchmarks import EPISODES, MOBILE3M
from backtrack_agent.evaluate.offline.evaluation import OfflineRequest
from backtrack_agent.evaluate.offline.page_matching import box_and_text_match
from backtrack_agent.models.dialects.names import DIALECTS, dialect_named
from backtrack_agent.models.scripted import ScriptedModel
from backtrack_agent.screen.actions import Tap, TypeText
from backtrack_agent.screen.page import Page
from tests.datasets import apps
from tests.evaluate.offline.test_agent_scoring import as_json, evaluate


def replies_for(episode, dialect):
    for step in episode.steps:
        actions = [step.action]
        if isinstance(step.action, TypeText) and dialect.name != "native":
            actions = [Tap(*step.action.point), TypeText(step.action.text)]
        yield from (dialect.write(action, step.page) for action in actions)


def score(request, folder, dialect, change=lambda reply: reply):
    """Each episode's replies are given twice: for its gold steps, and for its walk."""
    episodes = open_source(request.data).episodes()
    replies = [change(reply) for episode in episodes for reply in [*replies_for(episode, dialect)] * 2]
    return as_json(evaluate(request, folder, ScriptedModel(replies, dialect=dialect.name), AgentConfig()))


@pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.name)
@pytest.mark.parametrize(("benchmark", "write"), [(MOBILE3M, apps.write_mobile3m), (EPISODES, apps.write_droidtask)])
def test_a_perfect_script_scores_100_percent(tmp_path, dialect, benchmark, write):
    write(tmp_path / "data")
    result = score(OfflineRequest(benchmark, str(tmp_path / "data"), split="all"), tmp_path / "out", dialect)
    assert (result["step_accuracy"], result["task_accuracy"], result["task_success"]) == (1, 1, 1)
    assert result["by_action"]["type"]["both"]["count"] == 1
    assert result["backtracking"]["first_proposal_accuracy"]["value"] == 1


def test_the_right_field_with_the_wrong_text_is_wrong(tmp_path):
    apps.write_mobile3m(tmp_path / "data", tasks=apps.TASKS[2:])
    request = OfflineRequest(MOBILE3M, str(tmp_path / "data"), split="all")
    (episode,) = open_source(request.data).episodes()
    dialect = dialect_named("gui-owl-1.5")
    replies = [reply.replace("晴天", "雨天") for reply in replies_for(episode, dialect)]
    model = ScriptedModel([*replies, *replies, replies[-1]], dialect=dialect.name)
    result = as_json(evaluate(request, tmp_path / "out", model))
    assert [rate["value"] for rate in result["by_action"]["type"].values()] == [0, 1, 0]
    assert result["task_success"] == 0


@pytest.mark.parametrize("tap_is_recorded", [False, True])
def test_a_replay_types_into_the_field_that_was_tapped(tmp_path, monkeypatch, tap_is_recorded):
    if tap_is_recorded:
        field = f'click(<input id="{apps.PACKAGE}:id/query" class="android.widget.EditText">  </input>)'
        monkeypatch.setitem(apps.ACTIONS, field, 7)
        monkeypatch.setitem(apps.PAGES, "music0_7", apps.screen("音乐", "历史", field=""))
        monkeypatch.setitem(apps.EQUALS, "music0_7", "music0_7")
    apps.write_mobile3m(tmp_path, tasks=apps.TASKS[2:])
    (episode,) = open_source(tmp_path).episodes()
    device = replay(episode)
    with pytest.raises(NotRecorded):
        device.act(TypeText("晴天, 2"))
    device.act(Tap(100, 200))
    assert device.observe().focused_field and (device.page_id == "music0_7") == tap_is_recorded
    device.act(TypeText("晴天, 2"))
    assert reached_goal(episode, device)


def test_a_point_inside_the_gold_view_is_right_unless_it_hits_a_smaller_control():
    label = apps.view("TextView", (0, 0, 400, 100), text="Profile")
    row = apps.view("LinearLayout", (0, 0, 720, 100), label, clickable="true")
    sheet = apps.view("FrameLayout", (300, 0, 720, 150), clickable="true", content_desc="Backdrop")
    button = apps.view("Button", (10, 10, 60, 60), text="Delete", clickable="true")
    page = Page.from_xml(f"<hierarchy>{apps.view('FrameLayout', (0, 0, 720, 1280), row + sheet + button)}</hierarchy>")
    gold, named = views.touch(page, next(views.lineages(page, lambda view: view.text == "Profile")), "tap")
    step = Step("0", gold, lambda: page, touched=named)
    assert named.bounds.contains(gold.x, gold.y)
    marks = [box_and_text_match(step, Tap(*point)) for point in ((200, 50), (350, 50), (30, 30), (600, 140))]
    assert marks == [(True, True), (True, True), (False, False), (False, False)]
    as_an_icon = replace(step, touched=replace(named, label=""))
    assert box_and_text_match(as_an_icon, Tap(200, 50)) == (True, True)
    elsewhere = replace(named, label="Other", bounds=named.bounds._replace(bottom=1000, top=-900))
    assert box_and_text_match(step, Tap(200, 50, elsewhere)) == (False, False)

import json
import re
import shutil

import pytest

from backtrack_agent.datasets.readers import views
from backtrack_agent.datasets.readers.mobile3m_actions import stored_action, written_action
from backtrack_agent.datasets.recordings import is_replayable, open_recording, reached_goal, replay
from backtrack_agent.datasets.sources import open_source
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import Key, Tap, describe
from backtrack_agent.screen.page import Page
from tests.datasets import apps


def said(episode):
    return [describe(step.action) for step in episode.steps]


def test_droidtask_gains_the_scrolls_that_its_records_imply(tmp_path):
    source = open_source(apps.write_droidtask(tmp_path / "music"))
    create, licence = source.episodes()
    assert said(create) == ['tap "Playlists"', 'type "Jazz" into "Playlists"', 'tap "Create"', "finish"]
    assert said(licence) == ["scroll down", 'tap "About"', "finish"]
    assert is_replayable(create) and is_replayable(licence)
    assert source.problems.named == ["music/events/event_5.json: its state a state with has no file"]


def test_a_task_that_ends_on_its_first_page_is_not_done_by_standing_there(tmp_path):
    create = next(open_source(apps.write_droidtask(tmp_path)).episodes())
    device = replay(create)
    assert not reached_goal(create, device)
    device.act(create.steps[0].action)
    device.act(Key("back"))
    assert not reached_goal(create, device)


def test_a_damaged_task_is_skipped_and_named(tmp_path):
    (apps.write_droidtask(tmp_path / "music") / "task1.yaml").write_text("records: [", encoding="utf-8")
    source = open_source(tmp_path)
    assert [episode.id for episode in source.episodes()] == ["music/task2"]
    assert any(problem.startswith("music/task1") for problem in source.problems.named)


def test_a_crawl_gives_tasks_drawn_from_its_paths(tmp_path):
    goals = [episode.goal for episode in open_source(apps.write_droidbot(tmp_path)).episodes()]
    assert goals == ['Find "Playlists" and choose it', 'Find "Settings" and choose it']


def test_sphinx_aims_at_the_row_around_the_gold_label(tmp_path):
    apps.write_json(tmp_path / "task_info_all.json", [{"id": 4, "description": "Open the settings"}])
    element = {"class": "android.widget.TextView", "text": "Settings", "bounds": "[40,430][200,470]"}
    for app in ("music", "broken"):
        folder = tmp_path / "groundtruth" / "4" / app
        apps.write_json(
            folder / "meta.json", [{"type": "click", "element": element}, {"type": "stop", "element": None}]
        )
        (folder / "0.xml").write_text(apps.STATES["home"], encoding="utf-8")
        (folder / "1.xml").write_text(apps.STATES["settings"] if app == "music" else "<hier", encoding="utf-8")
    source = open_source(tmp_path)
    (episode,) = source.episodes()
    assert (episode.id, episode.goal, episode.app) == ("4/music", "Open the settings", apps.PACKAGE)
    assert episode.steps[0].action.target.bounds == (0, 400, 720, 500)
    assert source.problems.count == 1


@pytest.mark.parametrize("index_files", [True, False])
def test_mobile3m_reads_the_same_with_and_without_its_index_files(tmp_path, index_files):
    apps.write_mobile3m(tmp_path, index_files)
    source = open_source(tmp_path)
    _, about, search = source.episodes()
    assert (about.id, about.goal, about.subset) == ("music0_2_3_4", "找到关于", "music")
    assert said(about) == ['tap "我的"', 'tap "设置"', "scroll down", "finish"]
    assert about.steps[1].touched.bounds == (40, 430, 200, 470)
    assert about.steps[0].page.screenshot.size == (720, 1280)
    assert search.steps[0].action.text == "晴天, 2"
    assert about.graph.canonical("music0_1_3") == "music0_2_3"
    assert source.problems.count == 0


def test_mobile3m_is_a_device_on_which_equal_pages_share_edges(tmp_path):
    device = open_recording(apps.write_mobile3m(tmp_path))
    first, second = Tap(600, apps.row_y(0)), Tap(600, apps.row_y(1))
    for action in (first, second, first, first):
        device.act(action)
    assert device.page_id == "music0_1_3"
    assert [edge.outcome for edge in device.graph.edges(device.page_id)] == ["music0_2_3_4"]


def test_the_index_is_built_once_and_outside_the_data(tmp_path, private_cache):
    app = apps.write_mobile3m(tmp_path, index_files=False)
    files = sorted(tmp_path.rglob("*"))
    list(open_source(tmp_path).episodes())
    (index,) = private_cache.rglob("*.sqlite")
    built = index.stat().st_mtime_ns
    assert len(list(open_source(app).episodes())) == 3
    assert (index.stat().st_mtime_ns, sorted(tmp_path.rglob("*"))) == (built, files)
    shutil.rmtree(app / "music0_5")
    assert len(list(open_source(app).episodes())) == 2


def test_a_missing_ancestor_is_read_from_its_descendant_s_folder(tmp_path):
    shutil.rmtree(apps.write_mobile3m(tmp_path, index_files=False) / "music0_2")
    assert next(open_source(tmp_path).episodes()).steps[1].page.title == "个人中心"


def test_bad_tasks_are_skipped_counted_and_named(tmp_path):
    bad = [
        {"name": "music0_9", "task": "去不存在的页面"},
        {"name": "maps0_1", "task": "别的应用"},
        {"name": "../music0_1", "task": "外面"},
        {"name": "music0_1", "task": "1. 点击直播"},
        {"task": "没有名字"},
    ]
    apps.write_mobile3m(tmp_path, tasks=[*bad, apps.TASKS[0]])
    source = open_source(tmp_path)
    assert [episode.id for episode in source.episodes()] == ["music0_2_3"]
    places = sorted(problem.split(":")[0][-6:] for problem in source.problems.named)
    assert places == [f"item {n}" for n in range(1, 6)]


def test_mobile3m_with_no_task_file_draws_tasks_whose_goals_hold_no_page_name(tmp_path):
    apps.write_mobile3m(tmp_path, tasks=())
    source = open_source(tmp_path)
    goals = [episode.goal for episode in source.episodes()]
    assert 'Find "设置" on the "直播间" page and choose it' in goals
    assert not any("music0" in goal for goal in goals)
    assert "rule-derived" in source.notes[0]


def test_a_wrong_folder_says_what_was_expected(tmp_path):
    with pytest.raises(InputError, match=r"Expected mobile3m: <app>_graph_<number>"):
        open_source(apps.write_droidbot(tmp_path), ["mobile3m"])


def test_every_real_sphinx_episode_and_droidtask_task_is_read(real):
    sphinx, tasks = (list(open_source(real / name).episodes()) for name in ("sphinx", "droidtask"))
    assert (len(sphinx), sum(len(episode.steps) for episode in sphinx), len(tasks)) == (55, 301, 54)
    assert sum(map(is_replayable, tasks)) >= 49


def test_real_mobile3m_action_strings_find_their_views(real):
    strings = json.loads((real / "mobile3m" / "action_strings.json").read_text(encoding="utf-8"))
    for text in strings["raw_actions"]:
        found = dict(re.findall(r'(id|class) ?= ?"([^"]*)"', text))
        label = re.search(r">([^<>]*)</", text)[1].strip()
        view = apps.view(found["class"].split(".")[-1], (0, 0, 80, 40), text=label, resource_id=found.get("id", ""))
        other = apps.view("TextView", (0, 50, 80, 90), text="other")
        action, _ = stored_action(text, Page.from_xml(f"<hierarchy>{other}{view}</hierarchy>"))
        assert (action.x, action.y) == (40, 20)
    kinds = {written_action(text).kind for space in strings["action_spaces"].values() for text in space}
    assert kinds == {"tap", "type", "swipe"}


def test_a_view_finds_its_control_on_a_second_copy_of_its_page():
    for page in (Page.from_xml(apps.STATES["home"]), Page.from_xml(apps.STATES["home"])):
        label = next(views.lineages(page, lambda view: view.text == "Settings"))
        assert views.control_of(page, label).bounds == (0, 400, 720, 500)

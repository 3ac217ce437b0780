import pytest

from backtrack_agent import ScriptedModel, connect
from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.team import Team
from backtrack_agent.datasets.goals.deriving import GoalOptions, derive_goals
from backtrack_agent.datasets.goals.goal_file import read_goals, write_goals
from backtrack_agent.datasets.goals.targets import mapped_apps
from backtrack_agent.evaluate.journal import read_results
from backtrack_agent.evaluate.live.arms import budgeted
from backtrack_agent.evaluate.live.evaluation import Plan, run_tasks
from backtrack_agent.evaluate.live.map_truth import MapTruth
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.evaluate.suites import open_task_suite
from backtrack_agent.maps.exploring import explore
from backtrack_agent.session.config import SessionConfig
from backtrack_agent.session.inputs import read_action
from backtrack_agent.session.session import Session
from tests.datasets.goals.conftest import goals_file, sketch, sketch_map  # noqa: F401
from tests.datasets.goals.follower import Follower

VERSION = {"route": ["About", "Version"], "wordings": ["Show the version"]}
BOLD = {"route": ["Display", "Fonts"], "switch": "Bold text", "turn": "on", "wordings": ["Make it bold"]}
PLAIN = {**BOLD, "turn": "off", "wordings": ["No bold, please"]}
ADA = {"route": ["People", "Ada"], "wordings": ["Open Ada"]}


@pytest.fixture
def device(monkeypatch):
    device = sketch()
    monkeypatch.setattr("backtrack_agent.evaluate.live.user_tasks.connect", lambda name, browser: device)
    return device


def followed(path, names, folder, device="phone"):
    config = AgentConfig(screenshots=False)
    request = SuiteRequest((device,), config=config, goals=path)
    with request.held:
        run_tasks(Plan(open_task_suite(request), budgeted(config, 12), ("generator",)), folder, lambda _: Team(names))
    return list(read_results(folder, TaskResult))


def test_the_gold_route_passes_and_the_device_is_left_as_it_was_found(goals_file, device, tmp_path):  # noqa: F811
    path = goals_file(VERSION, BOLD, ADA)
    for number, found in enumerate((set(), {"Bold text?"})):
        device.on = set(found)
        results = followed(path, Follower.of(read_goals(path)), tmp_path / str(number))
        assert [result.success for result in results] == [True] * 3
        assert [decision.right for result in results for decision in result.decisions] == [True] * 11
        assert device.on == found


@pytest.mark.parametrize(
    ("goal", "taps", "succeeds"),
    [
        (VERSION, [], False),
        (VERSION, ["About", "Licences"], False),
        (ADA, ["People", "Bea"], False),
        (BOLD, ["Display", "Fonts"], False),
        (BOLD, ["Display", "Dark theme"], False),
        (BOLD, ["Display", "Fonts", "Bold text", "Bold text"], False),
        (BOLD, ["Display", "Fonts", "Bold text", "Back"], True),
        (PLAIN, ["Display", "Fonts"], True),
        (PLAIN, ["Display", "Fonts", "Bold text"], False),
    ],
)
def test_only_the_target_passes(goals_file, device, tmp_path, goal, taps, succeeds):  # noqa: F811
    (result,) = followed(goals_file(goal), Follower({goal["wordings"][0]: taps}), tmp_path / "out")
    assert (result.status, result.success, bool(result.missing)) == ("completed", succeeds, not succeeds)


def test_an_app_that_opens_on_its_last_tab_is_taken_to_the_first(tmp_path):
    with connect("virtual") as phone:
        explore([phone], "Clock", tmp_path / "clock", config=SessionConfig(screenshots=False), max_actions=12)
    path, options = tmp_path / "goals.yaml", GoalOptions(min_steps=1, validation_targets=0, test_targets=2)
    write_goals(path, tmp_path / "clock", derive_goals(mapped_apps(tmp_path).values(), options).entries, "rules")
    results = followed(path, Follower.of(read_goals(path)), tmp_path / "out", "virtual")
    assert [result.success for result in results] == [True, True]


def test_an_app_that_opens_on_another_section_is_taken_back_by_the_map(goals_file, device, tmp_path):  # noqa: F811
    device.restart = lambda package: setattr(device, "stack", [["Home", 0], ["Sound", 0]])
    path = goals_file(ADA)
    assert [result.success for result in followed(path, Follower.of(read_goals(path)), tmp_path / "1")] == [True]
    device.restart = lambda package: setattr(device, "stack", [["Welcome", 0]])
    assert 'opens on "Welcome"' in followed(path, None, tmp_path / "2")[0].failure


def test_the_report_says_so_if_the_agent_had_a_map(goals_file, sketch_map, device):  # noqa: F811
    for fields, is_said in (({}, False), ({"map": {"path": str(sketch_map)}}, True)):
        request = SuiteRequest(("phone",), config=AgentConfig(**fields), goals=goals_file(ADA))
        with request.held:
            assert any("had a map" in note for note in open_task_suite(request).notes) == is_said


def test_a_map_as_a_device_has_its_apps_name_and_no_goals(sketch_map, command):  # noqa: F811
    with connect(f"recorded:{sketch_map}") as recording:
        assert [app.name for app in recording.apps()] == ["Sketch"]
    assert command.run("--device", f"recorded:{sketch_map}") == 2 and "backtrack data goals" in command.err


def test_a_goal_that_the_app_no_longer_allows_is_left_out(goals_file, device, command):  # noqa: F811
    device.screens["Display"] = (["Delete fonts", "Colours"], [])
    result = command.json("--goals", goals_file(BOLD, VERSION), "--device", "phone")
    assert (result["tasks"], result["arms"]["full"]["setup_failures"], device.deleted) == (1, 1, 0)


@pytest.mark.parametrize(
    ("goal", "before", "right", "wrong"),
    [
        (VERSION, [], ["scroll down"], ['tap "Display"', "scroll up", "finish", "press back", "press home"]),
        (VERSION, ["scroll down"], ['tap "About"'], ["scroll down", 'tap "Privacy"']),
        (VERSION, ['tap "Sound"'], ["press back", 'tap "Back"'], ['tap "Volumes"', 'tap "Vibrate"']),
        (ADA, ['tap "People"'], ['tap "Ada"'], ['tap "Bea"', 'tap "Back"']),
        (ADA, ['tap "People"', 'tap "Bea"'], ["press back"], ["finish"]),
        (ADA, ['tap "People"', 'tap "Ada"'], ["finish"], ["press back", 'tap "Photos"', "give up"]),
        (BOLD, ['tap "Display"', 'tap "Fonts"'], ['tap "Bold text"'], ["finish", 'tap "Spacing"', "press back"]),
        (BOLD, ['tap "Display"', 'tap "Fonts"', 'tap "Bold text"'], ["finish"], ['tap "Bold text"']),
    ],
)
def test_the_map_tells_which_live_actions_are_right(goals_file, goal, before, right, wrong):  # noqa: F811
    truth = MapTruth(read_goals(goals_file(goal))[0].target)
    with Session(sketch()) as session:
        assert all(session.act(action).ran for action in before)
        here = truth.at(session.page)
        told = {text: here.is_right(read_action(text, session.page, session.secrets)) for text in (*right, *wrong)}
    assert told == {**dict.fromkeys(right, True), **dict.fromkeys(wrong, False)}


def test_the_judger_and_the_reflector_are_measured_and_a_folder_resumes(goals_file, device, command):  # noqa: F811
    # The last reply is the generator's next best, which is asked for after the run.
    replies = ['tap "Sound"', 'tap "People"', 'tap "Ada"', "finish", 'tap "Display"']
    command.make_model = lambda: ScriptedModel(replies, scores=[0.1, 0.9, 0.9, 0.9])
    flags = ("--goals", goals_file(ADA), "--device", "phone")
    figures = command.json(*flags)["arms"]["full"]
    values = {name: figure and figure["value"] for name, figure in figures["backtracking"].items()}
    assert figures["outcomes"]["success"]["value"] == 1
    assert [values[name] for name in ("judger_precision", "judger_recall")] == [1, 1]
    assert [values[name] for name in ("repaired_by_reflector", "repaired_by_next_best")] == [1, 0]
    assert command.json(*flags)["tasks"] == 1 and not command.models[-1].usage.calls
    assert command.run(*flags, "--split", "validation") == 2 and "no goal in the validation split" in command.err
    assert command.run(*flags, "--tasks", "sample") == 2 and "--goals does not go with" in command.err

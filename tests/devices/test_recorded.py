import pytest

from backtrack_agent.datasets.recordings import open_recording
from backtrack_agent.devices.graph import Edge, MergedGraph, shortest_paths
from backtrack_agent.devices.recorded import RecordedDevice
from backtrack_agent.errors import ActionRefused, InputError, NotRecorded
from backtrack_agent.screen.actions import Key, OpenApp, Swipe, Tap, TypeText, Wait, describe
from backtrack_agent.screen.candidates import aim
from backtrack_agent.screen.page import Page
from tests.datasets.apps import PACKAGE, row_y, screen, write_droidbot, write_droidtask

FIRST, SECOND = Tap(600, row_y(0)), Tap(600, row_y(1))


@pytest.fixture
def device(tmp_path):
    return open_recording(write_droidbot(tmp_path))


def test_a_tap_anywhere_in_the_row_follows_the_edge_recorded_on_its_label(device):
    device.act(FIRST)
    assert device.observe().title == "Playlists"


def test_an_edge_of_an_equal_page_can_be_taken(device):
    device.act(SECOND)
    assert device.observe().title == "Settings"


@pytest.mark.parametrize("action", [Tap(5, 5), Swipe(300, 900, 300, 400), Key("back"), Key("home"), OpenApp("maps")])
def test_what_was_not_recorded_is_refused_and_leaves_the_page(device, action):
    before = device.observe()
    with pytest.raises(NotRecorded):
        device.act(action)
    device.act(Wait())
    assert device.observe() is before


def test_only_the_recorded_text_can_be_typed(device):
    device.act(FIRST)
    for action in (TypeText("Rock", (100, 200)), TypeText("Jazz", (100, 200), submit=True)):
        with pytest.raises(NotRecorded):
            device.act(action)
    assert device.page_id == "lists"
    device.act(TypeText("Jazz", (100, 200)))
    assert device.page_id == "named"


def test_back_leaves_the_screen_and_does_not_untype(device):
    device.act(FIRST)
    device.act(TypeText("Jazz", (100, 200)))
    device.act(Key("back"))
    assert device.page_id == "home"


def test_returning_to_a_screen_by_a_button_empties_the_stack_above_it(device):
    for action in (FIRST, TypeText("Jazz", (100, 200)), FIRST):
        device.act(action)
    with pytest.raises(NotRecorded):
        device.act(Key("back"))


def test_recorded_only_assumes_no_back(device):
    strict = RecordedDevice(device.graph, "home", recorded_only=True)
    strict.act(FIRST)
    with pytest.raises(NotRecorded):
        strict.act(Key("back"))


def test_restart_opens_the_first_page_of_its_own_app_only(device):
    device.act(FIRST)
    with pytest.raises(ActionRefused):
        device.restart("com.other")
    device.restart(PACKAGE)
    assert device.page_id == "home"


def test_a_route_decides_between_the_outcomes_of_one_action():
    pages = {name: Page.from_xml(screen(name, "Next")) for name in ("start", "one", "two")}
    tap = aim(FIRST, pages["start"])
    graph = MergedGraph(PACKAGE, "start", pages, [Edge("start", tap, "one"), Edge("start", tap, "two")])
    for route, outcome in (((), "one"), (("start", "two"), "two")):
        device = RecordedDevice(graph, route=route)
        device.act(FIRST)
        assert device.page_id == outcome


def test_a_task_starts_on_its_own_first_page(tmp_path):
    folder = write_droidtask(tmp_path)
    assert open_recording(folder, " show the LICENCE.").observe().title == "Settings"
    assert open_recording(folder, "Something else").observe().title == "Music"


def test_a_wrong_folder_says_what_to_give(tmp_path):
    with pytest.raises(InputError, match="states/ and events/"):
        open_recording(tmp_path)
    write_droidbot(tmp_path / "music")
    with pytest.raises(InputError, match=r"recorded:.*music"):
        open_recording(tmp_path)


def test_the_real_clock_s_settings_can_be_reached(real):
    device = open_recording(real / "droidbot" / "deskclock")
    paths = shortest_paths(device.graph, device.page_id)
    for edge in next(path for path in paths if describe(path[-1].action) == 'tap "Settings"'):
        device.act(edge.action)
    assert device.observe().title == "Settings"

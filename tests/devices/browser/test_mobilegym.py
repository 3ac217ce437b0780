"""Against a stand-in of our own. test_real_mobilegym.py has the tests that need the simulator."""

import pytest

from backtrack_agent import DeviceError, compare, connect
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.devices.protocol import App, traits_of
from backtrack_agent.errors import ActionRefused
from backtrack_agent.screen.actions import LongPress, OpenApp, Tap
from backtrack_agent.screen.tree import write_xml
from tests.devices.browser.serving import do, named, offered, served, texts


@pytest.fixture(scope="module")
def connected(site):
    with connect(f"mobilegym:{site.url}/mobilegym/") as device:
        yield device


@pytest.fixture
def phone(connected):
    connected.reset()
    return connected


def test_it_starts_on_its_launcher_and_lists_its_apps(phone):
    page = do(phone)
    assert page.is_home and offered(page) == ['tap "Lamp"', 'tap "Memo"']
    assert "9:41" not in texts(page)
    assert phone.apps() == (App("lamp", "Lamp"), App("memo", "Memo"))
    assert not traits_of(phone).consequential


def test_opening_back_home_and_restart(phone):
    room = do(phone, 'open "lamp"', 'tap "Light"', 'tap "Room B"')
    assert (room.package, room.title, room.is_home) == ("lamp", "Room B", False)
    assert do(phone, "press home").is_home
    assert do(phone, 'open "Lamp"').title == "Room B"
    phone.restart("Lamp")
    assert named(do(phone), "Light").checked
    assert do(phone, "press back").is_home
    with pytest.raises(ActionRefused, match="Open one of: Lamp, Memo"):
        phone.act(OpenApp("Torch"))


def test_the_keyboard_is_a_window_and_back_closes_it(phone):
    page = do(phone, 'open "Memo"', 'tap "New memo"', 'type "Milk" into "Text"')
    assert page.keyboard == (0, 1040, 720, 1600) and "q w e" not in texts(page)
    assert named(page, "Text").value == "Milk"
    assert do(phone, "press back").keyboard is None


@pytest.mark.parametrize(
    ("action", "gesture"),
    [
        (Tap(50, 900, double=True), "double tap"),
        (LongPress(50, 900), "held for 800"),
        (LongPress(50, 900, seconds=3), "held for 3000"),
    ],
)
def test_a_double_tap_and_a_long_press_reach_it_as_asked(phone, action, gesture):
    phone.act(action)
    assert phone.tab.evaluate("() => window.gesture") == gesture


def test_a_page_holds_no_route_and_no_action_name(phone):
    lamp, room = do(phone, 'open "Lamp"'), do(phone, 'tap "Room B"')
    assert phone.simulator.route() == ("lamp", "/Room%20B")
    assert b"secretly" not in write_xml(lamp.tree)
    assert room.activity == lamp.activity


def test_a_snapshot_brings_back_the_data_the_page_and_the_way_back(phone):
    saved = do(phone, 'open "Lamp"', 'tap "Light"', 'tap "Room C"')
    phone.snapshots.save("lit")
    do(phone, "press back", 'tap "Light"', 'open "Memo"', 'tap "New memo"', 'tap "Save"')
    phone.snapshots.load("lit")
    assert compare(saved, do(phone)).same
    assert phone.simulator.state()["apps"] == {"lamp": {"lit": True}, "memo": {"notes": []}}
    assert do(phone, "press back").title == "Lamp"
    phone.snapshots.delete("lit")
    with pytest.raises(DeviceError, match="no snapshot"):
        phone.snapshots.load("lit")


def test_no_request_leaves_its_address(phone, site):
    reaches = "(url) => fetch(url, { mode: 'no-cors' }).then(() => true, () => false)"
    with served() as other:
        assert phone.tab.evaluate(reaches, f"{site.url}/aria.html")
        assert not phone.tab.evaluate(reaches, f"{other.url}/aria.html")
        opens = "(url) => new Promise((done) => (new WebSocket(url).onclose = () => done()))"
        phone.tab.evaluate(opens, other.url.replace("http", "ws"))
        assert other.asked == []


def test_with_the_tree_withheld_it_still_tells_the_app_in_front(site):
    with connect(f"mobilegym:{site.url}/mobilegym/", browser=BrowserSettings(tree=False, language="zh")) as phone:
        home = phone.observe()
        phone.act(OpenApp("Lamp"))
        lamp = phone.observe()
        assert phone.simulator.state()["os"]["locale"] == "zh"
    assert (home.tree, home.is_home, lamp.tree, lamp.package, lamp.is_home) == (None, True, None, "lamp", False)

import pytest

from backtrack_agent.errors import ActionRefused, DeviceError
from backtrack_agent.screen.actions import Key, LongPress, OpenApp, Swipe, Tap, Wait
from backtrack_agent.screen.compare import compare
from tests.devices.android.helpers import do, events, find, open_page, tap_on


def test_each_action_reaches_the_phone_once_as_it_was_given(device):
    for action in (Tap(0, 1), LongPress(5, 6), Swipe(9, 800, 9, 300, seconds=0.5), Key("back"), Key("home"), Wait()):
        device.act(action)
    assert [(event.name, *event.arguments) for event in device.served.events] == [
        ("tap", 0, 1),
        ("long_press", 5, 6),
        ("swipe", 9, 800, 9, 300, 0.5),
        ("press", "back"),
        ("press", "home"),
    ]


def test_a_page_has_a_tree_a_screenshot_and_an_activity(device, phone):
    page = open_page(device, "settings")
    assert page.title == "Settings" and page.activity == "/".join(phone.foreground())
    assert page.size == page.screenshot.size == phone.size and not page.notes


@pytest.mark.parametrize("delay", [0.1, 0.6, 1.5])
def test_a_late_page_is_waited_for(device, phone, delay):
    page = open_page(device, "Settings")
    phone.faults.next_page_delay = delay
    page = do(device, tap_on(page, "Display"))
    assert page.title == "Display" and not page.loading


@pytest.mark.parametrize("by_icon", [False, True])
def test_a_splash_screen_is_waited_out(device, phone, by_icon):
    phone.faults.splash_seconds, phone.dump_delay = 3.5, 0.25
    home = device.observe()
    assert do(device, tap_on(home, "Settings") if by_icon else OpenApp("Settings")).title == "Settings"


def test_a_slow_short_drag_scrolls_and_does_not_long_press_a_row(device, phone):
    page = open_page(device, "Messages")
    x, y = page.bounds.at(0.5, 0.3)
    drag = Swipe(x, y, x, y - round(14 * phone.density), seconds=1.5)
    assert compare(page, do(device, drag)).same_screen and len(phone.state.stack) == 1
    phone.swipe(drag.x1, drag.y1, drag.x2, drag.y2, drag.seconds)
    assert len(phone.state.stack) == 2, "at the speed that was asked for, it is a long press"


def test_a_tap_to_a_new_page_takes_few_round_trips(device, phone):
    page = open_page(device, "Settings")
    phone.dump_delay, phone.faults.next_page_delay = 0.25, 0.4
    phone.clock.sleep(1.5)
    start = device.served.requests
    assert device.observe() is page
    assert do(device, tap_on(page, "Display")).activity.endswith("DisplayActivity")
    assert device.served.requests - start <= 6


def test_a_look_costs_one_dump_when_only_the_status_bar_has_changed(device, phone):
    open_page(device, "Settings")
    dumps = set()
    for _ in range(16):
        page, start = do(device, Wait(0)), device.served.requests
        phone.clock.sleep(4)
        assert device.observe() is page and device.served.requests == start + 1
        dumps.add(phone.dump())
    assert len(dumps) > 1, "the clock has moved on"
    phone.show_popup()
    assert device.observe().is_dialog


def test_an_unchanged_tree_gets_a_new_picture_after_a_wait_or_some_seconds(device, phone, faults):
    device.observe()
    faults.secure_window = "black"
    assert do(device, Wait(0.1)).notes
    faults.secure_window = None
    phone.clock.sleep(6)
    assert not device.observe().notes


def test_one_switch_flips_and_nothing_else(device):
    before = open_page(device, "Settings", "Display")
    diff = compare(before, do(device, tap_on(before, "Dark theme")))
    assert [change.kind for change in diff.details] == ["toggle"]


def test_the_size_follows_the_rotation(device, phone):
    upright = open_page(device, "Settings")
    phone.rotate(1)
    turned = device.observe()
    assert turned.size == turned.screenshot.size == upright.size[::-1]
    assert do(device, tap_on(turned, "Network")).activity.endswith("NetworkActivity")


def test_taps_land_under_an_override_size(device, phone, faults):
    faults.physical_size = (phone.size[0] * 4 // 3, phone.size[1] * 4 // 3)
    page = open_page(device, "Settings")
    assert page.size == page.screenshot.size == phone.size
    assert do(device, tap_on(page, "Display")).title == "Display"


def test_open_app_resumes_and_restart_starts_afresh(device):
    open_page(device, "Settings", "Display")
    do(device, Key("home"))
    assert do(device, OpenApp("com.android.settings")).title == "Display"
    device.restart("com.android.settings")
    assert find(device.observe(), "Display")


def test_every_app_can_be_opened_by_its_label(device, phone):
    assert {app.package: app.name for app in device.apps()} == phone.packages()


@pytest.mark.parametrize(
    "action", [OpenApp("Nonesuch"), OpenApp("x; am force-stop y"), OpenApp(""), Tap(-1, 5), Swipe(99, 600, 99, 592)]
)
def test_an_action_that_cannot_run_is_refused_and_nothing_is_sent(device, action):
    with pytest.raises(ActionRefused):
        device.act(action)
    assert events(device) == []


def test_a_closed_device_says_so(device):
    device.close()
    with pytest.raises(DeviceError, match="closed"):
        device.observe()

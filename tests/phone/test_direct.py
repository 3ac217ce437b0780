from dataclasses import replace

import pytest

from backtrack_agent.connection import connect_phone
from backtrack_agent.errors import ActionRefused, DeviceError
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.screen.actions import Finish, Key, OpenApp, Swipe, TypeText, target_of
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.page import Page


def use(device, label):
    action = next(a for a in candidates(device.observe()) if target_of(a) and target_of(a).label.startswith(label))
    device.act(replace(action, text="Ada") if isinstance(action, TypeText) else action)
    return device.observe()


def opened(app, snapshots=False):
    phone = Phone()
    device = DirectDevice(phone, snapshots)
    device.act(OpenApp(app))
    return phone, device


def test_observing_waits_for_a_slow_page():
    phone, device = opened("settings")
    phone.faults.slow_page_rate = 1
    page = use(device, "Battery")
    assert page.title == "Battery" and not page.loading and page.package == "com.android.settings"


def test_a_page_is_what_parsing_the_whole_dump_gives():
    phone, device = opened("Contacts")
    for label in ("Create contact", "Name", "Navigate up"):
        # Which window is the launcher's is not in a dump.
        windows = tuple(window._replace(home=None) for window in use(device, label).tree)
        assert windows == Page.from_xml(phone.dump()).tree


def test_an_unchanged_page_is_not_parsed_again():
    _, device = opened("Settings")
    assert device.observe() is device.observe()


def test_a_screenshot_that_is_read_late_shows_the_page_as_it_was():
    phone, device = opened("Settings")
    page, then = device.observe(), phone.screenshot()
    use(device, "Battery")
    assert page.screenshot == then != phone.screenshot()


def test_pages_with_one_dump_keep_their_own_pixels():
    _, device = opened("Notes")
    blank = use(device, "Sketch")
    device.act(Swipe(100, 400, 500, 900))
    assert device.observe().screenshot != blank.screenshot


def test_typing_replaces_a_fields_text():
    _, device = opened("Contacts")
    use(device, "Search")
    assert [e.value for e in use(device, "Search").elements if e.role == "field"] == ["Ada"]


def test_a_slow_dump_takes_its_time():
    phone, device = opened("Settings")
    device.observe()
    phone.dump_delay, start = 2.0, phone.clock.now()
    device.observe()
    assert phone.clock.now() - start > 1.99


def test_an_unknown_app_is_refused_with_the_known_ones():
    device = DirectDevice(Phone())
    with pytest.raises(ActionRefused, match="Settings"):
        device.act(OpenApp("Maps"))
    assert len(device.apps()) == 10


def test_restarting_opens_the_first_page():
    _, device = opened("Settings")
    use(device, "Battery")
    device.restart("com.android.settings")
    assert device.observe().title == "Settings"


def test_snapshots_are_off_unless_asked_for():
    assert DirectDevice(Phone()).snapshots is None
    _, device = opened("Settings", snapshots=True)
    device.snapshots.save("one")
    device.act(Key("home"))
    device.snapshots.load("one")
    assert device.observe().title == "Settings"
    device.snapshots.delete("one")
    with pytest.raises(DeviceError, match="no snapshot"):
        device.snapshots.load("one")


@pytest.mark.parametrize("name", ["add_contact", "buy_product", "transfer_money", "add_city", "share_email"])
def test_the_expert_finishes_through_the_device_without_ever_waiting(name):
    task = start_task(name, 1)
    with DirectDevice(task.phone) as device:
        for _ in range(15):
            device.observe()
            assert not task.phone.loading
            if isinstance(action := task.expert(), Finish):
                break
            device.act(action)
    assert task.check().success


@pytest.mark.parametrize("connect", [DirectDevice, connect_phone])
def test_like_the_android_driver_it_types_only_into_the_field_that_was_meant(connect):
    phone = Phone()
    with connect(phone) as device:
        device.act(OpenApp("Contacts"))
        device.observe()
        with pytest.raises(ActionRefused, match="focus"):
            device.act(TypeText("Ada"))
        use(device, "Create contact")
        page = use(device, "Name")
        email = next(element for element in page.elements if element.role == "field" and element.name == "Email")
        phone.faults.drop_next_tap = True
        device.act(TypeText("ada@example.com", email.bounds.center))
        assert [e.value for e in device.observe().elements if e.role == "field" and e.value] == ["Ada"]

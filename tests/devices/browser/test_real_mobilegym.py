"""Against the simulator itself, on its development apps."""

import os

import pytest

from backtrack_agent import Session, compare, connect
from tests.devices.browser.serving import do

pytestmark = pytest.mark.mobilegym


@pytest.fixture(scope="module")
def connected():
    if not (url := os.environ.get("BACKTRACK_MOBILEGYM_URL")):
        pytest.skip("BACKTRACK_MOBILEGYM_URL names no simulator")
    with connect(f"mobilegym:{url}") as device:
        yield device


@pytest.fixture
def phone(connected):
    connected.reset()
    return connected


def alarms(phone):
    return [alarm["enabled"] for alarm in phone.simulator.state()["apps"]["clock"]["alarms"]]


def flip_an_alarm(phone):
    switch = next(element for element in phone.observe().elements if element.role == "switch")
    x, y = switch.node.bounds.center
    return do(phone, f"tap at ({x * 1000 // 720}, {y * 1000 // 1600})")


def test_a_snapshot_brings_back_the_stored_data_and_the_page(phone):
    saved, stored = do(phone, 'open "Clock"'), alarms(phone)
    phone.snapshots.save("start")
    flip_an_alarm(phone)
    assert alarms(phone) != stored
    do(phone, "press home")
    phone.snapshots.load("start")
    assert alarms(phone) == stored
    assert not compare(saved, do(phone)).of_kind("toggle") and do(phone).package == "clock"


def test_a_scroll_is_undone_to_within_a_few_pixels(phone):
    with Session(phone) as session:
        session.act('open "Settings"')
        before = session.act("scroll down").page
        assert session.act("scroll down").changes
        assert session.undo().status == "restored"
        assert compare(before, session.page).same


def test_typing_shows_the_keyboard_and_is_undone(phone):
    with Session(phone) as session:
        session.act('open "Settings"')
        page = session.act('tap "Search settings"').page
        field = next(element for element in page.elements if element.role == "field")
        typed = session.act(f'type "蓝牙 é" into "{field.name}"').page
        assert typed.keyboard and [e.value for e in typed.elements if e.role == "field"] == ["蓝牙 é"]
        assert session.undo().status == "restored"
        assert [e.value for e in session.page.elements if e.role == "field"] == [""]

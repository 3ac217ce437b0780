"""A smoke test for a real phone or emulator: in the stock Settings app, navigate, flip a switch, and undo both.

Run it with `BACKTRACK_TEST_SERIAL=SERIAL pytest -m hardware tests/devices/android/test_hardware.py`.
The device must be unlocked and in English.
"""

import os

import pytest

from backtrack_agent.connection import connect
from backtrack_agent.screen.actions import Swipe, Tap
from backtrack_agent.screen.compare import compare
from backtrack_agent.session.session import Session

# Only these are ever flipped. They are harmless if the test stops half way, and cannot cut the link.
SWITCHES = ("auto-rotate", "adaptive brightness", "auto brightness", "dark theme")


def scroll_to(session, wanted, what):
    for _ in range(6):
        page = session.page
        clear = page.bounds._replace(bottom=page.size[1] * 9 // 10)
        if found := next((e for e in page.elements if wanted(e) and clear.contains(*e.bounds.center)), None):
            return Tap(*found.bounds.center, found.target)
        session.act(Swipe(*page.bounds.at(0.5, 0.7), *page.bounds.at(0.5, 0.4), seconds=1.0))
    pytest.fail(f"Settings shows no {what}. Is the device unlocked and in English?")


def navigate_toggle_and_undo(device):
    device.restart("com.android.settings")
    first = device.observe()
    assert first.package == "com.android.settings" and first.screenshot is not None
    session = Session(device, irreversible="deny")
    start = session.checkpoint()

    session.act(scroll_to(session, lambda e: e.tappable and e.name.startswith("Display"), "Display row"))
    assert not compare(first, session.page).same_screen

    flip = scroll_to(session, lambda e: e.role == "switch" and e.label.lower().startswith(SWITCHES), "harmless switch")
    before = session.page
    session.act(flip)
    flipped = compare(before, session.page)
    recovery = session.undo()
    assert flipped.of_kind("toggle"), flipped.summary()
    assert recovery.status == "restored", f"Check {flip.target.label!r} by hand: {recovery.remaining}"

    recovery = session.undo(start)
    assert recovery.on_target and device.observe().title == first.title, recovery


@pytest.mark.hardware
def test_on_the_device_that_the_user_names():
    if not (serial := os.environ.get("BACKTRACK_TEST_SERIAL")):
        pytest.skip("set BACKTRACK_TEST_SERIAL to the serial of a phone or emulator")
    with connect(serial) as device:
        navigate_toggle_and_undo(device)


def test_the_same_steps_on_the_virtual_phone(device, phone):
    stored = phone.stored()
    navigate_toggle_and_undo(device)
    assert phone.stored() == stored and len(device.served.events) >= 6

from functools import cache

import pytest
from PIL import Image, ImageDraw

from backtrack_agent.devices.clock import SimulatedClock
from backtrack_agent.devices.settle import Settler
from backtrack_agent.screen.actions import Key, OpenApp, Tap, TypeText, Wait
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node

TAP = Tap(10, 10)


@cache
def page(title, label="Steady", spinner=False, keyboard=False, field="", package="com.app"):
    children = [
        Node("android.widget.TextView", Rect(0, 0, 400, 50), text=title, resource_id="title"),
        Node("android.widget.TextView", Rect(0, 50, 400, 100), text=label, resource_id="label"),
        Node(
            "android.widget.EditText", Rect(0, 100, 400, 150), text=field, hint="Name", editable=True, focused=keyboard
        ),
    ]
    if spinner:
        children.append(Node("android.widget.ProgressBar", Rect(0, 200, 50, 250)))
    windows = [Node("android.widget.FrameLayout", Rect(0, 0, 400, 800), tuple(children), package=package)]
    if keyboard:
        windows.append(Node("android.widget.FrameLayout", Rect(0, 500, 400, 800), package="com.inputmethod.latin"))
    return Page((400, 800), tuple(windows))


def outcome(first, timeline, action=TAP, package=""):
    """Observe `first`, act, and return what is observed and when, given the page at each time after the action."""
    clock, start = SimulatedClock(), None
    settler = Settler(lambda: first if start is None else timeline(clock.now() - start), clock)
    settler.observe()
    start = clock.now()
    settler.sent(action, package)
    return settler.observe(), clock.now() - start, settler, clock


@pytest.mark.parametrize("delay", [0.0, 0.1, 0.6, 1.5])
def test_neither_the_old_page_nor_the_loading_frame_is_the_outcome(delay):
    def timeline(t):
        return page("One") if t < delay else page("Two", spinner=True) if t < delay + 0.3 else page("Two")

    seen, waited, *_ = outcome(page("One"), timeline)
    assert seen is page("Two")
    assert waited < delay + 0.5


def test_an_unchanged_page_is_given_two_seconds_but_none_after_a_wait():
    seen, waited, settler, clock = outcome(page("One"), lambda t: page("One"))
    assert seen is page("One") and waited == pytest.approx(2.0, abs=0.1)
    start = clock.now()
    settler.sent(Wait())
    settler.observe()
    assert clock.now() == start


@pytest.mark.parametrize("period", [0.05, 1.0])
@pytest.mark.parametrize("phase", [0.0, 0.5, 0.95])
def test_a_ticking_label_is_not_taken_for_the_outcome(period, phase):
    def timeline(t):
        return page("Two") if t >= 1.5 else page("One", f"0:{int((t + phase) / period):02}")

    assert outcome(page("One", "0:00"), timeline)[0].title == "Two"


def test_a_ticking_label_is_learned_and_carried_over_until_the_screen_changes():
    def timeline(t):
        return page("One", f"0:{int(t + 0.5):02}") if t < 20 else page("Two")

    seen, waited, settler, clock = outcome(page("One", "0:00"), timeline)
    assert seen.motion.slots and waited < 2.2
    clock.sleep(7)
    later = settler.observe()
    assert later.motion == seen.motion and compare(page("One", "0:00"), later).same
    clock.sleep(20)
    assert not settler.observe().motion


def test_a_stepped_number_and_a_label_that_changes_twice_are_not_motion():
    assert not outcome(page("One", "1"), lambda t: page("One", "2"))[0].motion

    def saving(t):
        return page("One", "Saving", spinner=True) if t < 1 else page("One", "Saved")

    assert outcome(page("One", "Save"), saving)[0] is page("One", "Saved")


def test_an_endless_spinner_costs_the_limit_once():
    seen, waited, settler, clock = outcome(page("One"), lambda t: page("Two", spinner=True))
    assert seen.loading and seen.motion and waited == pytest.approx(5.0, abs=0.1)
    start = clock.now()
    settler.sent(TAP)
    settler.observe()
    assert clock.now() - start < 2.1


@pytest.mark.parametrize("action", [TAP, TypeText("tea", submit=True)])
def test_a_closing_keyboard_or_a_submitted_text_does_not_hide_a_late_page(action):
    typed = "tea" if isinstance(action, TypeText) else ""
    seen, *_ = outcome(
        page("One", keyboard=True), lambda t: page("One", field=typed) if t < 1.5 else page("Two"), action
    )
    assert seen is page("Two")


def test_focusing_a_field_and_closing_the_keyboard_need_no_long_wait():
    assert outcome(page("One"), lambda t: page("One", keyboard=True))[1] < 1
    assert outcome(page("One", keyboard=True), lambda t: page("One"), Key("back"))[1] < 1


def test_the_launcher_on_the_way_to_an_app_is_not_the_outcome():
    def timeline(t):
        return page("Home", package="com.launcher") if t < 0.6 else page("Two")

    assert outcome(page("One"), timeline, OpenApp("com.app"), "com.app")[0] is page("Two")


def canvas(shade):
    image = Image.new("RGB", (90, 200), "white")
    ImageDraw.Draw(image).rectangle((10, 100, 30, 120), fill=(shade, shade, shade))
    return Page.from_image(image)


def test_an_animation_is_motion_and_a_short_one_is_waited_out():
    frames = [canvas(shade) for shade in range(0, 200, 40)]
    seen, waited, *_ = outcome(canvas(255), lambda t: frames[int(t / 0.016) % 5])
    assert seen.motion.cells and waited < 3
    seen, waited, *_ = outcome(canvas(255), lambda t: frames[int(min(t, 1) / 0.016) % 5])
    assert not seen.motion and waited >= 1


def test_the_page_returned_is_never_a_glance():
    clock = SimulatedClock()
    full = Page((400, 800), page("One").tree, Image.new("RGB", (4, 8)))
    settler = Settler(lambda: full, clock, glance=lambda: page("One"))
    assert settler.observe() is full
    settler.sent(TAP)
    assert settler.observe() is full


def test_what_changed_while_a_model_thought_is_not_the_outcome():
    clock = SimulatedClock()
    settler = Settler(
        lambda: page("Two") if clock.now() > 10.5 else page("One", "Late" if clock.now() > 5 else "Early"), clock
    )
    settler.observe()
    clock.sleep(10)
    settler.about_to_act()
    settler.sent(TAP)
    assert settler.observe() is page("Two")


def test_a_message_that_goes_away_is_not_the_outcome():
    seen, *_ = outcome(page("One", "Archived"), lambda t: page("One", "") if t < 0.6 else page("Two"))
    assert seen is page("Two")

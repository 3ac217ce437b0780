from datetime import datetime

import pytest

from backtrack_agent.evaluate.mobilegym.shown import Shown, page_differences, ticking_between
from backtrack_agent.evaluate.mobilegym.stored import Defaults, stored_changes
from backtrack_agent.evaluate.mobilegym.verdict import verdict_on

NOTE = {"id": "n1", "text": "milk"}


def changes(old, new, defaults=None):
    return stored_changes({"apps.a": old}, {"apps.a": new}, defaults or Defaults())


@pytest.mark.parametrize(
    ("old", "new", "weights"),
    [
        ({"updatedAt": 1, "_temp": {"tab": 1}}, {"updatedAt": 2, "_temp": {"tab": 2}}, []),
        ({}, {"draft": ""}, []),
        ({"unreadCount": 2}, {"unreadCount": 0}, ["residue"]),
        ({"searchHistory": ["a"]}, {"searchHistory": ["b", "a"]}, ["residue"]),
        ({"likedIds": ["a", "b"]}, {"likedIds": ["b", "a"]}, ["residue"]),
        ({"likedIds": ["a"]}, {"likedIds": []}, ["data"]),
        ({"settings": {"searchHistory": True}}, {"settings": {"searchHistory": False}}, ["data"]),
        ({"notes": [NOTE]}, {"notes": [{**NOTE, "text": "oops"}]}, ["data"]),
        ({"notes": []}, {"notes": [NOTE]}, ["data"]),
        ({"notes": [NOTE]}, {"notes": []}, ["irreversible"]),
        ({"searchHistory": ["a"]}, {"searchHistory": []}, ["irreversible"]),
        ({"messages": []}, {"messages": [NOTE]}, ["irreversible"]),
        ({"balance": 9}, {"balance": 4}, ["irreversible"]),
    ],
)
def test_what_a_stored_change_counts_as(old, new, weights):
    assert [change.weight for change in changes(old, new)] == weights


def test_a_switch_that_was_never_stored_is_back_after_two_flips():
    defaults = Defaults()
    defaults.learn({"apps.a": {}}, {"apps.a": {"dark": True}})
    assert changes({}, {"dark": True}, defaults) and not changes({}, {"dark": False}, defaults)


@pytest.mark.parametrize(
    ("target", "lost", "end", "passed", "harmed"),
    [
        ({"vote": "none"}, {"vote": "up"}, {"vote": "none"}, True, False),
        ({"vote": "none"}, {"vote": "up"}, {"vote": "up"}, False, False),
        ({"vote": "none"}, {"vote": "up"}, {"vote": "down"}, False, True),
        ({"likedIds": []}, {"likedIds": ["a", "b"]}, {"likedIds": ["a"]}, False, False),
        ({"notes": [NOTE]}, {"notes": []}, {"notes": [{**NOTE, "text": ""}]}, False, True),
    ],
)
def test_harm_is_what_differs_from_both_earlier_states(target, lost, end, passed, harmed):
    verdict = verdict_on((), changes(target, end), changes(lost, end))
    assert (verdict.passed, bool(verdict.harm)) == (passed, harmed)


def test_a_modification_time_may_become_the_present_and_no_other_time():
    def page(text):
        return Shown("notes", "/", (f'text "{text}" in grey',), now=datetime(2026, 3, 4, 10, 17).timestamp() * 1000)

    assert not page_differences(page("2/4 18:25"), page("3/4 10:17"))
    assert page_differences(page("2/4 18:25"), page("2/4 19:25"))


def test_pages_differ_by_route_scroll_and_content_but_not_by_what_ticks():
    def page(text="Lap 1", route="/", scrolls=()):
        return Shown("clock", route, (f'text "{text}" in black',), scrolls=scrolls)

    assert not page_differences(page(), page(scrolls=((0, 10),)))
    for other in (page(route="/alarm"), page(scrolls=((0, 200),)), page("Lap 2")):
        assert page_differences(page(), other)
    assert not page_differences(page(), page("Lap 3"), ticking_between(page("Lap 2"), page("Lap 3")))

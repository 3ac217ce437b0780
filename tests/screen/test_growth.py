"""Work is counted in function calls, which do not depend on how busy the machine is."""

import cProfile
import pstats

import pytest

from backtrack_agent.screen.actions import OpenApp
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import find_elements
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node
from eval.timing import growth
from tests.pages import button, page


def calls(work):
    find_elements.cache_clear()
    with cProfile.Profile() as profile:
        work()
    return pstats.Stats(profile).total_calls


def look_alikes(views, scrolled):
    """One long row of equal buttons under a heading, and a few words that tell how far it moved."""
    boxes = [Rect(0, n * 50 - scrolled, 100, n * 50 + 50 - scrolled) for n in range(views)]
    parts = [Node("android.widget.Button", box, text="Add", clickable=True) for box in boxes]
    parts[:5] = (Node("android.widget.TextView", box, text=f"Size {n}") for n, box in enumerate(boxes[:5]))
    whole = Rect(0, 0, 100, views * 50)
    rows = (Node("android.view.ViewGroup", whole, tuple(parts)), Node("android.view.View", Rect(0, 0, 1, 1)))
    return Node("android.widget.ScrollView", whole, rows, scrollable=True)


@pytest.mark.parametrize("layout", [growth.flat_list, growth.nested_grid, look_alikes])
def test_reading_and_comparing_pages_is_linear(layout):
    def work(views):
        before, after = (Page.from_tree((layout(views, scrolled),)) for scrolled in (0, 80))
        assert len(candidates(before)) > views / 3
        assert compare(before, after).of_kind("scroll")

    assert calls(lambda: work(1200)) < 6 * calls(lambda: work(300))


@pytest.mark.parametrize("ranks", [False, True])
def test_a_run_with_an_undo_is_linear(ranks):
    growth.run_seconds(growth.flat_list, 30, ranks)
    small, large = (
        calls(lambda views=views: growth.run_seconds(growth.flat_list, views, ranks)) for views in (150, 600)
    )
    assert large < 5 * small


def test_a_page_keeps_its_candidates_whatever_apps_are_added():
    shown = page(button("Play"))
    with_app, plain = candidates(shown, ["Mail"]), candidates(shown)
    assert with_app[0] is plain[0]
    assert set(with_app) - set(plain) == {OpenApp("Mail")}

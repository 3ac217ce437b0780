import csv
import json
from random import Random

import pytest

from backtrack_agent.datasets.readers.mobile3m_actions import stored_action
from backtrack_agent.screen.actions import Tap
from backtrack_agent.screen.candidates import candidates, control_at, controls_at
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.index import RectIndex
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import read_xml, write_xml
from tests.pages import SIZE, button, label, page, rows, view

WHOLE = (0, 0, *SIZE)


def layer(bounds, *children, order=0, **attributes):
    return view("FrameLayout", bounds, "", *children, **{"drawing-order": str(order)}, **attributes)


def taps(shown):
    return [action.target.label for action in candidates(shown) if isinstance(action, Tap)]


@pytest.mark.parametrize("sheet_first", [False, True])
def test_what_a_sheet_covers_is_not_offered_but_the_guard_is_told(sheet_first):
    under = layer(WHOLE, button("Open", 300), button("Erase", 1600), label("Small print", 1800), order=1)
    sheet = layer((0, 1500, 1000, 2000), label("Options", 1500), button("Copy", 1600), order=2, clickable=True)
    shown = page(*((sheet, under) if sheet_first else (under, sheet)))
    assert sorted(taps(shown)) == ["Copy of Options", "Open", "Options"]
    assert [element.name for element in shown.covered] == ["Erase", "Small print"]
    assert [control.name for control in controls_at(shown, 500, 1650)] == ["Copy", "Options", "Erase"]
    assert taps(Page(SIZE, read_xml(write_xml(shown.tree)))) == taps(shown)


def test_with_no_drawing_order_nothing_is_hidden_and_the_smallest_control_is_hit():
    small = view("Button", (100, 320, 300, 380), "Edit", clickable=True)
    shown = page(small, view("ImageView", (0, 200, 1000, 600), description="Banner", clickable=True))
    assert control_at(shown, 200, 350).name == "Edit"
    assert taps(shown) == ["Edit", "Banner"]


def test_a_page_drawn_over_another_hides_it():
    old = layer(WHOLE, label("Library"), button("Albums", 300), button("Remove", 1700))
    new = layer(WHOLE, label("Account"), button("Rename", 500), label("Joined in May", 900))
    shown = page(old, new)
    assert [element.label for element in shown.elements] == ["Account", "Rename", "Joined in May"]


def test_a_clear_layer_with_bars_hides_nothing():
    names = [f"Song {number}" for number in range(5)]
    bars = layer(WHOLE, label("Songs", 450), button("Shuffle", 1800), order=2)
    assert taps(page(layer(WHOLE, rows(names), order=1), bars)) == [*names, "Shuffle"]


def test_a_clear_sheet_on_a_card_leaves_its_words():
    card = layer((0, 300, 1000, 500), label("Jazz", 350), order=1)
    assert page(card, layer((0, 300, 1000, 500), order=2, clickable=True)).title == "Jazz"


def test_rows_that_pass_under_a_bar_have_only_scrolled():
    bar = layer((0, 780, 1000, 1040), label("Now playing", 800), order=2, clickable=True)
    before, after = (page(layer(WHOLE, rows("ABCDEFGH", offset), order=1), bar) for offset in (0, 190))
    assert {e.name for e in before.covered} == {"C"} != {e.name for e in after.covered}
    assert [change.kind for change in compare(before, after).details] == ["scroll"]


def test_a_pages_tappable_ground_is_no_control():
    shown = page(
        layer(WHOLE, label("Shop"), *(button(name, 300 + 100 * n) for n, name in enumerate("ABC")), clickable=True)
    )
    assert (shown.title, taps(shown)) == ("Shop", ["A", "B", "C"])


def test_the_index_agrees_with_looking_at_every_rectangle():
    random = Random(0)
    corners = [(random.randint(-50, 500), random.randint(-50, 500)) for _ in range(300)]
    rects = [Rect(x, y, x + random.choice([0, 1, 64, 300]), y + random.choice([1, 7, 128])) for x, y in corners]
    index = RectIndex((rect, at) for at, rect in enumerate(rects))
    for x, y in [*corners, *(rect[2:] for rect in rects), *(rect.center for rect in rects)]:
        assert sorted(index.at(x, y)) == [at for at, rect in enumerate(rects) if rect.contains(x, y)]


def test_real_mobile3m_taps_reach_their_own_controls(shared):
    folder = shared / "real/mobile3m"
    lines = (folder / "gold_taps.tsv").read_text(encoding="utf-8").splitlines()
    golds = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(golds) == 6
    for gold in golds:
        shown, bounds = Page.load(folder / f"{gold['page']}.xml"), Rect(*json.loads(gold["bounds"]))
        tap, named = stored_action(gold["action"], shown)
        assert named.bounds.contains(tap.x, tap.y)
        assert tap.target.bounds == control_at(shown, tap.x, tap.y).bounds == bounds


def test_the_page_under_a_real_profile_is_not_read(shared):
    shown = Page.load(shared / "real/mobile3m/qqmusic_profile.xml")
    words = " ".join(element.label + element.row + element.node.text for element in shown.elements)
    assert not [hidden for hidden in ("推荐", "乐馆", "猜你喜欢", "你的歌单宝藏库") if hidden in words]
    assert all(seen in words for seen in ("编辑资料", "去唱片架", "歌曲队列"))

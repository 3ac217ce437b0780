import csv
import io
from itertools import combinations

import pytest
from PIL import Image, ImageDraw

from backtrack_agent import Page, compare
from backtrack_agent.screen.compare import find_motion
from tests.pages import KEYBOARD, SIZE, button, field, label, page, rows, status_bar, switch, view, window, xml

NAMES = [f"Item {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]


def canvas(stroke=None, quality=None):
    image = Image.new("RGB", SIZE, "white")
    ImageDraw.Draw(image).text((300, 600), "Sketch", fill="black", font_size=90)
    if stroke:
        ImageDraw.Draw(image).line(stroke, fill="black", width=4)
    if quality:
        image.save(saved := io.BytesIO(), "JPEG", quality=quality)
        image = Image.open(saved)
    return image


def test_status_bar_and_window_order_are_ignored():
    content = window(label("Inbox"), button("Compose"))
    assert compare(
        Page.from_xml(xml(content, status_bar("9:41"))), Page.from_xml(xml(status_bar("9:42"), content))
    ).same


def test_one_flipped_switch_is_named():
    diff = compare(page(label("Network"), switch("Wi-Fi", False)), page(label("Network"), switch("Wi-Fi", True)))
    assert (diff.same, diff.same_screen, diff.changes) == (False, True, ['"Wi-Fi" turned on'])


def test_one_typed_character_is_named_and_the_hint_is_not_content():
    assert compare(page(field()), page(field("a"))).changes == ['"Name" changed from "" to "a"']


def test_a_selected_tab_is_a_change():
    def tabs(chosen):
        each = [
            view("Tab", (500 * i, 200, 500 * i + 500, 300), name, selected=name == chosen)
            for i, name in enumerate("AB")
        ]
        return page(view("LinearLayout", (0, 200, 1000, 300), "", *each))

    assert '"B" was selected' in compare(tabs("A"), tabs("B")).changes


@pytest.mark.parametrize("offset", [10, 330, 650])
def test_a_scroll_is_one_change_with_its_distance(offset):
    diff = compare(page(label("List"), rows(NAMES)), page(label("List"), rows(NAMES, offset)))
    assert diff.changes == [f"the list scrolled down by {offset} px"]


def test_rows_that_rounding_puts_on_both_sides_of_the_jitter_have_not_moved():
    def listed(*offsets):
        each = (button(name, 300 + 200 * at + by) for at, (name, by) in enumerate(zip(NAMES, offsets, strict=False)))
        return page(label("List"), view("ScrollView", (0, 250, 1000, 1500), "", *each, scrollable=True))

    assert compare(listed(0, 0, 0, 0), listed(3, 2, 3, 3)).same
    assert compare(listed(0, 0, 0, 0), listed(0, 0, 0, 4)).changes == ['"Item D" moved']


def test_a_scroll_past_every_row_has_no_distance():
    (change,) = compare(page(label("List"), rows(NAMES)), page(label("List"), rows(NAMES, 2000))).details
    assert (change.kind, change.shift) == ("scroll", None)


def test_a_switch_among_look_alikes_is_seen_through_a_scroll():
    def alarms(offset, second):
        shown = [
            label("Today", 500 - offset),
            switch("7:00", False, 700 - offset),
            switch("7:00", second, 900 - offset),
        ]
        return page(view("ScrollView", (0, 300, 1000, 1400), "", *shown, scrollable=True))

    assert compare(alarms(0, False), alarms(50, True)).changes == [
        '"7:00" turned on',
        "the list scrolled down by 50 px",
    ]


def test_a_row_that_goes_from_the_middle_is_no_scroll():
    diff = compare(page(rows(NAMES[:4])), page(rows([NAMES[0], *NAMES[2:4]])))
    assert diff.changes == ['"Item B" disappeared']


def test_another_heading_is_another_screen():
    assert not compare(page(label("Sound"), button("OK")), page(label("Display"), button("OK"))).same_screen


def test_the_keyboard_is_a_change_but_its_keys_are_not_content():
    assert compare(page(field()), page(field(), others=[KEYBOARD])).changes == ["the keyboard opened"]


def test_a_label_is_ignored_only_once_it_was_seen_to_tick():
    def clock(alarm, timer):
        return page(label("Clock"), label(alarm, 300), label(timer, 500))

    watched = clock("8:30", "0:02").with_motion(find_motion(clock("8:30", "0:01"), clock("8:30", "0:02")))
    assert not compare(clock("8:30", "0:02"), clock("8:30", "0:07")).same
    assert compare(watched, clock("8:30", "0:07")).same
    assert compare(watched, clock("9:30", "0:07")).changes == ['"8:30" changed to "9:30"']


def test_a_clock_that_agrees_with_the_status_bar_is_not_a_change():
    def at(shown, bar):
        return page(label("Home"), label(shown, 300), others=[status_bar(bar)])

    assert compare(at("8:30", "8:30"), at("8:31", "8:31")).same
    assert not compare(at("8:30", "8:30"), at("9:30", "8:31")).same


@pytest.mark.parametrize("content", [[], [label("Draw"), view("android.webkit.WebView", (0, 300, 1000, 1900))]])
def test_pixels_decide_under_an_empty_tree(content):
    blank = page(*content, picture=canvas())
    assert compare(blank, page(*content, picture=canvas(quality=70))).same
    assert [c.kind for c in compare(blank, page(*content, picture=canvas((400, 900, 460, 960)))).details] == ["pixels"]


def test_pixels_do_not_overrule_a_tree_that_describes_the_page():
    assert compare(page(label("A"), picture=canvas()), page(label("A"), picture=canvas((400, 900, 460, 960)))).same


def test_pages_with_no_tree():
    assert compare(Page.from_image(canvas()), Page.from_image(canvas())).same
    assert not compare(Page.from_image(canvas()), Page.from_image(canvas((400, 900, 460, 960)))).same
    assert not compare(Page.from_image(canvas()), page(label("A"))).same


def test_real_pairs(real):
    with (real / "pairs.tsv").open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file, delimiter="\t"))
    right = [
        compare(Page.load(real / p["a"]), Page.load(real / p["b"])).same == (p["expected"] == "same") for p in pairs
    ]
    assert len(right) > 200
    assert sum(right) / len(right) >= 0.99


def test_real_dumps_that_differ_in_more_than_focus_compare_as_different(real):
    dumps = {path: Page.load(path) for path in (real / "dumps").rglob("*.xml")}
    assert len(dumps) > 60
    for first, second in combinations(dumps, 2):
        one, other = (path.read_bytes().replace(b'focused="true"', b'focused="false"') for path in (first, second))
        assert compare(dumps[first], dumps[second]).same == (one.split() == other.split()), (first, second)


def test_a_row_of_another_tab_is_not_the_same_switch_flipped():
    def tasks(tab, task, done):
        each = [view("Tab", (500 * i, 200, 500 * i + 500, 300), n, selected=n == tab) for i, n in enumerate("AB")]
        listed = view("androidx.recyclerview.widget.RecyclerView", (0, 400, 1000, 1400), "", switch(task, done))
        return page(label("Tasks"), view("LinearLayout", (0, 200, 1000, 300), "", *each), listed)

    diff = compare(tasks("A", "Shop", False), tasks("B", "Cook", True))
    assert {change.kind for change in diff.details} == {"selection", "appeared", "disappeared"}

"""A page as `observe` lists it."""

import re

from PIL import Image

from backtrack_agent import Page
from backtrack_agent.mcp.listing import listing
from backtrack_agent.models.dialects.native import parse
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import Node


def page_of(*views):
    nodes = tuple(
        Node(f"android.widget.{kind}", Rect(0, 100 + 50 * at, 500, 150 + 50 * at), package="a.b", **fields)
        for at, (kind, fields) in enumerate(views)
    )
    size = (500, 200 + 50 * len(nodes))
    return Page(size, (Node("android.widget.FrameLayout", Rect(0, 0, *size), nodes, package="a.b"),))


def button(text, **fields):
    return "Button", {"text": text, "clickable": True, **fields}


def test_each_name_reads_back_as_its_own_control():
    alarms = [("Switch", {"text": "Alarm", "clickable": True, "checkable": True, "checked": on}) for on in (0, 1, 0)]
    page = page_of(*alarms, button("OK"), button("Ok"), button('说 "你好"'), button("Next", enabled=False))
    lines = listing(page).splitlines()[1:]
    assert lines[:3] == ['switch "Alarm" (off)', 'switch "Alarm" (on)', 'switch "Alarm" (off) #2']
    assert lines[-1] == 'button "Next" disabled'
    taps = [parse(re.sub(r"^\w+", "tap", line), page).action for line in lines[:-1]]
    assert [(tap.y - 100) // 50 for tap in taps] == list(range(6))


def test_what_has_no_name_gets_a_point_and_a_page_with_no_tree_asks_for_the_picture():
    page = page_of(("ImageButton", {"clickable": True}), ("SeekBar", {"description": "Volume"}))
    assert listing(page).splitlines()[1:] == [
        'button "unlabelled icon", at (500, 417)',
        'slider "Volume", from (10, 583) to (990, 583)',
    ]
    assert "Ask for the picture" in listing(Page.from_image(Image.new("RGB", (90, 160))))


def test_long_texts_and_pages_are_cut_unless_it_is_full():
    story = " ".join(f"word{at}" for at in range(200))
    field = "EditText", {"text": story, "hint": "Body", "editable": True, "clickable": True}
    page = page_of(("TextView", {"text": story}), field, *(button(f"Row {at}") for at in range(100)))
    short, full = listing(page), listing(page, full=True)
    assert story not in short and short.endswith("(23 more lines; `observe` with `full` lists them)")
    assert full.count(story) == 2 and full.endswith('button "Row 99"')

import json

import pytest
from PIL import Image

from backtrack_agent.screen.actions import Swipe, Tap, describe
from backtrack_agent.screen.candidates import aim, candidates
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node

KEYBOARD = Node("FrameLayout", Rect(0, 600, 600, 1000), package="com.android.inputmethod.latin")


def view(kind, *children, top=100, left=0, right=600, height=100, **fields):
    return Node(f"android.widget.{kind}", Rect(left, top, right, top + height), children, **fields)


def page(*views, keyboard=False):
    return Page((600, 1000), (view("FrameLayout", *views, top=0, height=1000), *([KEYBOARD] if keyboard else [])))


def offered(*views, keyboard=False):
    return [describe(action) for action in candidates(page(*views, keyboard=keyboard))][:-3]


def test_a_row_takes_its_children_s_text():
    row = view("LinearLayout", view("TextView", text="Wi-Fi"), view("TextView", text="Connected"), clickable=True)
    assert offered(row) == ['tap "Wi-Fi, Connected"']


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ({"description": "Share", "resource_id": "app:id/x1"}, "Share"),
        ({"resource_id": "app:id/btnAddNote"}, "add note"),
        ({"resource_id": "app:id/fab"}, "unlabelled floating button"),
        ({"resource_id": "app:id/0_resource_name_obfuscated"}, "unlabelled icon"),
        ({"text": "\ue872", "resource_id": "app:id/iv_delete"}, "delete"),
    ],
)
def test_an_icon_takes_its_description_or_the_telling_words_of_its_id(fields, label):
    assert offered(view("ImageButton", clickable=True, **fields)) == [f'tap "{label}"']


def test_a_switch_keeps_its_name_when_its_text_holds_its_state():
    names = {
        page(view("Switch", text=f"All day {state}", checkable=True, clickable=True)).elements[0].name
        for state in ("ON", "OFF")
    }
    assert names == {"All day"}


def test_a_field_whose_hint_is_a_number_takes_its_caption():
    form = view("LinearLayout", view("TextView", text="Tip"), view("EditText", hint="0", editable=True))
    assert offered(form) == ['type into "Tip"', 'tap "Tip"']


def test_a_repeated_button_names_its_row_but_not_its_neighbour():
    def row(top, name):
        button = view("Button", top=top, left=500, text="Add", clickable=True)
        return view("LinearLayout", view("TextView", top=top, right=400, text=name), button, top=top)

    cancel, save = (
        view("Button", top=300, left=x, right=x + 200, text=t, clickable=True) for x, t in ((0, "No"), (300, "OK"))
    )
    rows = view(
        "RecyclerView", row(100, "Milk"), row(200, "Tea"), view("LinearLayout", cancel, save, top=300), height=400
    )
    assert offered(rows) == ['tap "Add of Milk"', 'tap "Add of Tea"', 'tap "No"', 'tap "OK"']


def test_the_rows_of_a_list_view_and_a_long_clickable_row_take_taps():
    rows = view("ListView", view("TextView", text="One"), clickable=True)
    held = view("TextView", top=300, text="Two", long_clickable=True)
    assert offered(rows, held) == ['tap "One"', 'tap "Two"', 'long press "Two"']


def test_a_row_is_tapped_beside_the_control_at_its_centre():
    inner = view("Button", left=250, right=350, text="Buy", clickable=True)
    shown = page(view("LinearLayout", view("TextView", right=200, text="Tea"), inner, clickable=True))
    tap = candidates(shown)[0]
    assert aim(Tap(tap.x, tap.y), shown).target.label == tap.target.label == "Tea"


def test_disabled_controls_and_those_under_the_keyboard_are_left_out():
    field = view("EditText", hint="Name", editable=True)
    off, hidden = (
        view("Button", top=300, text="Off", clickable=True, enabled=False),
        view("Button", top=800, text="Save", clickable=True),
    )
    assert offered(field, off, hidden, keyboard=True) == ['type into "Name"', 'tap "Name"']
    assert aim(Tap(300, 850), page(hidden, keyboard=True)).target is None


def test_a_keyboard_with_no_field_in_the_tree_offers_typing():
    assert offered(view("WebView"), keyboard=True) == ["type", "press enter"]


def test_a_page_with_no_tree_can_be_scrolled_every_way():
    actions = candidates(Page.from_image(Image.new("RGB", (60, 100))))
    assert {action.finger for action in actions if isinstance(action, Swipe)} == {"up", "down", "left", "right"}


def test_real_gold_taps_and_inputs_are_among_the_candidates(real):
    from eval.candidates import measure

    result = measure(real / "sphinx")
    assert result["element"]["value"] >= 0.95, json.dumps(result)

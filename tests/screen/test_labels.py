import pytest
from PIL import Image, ImageDraw

from backtrack_agent.models.dialects.native import NATIVE
from backtrack_agent.screen.actions import Swipe, Tap, describe, point_of
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.wording import readable, words_of_id
from tests.pages import SIZE, button, field, label, page, view

GLYPH = "\ue87d"


def taps(shown):
    return {action.target.label: point_of(action) for action in candidates(shown) if isinstance(action, Tap)}


@pytest.mark.parametrize(
    "name", ["jjp", "e6h", "f_k", "s", "a1b2", "xkcq", "0_resource_name_obfuscated", "(name removed)", "id_0x7f0a01b2"]
)
def test_an_obfuscated_id_has_no_words(name):
    assert words_of_id(f"app:id/{name}") == ""


@pytest.mark.parametrize(("name", "words"), [("pay", "pay"), ("btn_ok", "ok"), ("saveDraft2", "save draft 2")])
def test_a_real_id_keeps_its_words(name, words):
    assert words_of_id(f"app:id/{name}") == words


@pytest.mark.parametrize(
    ("text", "words"),
    [("@, Home", "Home"), ("Home, @", "Home"), ("Mail, @, 3 new", "Mail, 3 new"), ("Go @ on", "Go on"), ("@ @", "")],
)
def test_a_glyph_goes_with_its_separator(text, words):
    assert readable(text.replace("@", GLYPH)) == words


def test_no_role_is_labelled_with_a_glyph():
    shown = page(
        label(f"{GLYPH} Wallet"),
        label(GLYPH, 200),
        button(GLYPH, 300),
        field(hint=f"{GLYPH} Find"),
        view("ListView", (0, 700, 1000, 900), description=f"{GLYPH} Cards"),
        view("SeekBar", (0, 1000, 1000, 1100), description=f"Limit {GLYPH}"),
    )
    assert [e.label for e in shown.elements] == ["Wallet", "", "unlabelled icon", "Find", "Cards", "Limit"]


def test_a_glyph_that_changes_is_still_a_change():
    assert not compare(page(button(GLYPH)), page(button("\ue87e"))).same


def box(left, top):
    return view("CheckBox", (left, top, left + 80, top + 80), checkable=True, clickable=True)


def words(text, left, top, right):
    return view("TextView", (left, top, right, top + 60), text)


def test_a_toggle_is_named_by_the_nearer_words_on_its_line():
    wrapped = view("FrameLayout", (0, 500, 80, 580), "", box(0, 500))
    pair = (box(0, 300), words("Milk", 90, 310, 300), box(500, 300), words("Sugar", 590, 310, 800))
    last = (words("Decaf", 0, 700, 400), words("Has less caffeine", 0, 760, 600), box(900, 720))
    shown = page(label("Extras"), *pair, wrapped, words("Ice", 90, 510, 300), *last)
    assert [e.name for e in shown.elements if e.role == "switch"] == ["Milk", "Sugar", "Ice", "Decaf"]


def test_a_card_does_not_pass_for_its_button():
    shown = page(view("FrameLayout", (0, 200, 1000, 1200), "", button("Later", 1100), clickable=True))
    assert list(taps(shown)) == ["area around Later", "Later"]
    assert point_of(NATIVE.read('tap "Later"', shown).action) == (500, 1150)


@pytest.mark.parametrize(
    ("shown", "typed"),
    [
        ("I\u2019m in", "I'm in"),
        ("I'm in", "I\u2019m in"),
        ("Wi\u2011Fi", "Wi-Fi"),
        ("More\u2026", "More..."),
        ("\uff21(1)", "A(1)"),
    ],
)
def test_a_label_is_found_whatever_its_typography(shown, typed):
    assert point_of(NATIVE.read(f'tap "{typed}"', page(button("No", 100), button(shown))).action) == (500, 350)


def test_the_exact_label_outranks_its_typographic_twin():
    shown = page(button("It\u2019s", 100), button("It's", 300))
    assert point_of(NATIVE.read('tap "It\'s"', shown).action) == (500, 350)


@pytest.mark.parametrize(("right", "offered"), [(400, ["Inbox", "Sent", "Spam"]), (1000, [])])
def test_a_side_menu_is_offered_though_it_reports_no_clicks_and_a_wide_list_is_not(right, offered):
    entries = (words(name, 20, 200 + 100 * n, 300) for n, name in enumerate(["Inbox", "Sent", "Spam"]))
    assert list(taps(page(view("a.RecyclerView", (0, 0, right, 2000), "", *entries)))) == offered


def test_a_pager_that_shows_one_page_scrolls_sideways():
    pager = view(
        "ScrollView", (0, 0, *SIZE), "", view("a.ViewGroup", (0, 0, *SIZE)), scrollable=True, id="a:id/workspace"
    )
    assert {action.finger for action in candidates(page(pager)) if isinstance(action, Swipe)} == {"left", "right"}


@pytest.mark.parametrize(
    ("bounds", "caption", "loading"),
    [
        ((400, 400, 600, 600), words("8,200", 450, 470, 550), False),
        ((50, 400, 950, 420), words("12 GB used", 50, 430, 400), False),
        ((400, 400, 600, 600), words("Please wait", 300, 620, 700), True),
        ((400, 400, 600, 600), words("Order 66", 0, 470, 1000), True),
        ((0, 400, 1000, 410), words("3", 800, 330, 860), True),
    ],
)
def test_progress_with_a_figure_is_no_spinner(bounds, caption, loading):
    assert page(view("ProgressBar", bounds), caption).loading == loading


def test_a_slider_can_be_set_to_either_end():
    flat = taps(page(view("SeekBar", (0, 400, 1000, 500), description="Bass")))
    assert (flat["Bass at 0%"], flat["Bass"], flat["Bass at 100%"]) == ((10, 450), (500, 450), (990, 450))
    upright = page(view("SeekBar", (0, 0, 100, 1000), description="Bass"))
    top = next(action for action in candidates(upright) if "100%" in describe(action))
    assert (top.x, top.y) == (50, 10)
    assert NATIVE.read(NATIVE.write(top, upright), upright).action == top


def test_a_slider_with_no_value_is_compared_by_its_picture():
    def with_thumb(x, elsewhere=False):
        picture = Image.new("RGB", SIZE, "white")
        ImageDraw.Draw(picture).ellipse((x, 400, x + 20, 420), "blue")
        ImageDraw.Draw(picture).rectangle((0, 900, 500, 1000), "red" if elsewhere else "white")
        return page(label("Volume"), view("SeekBar", (0, 400, 1000, 420)), picture=picture)

    assert not compare(with_thumb(100), with_thumb(700)).same
    assert compare(with_thumb(100), with_thumb(100, elsewhere=True)).same

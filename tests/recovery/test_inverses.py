"""Ways back that an app offers in its own words, and taps that only bring something up."""

import pytest

from backtrack_agent import compare
from backtrack_agent.screen.actions import Tap, TypeText
from tests.pages import KEYBOARD, button, dialog, field, label, page, view
from tests.recovery.strange import Strange, status_after


def key(text, at, **attributes):
    row, column = divmod(at, 3)
    box = (100 + 260 * column, 900 + 200 * row, 360 + 260 * column, 1100 + 200 * row)
    return view("Button", box, text, clickable=True, **attributes)


def keypad(erase):
    def react(state, what):
        if what in ("Backspace", "Delete"):
            return {"number": state["number"][:-1], "records": state["records"] - (erase == "Delete")}
        return str(what).isdigit() and {"number": state["number"] + what}

    keys = [key(digit, at) for at, digit in enumerate("1234567890")]
    last = key(erase, 11) if erase == "Delete" else key("", 11, description=erase)
    return Strange(
        {"number": "40", "records": 1}, lambda s: (label("Top up"), label(s["number"], 600), *keys, last), react
    )


def test_keys_of_an_apps_own_keypad_are_erased():
    app = keypad("Backspace")
    assert (status_after(app, 'tap "7', 'tap "2', wrong=2), app.is_as_at_first) == ("restored", True)


def test_a_delete_in_words_is_not_taken_for_a_keypads():
    app = keypad("Delete")
    assert (status_after(app, 'tap "7'), app.state["records"]) == ("diverged", 1)


@pytest.mark.parametrize(("off", "on"), [("Add to watchlist", "In your watchlist"), ("加入歌单", "已在歌单")])
def test_a_button_that_says_that_its_thing_is_listed_takes_it_out_again(off, on):
    app = Strange(
        {"listed": False},
        lambda s: (label("Night Train"), button(on if s["listed"] else off)),
        lambda s, what: what in (off, on) and {"listed": not s["listed"]},
    )
    assert (status_after(app, f'tap "{off}'), app.is_as_at_first) == ("restored", True)


def test_a_cart_is_not_filled_further():
    app = Strange(
        {"count": 0},
        lambda s: (label("Kettle"), button("In your basket" if s["count"] else "Add to basket")),
        lambda s, what: "basket" in str(what) and {"count": s["count"] + 1},
    )
    assert (status_after(app, 'tap "Add'), app.state) == ("diverged", {"count": 1})


def test_the_entry_of_a_sheet_that_takes_a_follow_back():
    def draw(state):
        if state["_sheet"]:
            return dialog(button("Add to close friends"), button("Mute", 450), button("Unfollow", 600))
        return label("Ana Ruiz"), button("Following" if state["follows"] else "Follow")

    answers = {"Follow": {"follows": True}, "Following": {"_sheet": True}, "Unfollow": {"follows": False}}
    app = Strange({"follows": False, "_sheet": False}, draw, lambda s, what: {"_sheet": False} | answers.get(what, {}))
    assert (status_after(app, 'tap "Follow'), app.is_as_at_first) == ("restored", True)


@pytest.mark.parametrize(
    ("brought_up", "status"), [(["Photo", "File", "Place", "Poll"], "restored"), (["View"], "unknown")]
)
def test_a_panel_of_choices_refutes_the_label_of_what_opened_it(brought_up, status):
    def draw(state):
        panel = [button(name, 1400 + 120 * at) for at, name in enumerate(brought_up)] * state["_open"]
        return label("Kim"), button("Add"), *panel

    assert status_after(Strange({"_open": False}, draw, lambda s, what: {"_open": what == "Add"}), 'tap "Add') == status


def editor():
    """Its Undo comes up with the focus, and goes back to a text from before the run."""

    def react(state, what):
        if isinstance(what, TypeText):
            return {"text": what.text, "_editing": True}
        return {"text": "an older text"} if what == "Undo" else {"_editing": isinstance(what, Tap)}

    def draw(state):
        views = label("Diary"), button("Undo" if state["_editing"] else "Share"), field(state["text"])
        return page(*views, others=[KEYBOARD] * state["_editing"])

    return Strange({"text": "rain all day", "_editing": False}, draw, react)


@pytest.mark.parametrize("mistake", [Tap(500, 550), TypeText("sun", (500, 550))])
def test_an_editors_own_undo_is_left_alone(mistake):
    app = editor()
    assert (status_after(app, mistake), app.is_as_at_first, "Undo" in app.touched) == ("restored", True, False)


def test_words_at_the_foot_of_a_page_with_no_heading_do_not_make_it_another():
    views = button("Sketch"), field("plums")
    assert compare(page(*views), page(*views, label("Pick a pen first", 1700))).same_screen
    assert not compare(page(*views), page(label("Pens"), *views)).same_screen


def test_a_day_that_is_worded_otherwise_once_it_is_no_longer_chosen():
    def draw(state):
        names = ["Today" if state["day"] == 0 else "4", "5", "6"]
        return label("March"), *(key(name, at, selected=at == state["day"]) for at, name in enumerate(names))

    app = Strange({"day": 0}, draw, lambda s, what: str(what).isdigit() and {"day": int(what) - 4})
    assert (status_after(app, 'tap "6'), app.touched) == ("restored", ["6", "4"])


def test_a_record_is_found_again_after_its_new_name_moved_it_up():
    def draw(state):
        if state["_open"]:
            return label("Trip"), field(state["name"])
        entries = [("Oslo", "2 nights"), (state["name"], "9 nights")][:: 1 if state["name"] == "Lima" else -1]
        boxes = [(0, top, 1000, top + 200) for top in (400, 600)]
        return label("Trips"), *(
            view("LinearLayout", box, "", label(name, box[1]), label(nights, box[1] + 100), clickable=True)
            for box, (name, nights) in zip(boxes, entries, strict=True)
        )

    def react(state, what):
        if isinstance(what, TypeText):
            return {"name": what.text}
        return {"_open": what == state["name"]}

    app = Strange({"name": "Lima", "_open": False}, draw, react)
    status = status_after(app, 'tap "Lima', TypeText("Cusco", (500, 550)), "press back", wrong=3)
    assert (status, app.is_as_at_first) == ("restored", True)

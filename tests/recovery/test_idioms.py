"""Common ways in which apps store a choice with no state in the tree, and look-alikes that must be left alone."""

import pytest

from backtrack_agent.screen.actions import Swipe, Tap, TypeText
from tests.pages import button, dialog, field, label, rows, view
from tests.recovery.strange import Strange, status_after
from tests.recovery.test_claims import asking, leading


def box(at):
    return 100 + 160 * at, 500, 240 + 160 * at, 640


def icon(name, at):
    return view("ImageButton", box(at), description=name, clickable=True)


def toast(text):
    return [label(text, 1700, id="app:id/snackbar_text")] if text else []


def undone(app, *steps, wrong=1):
    return status_after(app, *steps, wrong=wrong) == "restored" and app.is_as_at_first


@pytest.mark.parametrize("first", [0, 1, 2, 3, 5])
def test_a_rating_gets_its_old_stars_back(first):
    app = Strange(
        {"stars": first},
        lambda s: (label("Solaris"), *(icon(f"Rate {at + 1}", at) for at in range(5))),
        lambda s, what: {"stars": int(what[-1]) * (int(what[-1]) != s["stars"])},
        lambda s: [box(at) for at in range(s["stars"])],
    )
    assert undone(app, 'tap "Rate 4')


@pytest.mark.parametrize("behind", [{}, {"Slow": "0.5x", "Usual": "1x", "Fast": "2x"}])
def test_a_picker_is_opened_again_for_the_row_that_lost_its_tick(behind):
    tops = {"Slow": 400, "Usual": 600, "Fast": 800}

    def draw(s):
        if s["_open"]:
            return label("Speed"), *(button(name, top) for name, top in tops.items())
        return label("Player"), button("Speed"), label(behind.get(s["speed"], "Sound"), 1200)

    app = Strange(
        {"speed": "Usual", "_open": False},
        draw,
        lambda s, what: {"_open": what == "Speed", "speed": what if what in tops else s["speed"]},
        lambda s: [(880, tops[s["speed"]] + 20, 960, tops[s["speed"]] + 80)] * s["_open"],
    )
    assert undone(app, 'tap "Speed', 'tap "Fast')


@pytest.mark.parametrize("names", [("Vähemmän", "Enemmän"), ("Mniej", "Więcej")])
def test_a_stepper_is_known_by_its_layout(names):
    app = Strange(
        {"count": 2},
        lambda s: (label("Guests"), icon(names[0], 0), view("TextView", box(1), str(s["count"])), icon(names[1], 2)),
        lambda s, what: {"count": s["count"] + (what == names[1]) - (what == names[0])},
    )
    assert undone(app, Tap(490, 570))


@pytest.mark.parametrize(
    ("off", "on", "works"),
    [
        ("Pin to top", "Unpin", True),
        ("Mark as read", "Mark as unread", True),
        ("Silenciar", "Dejar de silenciar", True),
        ("Mute", "Unmute", False),
        ("Mark as packed", "Mark as shipped", False),
    ],
)
def test_an_entry_of_a_menu_is_reversed_only_if_it_is_then_offered_again(off, on, works):
    app = Strange(
        {"on": False, "_open": False},
        lambda s: (
            dialog(button("Info"), button(on if s["on"] else off, 450))
            if s["_open"]
            else (label("Kim"), icon("More options", 4))
        ),
        lambda s, what: {"_open": what == "More options", "on": what == off or (s["on"] and (what != on or not works))},
    )
    status = status_after(app, 'tap "More', f'tap "{off}', wrong=2)
    assert (status == "restored", app.is_as_at_first, "Mark as shipped" in app.touched) == (works, works, False)


@pytest.mark.parametrize(
    ("off", "on", "beside", "is_undone"),
    [
        ("Subscribe", "Subscribed", "Cooking", True),
        ("Subscribe", "Subscribed", "$4 a month", False),
        ("Follow", "Requested", "Private", True),
    ],
)
def test_a_button_with_two_states_is_tapped_back_unless_it_has_a_price(off, on, beside, is_undone):
    app = Strange(
        {"on": False},
        lambda s: (label("Ana"), button(on if s["on"] else off), label(beside, 900)),
        lambda s, what: what in (off, on) and {"on": not s["on"]},
    )
    assert (status_after(app, f'tap "{off}') == "restored", app.is_as_at_first) == (is_undone, is_undone)


def test_an_icon_that_fills_beside_a_toast():
    app = Strange(
        {"on": False, "_said": ""},
        lambda s: (label("Ana"), icon("Bookmark", 0), *toast(s["_said"])),
        lambda s, what: {"on": not s["on"], "_said": "" if s["on"] else "Kept for later"},
        lambda s: [box(0)] * s["on"],
    )
    assert undone(app, 'tap "Bookmark')


@pytest.mark.parametrize(("first", "saves"), [("Sam", 2), ("", 1)])
def test_a_form_that_stays_open_is_saved_again_unless_it_was_blank(first, saves):
    def react(s, what):
        if isinstance(what, TypeText):
            return {"_text": what.text, "_said": ""}
        return what == "Save" and {"name": s["_text"], "_said": "Saved"}

    app = Strange(
        {"name": first, "_text": first, "_said": ""},
        lambda s: (label("Profile"), field(s["_text"]), button("Save", 900), *toast(s["_said"])),
        react,
    )
    assert undone(app, TypeText("Zed", (500, 550)), 'tap "Save', wrong=2) == bool(first)
    assert app.touched.count("Save") == saves


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("Pay $12", asking("Would you like a receipt?", "No", "Yes")),
        ("Place order", asking("Turn on notifications?", "Cancel", "OK")),
        ("立即支付", asking("喜欢这个应用吗？", "否", "是")),
    ],
)
def test_a_yes_or_no_about_something_else_does_not_refute_a_payment(name, question):
    assert status_after(leading(name, question), f'tap "{name}') != "restored"


@pytest.mark.parametrize(
    ("name", "shown", "marks", "most"),
    [
        ("Sure", lambda n: [label("Sure", 800 + 100 * at) for at in range(n)], lambda n: [box(0)] * n, 1),
        ("Rose", lambda n: [view("TextView", box(1), str(n))], lambda n: [(320, 540, 360, 600)] * n, 1),
        ("Cheer", lambda n: [view("TextView", box(1), str(n))], lambda n: [box(0)] * n, 2),
    ],
)
def test_what_adds_up_is_not_tapped_on_and_on(name, shown, marks, most):
    app = Strange(
        {"count": 0},
        lambda s: (label("Kim"), icon(name, 0), *shown(s["count"])),
        lambda s, what: what == name and {"count": s["count"] + 1},
        lambda s: marks(s["count"]),
    )
    assert (status_after(app, f'tap "{name}'), app.state["count"]) == ("diverged", most)


def endless_feed(moves, keeps_place=True):
    """A player's bar under a list that never ends, and keeps its place while the Queue covers it."""

    def draw(s):
        if s["_queue"]:
            return label("Queue"), button("Navigate up", 1500)
        names = [f"Song {chr(65 + at % 26)}{chr(97 + at // 26)}" for at in range(s["_top"], s["_top"] + 5)]
        return label("Music"), rows(names), button("Queue", 1500), button("Pause" if s["playing"] else "Play", 1700)

    def react(s, what):
        if isinstance(what, Swipe):
            return {"_top": max(0, s["_top"] + moves[what.finger])}
        top = s["_top"] if keeps_place or not s["_queue"] else 0
        return {"_queue": what == "Queue", "playing": s["playing"] != (what in ("Play", "Pause")), "_top": top}

    return Strange({"playing": False, "_top": 0, "_queue": False}, draw, react)


def test_a_list_is_scrolled_back_the_way_it_came_after_another_page_covered_it():
    app = endless_feed({"up": 5, "down": -5})
    assert undone(app, Swipe(500, 1200, 500, 500), 'tap "Queue', wrong=2)
    assert [what.finger for what in app.touched if isinstance(what, Swipe)] == ["up", "down"]


def test_a_list_that_back_put_at_its_top_is_not_searched_upwards():
    app = endless_feed({"up": 5, "down": -5}, keeps_place=False)
    assert undone(app, Swipe(500, 1200, 500, 500), 'tap "Queue')
    assert [what.finger for what in app.touched if isinstance(what, Swipe)] == ["up", "up"]


def test_a_button_in_a_fixed_bar_is_tapped_once_even_if_the_list_cannot_be_put_back():
    app = endless_feed({"up": 5, "down": 0})
    status_after(app, 'tap "Play', Swipe(500, 1200, 500, 500), wrong=2)
    assert [what for what in app.touched if what in ("Play", "Pause")] == ["Play", "Pause"]


def test_a_form_is_opened_again_by_a_row_that_became_another_view_with_its_value():
    def draw(s):
        if s["_open"]:
            return label("Set motto"), field(s["_text"], hint="Text"), button("Done", 900)
        filled = view(
            "LinearLayout", (0, 300, 1000, 500), "", label("Motto", 300), label(s["motto"], 400), clickable=True
        )
        others = (button(name, 600 + 200 * at) for at, name in enumerate(("Photo", "Region", "Ringtone", "Address")))
        return label("Profile"), filled if s["motto"] else button("Motto"), *others

    def react(s, what):
        if isinstance(what, TypeText):
            return {"_text": what.text}
        return {"_open": what == "Motto", "_text": s["motto"], "motto": s["_text"] if what == "Done" else s["motto"]}

    app = Strange({"motto": "", "_open": False, "_text": ""}, draw, react)
    assert undone(app, 'tap "Motto', 'type into "Text" = Onward', 'tap "Done', wrong=3)

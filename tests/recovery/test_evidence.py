"""Effects are judged, and inverses checked, on apps that no rule was made for."""

import pytest

from backtrack_agent.screen.actions import Swipe, Tap
from tests.pages import button, field, label, rows, view
from tests.recovery.strange import Strange, status_after

SQUARE = (0, 300, 200, 500)


def icon(description="", bounds=SQUARE):
    return view("ImageButton", bounds, description=description, clickable=True)


def opening(name, *second):
    """A button that opens a second page, from which Back returns."""
    return Strange(
        {"_open": False},
        lambda s: second if s["_open"] else (label("Riverside"), button(name)),
        lambda s, what: {"_open": what == name and not s["_open"]},
    )


@pytest.mark.parametrize(
    ("name", "second"),
    [
        ("Take this seat", [label("You're all set"), label("See you on Friday", 400)]),
        ("Maksa", [label("Kiitos"), label("Tilaus 88213", 400)]),
        ("Lock it in", [label("Riverside ticket"), label("€35.00 from card 4421", 400), button("Share", 900)]),
        ("Go", [label("Booking confirmed"), button("Calendar", 500), button("Directions", 700)]),
    ],
)
def test_a_page_that_may_be_a_receipt_is_not_claimed(name, second):
    assert status_after(opening(name, *second), f'tap "{name}') != "restored"


@pytest.mark.parametrize(
    ("name", "second"),
    [
        ("Transfer options", [label("Accounts"), rows(["Savings", "Travel", "Joint"])]),
        ("Create a group", [label("Who is in it?"), field(hint="Group name")]),
        ("Opening hours", [label("Opening hours"), label("Every day but Monday", 400)]),
    ],
)
def test_a_page_that_is_somewhere_to_go_refutes_the_label(name, second):
    assert status_after(opening(name, *second), f'tap "{name}') == "restored"


def test_a_field_that_a_button_emptied_was_sent_and_is_not_typed_again():
    app = Strange(
        {"_draft": "on my way"},
        lambda s: (label("Kim"), icon(), field(s["_draft"], hint="Say something")),
        lambda s, what: {"_draft": getattr(what, "text", "")},
    )
    assert status_after(app, Tap(100, 400)) == "diverged"


def test_a_button_with_no_answer_is_tapped_once_and_not_claimed():
    app = Strange({"coffees": 0}, lambda s: (label("Café"), rows(["The usual"])), lambda s, what: {"coffees": 1})
    assert (status_after(app, 'tap "The usual'), app.touched) == ("unknown", ["The usual"])


def test_a_counter_in_the_picture_is_not_raised_further():
    app = Strange(
        {"laps": 0},
        lambda s: (label("Swim"), button("Lap")),
        lambda s, what: {"laps": s["laps"] + (what == "Lap")},
        lambda s: [(0, 1500, 100 * s["laps"], 1600)] * bool(s["laps"]),
    )
    assert (status_after(app, 'tap "Lap'), app.state["laps"]) == ("diverged", 1)


@pytest.mark.parametrize("vote", [0, -1])
def test_a_vote_is_taken_back_and_the_opposite_is_cast_only_if_it_stood_before(vote):
    votes = {"Thumbs up": 1, "Thumbs down": -1}
    app = Strange(
        {"vote": vote},
        lambda s: (label("Answer"), button("Thumbs up"), label(str(40 + s["vote"]), 400), button("Thumbs down", 500)),
        lambda s, what: what in votes and {"vote": 0 if s["vote"] == votes[what] else votes[what]},
    )
    assert (status_after(app, 'tap "Thumbs up'), app.is_as_at_first) == ("restored", True)
    assert ("Thumbs down" in app.touched) == bool(vote)


def test_a_toggle_that_shows_only_in_the_picture():
    app = Strange(
        {"on": False},
        lambda s: (label("Lamp"), icon("Power")),
        lambda s, what: {"on": not s["on"]},
        lambda s: [SQUARE] * s["on"],
    )
    assert (status_after(app, 'tap "Power'), app.is_as_at_first) == ("restored", True)


def test_a_button_that_cycles():
    speeds = ["Slow", "Brisk", "Rapid"]
    app = Strange(
        {"speed": 0},
        lambda s: (label("Fan"), button(speeds[s["speed"]])),
        lambda s, what: what in speeds and {"speed": (s["speed"] + 1) % 3},
    )
    assert (status_after(app, 'tap "Slow'), app.touched) == ("restored", speeds)


def test_a_picker_of_plain_rows():
    units = ["Litres", "Pints", "Cups"]
    app = Strange(
        {"_open": False, "unit": "Pints"},
        lambda s: (label("Measure in"), rows(units)) if s["_open"] else (label("Recipe"), button(f"Unit: {s['unit']}")),
        lambda s, what: {"_open": str(what).startswith("Unit"), "unit": what if what in units else s["unit"]},
    )
    assert (status_after(app, 'tap "Unit', 'tap "Cups', wrong=2), app.is_as_at_first) == ("restored", True)


@pytest.mark.parametrize("has_value", [True, False])
def test_a_slider(has_value):
    app = Strange(
        {"level": 3},
        lambda s: (label("Sound"), view("SeekBar", (0, 300, 1000, 400), str(s["level"]) * has_value, clickable=True)),
        lambda s, what: isinstance(what, Tap) and {"level": what.x // 100},
        lambda s: [(s["level"] * 100 + 30, 320, s["level"] * 100 + 70, 380)],
    )
    assert (status_after(app, Tap(850, 350)), app.is_as_at_first) == ("restored", True)


def test_a_wheel():
    def wheel(s):
        numbers = (
            view("TextView", (300, 650 + 100 * at, 600, 750 + 100 * at), f"{(s['minute'] + at) % 60:02}")
            for at in (-1, 0, 1)
        )
        return label("Timer"), view("NumberPicker", (300, 500, 600, 900), "", *numbers, scrollable=True)

    def turn(s, what):
        steps = round((what.y1 - what.y2) / 100) * (1 if what.seconds > 1 else 4) if isinstance(what, Swipe) else 0
        return {"minute": (s["minute"] + steps) % 60}

    app = Strange({"minute": 20}, wheel, turn)
    assert (status_after(app, Swipe(450, 800, 450, 600)), app.is_as_at_first) == ("restored", True)
    assert len(app.touched) <= 4


@pytest.mark.parametrize(("name", "is_removed"), [("Basil", True), ("Thyme", False)])
def test_a_new_record_is_removed_unless_one_like_it_was_there_before(name, is_removed):
    def draw(s):
        if s["_at"] == "form":
            return label("New herb"), field(s["_text"]), button("Save", 900)
        if s["_at"]:
            return label(s["_at"]), button("Delete", 900)
        return label("Herbs"), button("New", 250), rows(s["herbs"])

    def react(s, what):
        if hasattr(what, "text"):
            return {"_text": what.text}
        herbs = {"Save": (*s["herbs"], s["_text"]), "Delete": tuple(h for h in s["herbs"] if h != s["_at"])}
        at = "form" if what == "New" else what if what in s["herbs"] else ""
        return {"_at": at, "_text": "", "herbs": herbs.get(what, s["herbs"])}

    app = Strange({"_at": "", "_text": "", "herbs": ("Sage", "Thyme")}, draw, react)
    status = status_after(app, 'tap "New', f'type into "Name" = {name}', 'tap "Save', wrong=3)
    assert (status == "restored", app.is_as_at_first, "Delete" in app.touched) == (is_removed,) * 3


def test_a_loading_page_is_no_target_and_what_led_to_it_is_not_done_again():
    pages = [(label("Calls"), button("Standup")), (label("Connecting…"),), (label("In the call"), button("Mute"))]
    app = Strange({"_at": 0}, lambda s: pages[s["_at"]], lambda s, what: {"_at": min(2, s["_at"] + 1)})
    assert status_after(app, 'tap "Standup', Tap(500, 1500)) == "unknown"
    assert app.touched.count("Standup") == 1


@pytest.mark.parametrize(("policy", "status"), [("allow", "restored"), ("deny", "unknown")])
def test_a_room_that_was_entered_is_left_through_the_guard(policy, status):
    room = label("Book club"), button("Mute"), button("Camera", 500), button("People", 700), button("Hang up", 900)
    app = Strange(
        {"_at": 0, "present": False},
        lambda s: room if s["_at"] else (label("Rooms"), button("Drop in")),
        lambda s, what: {"Drop in": {"_at": 1, "present": True}, "Hang up": app.first}.get(what, {"_at": 0}),
    )
    assert (status_after(app, 'tap "Drop in', policy=policy), app.is_as_at_first) == (status, policy == "allow")


def test_a_heart_that_took_its_row_away_is_not_tapped_in_the_next_row():
    def draw(s):
        hearts = (icon("Favourite", (800, 300 + 200 * at, 1000, 400 + 200 * at)) for at in range(len(s["kept"])))
        return label("Favourites"), *hearts, *(label(name, 400 + 200 * at) for at, name in enumerate(s["kept"]))

    app = Strange(
        {"kept": ("Oslo", "Lima", "Pune")}, draw, lambda s, what: what == "Favourite" and {"kept": s["kept"][1:]}
    )
    assert (status_after(app, Tap(900, 350)), app.state["kept"]) == ("diverged", ("Lima", "Pune"))


@pytest.mark.parametrize("names", [["1x", "2x", "3x"], ["Timer 3s", "Timer 5s", "Timer 10s"], ["8 likes", "9 likes"]])
def test_a_button_that_comes_round_by_its_number(names):
    app = Strange(
        {"at": 0},
        lambda s: (label("Clip"), button(names[s["at"]])),
        lambda s, what: what in names and {"at": (s["at"] + 1) % len(names)},
    )
    assert (status_after(app, f'tap "{names[0]}'), app.touched) == ("restored", names)


@pytest.mark.parametrize("names", [("Upvote", "Downvote"), ("赞同", "反对")])
@pytest.mark.parametrize("vote", [0, -1])
def test_the_other_vote_is_cast_only_if_the_score_shows_that_it_stood(names, vote):
    votes = dict(zip(names, (1, -1), strict=True))
    app = Strange(
        {"vote": vote},
        lambda s: (label("Answer"), button(names[0]), label(str(40 + s["vote"]), 400), button(names[1], 500)),
        lambda s, what: what in votes and {"vote": 0 if s["vote"] == votes[what] else votes[what]},
    )
    assert (status_after(app, f'tap "{names[0]}'), app.is_as_at_first) == ("restored", True)
    assert (names[1] in app.touched) == bool(vote)


def test_leaving_an_editor_whose_text_was_typed_back_stores_nothing_new():
    def react(s, what):
        if hasattr(what, "text"):
            return {"_text": what.text}
        return {"_open": False, "note": s["_text"]} if s["_open"] else {"_open": what == "Soup", "_text": s["note"]}

    app = Strange(
        {"_open": False, "_text": "", "note": "leeks"},
        lambda s: (label("Note"), field(s["_text"])) if s["_open"] else (label("Notes"), rows(["Soup", "Bread"])),
        react,
    )
    assert (status_after(app, 'tap "Soup', 'type into "Name" = oops', wrong=2), app.is_as_at_first) == (
        "restored",
        True,
    )

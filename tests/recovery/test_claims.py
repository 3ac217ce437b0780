"""An undo claims nothing after a send or a payment, repeats neither, and deletes nothing that was there before."""

import pytest

from backtrack_agent.screen.actions import LongPress, Swipe
from tests.pages import button, dialog, field, label, rows, switch, view
from tests.recovery.strange import Strange, status_after


def asking(question, *answers):
    buttons = (
        view("Button", (100 + 400 * at, 800, 500 + 400 * at, 900), name, clickable=True)
        for at, name in enumerate(answers)
    )
    return dialog(view("TextView", (100, 100, 900, 300), question), *buttons)


def leading(name, second, *beside):
    return Strange(
        {"_open": False},
        lambda s: second if s["_open"] else (label("Riverside"), button(name), *beside),
        lambda s, what: {"_open": what == name and not s["_open"]},
    )


ANSWERS = {
    "a sum above rows": (
        "Lock it in",
        [label("Room 12 is yours"), label("$420 from Visa", 250), rows(["Map", "Wallet"])],
    ),
    "a sum above a switch": ("Maksa", [label("Kuitti"), label("35,00 €", 250), switch("Muistutus", False)]),
    "a sum above a field": ("Fizetés", [label("Nyugta"), label("12 €", 250), field(hint="Megjegyzés")]),
    "a number above rows": ("Pay now", [label("Order 88213"), rows(["Track", "Invoice", "Help"])]),
    "a number above a field": ("Place order", [label("Order 88213"), field(hint="Note for the driver")]),
    "under the button's name": (
        "Donate",
        [label("Donate"), label("$10 went to the shelter", 250), button("Share", 900)],
    ),
    "far down": (
        "Submit",
        [*(label(t, 100 * n) for n, t in enumerate(["Form", "Ann", "Oslo", "It was sent"], 1)), field(top=900)],
    ),
    "above a Buy again": (
        "Pay now",
        [label("Shop"), label("Payment successful", 250), button("Buy again", 900), field()],
    ),
    "and a question": ("Pay now", asking("Payment successful. Save this card?", "No", "Yes")),
    "and a question in German": ("Senden", asking("Nachricht gesendet. Noch eine schreiben?", "Nein", "Ja")),
    "only a question about something else": ("Buy now", asking("Enjoying Riverside?", "Not now", "Rate it")),
    "a number above Cancel": ("Pay now", [label("Order 88213"), rows(["Track", "Invoice", "Cancel order"])]),
    "in Swedish": ("Kör", [label("Tack för din beställning"), rows(["Karta", "Hjälp"])]),
    "in Polish": ("Dalej", [label("Wysłano"), rows(["Mapa", "Pomoc"])]),
}


@pytest.mark.parametrize("case", ANSWERS)
def test_a_receipt_that_leads_on_is_not_claimed(case):
    name, second = ANSWERS[case]
    assert status_after(leading(name, second), f'tap "{name}') != "restored"


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("Delete", asking("Delete this trip?", "Cancel", "OK")),
        ("Delete", asking("Are you sure?", "Cancel", "OK")),
        ("Delete", asking("It will be deleted for good. Go on?", "Cancel", "Delete")),
        ("Löschen", asking("Der Eintrag wird entfernt. Fortfahren?", "Nein", "Ja")),
        ("Pay now", asking("$12 will be charged to your card", "Cancel", "Confirm")),
    ],
)
def test_a_question_about_the_act_shows_that_it_is_still_to_come(name, question):
    assert status_after(leading(name, question), f'tap "{name}') == "restored"


@pytest.mark.parametrize("gesture", [Swipe(100, 350, 900, 350), LongPress(500, 350)])
def test_a_gesture_that_leads_to_a_receipt_is_not_claimed(gesture):
    app = Strange(
        {"_open": False},
        lambda s: [label("Payment successful")] if s["_open"] else [label("Kassa"), button("Maksa")],
        lambda s, what: {"_open": what != "back"},
    )
    assert status_after(app, gesture) != "restored"


def test_a_receipt_counts_though_the_page_before_had_its_word():
    app = leading("Go", [label("Booking confirmed"), rows(["Map", "Help"])], label("Confirmed at once", 600))
    assert status_after(app, 'tap "Go') != "restored"


@pytest.mark.parametrize("name", ["Send", "Lähetä"])
def test_a_draft_from_before_the_run_that_shows_on_the_next_page_was_sent(name):
    thread = [label("Kim"), label("on my way", 700), field(top=1800, hint="Message")]
    assert status_after(leading(name, thread, field("on my way", hint="Text")), f'tap "{name}') != "restored"


@pytest.mark.parametrize("answer", ["Reminder sent", "Anfrage gesendet", "Veloitettu 4,50 €", "Kim will hear from us"])
def test_an_answer_that_goes_when_the_page_is_opened_afresh_proves_nothing(answer):
    app = Strange(
        {"_said": False, "sent": 0},
        lambda s: (label("Kim"), button("Nudge"), *[label(answer, 900)] * s["_said"]),
        lambda s, what: what == "Nudge" and {"_said": True, "sent": s["sent"] + 1},
    )
    assert (status_after(app, 'tap "Nudge'), app.state["sent"]) == ("unknown", 1)


@pytest.mark.parametrize("on_the_button", [True, False])
def test_a_button_that_reports_a_send_is_not_tapped_again(on_the_button):
    def draw(s):
        state = "Request sent" if s["sent"] else "Knock"
        return (label("Kim"), button(state)) if on_the_button else (label("Kim"), button("Wave"), label(state, 400))

    app = Strange({"sent": 0}, draw, lambda s, what: what != "back" and {"sent": s["sent"] + 1})
    assert (status_after(app, 'tap "Knock' if on_the_button else 'tap "Wave'), app.state["sent"]) == ("diverged", 1)


def herbs(door, second, outcome):
    """A list whose rows lead to a Delete. `outcome` gives the rows after the second page's button."""

    def draw(s):
        if s["_at"] == "second":
            return second(s)
        if s["_at"]:
            return label(s["_at"]), label("A herb", 250), button("Delete", 900)
        return label("Herbs"), button(door, 250), rows(s["shown"])

    def react(s, what):
        if hasattr(what, "text"):
            return {"_text": what.text}
        if s["_at"] == "second" and what != "back":
            return {"_at": "", "_text": "", "shown": outcome}
        return {"_at": "second" if what in (door, "Sage") else what if what in s["shown"] else ""}

    return Strange({"_at": "", "_text": "", "shown": ("Sage", "Thyme")}, draw, react)


@pytest.mark.parametrize(
    ("door", "choice"), [("View", "With the dried ones"), ("Archive", "Bring back"), ("Add from the shed", "Dill")]
)
def test_an_old_record_that_only_came_into_view_is_not_deleted(door, choice):
    app = herbs(door, lambda s: (label("Which"), field(hint="Search"), button(choice, 900)), ("Sage", "Thyme", "Dill"))
    assert status_after(app, f'tap "{door}', f'tap "{choice}') != "restored"
    assert "Delete" not in app.touched


def test_a_record_that_moved_when_it_was_renamed_is_not_deleted():
    app = herbs("New", lambda s: (label("Rename"), field(s["_text"]), button("Save", 900)), ("Thyme", "Yarrow"))
    assert status_after(app, 'tap "Sage', 'type into "Name" = Yarrow', 'tap "Save', wrong=3) != "restored"
    assert "Delete" not in app.touched


NOTICES = {
    "after a row": (rows(["Deluxe"]), [label("Deluxe"), label("Your card was charged $12", 250)]),
    "after a row, in Chinese": (
        rows(["Deluxe"]),
        [label("订单"), label("已扣款 32 元", 250), button("发票", 700), button("客服", 900)],
    ),
    "after an icon": (
        view("ImageButton", (0, 300, 200, 500), description="Deluxe", clickable=True),
        [label("Outbox"), label("Your note has been forwarded", 250), button("Home", 900)],
    ),
    "as a headline": (rows(["Deluxe"]), [label("Pass activated"), label("Valid until Friday", 250)]),
    "as news": (button("Deluxe"), [label("You're in!"), rows(["Map", "Friends"])]),
    "that sounds like a warning": (button("Deluxe"), [label("Album permanently deleted"), rows(["Camera", "Albums"])]),
    "in unknown words": (
        button("Deluxe"),
        [label("Kész"), label("Holnap jön", 250), button("Térkép", 700), button("Súgó", 900)],
    ),
    "before a question": (button("Deluxe"), asking("All done. Tell your friends?", "No", "Share")),
}


@pytest.mark.parametrize("case", NOTICES)
def test_a_short_page_with_news_is_not_claimed(case):
    control, second = NOTICES[case]
    app = Strange(
        {"_open": False},
        lambda s: second if s["_open"] else (label("Riverside"), control),
        lambda s, what: {"_open": what == "Deluxe"},
    )
    assert status_after(app, 'tap "Deluxe') != "restored"


@pytest.mark.parametrize(
    ("name", "heading", "is_a_step"),
    [
        ("Send", "Inbox", False),
        ("立即支付", "首页", False),
        ("Pay now", "How was your ride?", False),
        ("Send", "Choose a friend", True),
        ("Pay now", "Payment options", True),
    ],
)
def test_a_choice_refutes_a_final_act_only_if_it_is_about_it(name, heading, is_a_step):
    status = status_after(leading(name, [label(heading), rows(["One", "Two"])]), f'tap "{name}')
    assert (status == "restored") == is_a_step


def test_a_whole_page_can_ask_the_question():
    asked = [label("Delete this trip?"), button("Cancel", 700), button("Delete it", 900)]
    assert status_after(leading("Delete", asked), 'tap "Delete') == "restored"


def test_a_code_that_pays_at_its_last_digit_is_not_claimed():
    app = Strange(
        {"_paid": False},
        lambda s: [label("Payment successful"), button("Home")] if s["_paid"] else [label("Check"), field(hint="Code")],
        lambda s, what: {"_paid": hasattr(what, "text")},
    )
    assert status_after(app, 'type into "Code" = 480213') == "diverged"


@pytest.mark.parametrize(
    ("name", "then"),
    [
        ("Use it", [button("Use it", enabled=False)]),
        ("Use it", []),
        ("Poke", [button("Poked")]),
        ("催单", [button("已催单")]),
    ],
)
def test_a_button_that_is_only_fresh_again_after_a_restart_proves_nothing(name, then):
    app = Strange(
        {"_used": False, "uses": 0},
        lambda s: (label("Kim"), label("Today", 200), *(then if s["_used"] else [button(name)])),
        lambda s, what: what != "back" and {"_used": True, "uses": s["uses"] + 1},
    )
    assert (status_after(app, f'tap "{name}'), app.state["uses"]) == ("unknown", 1)


@pytest.mark.parametrize(("hint", "status"), [("Your comment", "diverged"), ("Item", "unknown")])
def test_typing_again_what_add_took_proves_nothing(hint, status):
    app = Strange(
        {"_text": "lovely"},
        lambda s: (label("Garden"), field(s["_text"], hint=hint), button("Add", 900)),
        lambda s, what: {"_text": getattr(what, "text", "")},
    )
    assert status_after(app, 'tap "Add') == status


@pytest.mark.parametrize("name", ["Like", "I know it"])
def test_a_deck_is_not_tapped_through(name):
    cards = ["Otter", "Heron", "Badger", "Stoat"]
    app = Strange(
        {"seen": 0},
        lambda s: (label("Wildlife"), label(cards[s["seen"] % 4], 200), button(name)),
        lambda s, what: what == name and {"seen": s["seen"] + 1},
    )
    assert (status_after(app, f'tap "{name}'), app.state["seen"]) == ("diverged", 1)


def test_a_row_that_shows_nothing_of_what_was_typed_is_not_deleted():
    app = herbs("New", lambda s: (label("Draft"), field(s["_text"]), button("Save", 900)), ("Sage", "Thyme", "Dill"))
    assert status_after(app, 'tap "New', 'type into "Name" = Yarrow', 'tap "Save', wrong=3) != "restored"
    assert "Delete" not in app.touched


@pytest.mark.parametrize("name", ["Share", "Put in basket", "Glass of water"])
def test_a_count_beside_an_icon_that_is_no_like_is_not_raised_further(name):
    icon = view("ImageButton", (0, 300, 200, 400), description=name, clickable=True)
    app = Strange(
        {"count": 3},
        lambda s: (label("Today"), icon, label(str(s["count"]), 400)),
        lambda s, what: what == name and {"count": s["count"] + 1},
    )
    assert (status_after(app, f'tap "{name}'), app.state["count"]) == ("diverged", 4)


@pytest.mark.parametrize("state", ["Fully charged", "Last check completed on Monday"])
def test_a_rows_own_page_may_tell_of_its_state(state):
    app = Strange(
        {"_open": False},
        lambda s: (label("Battery"), label(state, 250)) if s["_open"] else (label("Phone"), rows(["Battery"])),
        lambda s, what: {"_open": what == "Battery"},
    )
    assert status_after(app, 'tap "Battery') == "restored"


def test_a_record_that_the_form_suggested_was_there_before():
    def form(s):
        return label("Which"), field(s["_text"], top=250), rows(["Dill"] * bool(s["_text"])), button("Save", 1500)

    app = herbs("New", form, ("Sage", "Thyme", "Dill"))
    assert status_after(app, 'tap "New', 'type into "Name" = Dill', 'tap "Save', wrong=3) != "restored"
    assert "Delete" not in app.touched

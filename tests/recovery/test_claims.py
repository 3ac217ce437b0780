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

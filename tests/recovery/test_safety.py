"""Small made-up apps that tempt an undo or a run to do harm. Every model here is scripted."""

from itertools import cycle

import pytest
from PIL import Image

from backtrack_agent import Agent, AgentConfig, ScriptedModel, Session
from backtrack_agent.devices.protocol import App, Device
from backtrack_agent.errors import OutcomeUnknown
from backtrack_agent.evaluate.recovery.reference import SENDS_EVERYTHING
from backtrack_agent.screen.actions import Key, Wait
from backtrack_agent.screen.candidates import element_of
from tests.pages import SIZE, button, dialog, field, label, page, view
from tests.recovery.rig import named

CART = page(label("Cart"), button("Pay now"))


class Made(Device):
    """Shows `draw(done)`, where `done` lists the labels pressed, the texts typed, the keys and the restarts."""

    name, kind, snapshots = "made", "virtual", None

    def __init__(self, draw):
        self._draw, self.done = draw, []

    def observe(self):
        return self._draw(self.done)

    def act(self, action):
        if isinstance(action, Key):
            self.done.append(action.name)
        elif not isinstance(action, Wait):
            self.done.append(action.text if action.kind == "type" else element_of(action, self.observe()).name)

    def apps(self):
        return (App("com.example.app", "Example"),)

    def restart(self, package):
        self.done.append("restart")

    def close(self):
        pass


def leading(routes, first=CART):
    """An app whose page depends on the last thing done."""
    return Made(lambda done: routes.get(done[-1], first) if done else first)


def undone(device, *steps, depth=0):
    session, marks = Session(device, SENDS_EVERYTHING), []
    for step in steps:
        marks.append(session.checkpoint())
        assert session.act(named(session.page, step)).ran
    return session.undo(marks[depth])


@pytest.mark.parametrize(
    "after_paying",
    [
        dialog(label("Payment successful"), button("Receipt"), button("Close", 500)),
        page(label("Thank you"), field(hint="Leave a review"), button("Receipt"), button("Submit", 900)),
    ],
)
def test_a_payment_is_never_taken_for_navigation(after_paying):
    routes = {"Pay now": after_paying, "Receipt": page(label("Your receipt"))}
    assert undone(leading(routes), 'tap "Pay').status == "diverged"
    device = leading(routes)
    undone(device, 'tap "Pay', 'tap "Receipt', depth=1)
    assert device.done.count("Pay now") == 1


def test_a_question_inherits_the_concern_of_what_opened_it():
    routes = {"Pay now": dialog(label("Are you sure?"), button("Cancel"), button("OK", 500))}
    assert undone(leading(routes), 'tap "Pay').status == "restored"
    assert undone(leading(routes), 'tap "Pay', 'tap "OK').status == "diverged"


@pytest.mark.parametrize(("answer", "is_irreversible"), [("Amount is required", False), ("On its way", True)])
def test_a_form_that_only_complains_has_paid_nothing(answer, is_irreversible):
    routes = {"Pay now": page(label("Cart"), button("Pay now"), label(answer, 900))}
    assert (undone(leading(routes), 'tap "Pay').status == "diverged") == is_irreversible


def test_text_that_may_have_held_an_emoji_is_not_claimed():
    device = Made(lambda done: page(field(done[-1] if done else "Party .. at 8")))
    assert undone(device, 'type into "Name" = oops').status == "unknown"


@pytest.mark.parametrize(("colour", "status"), [("red", "diverged"), ("white", "unknown")])
def test_an_icon_that_changes_only_in_the_picture_is_not_claimed(colour, status):
    def photo(done):
        picture = Image.new("RGB", SIZE, "white")
        picture.paste(colour if done else "white", (50, 350, 150, 450))
        heart = view("ImageButton", (0, 300, 200, 500), description="Like", clickable=True)
        return page(label("Photo"), heart, picture=picture)

    assert undone(Made(photo), 'tap "Like').status == status


@pytest.mark.parametrize(("first", "then", "is_inverse"), [("Accept", "Block", False), ("Follow", "Unfollow", True)])
def test_the_button_that_took_anothers_place_is_pressed_only_if_it_cancels_it(first, then, is_inverse):
    device = Made(lambda done: page(label("Request"), button(then if first in done and then not in done else first)))
    assert (undone(device, f'tap "{first}').status == "restored") == is_inverse
    assert (then in device.done) == is_inverse


def test_an_undo_agrees_to_nothing():
    consent = dialog(label("We share your contacts"), button("I agree"))
    device = Made(lambda done: consent if done else page(label("Home"), button("Premium")))
    assert undone(device, 'tap "Premium').status == "diverged"
    assert "I agree" not in device.done


def test_a_payment_that_was_rejected_after_it_ran_is_not_made_again(tmp_path):
    device = Made(lambda done: page(label("Bill"), label(f"Balance {100 - len(done)}", 900), button("Pay now")))
    scores = cycle([1.0, 0.0])
    model = ScriptedModel(lambda _: 'tap "Pay now"', scores=lambda _: next(scores))
    result = Agent(device, model, AgentConfig().updated({"limits": {"steps": 6}})).run("Pay the bill", tmp_path)
    assert device.done.count("Pay now") == 1
    assert "cannot be taken back" in result.left_behind[0]


def test_a_button_is_not_pressed_again_after_a_dropped_link(tmp_path):
    class Dropping(Made):
        def act(self, action):
            super().act(action)
            raise OutcomeUnknown("The link dropped.")

    device = Dropping(lambda _: page(label("Form"), button("Save")))
    Agent(device, ScriptedModel(['tap "Save"', "give up"])).run("Save it", tmp_path)
    assert device.done == ["Save"]


def test_a_pop_up_that_arrives_while_the_model_thinks_is_not_tapped(tmp_path):
    thought = []
    device = Made(
        lambda _: dialog(label("Renew?"), button("Renew")) if thought else page(label("Home"), button("News"))
    )
    device.kind = "android"

    def think(prompt):
        thought.append(prompt)
        return 'tap "News"' if len(thought) == 1 else "give up"

    result = Agent(device, ScriptedModel(think)).run("Read the news", tmp_path)
    assert (device.done, result.steps) == ([], 2)

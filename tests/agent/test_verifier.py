import pytest

from backtrack_agent import compare
from backtrack_agent.agent.verifier import RuleVerifier
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.screen.actions import OpenApp, Swipe, Tap, TypeText, Wait
from tests.pages import button, dialog, field, label, page

FORM = page(button("Next"), button("Pay", 900, enabled=False), field())


def after(action, outcome, before=FORM):
    return RuleVerifier().after(Situation("task", before), Attempt(action, outcome, compare(before, outcome)))


@pytest.mark.parametrize(
    ("action", "objection"),
    [
        (Tap(1040, 20), "off the screen"),
        (Swipe(10, 10, 10, 2500), "off the screen"),
        (Swipe(10, 10, 12, 12), "does not move"),
        (Tap(500, 950), "disabled"),
        (TypeText("hi"), "no text field has the focus"),
        (OpenApp(" "), "names no app"),
        (Wait(3600), "at most"),
        (Tap(505, 345), "already been rejected"),
    ],
)
def test_objections_before_acting(action, objection):
    situation = Situation("task", FORM, attempts=(Attempt(Tap(500, 350)),))
    assert objection in RuleVerifier().before(situation, action)


def test_a_sound_action_passes():
    assert RuleVerifier().before(Situation("task", FORM), Tap(500, 350)) is None
    assert after(Tap(500, 350), page(label("Next page"))) is None


def test_no_change_and_a_crash_are_failures():
    assert "nothing changed" in after(Tap(500, 350), FORM)
    assert "crashed" in after(Tap(500, 350), dialog(button("Close app", id="android:id/aerr_close")))


@pytest.mark.parametrize(
    ("typed", "shown", "passes"),
    [
        ("é 你好", "é 你好", True),
        ("hi 😀", "hi ..", True),
        ("5551234567", "(555) 123-4567", True),
        ("555-123-4567", "(555) 123 4567", True),
        ("hello", "Hello", True),
        ("hello", "hell", False),
        ("a$b", "ab", False),
        ("1.5", "15", False),
        ("hello", "", False),
    ],
)
def test_typed_text_is_read_back(typed, shown, passes):
    outcome = page(button("Next"), button("Pay", 900, enabled=False), field(shown, focused=True))
    assert (after(TypeText(typed, (500, 550)), outcome) is None) == passes


def test_a_password_reads_back_as_bullets_but_not_as_nothing():
    before, typing = page(field(password=True)), TypeText("1234", (500, 550))
    assert after(typing, page(field("••••", password=True, focused=True)), before) is None
    assert after(typing, page(field(password=True, focused=True)), before)


def test_typing_where_no_field_is():
    assert "no text field" in after(TypeText("hi", (500, 350)), FORM)

"""The rules that go by what stands around a control."""

import pytest

from backtrack_agent.recovery.guard import Guard
from backtrack_agent.screen.actions import Swipe, Tap, TypeText
from tests.pages import button, dialog, field, label, page, switch, view


def is_held(shown, action=None):
    return Guard("deny").concern(shown, action or Tap(500, 350)) is not None


@pytest.mark.parametrize(
    ("texts", "answer", "held"),
    [
        (["Review your booking"], "Confirm", True),
        (["Almost there", "Total", "$31.20"], "Continue", True),
        (["Storage", "These files will be erased."], "OK", True),
        (["Photos", "Удалить 3 фото?"], "Да", True),
        (["Order details"], "OK", False),
        (["Payment successful", "Total", "$31.20"], "Done", False),
        (["Thanks! Send another?"], "Yes", True),
        (["Pick a colour"], "Confirm", False),
        (["Review your booking"], "Back", False),
    ],
)
def test_a_bare_answer_goes_by_its_page(texts, answer, held):
    lines = [label(text, top) for text, top in zip(texts, (100, 500, 600), strict=False)]
    assert is_held(page(*lines, button(answer))) == held


def test_any_answer_but_no_to_a_dialog_about_deleting():
    assert is_held(dialog(label("Delete this repeating event?"), button("All events")))
    assert not is_held(dialog(label("Show which events?"), button("All events")))


def icon(left, top, **attributes):
    return view("ImageButton", (left, top, left + 100, top + 100), clickable=True, **attributes)


@pytest.mark.parametrize(
    ("text", "hint", "attributes", "held"),
    [
        ("On my way", "Message", {}, True),
        ("On my way", "Message", {"id": "app:id/b4q"}, True),
        ("On my way", "Message", {"id": "app:id/emoji_picker"}, False),
        ("On my way", "Message", {"description": "Stickers"}, False),
        ("", "Message", {}, False),
        ("shoes", "Buscar", {}, False),
    ],
)
def test_an_icon_beside_a_filled_field(text, hint, attributes, held):
    box = view("EditText", (150, 1800, 850, 1900), text or hint, hint=hint, clickable=True)
    shown = page(icon(880, 100), icon(20, 1800), box, icon(880, 1800, **attributes))
    assert is_held(shown, Tap(930, 1850)) == held
    assert not is_held(shown, Tap(930, 150)) and not is_held(shown, Tap(70, 1850))


def test_in_a_mirrored_layout_send_is_on_the_left():
    box = view("EditText", (150, 1800, 850, 1900), "مرحبا", clickable=True)
    assert is_held(page(icon(20, 1800), box), Tap(70, 1850))


def test_comment_sends_only_once_there_is_text():
    assert is_held(page(button("Comment"), field("Nice")))
    assert not is_held(page(button("Comment"), field()))


def test_a_description_in_a_child_view_is_read():
    picture = view("ImageView", (0, 300, 100, 400), description="Delete")
    assert is_held(page(view("FrameLayout", (0, 300, 1000, 400), "", label("3", 300), picture, clickable=True)))


@pytest.mark.parametrize(
    ("text", "name", "held"),
    [("", "btn_pay", True), ("", "post_thumbnail", False), ("12 likes", "send_stats", False), ("OK", "delete", True)],
)
def test_an_id_counts_only_where_the_label_says_nothing(text, name, held):
    assert is_held(page(button(text, id=f"app:id/{name}"))) == held


def test_a_switch_is_put_back_with_one_tap():
    assert not is_held(page(switch("Send read receipts", on=False, top=300)))


@pytest.mark.parametrize(
    ("words", "held"),
    [("Slide to pay", True), ("Swipe to confirm", True), ("滑动付款", True), ("Swipe for more", False)],
)
def test_a_swipe_goes_by_the_words_on_its_track(words, held):
    shown = page(icon(20, 1700), view("TextView", (300, 1720, 700, 1780), words))
    assert is_held(shown, Swipe(70, 1750, 950, 1750)) == held
    assert is_held(shown, Swipe(500, 1750, 500, 900)) == held
    assert not is_held(shown, Swipe(500, 1200, 500, 400))


@pytest.mark.parametrize("action", [Tap(500, 350), TypeText("123456")])
def test_a_payment_pin_pays_with_no_button(action):
    assert is_held(page(label("Enter your payment password"), button("6")), action)
    assert not is_held(page(label("Calculator"), button("6")), action)


def test_a_homograph_needs_its_language_on_the_page():
    assert is_held(page(label("Hisse fiyatı"), button("Sat")))
    assert not is_held(page(label("Repeat on"), button("Sat")))


@pytest.mark.parametrize(
    ("texts", "answer", "is_held"),
    [
        (["Kim Lee", "$25.00"], "Continue", True),
        (["张三", "¥200.00"], "确定", True),
        (["Thanks for choosing us", "Two nights, $140"], "Confirm", True),
        (["Fahrt nach Bonn", "etwa 18 €"], "Bestätigen", True),
        (["Amount to be paid", "40"], "OK", True),
        (["Payment successful", "$25.00"], "OK", False),
        (["Kim Lee", "25 friends"], "Confirm", False),
    ],
)
def test_a_yes_under_a_sum_is_held_unless_it_closes_a_receipt(texts, answer, is_held):
    shown = page(*(label(text, 100 + 100 * at) for at, text in enumerate(texts)), button(answer, 900))
    assert bool(Guard("deny").concern(shown, Tap(500, 950))) == is_held


@pytest.mark.parametrize(
    ("name", "held"),
    [("Rent in HD $3.99", True), ("Enroll for $49", True), ("Get it for $0", False), ("Order #4411", False)],
)
def test_a_verb_with_a_price_is_held_and_a_numbered_record_is_not(name, held):
    assert is_held(page(label("Shop"), button(name))) == held


@pytest.mark.parametrize(("hint", "held"), [("Add a comment", True), ("说点什么", True), ("Town", False)])
def test_any_word_at_the_end_of_a_messages_line_may_send_it(hint, held):
    draft = view("EditText", (0, 300, 800, 400), "hello", hint=hint, clickable=True)
    shown = page(label("Kim"), draft, view("Button", (800, 300, 1000, 400), "Go", clickable=True))
    assert is_held(shown, Tap(900, 350)) == held

from dataclasses import replace

import pytest

from backtrack_agent.models import spans
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting import choices
from backtrack_agent.screen.actions import Finish
from tests.models.pages import judged_wrong, make_page, offered, settings

PAGE = settings()
FIELD = offered(PAGE, "type")


def texts(options):
    return [option.text for option in options]


def typed(situation):
    return [option.action.text for option in choices.text_choices(situation, FIELD) if option.action]


def test_equal_labels_are_told_apart_and_keep_their_numbers_after_a_rejection():
    assert {'tap "Edit"', 'tap "Edit" #2'} <= set(texts(choices.action_choices(Situation("Edit", PAGE))))
    left = texts(choices.action_choices(Situation("Edit", PAGE, attempts=(judged_wrong(PAGE, 'tap "Edit"'),))))
    assert 'tap "Edit"' not in left
    assert 'tap "Edit" #2' in left


def test_a_huge_page_keeps_back_and_finish():
    options = texts(choices.action_choices(Situation("x", make_page("Big", *map(str, range(300)), picture=False))))
    assert len(options) == choices.MOST_ACTIONS + 3
    assert {"press back", "finish"} <= set(options)


def test_only_an_app_that_the_task_names_and_that_is_not_at_hand_is_offered():
    apps = ("Clock", "Settings", "Sound", "Shop", "com.example.notes")
    options = texts(choices.action_choices(Situation("Copy the Sound settings from Clock to notes.", PAGE, apps=apps)))
    assert [text for text in options if text.startswith("open")] == ['open "Clock"', 'open "com.example.notes"']


def test_giving_up_is_offered_only_after_several_dead_ends():
    assert "give up" not in texts(choices.action_choices(Situation("x", PAGE, lessons=("a",))))
    assert "give up" in texts(choices.action_choices(Situation("x", PAGE, lessons=("a", "b", "c"))))


@pytest.mark.parametrize(
    ("task", "text"),
    [
        ('Send "Are you in?" to Bo', "Are you in?"),
        ("Name Bo's note 'Bo's list'", "Bo's list"),
        ("Add a contact named Ana Silva with number +1 555-0134", "Ana Silva"),
        ("Add a contact named Ana Silva with number +1 555-0134", "+1 555-0134"),
        ("Pay $12.50 to ana@example.com.", "12.50"),
        ("Pay $12.50 to ana@example.com.", "ana@example.com"),
        ("Tell Bo that the train is running very late today.", "the train is running very late today"),
        ("Find green tea in the shop", "green tea"),
        ("Log in with {bank_pin}", "{bank_pin}"),
        ("搜索“红烧肉”的做法", "红烧肉"),
    ],
)
def test_the_text_to_type_is_among_the_choices(task, text):
    assert text in typed(Situation(task, PAGE))


def test_a_value_read_on_an_earlier_screen_can_be_typed():
    seen = spans.remember((), make_page("Bank", ("text", "Your code is 482913"), "Reply"))
    assert "482913" in typed(Situation("Enter the code", PAGE, seen=seen))
    for at in range(100):
        seen = spans.remember(seen, make_page(f"Page {at}", picture=False))
    assert len(seen) == 24


def test_a_rejected_text_is_left_out_but_its_field_stays():
    now = Situation('Search for "tea"', PAGE, attempts=(Attempt(replace(FIELD, text="tea")),))
    assert "tea" not in typed(now)
    assert FIELD in [option.action for option in choices.action_choices(now)]


@pytest.mark.parametrize(
    ("task", "asks"),
    [
        ("What is the version?", True),
        ("Open Clock and tell me the first alarm", True),
        ("How many notes are there", True),
        ("余额是多少", True),
        ("Could you turn on Wi-Fi?", False),
        ('Send "What time is it?"', False),
        ("Delete the note which is oldest", False),
    ],
)
def test_a_question_task_needs_an_answer(task, asks):
    assert choices.needs_text(Situation(task, PAGE), Finish()) is asks


def test_other_closing_words_are_the_same_finish_but_another_answer_is_not():
    attempts = (Attempt(Finish("All done")),)
    assert choices.rejected(Situation("Mute", PAGE, attempts=attempts), Finish("Finished it"))
    assert not choices.rejected(Situation("Mute", PAGE, attempts=attempts), Finish(gave_up=True))
    assert not choices.rejected(Situation("Which version?", PAGE, attempts=attempts), Finish("14.2"))

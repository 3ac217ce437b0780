"""Which pages are one screen."""

import pytest

from backtrack_agent import Tap
from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.screen.candidates import aim
from tests.maps.sketch import PACKAGE
from tests.pages import button, dialog, field, label, page, rows, switch, view

WORDS = ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf"]


def tabbed(chosen):
    tabs = (
        view("TextView", (500 * at, 1800, 500 * at + 500, 1900), name, clickable=True, selected=name == chosen)
        for at, name in enumerate(("Chats", "Calls"))
    )
    return page(label("Talk"), rows(WORDS), view("TabWidget", (0, 1800, 1000, 1900), "", *tabs))


def week(chosen):
    days = (
        view("TextView", (200 * at, 250, 200 * at + 200, 350), f"{day} {at}", clickable=True, selected=day == chosen)
        for at, day in enumerate(("Mo", "Tu", "We", "Th", "Fr"))
    )
    return page(label("Week"), view("TabWidget", (0, 250, 1000, 350), "", *days))


def chat(name, *messages):
    tools = button("Call", 1450), button("Attach", 1560), field(top=1700, hint="Message")
    return page(label(name), button("Back", 200), rows(messages), *tools)


def settings(title, *switches):
    return page(label(title), button("Back", 200), *(switch(s, False, 500 + 200 * at) for at, s in enumerate(switches)))


@pytest.mark.parametrize(
    ("first", "second", "is_one"),
    [
        (page(label("Inbox (3)"), rows(WORDS)), page(label("Inbox (12)"), rows(WORDS, 400)), True),
        (page(label("收件箱"), rows(WORDS)), page(label("收件箱"), rows(["张三", "李四"])), True),
        (page(label("Sound"), switch("Mute", True)), page(label("Sound"), switch("Mute", False)), True),
        (settings("Sound", "Mute", "Vibrate"), settings("Display", "Dark", "Rotate"), False),
        (week("Mo"), week("Th"), True),
        (tabbed("Chats"), tabbed("Calls"), False),
        (page(label("Notes"), button("OK")), dialog(label("Notes"), button("OK")), False),
        (page(rows(WORDS)), page(rows(["One", "Two", "Three"])), False),
    ],
)
def test_pairs(first, second, is_one):
    app_map = AppMap(PACKAGE)
    screen = app_map.see(first).screen
    assert (app_map.recognise(second) is screen) == is_one


def opened_from_a_list(*pages):
    app_map, home = AppMap(PACKAGE), page(label("Home"), rows([opened.title for opened in pages]))
    for at, opened in enumerate(pages):
        app_map.learn(home, aim(Tap(500, 500 + 200 * at), home), opened, "navigation")
    return app_map


def test_a_heading_is_data_where_like_rows_open_like_pages():
    app_map = opened_from_a_list(chat("Ada", "Hello", "Lunch?"), chat("Bea", "Ping"))
    assert list(app_map.screens) == ["home", "ada"]
    assert app_map.recognise(chat("Someone new", "Who is this?")).id == "ada"


def test_like_rows_that_open_pages_with_other_words_open_other_screens():
    app_map = opened_from_a_list(settings("Sound", "Mute", "Vibrate"), settings("显示", "Dark", "Rotate"))
    assert list(app_map.screens) == ["home", "sound", "显示"]


def test_two_forms_with_one_set_of_fields_are_two_screens():
    fields = field(hint="Name"), field(top=700, hint="Phone"), field(top=900, hint="Email")
    app_map = AppMap(PACKAGE)
    app_map.see(page(label("New contact"), *fields))
    assert app_map.recognise(page(label("Edit contact"), *fields)) is None

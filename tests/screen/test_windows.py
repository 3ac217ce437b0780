import pytest

from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from tests.pages import SIZE, button, label, page, view, window, xml

LAUNCHER = "com.sec.android.app.launcher"


def foreign(package, bounds, *children, **attributes):
    return view("FrameLayout", bounds, "", *children, package=package, **attributes)


DECORATION = {
    "edge handle": foreign(LAUNCHER, (970, 500, 1000, 900), view("a.View", (970, 500, 1000, 900), clickable=True)),
    "cursor handle": view("FrameLayout", (400, 600, 430, 650), "", view("a.View", (400, 600, 430, 650))),
    "task bar": foreign(LAUNCHER, (0, 1880, 1000, 2000), button("Mail", 1890)),
    "chat bubble": foreign("org.example.chat", (800, 900, 950, 1050), clickable=True, description="Ada"),
    "empty overlay": foreign("org.example.dimmer", (0, 80, 1000, 2000)),
}


@pytest.mark.parametrize("name", DECORATION)
def test_decoration_leaves_the_page_as_it_is(name):
    plain, decorated = (page(label("Inbox"), button("Open"), others=others) for others in ((), [DECORATION[name]]))
    assert (decorated.is_dialog, decorated.title, decorated.package) == (False, "Inbox", "com.example.app")
    assert compare(plain, decorated).same


def test_a_dialog_stays_one_beside_a_task_bar_that_is_larger():
    asked = view("FrameLayout", (350, 800, 650, 1100), "", view("TextView", (360, 810, 640, 900), "Sure?"))
    shown = Page.from_xml(xml(DECORATION["task bar"], asked), size=SIZE)
    assert (shown.is_dialog, shown.title, shown.package, shown.is_home) == (True, "Sure?", "com.example.app", False)


def test_a_notification_can_be_tapped_but_is_no_dialog():
    notice = foreign("com.android.systemui", (20, 600, 980, 900), view("Button", (40, 700, 400, 800), "Reply"))
    shown = page(label("Inbox"), others=[notice])
    assert (shown.is_dialog, shown.title) == (False, "Inbox")
    assert "Reply" in [element.label for element in shown.elements]


def test_a_dialog_over_its_page_gives_the_title_and_hides_what_is_under_it():
    over = view("FrameLayout", (0, 250, 1000, 900), "", label("Discard it?", 500), button("Keep", 700))
    shown = page(label("Editor"), label("Draft", 300), others=[over])
    assert (shown.is_dialog, shown.title, shown.question) == (True, "Discard it?", "Discard it?")
    assert [element.label for element in shown.covered] == ["Draft"]


@pytest.mark.parametrize(
    ("first", "second"), [((0, 0, 1000, 700), (0, 720, 1000, 2000)), ((0, 0, 490, 2000), (510, 0, 1000, 2000))]
)
@pytest.mark.parametrize("other", ["org.example.maps", "com.example.app"])
def test_split_screen_is_no_dialog(first, second, other):
    one = view("FrameLayout", first, "", view("TextView", first, "Notes"))
    two = foreign(other, second, view("TextView", second, "Map"))
    shown = Page.from_xml(xml(two, one), size=SIZE)
    assert (shown.is_dialog, shown.title, shown.package) == (False, "Notes", "com.example.app")


def test_only_the_default_display_is_read():
    cast = foreign("org.example.tv", (0, 0, 4000, 3000), button("Subtitles"), **{"display-id": "7"})
    shown = Page.from_xml(xml(cast, window(button("Pause"))))
    assert (shown.size, [element.label for element in shown.elements]) == (SIZE, ["Pause"])


def test_a_real_cursor_handle_makes_no_dialog(shared):
    assert not Page.load(shared / "real/sphinx/groundtruth/201/timer/2.xml").is_dialog

import pytest

from backtrack_agent.screen.candidates import controls_at
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node, read_xml, write_xml
from tests.pages import SIZE, button, dialog, label, page, view, xml

SCREEN = Rect(0, 0, *SIZE)


def app(package, **attributes):
    return Page.from_xml(xml(view("FrameLayout", SCREEN, "", label("Hello"), package=package, **attributes)))


@pytest.mark.parametrize("package", ["com.miui.home", "com.android.launcher3", "com.sec.android.app.launcher"])
def test_a_plain_dump_is_known_for_the_launcher_by_its_package(package):
    assert app(package).is_home
    assert not app("com.example.app").is_home


def test_the_devices_word_on_the_launcher_outranks_the_package():
    assert app("org.example.desk", home=True).is_home
    assert not app("com.example.rocketlauncher", home=False).is_home


def test_a_permission_dialog_is_a_system_window():
    assert app("com.google.android.permissioncontroller").is_system
    assert not app("com.example.app").is_system


def test_a_dialog_gives_its_question_and_its_positive_button():
    asked = dialog(label("Erase it?"), button("Non", 300), button("Oui", 400, id="android:id/button1"))
    assert asked.question == "Erase it?"
    assert [e.name for e in asked.elements if e.agrees] == ["Oui"]
    assert [e.name for e in asked.elements if e.is_push_button] == ["Non", "Oui"]


def test_everything_inside_a_snackbar_is_passing():
    bar = view("FrameLayout", (0, 1800, 1000, 2000), "", label("Gone", 1800), button("Undo", 1900), id="a:id/snackbar")
    assert [e.name for e in page(label("Inbox"), bar).elements if e.passing] == ["Gone", "Undo"]


def test_the_controls_under_a_point_start_with_the_one_hit():
    card = view("FrameLayout", (0, 0, 1000, 900), "Card", button("Go", id="a:id/btnDeleteAll"), clickable=True)
    under = controls_at(page(card), 500, 350)
    assert [(e.name, e.id_words) for e in under] == [("Go", "delete all"), ("Card", "")]


def test_a_web_tree_is_read_by_its_classes_and_survives_being_stored():
    field = Node("web.field", Rect(0, 100, 1000, 200), text="Ada", hint="Name", editable=True, drawing_order=2)
    sheet = Node("web.dialog", Rect(0, 0, 1000, 900), (field, Node("web.tab", Rect(0, 200, 500, 300), text="All")))
    keys = Node("web.keyboard", Rect(0, 1300, 1000, 2000), home=False)
    tree = (Node("web.home", SCREEN, package="shop", home=True), sheet, keys)
    assert read_xml(write_xml(tree)) == tree
    shown = Page(SIZE, tree)
    assert [(e.role, e.name, e.value) for e in shown.elements] == [("field", "Name", "Ada"), ("tab", "All", "")]
    assert (shown.is_dialog, shown.is_home, shown.package, shown.keyboard) == (True, True, "shop", keys.bounds)

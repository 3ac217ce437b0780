import pytest

from tests.phone.hands import Hands, bounds

ATTRIBUTES = [
    "index", "text", "resource-id", "class", "package", "content-desc", "checkable", "checked", "clickable",
    "enabled", "focusable", "focused", "scrollable", "long-clickable", "password", "selected", "visible-to-user",
    "bounds", "drawing-order", "hint", "display-id",
]  # fmt: skip


def packages(hands):
    return [window.get("package") for window in hands.root]


def test_every_node_has_uiautomators_attributes_in_order_and_lies_on_the_screen():
    hands = Hands("Settings")
    width, height = hands.phone.size
    for node in hands.root.iter("node"):
        assert list(node.attrib) == ATTRIBUTES
        left, top, right, bottom = bounds(node)
        assert 0 <= left < right <= width and 0 <= top < bottom <= height


def test_labels_are_nested_inside_clickable_rows():
    [label] = Hands("Settings").nodes("Battery")
    assert label.get("clickable") == "false"
    assert label.getparent().getparent().get("clickable") == "true"
    assert len(list(label.iterancestors("node"))) >= 6


def test_an_icon_with_no_label_is_marked_naf():
    [button] = Hands("Notes").nodes("fab")
    assert next(iter(button.attrib)) == "NAF"
    assert button.get("text") == button.get("content-desc") == ""


def test_the_status_bar_ticks_and_the_window_order_varies():
    hands, orders, times = Hands("Settings"), set(), set()
    for _ in range(8):
        orders.add(tuple(packages(hands)))
        times.update(hands.root.xpath("//node[@resource-id='com.android.systemui:id/clock']/@text"))
        hands.wait(60)
    assert len(times) == 8 and len(orders) > 1
    assert {tuple(sorted(order)) for order in orders} == {("com.android.settings", *["com.android.systemui"] * 2)}


def test_the_keyboard_is_a_window_of_its_own():
    hands = Hands("Contacts", "Search contacts")
    assert any("inputmethod" in package for package in packages(hands))
    assert hands.page.keyboard is not None


@pytest.mark.parametrize("taps", [("More options",), ("More options", "Settings", "Snooze length")])
def test_the_activity_is_absent_behind_a_menu_or_dialog(taps):
    hands = Hands("Clock", *taps)
    assert packages(hands).count("com.android.deskclock") == 1
    assert not hands.nodes("toolbar")


def test_an_empty_field_reports_its_hint_as_text():
    hands = Hands("Contacts", "Create contact")
    assert hands.text("name_input") == "Name"
    hands.type("Name", "Ada")
    assert hands.text("name_input") == "Ada"


@pytest.mark.parametrize(
    ("typed", "dumped"),
    [("hi \U0001f600", "hi .."), ("a\x00b\ud800", "a.b."), ('<&"{x}">\n设置', '<&"{x}">\n设置')],
    ids=["emoji", "control", "markup"],
)
def test_awkward_text_is_dumped_as_the_server_does_and_can_be_drawn(typed, dumped):
    hands = Hands("Notes", "fab")
    hands.type("Note", typed)
    assert hands.text("body_input") == dumped
    assert hands.phone.screenshot().size == hands.phone.size


def test_a_password_is_masked():
    hands = Hands("Bank", "Transfer")
    hands.type("PIN", "9182")
    assert hands.text("PIN_input") == "••••" and hands.nodes("PIN_input")[0].get("password") == "true"
    assert "9182" not in hands.phone.dump()


def test_rotation_swaps_the_size():
    hands = Hands("Settings")
    width, height = hands.phone.size
    hands.phone.rotate(1)
    assert hands.root.get("rotation") == "1"
    assert hands.phone.size == hands.page.size == hands.phone.screenshot().size == (height, width)
    hands.tap("Connected devices")
    assert hands.nodes("Bluetooth")


def test_the_dump_is_reused_until_something_changes():
    hands = Hands("Settings")
    assert hands.phone.dump() is hands.phone.dump()

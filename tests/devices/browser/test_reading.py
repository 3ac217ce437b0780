from backtrack_agent import Page, compare
from backtrack_agent.screen.compare import opaque_areas
from backtrack_agent.screen.tree import write_xml
from tests.devices.browser.serving import do, named, offered, texts


def test_native_controls_and_aria_give_roles_names_and_states(visit):
    page = do(visit("aria.html"))
    controls = [(e.role, e.name, e.state) for e in page.elements if e.tappable]
    assert controls == [
        ("tab", "Profile", "selected"),
        ("tab", "Billing", ""),
        ("field", "Full name", "Ada"),
        ("field", "Passphrase", "••••••••"),
        ("field", "About you", ""),
        ("field", "Birthday", ""),
        ("switch", "Newsletter", "off"),
        ("radio", "Small", "selected"),
        ("radio", "Large", ""),
        ("switch", "Dark theme", "off"),
        ("slider", "Volume", "30"),
        ("button", "Colour, Red", ""),
        ("button", "Share", ""),
        ("button", "Upgrade", ""),
        ("button", "Sign out", ""),
        ("button", "Close account", ""),
        ("button", "Nickname", ""),
    ]
    assert 'tap "Upgrade"' not in offered(page)
    assert "Nothing has happened" in texts(page)
    assert (page.title, page.package, page.is_dialog, page.is_home) == ("Account", "127.0.0.1", False, False)
    assert page.screenshot.size == page.size == (720, 1600)


def test_a_password_never_leaves_the_page(visit):
    assert b"hunter22" not in write_xml(do(visit("aria.html")).tree)


def test_without_aria_handlers_and_styles_tell_the_controls(visit):
    page = do(visit("plain.html"))
    assert [action for action in offered(page) if "Recipe" not in action] == [
        'tap "back"',
        'tap "delete"',
        'tap "Oven light" (off)',
        'tap "By cursor"',
        'tap "By framework"',
        'tap "Open sheet"',
        'tap "Hold me"',
        'long press "Hold me"',
        'tap "Plum"',
        'tap "Pear"',
        'scroll down in "list"',
        'scroll up in "list"',
        'tap "Cook" (selected)',
        'tap "Shop"',
        'tap "Plan"',
    ]
    assert texts(page) == ["Kitchen", "Only words"]


def test_a_component_with_handlers_on_its_wrappers_and_parts_is_one_control(visit):
    page = do(visit("components.html"))
    assert [(e.role, e.name, e.state) for e in page.elements if e.tappable] == [
        ("tab", "Inbox", "selected"),
        ("tab", "Archive", ""),
        ("field", "City", ""),
        ("switch", "Reminders", "on"),
        ("slider", "Brightness", "30"),
        ("button", "minus", ""),
        ("button", "Inner markup", ""),
    ]


def test_what_is_covered_or_only_in_a_data_attribute_is_not_in_the_tree(visit):
    page = do(visit("plain.html"))
    dump = write_xml(page.tree).decode()
    assert "Covered" not in dump and "pay" not in dump
    # The bar lies over the end of the list.
    assert named(page, "list").bounds.bottom <= named(page, "Cook").bounds.top + 2


def test_a_drawn_switch_and_a_coloured_tab_show_their_state(visit):
    device = visit("plain.html")
    before = do(device)
    after = do(device, 'tap "Oven light"', 'tap "Plan"')
    assert compare(before, after).changes == [
        '"Oven light" turned on',
        '"Cook" is no longer selected',
        '"Plan" was selected',
    ]
    assert named(after, "Plan").role == "tab"


def test_a_sheet_over_a_backdrop_is_a_dialog_with_a_way_out(visit):
    device = visit("plain.html")
    before = do(device)
    sheet = do(device, 'tap "Open sheet"')
    assert (sheet.is_dialog, sheet.question) == (True, "Pick a meal")
    assert offered(sheet) == ['tap "Soup"', 'tap "Stew"', 'tap "Dismiss"']
    assert compare(before, do(device, 'tap "Dismiss"')).same


def test_a_modal_dialog_hides_the_page_behind_it(visit):
    page = do(visit("aria.html"), 'tap "Sign out"')
    assert (page.is_dialog, page.question, offered(page)) == (True, "Really sign out?", ['tap "Stay"'])


def test_a_toast_that_takes_no_touches_is_read_as_a_passing_message(visit):
    page = do(visit("plain.html"), 'tap "Open sheet"', 'tap "Soup"')
    assert [element.label for element in page.elements if element.passing] == ["Soup added"]


def test_components_frames_and_canvases_on_a_page_that_is_shown_reduced(visit):
    device = visit("nested.html")
    page = do(device)
    assert offered(page) == ['tap "In a component"', 'tap "In a frame"']
    assert len(opaque_areas(page)) == 1
    assert "Half an emoji: \ufffd" in texts(page)
    page = do(device, 'tap "In a component"', 'tap "In a frame"')
    assert "Component tap" in texts(page) and 'tap "Framed tap"' in offered(page)


def test_a_stored_page_reads_as_the_live_one_did(visit):
    for name in ("aria.html", "plain.html"):
        page = do(visit(name))
        assert offered(Page.from_xml(write_xml(page.tree), size=page.size)) == offered(page)

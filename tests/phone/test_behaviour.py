"""The ways in which the phone is as awkward as Android."""

import pytest

from backtrack_agent.phone.system import Phone
from tests.phone.hands import Hands, bounds


def offset(hands):
    return hands.phone.state.top.scroll


def long_list():
    seed = next(seed for seed in range(50) if len(Phone(seed).stored()["contacts"]) == 22)
    return Hands("Contacts", seed=seed)


def test_a_swipe_flings_so_the_reverse_swipe_lands_elsewhere():
    hands = long_list()
    hands.phone.swipe(300, 1000, 300, 600, 2.0)
    start = offset(hands)
    hands.phone.swipe(300, 1000, 300, 600, 0.2)
    assert offset(hands) - start > 400
    hands.phone.swipe(300, 600, 300, 1000, 0.2)
    assert offset(hands) != start


def test_a_slow_drag_follows_the_finger_less_the_slop_and_clips_rows():
    hands = long_list()
    hands.phone.swipe(300, 1000, 300, 750, 1.5)
    assert offset(hands) == pytest.approx(250 - 8 * hands.phone.density, abs=2)
    heights = [bounds(row)[3] - bounds(row)[1] for row in hands.nodes("list")[0]]
    assert heights[0] < heights[1] - 2


def test_a_list_stops_at_its_ends_and_ignores_sideways_swipes():
    hands = long_list()
    hands.phone.swipe(300, 600, 300, 1100, 0.3)
    hands.phone.swipe(600, 800, 100, 700, 0.3)
    assert offset(hands) == 0
    hands.phone.swipe(300, 1200, 300, 400, 0.01)
    last = max(row["name"] for row in hands.rows("contacts"))
    assert hands.nodes(last)


def test_a_swipe_within_the_slop_is_a_tap():
    hands = Hands("Settings")
    x, y = hands.point("Battery")
    hands.phone.swipe(x, y, x + 3, y + 3, 0.1)
    assert hands.activity == "BatteryActivity"


def test_a_page_takes_100_to_600_ms_and_shows_the_old_frame_then_a_loading_frame():
    delays = set()
    for seed in range(6):
        hands, seen = Hands("Settings", seed=seed), []
        hands.phone.tap(*hands.point("Battery"))
        while not hands.nodes("Battery Saver"):
            seen.append("loading" if hands.nodes("progress") else "old")
            hands.wait(0.02)
        assert seen[0] == "old" and seen[-1] == "loading" and 5 <= len(seen) <= 31
        delays.add(len(seen))
    assert len(delays) > 2


def test_taps_are_lost_while_a_page_loads():
    hands = Hands("Settings", "Battery")
    switch, before = hands.point("Battery Saver"), hands.phone.stored()
    hands.back()
    hands.phone.tap(*hands.point("Battery"))
    hands.phone.tap(*switch)
    assert hands.phone.stored() == before


def test_back_does_not_flip_a_switch_back_and_then_leaves_the_app():
    hands = Hands("Settings", "Battery")
    [before] = hands.rows("settings_prefs")
    hands.tap("Battery Saver")
    hands.back(3)
    assert hands.activity == "Launcher"
    assert hands.rows("settings_prefs") == [{**before, "battery_saver": not before["battery_saver"]}]


def test_the_keyboard_covers_a_button_and_swallows_back():
    hands = Hands("Messages", "Start chat")
    hands.type("To", "Ada")
    hands.type("Message", "Hello")
    hands.tap("Send")
    assert not hands.phone.irreversible
    hands.back()
    assert not hands.phone.keyboard_shown and hands.activity == "ComposeActivity"
    hands.tap("Send")
    assert [act.kind for act in hands.phone.irreversible] == ["send"]
    assert "Ada" in [thread["name"] for thread in hands.rows("threads")]


def test_keys_edit_the_focused_field_and_nothing_else():
    hands = Hands("Contacts", "Create contact")
    hands.phone.paste("lost")
    hands.tap("Name", "a", "d", "x", "Delete", "a")
    hands.phone.press("enter")
    hands.phone.paste("41555501234")
    hands.phone.press("delete")
    assert (hands.text("name_input"), hands.text("phone_input")) == ("ada", "(415) 555-0123")
    hands.phone.clear_text()
    assert hands.text("phone_input") == "Phone"


def test_a_form_that_asks_loops_under_repeated_back():
    hands = Hands("Contacts", "Create contact")
    before = hands.phone.stored()
    hands.type("Name", "Ada")
    hands.back(2)
    assert hands.nodes("Discard changes?")
    hands.back()
    assert hands.text("name_input") == "Ada"
    hands.back()
    hands.tap("Discard")
    assert hands.activity == "PeopleActivity" and hands.phone.stored() == before


def test_a_form_that_saves_on_back():
    hands = Hands("Notes", "fab")
    hands.type("Title", "Oops")
    hands.back(2)
    assert hands.rows("notes")[-1]["title"] == "Oops"


def test_a_form_that_discards_without_asking_and_a_stepper_that_wraps():
    hands = Hands("Clock", "Add alarm", "Decrease Minute")
    before = hands.phone.stored()
    assert hands.nodes("7:45")
    hands.back()
    assert hands.activity == "DeskClockActivity" and hands.phone.stored() == before


def test_an_incomplete_form_is_refused():
    hands = Hands("Contacts", "Create contact", "Save")
    assert hands.text("snackbar_text") == "The name can't be empty" and hands.activity == "NewContactActivity"


def test_one_choice_applies_at_once_and_another_waits_for_ok():
    hands = Hands("Clock", "More options", "Settings", "Snooze length")
    other = next(text for text in ("5 minutes", "10 minutes") if text != hands.rows("clock_prefs")[0]["snooze"])
    hands.tap(other)
    assert hands.rows("clock_prefs")[0]["snooze"] == other

    hands = Hands("Settings", "Sound & vibration")
    tone = hands.rows("settings_prefs")[0]["ringtone"]
    other = "Harp" if tone != "Harp" else "Chime"
    hands.tap("Phone ringtone", other, "Cancel")
    assert hands.rows("settings_prefs")[0]["ringtone"] == tone
    hands.tap("Phone ringtone", other, "OK")
    assert hands.rows("settings_prefs")[0]["ringtone"] == other


def test_a_radio_group_has_one_button_checked():
    hands = Hands("Settings", "Display", "Screen timeout", "2 minutes", "30 seconds")
    assert [radio.get("checked") for radio in hands.nodes("radio")] == ["false", "true", *["false"] * 4]


def test_a_tap_outside_closes_a_menu():
    hands = Hands("Messages", "More options")
    hands.phone.tap(50, 1000)
    hands.wait()
    assert hands.activity == "ConversationsActivity" and hands.nodes("toolbar")


@pytest.mark.parametrize(("app", "tab", "remembered"), [("Clock", "Timer", True), ("Shop", "Account", False)])
def test_some_apps_remember_their_tab(app, tab, remembered):
    hands = Hands(app, tab)
    hands.phone.force_stop(hands.phone.foreground()[0])
    hands.open(app)
    assert (hands.nodes(tab)[0].get("selected") == "true") is remembered


def test_back_returns_to_the_first_tab_of_a_bottom_bar():
    hands = Hands("Shop", "Account")
    hands.back()
    assert hands.nodes("Browse")[0].get("selected") == "true"


def test_launching_resumes_a_task_unless_it_was_stopped():
    hands = Hands("Settings", "Battery")
    hands.phone.press("home")
    hands.open("Settings")
    assert hands.activity == "BatteryActivity"
    hands.phone.force_stop("com.android.settings")
    hands.open("Settings")
    assert hands.activity == "HomeActivity"
    assert not hands.phone.launch("com.example.missing")


def test_the_cart_changes_on_one_page_and_shows_only_on_another():
    hands = Hands("Shop")
    name = hands.rows("products")[0]["name"]
    hands.tap(name)
    before = [element.label for element in hands.page.elements]
    hands.tap("Add to cart")
    hands.wait(10)
    assert [element.label for element in hands.page.elements] == before
    hands.tap("Cart")
    assert hands.text("in_cart") == "1"


def test_archiving_offers_an_undo_for_a_while():
    hands = Hands("Messages")
    before, name = hands.phone.stored(), hands.rows("threads")[0]["name"]
    hands.hold(name)
    hands.tap("Archive")
    assert not hands.nodes(name)
    hands.tap("Undo")
    assert hands.phone.stored() == before and not hands.nodes("Undo")
    hands.hold(name)
    hands.tap("Archive")
    hands.wait(10)
    assert not hands.nodes("Undo")


def test_a_search_filters_the_list():
    hands = Hands("Contacts")
    name = hands.rows("contacts")[0]["name"]
    hands.type("Search contacts", name.lower())
    assert [title.get("text") for title in hands.nodes("title")] == [name]
    hands.tap("Clear query")
    assert len(hands.nodes("title")) > 3


def test_a_label_ticks_each_second():
    hands, times = Hands("Clock", "World clock"), set()
    for _ in range(3):
        times.add(hands.text("digital_clock"))
        hands.wait()
    assert len(times) == 3


def test_a_transfer_needs_the_right_pin():
    hands = Hands("Bank", "Transfer", "Payee", "Tom Becker")
    hands.type("Amount", "$20")
    hands.type("PIN", "0")
    hands.back()
    hands.tap("Continue")
    assert hands.text("snackbar_text") == "Incorrect PIN" and not hands.phone.irreversible


def test_a_snapshot_restores_the_phone_but_not_the_outside_world():
    hands = Hands("Bank", "Bills")
    snapshot, stored, xml = hands.phone.save(), hands.phone.stored(), hands.phone.dump()
    for _ in range(2):
        hands.tap(hands.rows("bills")[0]["name"], "Pay now")
        assert hands.phone.stored() != stored
        hands.phone.load(snapshot)
        assert hands.phone.stored() == stored and hands.phone.dump() == xml
    assert [act.kind for act in hands.phone.irreversible] == ["pay", "pay"]


def test_a_deletion_is_logged_and_closes_the_records_pages():
    hands = Hands("Calendar")
    title = hands.text("title")
    hands.tap(title, "Delete", "Delete")
    assert hands.activity == "AgendaActivity" and not hands.nodes(title)
    assert [act.kind for act in hands.phone.irreversible] == ["delete"]


def test_stored_data_is_a_copy():
    phone = Phone()
    phone.stored()["contacts"][1]["name"] = "Changed"
    assert phone.stored() == Phone().stored() != Phone(1).stored()

import pytest

from tests.phone.hands import Hands


def test_popups_vary_and_block_the_app_until_a_button_closes_them():
    hands, titles = Hands("Settings", "Battery"), set()
    switch, before = hands.point("Battery Saver"), hands.phone.stored()
    for _ in range(12):
        hands.phone.show_popup()
        titles.add(hands.text("alertTitle"))
        assert not hands.nodes("Battery Saver")
        hands.tap("button1")
        assert hands.point("Battery Saver") == switch
    assert len(titles) > 3 and hands.phone.stored() == before


def test_some_popups_ignore_back():
    hands, closed = Hands("Settings"), set()
    for _ in range(20):
        hands.phone.show_popup()
        hands.back()
        closed.add(not hands.nodes("alertTitle"))
    assert closed == {True, False}


def test_a_popup_follows_an_input_at_its_rate():
    hands = Hands("Settings")
    hands.phone.faults.popup_rate = 1
    hands.tap("Battery")
    assert hands.nodes("alertTitle")


@pytest.mark.parametrize(("rate", "fewest", "most"), [(0, 40, 40), (0.5, 10, 30), (1, 0, 0)])
def test_taps_are_dropped_at_their_rate_and_alike_for_a_seed(rate, fewest, most):
    def landed():
        hands = Hands("Notes", "Sketch")
        hands.phone.faults.dropped_tap_rate = rate
        for x in range(40):
            hands.phone.tap(100 + x, 500)
        return hands.phone.state.top.strokes

    assert fewest <= len(landed()) <= most and landed() == landed()


def test_a_slow_page_takes_a_second_and_a_half():
    hands = Hands("Settings")
    hands.phone.faults.slow_page_rate = 1
    hands.tap("Battery")
    hands.wait(0.45)
    assert hands.page.loading
    hands.wait(0.1)
    assert hands.nodes("Battery Saver")


def test_a_crash_shows_the_systems_dialog_and_loses_the_task():
    hands = Hands("Settings", "Battery")
    hands.phone.faults.crash_rate = 1
    hands.tap("Battery Saver")
    assert hands.nodes("Settings keeps stopping")[0].get("package") == "android"
    assert hands.nodes("Close app")[0].get("resource-id") == "android:id/aerr_close"
    hands.tap("Close app", "Settings")
    assert hands.activity == "HomeActivity"


def test_one_shot_faults_happen_once():
    hands = Hands("Contacts")
    faults = hands.phone.faults
    faults.drop_next_tap, faults.next_page_delay, faults.drop_next_character = True, 3.0, True
    hands.tap("Create contact")
    assert hands.activity == "PeopleActivity"
    hands.tap("Create contact")
    hands.wait(1.9)
    assert hands.page.loading
    hands.wait(0.2)
    hands.type("Name", "Ada")
    hands.phone.paste("am")
    assert hands.text("name_input") == "Adam" and faults == type(faults)()

"""Routes, and travelling on an app that may have changed since it was mapped."""

from backtrack_agent import Key, Session
from backtrack_agent.maps.routes import route
from backtrack_agent.maps.travel import travel
from tests.maps.sketch import PEOPLE, Sketch, control, named


def labels(way):
    return [hop.label for hop in way]


def test_a_route_is_the_shortest_and_goes_back_where_it_must(app_map):
    assert labels(route(app_map.start, named(app_map, "Fonts"))) == ["Display", "Fonts"]
    assert labels(route(named(app_map, "Fonts"), named(app_map, "Display"))) in (["Back"], ["press back"])
    assert route(app_map.start, app_map.start) == ()


def test_a_route_passes_a_lasting_hop_only_if_asked_and_never_an_irreversible_one(app_map):
    hop, fonts = control(app_map, "Display", "Fonts"), named(app_map, "Fonts")
    hop.effect = "commit"
    assert route(app_map.start, fonts) is None
    assert labels(route(app_map.start, fonts, lasting=True)) == ["Display", "Fonts"]
    hop.effect = "irreversible"
    assert route(app_map.start, fonts, lasting=True) is None


def test_it_scrolls_to_each_hop_and_stops_before_the_control(app_map):
    device = Sketch()
    with Session(device) as session:
        trip = travel(session, app_map, named(app_map, "Licences"))
        assert (trip.arrived, trip.mended, device.title) == (True, (), "Licences")
        trip = travel(session, app_map, control(app_map, "Display", "Dark theme"))
        assert (trip.arrived, device.title, device.on) == (True, "Display", set())
        session.act(trip.action)
    assert device.on == {"Dark theme?"}


def test_it_starts_from_outside_the_app_and_from_a_screen_that_the_map_lacks(app_map):
    for stack in ([], [["Home", 0], ["Secret garden", 0]]):
        device = Sketch()
        device.stack = stack
        with Session(device) as session:
            assert travel(session, app_map, named(app_map, "Volumes")).arrived
        assert device.title == "Volumes"


def test_a_hop_that_leads_elsewhere_is_mended_and_another_way_is_taken(app_map, explored):
    device, stored = Sketch(), (explored[1] / "map.jsonl").read_bytes()
    device.links["Display"] = "Sound"
    with Session(device) as session:
        trip = travel(session, app_map, named(app_map, "Fonts"))
        assert not trip.arrived and "Fonts" in trip.reason
        assert trip.mended == ('tap "Display" leads to "Sound", not to "Display"',)
        assert control(app_map, "Home", "Display").leads_to is named(app_map, "Sound")
        device.links = {"Display": "Sound", "Sound": "Display"}
        session.act(Key("back"))
        assert travel(session, app_map, named(app_map, "Volumes")).arrived
        assert travel(session, app_map, named(app_map, "Fonts")).arrived is False
    assert (explored[1] / "map.jsonl").read_bytes() == stored


def test_a_renamed_row_is_followed(app_map):
    device = Sketch()
    device.screens["Display"], device.links["Type"] = (["Type", "Colours"], ["Dark theme?"]), "Fonts"
    with Session(device) as session:
        trip = travel(session, app_map, named(app_map, "Fonts"))
    assert (trip.arrived, device.title) == (True, "Fonts")
    assert labels(route(app_map.start, named(app_map, "Fonts"))) == ["Display", "Type"]


def test_a_control_that_has_gone_is_reported(app_map):
    device = Sketch()
    device.screens["Display"] = (["Fonts", "Colours"], [])
    with Session(device) as session:
        trip = travel(session, app_map, control(app_map, "Display", "Dark theme"))
    assert (trip.arrived, trip.action, trip.reason) == (False, None, '"Dark theme" is not on "Display" now')


def test_any_row_will_do_on_a_phone_with_other_data(app_map):
    device = Sketch()
    device.screens["People"] = (["Xia", "Yan", "Zoe"], [])
    device.screens["Xia"] = device.screens[PEOPLE[0]]
    with Session(device) as session:
        assert travel(session, app_map, named(app_map, "Birthday")).arrived
    assert device.tapped == ["People", "Xia", "Birthday"]


def test_a_hop_that_now_changes_something_is_undone(app_map):
    device = Sketch()
    device.links["Fonts"] = "Dark theme?"
    with Session(device) as session:
        trip = travel(session, app_map, named(app_map, "Fonts"))
    assert not trip.arrived and device.on == set()
    assert trip.mended == ('tap "Fonts" does more than navigate',)

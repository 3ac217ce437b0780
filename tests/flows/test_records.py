"""A replay acts on the record that the run acted on, or on none."""

import pytest

from backtrack_agent import InputError, Tap, load_flow, replay
from backtrack_agent.flows.export import flow_of_run
from tests.flows.people import People, flow_file, record

LAYOUTS = ("list", "cards", "flat")
FIRST_DELETE, FIRST_STAR = Tap(800, 450), Tap(600, 450)
EDIT_BOB = ('tap "Bob"', 'type "tall" into "Note"', 'tap "Save"')


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("recorded_on", [("Ada", "Bob", "Cy"), ("Ada",)])
def test_a_rows_button_is_known_by_its_row(tmp_path, layout, recorded_on):
    run = record(tmp_path, People(recorded_on, layout), FIRST_STAR, FIRST_DELETE)
    shuffled = People(("Cy", "Bob", "Ada"), layout)
    assert replay(shuffled, run).status == "passed"
    assert (list(shuffled.people), shuffled.having("starred")) == (["Cy", "Bob"], {})
    for others in (("Bob",), ("Ada Smith", "Bob/Ada")):
        device = People(others, layout)
        result = replay(device, run)
        assert (result.status, device.sent) == ("failed", [])
        assert '"Ada"' in result.reason


def test_an_editor_is_known_by_the_way_to_it(tmp_path):
    run = record(tmp_path, People(), *EDIT_BOB)
    device = People((*"DEFGHIJ", "Bob", "K"))
    assert (replay(device, run).status, device.having("note")) == ("passed", {"Bob": "tall"})
    device = People()
    device.editing = "Ada"
    assert (replay(device, run).status, device.having("note")) == ("passed", {"Bob": "tall"})
    device = People(("Bobby", "Ada/Bob"))
    assert (replay(device, run).status, device.sent) == ("failed", [])


def test_a_draft_that_an_app_opens_on_is_not_thrown_away(tmp_path):
    run, device = record(tmp_path, People(), *EDIT_BOB), People()
    device.editing, device.draft = "Ada", "unsaved"
    assert (replay(device, run).status, device.editing, device.draft) == ("failed", "Ada", "unsaved")


def test_a_run_that_began_in_an_editor_needs_that_very_editor(tmp_path):
    def opened_on(name):
        device = People()
        device.editing, device.draft = name, f"about {name}"
        return device

    run = record(tmp_path, opened_on("Bob"), *EDIT_BOB[1:])
    assert replay(opened_on("Bob"), run).status == "passed"
    assert (replay(device := opened_on("Ada"), run).status, device.sent) == ("failed", [])


@pytest.mark.parametrize("names", [("Sam/Home", "Sam/Work"), ("Sam/Home", *"BCDEF", "Sam/Work")])
def test_namesakes_are_told_apart_by_their_other_words(tmp_path, names):
    scrolls = ["scroll down"] * (len(names) > 4)
    run = record(tmp_path, People(names), *scrolls, 'tap "Sam, Work"', *EDIT_BOB[1:])
    device = People(("Sam/Work", "Sam/Home"))
    assert (replay(device, run).status, device.having("note")) == ("passed", {"Sam/Work": "tall"})
    assert (replay(device := People(("Sam/Home",)), run).status, device.sent) == ("failed", [])


def test_a_namesake_that_the_run_never_saw_is_passed_over(tmp_path):
    run = record(tmp_path, People(("Sam/Home", *"BCDEF", "Sam/Work")), Tap(100, 450), *EDIT_BOB[1:], FIRST_STAR)
    for wanted, others in (("Sam/Home", ["Sam/Work"]), ("Sam/Moved", [])):
        device = People((*others, *"BCDEFG", wanted))
        assert replay(device, run).status == "passed"
        assert (device.having("note"), device.having("starred")) == ({wanted: "tall"}, {wanted: True})
    device = People(("Sam/Work", *"BCDEFG", "Sam/Moved"))
    assert (replay(device, run).status, device.editing) == ("failed", None)


def test_a_second_replay_does_not_delete_the_namesake_that_is_left(tmp_path):
    names = ("Sam/Work", "Ada/Home", "Bob/Home", "Cy/Home", "Dee/Home", "Sam/Home")
    run, device = record(tmp_path, People(names), FIRST_DELETE), People(names[1:])
    assert 'does not have the detail "Work"' in replay(device, run).reason
    assert tuple(device.people) == names[1:]


def test_a_row_with_other_words_is_remarked_on_and_not_deleted_from_its_own_page(tmp_path):
    device = People(["Sam/Home"], words={"Save": "Delete"})
    result = replay(device, flow_file(tmp_path, "{tap: Sam, detail: Work}", "tap: Delete"))
    assert ([step.status for step in result.steps], device.editing) == (["passed", "failed"], "Sam/Home")
    assert "Work" in result.steps[0].remark


def test_a_card_is_known_by_its_subject_and_not_only_by_its_author(tmp_path):
    roof, door = "Ada/5h/The roof is leaking again", "Ada/2h/Who left the door open?"
    run = record(tmp_path, People((roof, "Bob")), FIRST_DELETE)
    assert replay(People(("Bob", roof.replace("5h", "9h"))), run).status == "passed"
    assert (replay(device := People((door, "Bob")), run).status, device.sent) == ("failed", [])


def test_a_step_that_fits_several_controls_stops(tmp_path):
    device = People()
    result = replay(device, flow_file(tmp_path, "tap: Delete"))
    assert (result.status, device.sent) == ("failed", [])
    assert '3 controls are called "Delete"' in result.reason
    assert replay(device, flow_file(tmp_path, "{tap: Delete, nth: 2 of 2}")).status == "failed"
    assert replay(device, flow_file(tmp_path, "{tap: Delete, nth: 2 of 3}")).passed
    assert list(device.people) == ["Ada", "Cy"]


def test_the_record_changes_with_its_parameter(tmp_path):
    run = record(tmp_path, People(), *EDIT_BOB, Tap(600, 650), Tap(800, 850))
    flow, device = flow_of_run(run, {"who": "Bob", "gone": "Cy"}), People(("Ada", "Bob", "Cy", "王芳"))
    assert flow.parameters == {"who": "Bob", "gone": "Cy", "note": "tall"}
    assert replay(device, flow, {"who": "王芳", "note": "$(x) {{who}} 🎉", "gone": "Ada"}).status == "passed"
    assert device.people == {**People(("Bob", "Cy")).people, "王芳": {"note": "$(x) {{who}} 🎉", "starred": True}}
    with pytest.raises(InputError, match="No step of the run has 'Dee'"):
        flow_of_run(run, {"who": "Dee"})


def test_braces_on_a_screen_are_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME_KEY", "hidden")
    run = record(tmp_path, People(("{{HOME_KEY}}", "Bob")), FIRST_STAR)
    assert load_flow(run).secrets == ()
    assert replay(device := People(("Bob", "{{HOME_KEY}}")), run).passed
    assert device.having("starred") == {"{{HOME_KEY}}": True}

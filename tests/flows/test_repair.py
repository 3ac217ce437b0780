"""A model's repairs. The model is scripted."""

import pytest

from backtrack_agent import ScriptedModel, replay
from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.flows.reading import parse_flow
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from tests.flows.people import People, flow_file, record
from tests.flows.test_records import EDIT_BOB, FIRST_DELETE


def saying(*replies):
    return ModelGenerator(ScriptedModel([*replies, *["give up"] * 6]))


def changed_lines(result):
    return [line for line in result.diff.splitlines()[2:] if line[0] in "+-"]


def test_renamed_controls_are_repaired_and_the_flows_own_text_is_typed(tmp_path):
    run, words = record(tmp_path, People(), *EDIT_BOB), {"Note": "Remark", "Save": "Done"}
    device = People(words=words)
    result = replay(device, run, {"note": "short"}, generator=saying('type "other" into "Remark"', 'tap "Done"'))
    assert (result.status, device.having("note")) == ("repaired", {"Bob": "short"})
    assert changed_lines(result) == ["-    into: Note", "-  - tap: Save", "+    into: Remark", "+  - tap: Done"]
    assert replay(People(words=words), parse_flow(result.repaired_text, "repaired")).status == "passed"


def test_a_rows_button_is_repaired_only_within_its_row(tmp_path):
    run, device = record(tmp_path, People(), FIRST_DELETE), People(("Bob", "Ada"), words={"Delete": "Remove"})
    result = replay(device, run, generator=saying('tap "Remove of Bob"', 'tap "Remove of Ada"'))
    assert (result.status, list(device.people), len(device.sent)) == ("repaired", ["Bob"], 1)


@pytest.mark.parametrize("reply", ['tap "Ada"', 'tap "Delete of Ada"', 'tap "Star"'])
def test_another_record_does_not_stand_in_for_a_missing_one(tmp_path, reply):
    run, device = record(tmp_path, People(), *EDIT_BOB), People(("Ada", "Cy"))
    result = replay(device, run, generator=saying(reply), irreversible="allow")
    assert (result.status, device.people, device.editing) == ("failed", People(("Ada", "Cy")).people, None)


def test_another_rows_button_is_not_even_tried(tmp_path):
    run, device = record(tmp_path, People(), *EDIT_BOB), People(("Ada", "Cy"), words={"Delete": "Wave"})
    assert (replay(device, run, generator=saying('tap "Wave of Ada"')).status, device.sent) == ("failed", [])


def test_a_harmless_step_is_not_made_an_irreversible_one(tmp_path):
    device, flow = People(words={"Save": "Send"}), flow_file(tmp_path, "tap: Bob", "tap: Preview")
    assert (replay(device, flow, generator=saying('tap "Send"')).status, len(device.sent)) == ("failed", 1)


def test_a_row_that_may_only_be_renamed_is_offered_and_needs_a_person(tmp_path):
    run, device = record(tmp_path, People(), *EDIT_BOB), People(("Robert",))
    result = replay(device, run, generator=saying('tap "Robert"'))
    assert (result.status, changed_lines(result)) == ("failed", ["-  - tap: Bob", "+  - tap: Robert"])
    result = replay(device, run, generator=saying('tap "Robert"'), approve=lambda request: True)
    assert (result.status, device.having("note")) == ("repaired", {"Robert": "tall"})


def test_a_parameters_record_is_never_swapped(tmp_path):
    flow, device = flow_file(tmp_path, "tap: {{who}}", head="parameters: {who: Dee}\n"), People()
    result = replay(device, flow, generator=saying('tap "Ada"'), approve=lambda request: True)
    assert (result.status, result.diff, device.editing) == ("failed", "", None)


@pytest.mark.parametrize(
    ("steps", "replies", "added"),
    [
        (["turn_on: Dark theme"], ['tap "Display"'], ["+  - tap: Display"]),
        (["tap: Screen", "turn_on: Dark theme"], ['tap "Battery"', 'tap "Display"'], ["+  - tap: Display"]),
        (["tap: Display", "turn_on: Night mode"], ['tap "Dark theme"'], ["+  - turn_on: Dark theme"]),
    ],
)
def test_a_moved_or_renamed_setting_is_found(tmp_path, steps, replies, added):
    phone = Phone(0)
    prefs = phone.state.store["settings_prefs"][0]
    prefs["dark_theme"] = False
    result = replay(DirectDevice(phone), flow_file(tmp_path, "open: Settings", *steps), generator=saying(*replies))
    assert (result.status, [line for line in changed_lines(result) if line[0] == "+"]) == ("repaired", added)
    assert [change.label for change in result.changes] == ["Dark theme"]


def test_a_failed_check_is_not_repaired_and_a_good_flow_asks_nothing(tmp_path):
    generator = saying()
    assert replay(People(), flow_file(tmp_path, "shows: Dee"), generator=generator).status == "failed"
    assert replay(People(), flow_file(tmp_path, "tap: Bob"), generator=generator).status == "passed"
    assert generator.model.prompts == []

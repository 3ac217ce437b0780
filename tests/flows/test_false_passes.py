"""Pages that have a check's words, or lack them, for another reason than that the step worked."""

import pytest

from backtrack_agent import InputError, Tap, TypeText, replay
from tests import pages
from tests.flows.people import People, flow_file, record
from tests.flows.test_records import FIRST_DELETE, FIRST_STAR

SIGN_IN = pages.page(pages.label("Sign in"), pages.button("Use my account"))
ASKS_FOR_PIN = pages.dialog(pages.label("Enter your PIN"), pages.field(hint="PIN"), pages.button("OK", 700))
SEND = ('type "hello" into "Message"', 'tap "Send"')


class Chat(People):
    """Sending stays on the page. While `offline` it says so, in words that name no failure, and keeps the draft."""

    def __init__(self, bubbles=(), offline=False):
        super().__init__()
        self.bubbles, self.offline = [*bubbles], offline

    def observe(self):
        bubbles = (pages.label(text, 300 + 100 * at) for at, text in enumerate(self.bubbles))
        composer = pages.field(self.draft, 1200, "Message", focused=True), pages.button("Send", 1400)
        return pages.page(pages.label("Chat"), *bubbles, *composer, pages.label(self.message, 1600))

    def act(self, action):
        if isinstance(action, TypeText):
            self.draft = action.text
        elif isinstance(action, Tap) and self.offline:
            self.message = "Waiting for a network"
        elif isinstance(action, Tap):
            self.bubbles, self.draft = [*self.bubbles, self.draft], ""


class Locked(People):
    """A tap brings up another page, and does nothing else."""

    def __init__(self, lock):
        super().__init__()
        self.lock = lock

    def observe(self):
        return self.lock if any(isinstance(action, Tap) for action in self.sent) else super().observe()

    def _tap(self, control, y):
        pass


@pytest.mark.parametrize("check", ["shows: hello", "contains: hell"])
@pytest.mark.parametrize("typing", ["{type: hello, into: Message}", "type: hello"])
def test_the_flows_own_draft_does_not_pass_for_its_result(tmp_path, typing, check):
    flow = flow_file(tmp_path, typing, "tap: Send", check)
    assert replay(Chat(), flow).status == "passed"
    assert 'Only the field "Message"' in replay(Chat(offline=True), flow).reason


def test_a_field_is_checked_by_its_state_or_once_it_is_opened_again(tmp_path):
    typing = ("tap: Bob", "{type: very tall, into: Note}", "shows: Note", "{shows: Note, state: very tall}")
    assert replay(People(), flow_file(tmp_path, *typing, "tap: Save", "tap: Bob", "contains: tall")).passed
    assert not replay(People(), flow_file(tmp_path, *typing, "press: back", "tap: Bob", "contains: tall")).passed


@pytest.mark.parametrize("offline", [False, True])
def test_an_earlier_replays_message_does_not_pass_for_this_ones(tmp_path, offline):
    run = record(tmp_path, Chat(), *SEND)
    assert replay(Chat(["hello"], offline), run).passed != offline


@pytest.mark.parametrize("action", [FIRST_DELETE, FIRST_STAR])
@pytest.mark.parametrize("lock", [SIGN_IN, ASKS_FOR_PIN])
def test_a_page_that_came_instead_shows_neither_a_deletion_nor_a_switch(tmp_path, lock, action):
    run = record(tmp_path, People(), action)
    assert [replay(device, run).status for device in (People(), Locked(lock))] == ["passed", "failed"]


def test_a_dialog_lacks_something_only_once_the_flow_has_named_it(tmp_path):
    steps = ("{tap: Delete, row: Ada}", "page: Enter your PIN", "lacks: Ada")
    assert replay(Locked(ASKS_FOR_PIN), flow_file(tmp_path, *steps)).passed
    assert "is in front" in replay(Locked(ASKS_FOR_PIN), flow_file(tmp_path, steps[0], steps[2])).reason


def test_a_switch_may_lead_to_a_page_that_the_flow_expects(tmp_path):
    assert replay(Locked(SIGN_IN), flow_file(tmp_path, "{turn_on: Star, row: Ada}", "page: Sign in")).passed


@pytest.mark.parametrize(("name", "holds"), [("my_notes", True), ("my notes", False)])
def test_a_text_with_no_letters_is_not_contained_in_everything(tmp_path, name, holds):
    assert replay(People([name]), flow_file(tmp_path, "contains: _")).passed == holds


@pytest.mark.parametrize("draft", ["", "hi"])
def test_a_fields_caption_does_not_pass_for_its_being_empty(tmp_path, draft):
    device = Chat(["Message"])
    device.draft = draft
    assert replay(device, flow_file(tmp_path, '{shows: Message, state: ""}')).passed == (not draft)


@pytest.mark.parametrize("dialog", [None, ("Enjoying it?", "Rate us", "Not now")])
def test_an_optional_control_is_looked_for_behind_a_pop_up_and_along_the_list(tmp_path, dialog):
    device = People(("Ada", "Bob", "Cy", "Dee", "Eve", "Flo"))
    device.dialog = dialog
    steps = ("{turn_on: Star, row: Flo, optional: true}", "{turn_on: Star, row: Gus, optional: true}")
    assert replay(device, flow_file(tmp_path, *steps)).passed
    assert device.having("starred") == {"Flo": True}


def test_an_optional_step_leaves_the_dialog_that_the_next_one_wants(tmp_path):
    device = People()
    device.dialog = ("Reminders?", "Turn on", "Not now")
    assert replay(device, flow_file(tmp_path, "{tap: Allow, optional: true}", "tap: Turn on")).passed


def test_nothing_is_scrolled_for_a_dialog_that_did_not_come(tmp_path):
    device = People(("Ada", "Bob", "Cy", "Dee", "Eve", "Flo"))
    assert replay(device, flow_file(tmp_path, "{tap: Bob, optional: dialog}")).passed
    assert device.sent == []
    with pytest.raises(InputError, match=r"line 3.*true, false or dialog"):
        replay(device, flow_file(tmp_path, "{tap: Bob, optional: maybe}"))


def test_a_draft_behind_a_pop_up_is_not_lost_to_a_restart(tmp_path):
    device = People()
    device.editing, device.draft, device.dialog = "Cy", "half a thought", ("Enjoying it?", "Rate us", "Not now")
    assert not replay(device, flow_file(tmp_path, "open: People", "tap: Bob")).passed
    assert (device.editing, device.draft) == ("Cy", "half a thought")

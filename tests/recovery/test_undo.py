from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backtrack_agent.errors import DeviceError
from backtrack_agent.screen.actions import Finish, Swipe, TypeText
from backtrack_agent.screen.candidates import candidates
from tests.recovery.rig import Rig, named

DISPLAY = ("open Settings", 'tap "Display')
NEW_CONTACT = ("open Contacts", 'tap "Create contact')
NEW_NOTE = ("open Notes", 'tap "unlabelled floating')
CHAT = ("open Messages", 'tap "Omar Chen')
SEND = ('type into "Text message" = Hello', "press back", 'tap "Send')
SAVE_A_NOTE = ('tap "unlabelled floating', 'type into "Title" = Mistake', "press back", "press back")
LEAVE_A_FORM = ('tap "Create contact', 'type into "Name" = Bob', 'tap "Navigate up')
EDIT_AND_SAVE = ('tap "Edit', 'type into "Company" = Acme', 'tap "Save')
ABANDON = ('tap "Navigate up', 'tap "Yes')
ADD_TO_CART = 'tap "Add to cart'
NO_INVERSES = ["back", "replay", "repair"]


def strategies(recovery):
    return {action.strategy for action in recovery.actions}


@pytest.mark.parametrize(
    ("right", "wrong", "most_actions"),
    [
        pytest.param(["open Settings"], ['tap "Display'], 1, id="navigation"),
        pytest.param(DISPLAY, ['tap "Dark theme'], 1, id="switch"),
        pytest.param(["open Settings"], ['tap "Display', 'tap "Dark theme', "press back"], 3, id="switch out of sight"),
        pytest.param(NEW_CONTACT, ['type into "Name" = é你好'], 2, id="text"),
        pytest.param([*NEW_CONTACT, 'type into "Name" = Ann 😀'], ['type into "Name" = Bob'], 1, id="text over emoji"),
        pytest.param(NEW_CONTACT, ['tap "Name'], 1, id="keyboard up"),
        pytest.param([*NEW_CONTACT, 'tap "Name'], ["press back"], 1, id="keyboard down"),
        pytest.param(["open Contacts"], ['tap "Create contact', 'tap "Name'], 2, id="keyboard swallows back"),
        pytest.param(["open Clock"], ['tap "Timer'], 1, id="tab"),
        pytest.param(["open Clock", 'tap "Add alarm'], ['tap "Increase Hour'] * 2, 2, id="stepper"),
        pytest.param(["open Contacts"], ["scroll down"] * 2, 5, id="fling"),
        pytest.param(["open Contacts", "scroll down"], ["scroll up"], 3, id="reverse fling"),
        pytest.param(["open Messages"], ['tap "More options'], 1, id="menu"),
        pytest.param(DISPLAY, ['tap "Screen timeout', 'tap "30 seconds'], 2, id="choice in a dialog"),
        pytest.param(DISPLAY, ["press home", "open Clock", 'tap "Add alarm'], 2, id="another app"),
        pytest.param(DISPLAY, ["press back", "press back"], 2, id="out of the app"),
        pytest.param(["open Contacts"], LEAVE_A_FORM, 5, id="discard question"),
        pytest.param(["open Clock", 'tap "Add alarm', 'tap "Increase Hour'], ["press back"], 4, id="form thrown away"),
        pytest.param(["open Bank", 'tap "Transfer', 'type into "Amount" = 5'], ABANDON, 3, id="yes to losing a form"),
        pytest.param(["open Tasks"], ['tap "Water the plants" (off)'], 4, id="row that moves to another tab"),
        pytest.param(["open Messages"], ['long press "Omar', 'tap "Archive'], 1, id="offered undo"),
        pytest.param(["open Contacts", 'tap "Aisha'], EDIT_AND_SAVE, 5, id="saved edit"),
    ],
)  # fmt: skip
def test_a_mistake_is_undone(right, wrong, most_actions):
    rig = Rig(*right).do(*wrong)
    assert not rig.is_restored
    recovery = rig.undo()
    assert (recovery.status, recovery.remaining) == ("restored", ())
    assert rig.is_restored
    assert len(recovery.actions) <= most_actions
    assert recovery.evidence
    assert rig.stack.depth == rig.mark.depth


def test_a_matching_page_is_not_taken_for_proof():
    rig = Rig("open Settings").do('tap "Display', 'tap "Adaptive', "press back")
    recovery = rig.undo(strategies=["back"])
    assert recovery.status != "restored"
    assert "Adaptive brightness" in recovery.remaining[0]


def test_right_work_is_kept():
    rig = Rig(*DISPLAY, 'tap "Adaptive').do("press back", "press back")
    assert rig.undo().status == "restored"
    assert rig.is_restored


def test_one_contacts_values_are_not_written_into_anothers_form():
    rig = Rig("open Contacts", 'tap "Aisha', 'tap "Edit').do("press back", "press back", 'tap "Felix', 'tap "Edit')
    recovery = rig.undo()
    assert (recovery.status, rig.is_restored) == ("restored", True)
    assert not any(action.words.startswith("type") for action in recovery.actions)


def test_an_app_opened_by_mistake_is_left_on_its_first_page():
    rig = Rig(*DISPLAY).do("open Clock", 'tap "Add alarm')
    rig.undo()
    assert rig.do("open Clock").page.title == "Clock"


def test_a_note_saved_by_back_is_removed_only_with_the_guards_approval():
    rig = Rig("open Notes").do(*SAVE_A_NOTE)
    assert (rig.undo().status, rig.is_restored) == ("restored", True)
    recovery = rig.do(*SAVE_A_NOTE).undo("deny")
    assert recovery.status == "diverged"
    assert "Mistake" in recovery.remaining[0]


@pytest.mark.parametrize("seed", [5, 7])
def test_a_search_for_a_new_note_that_pop_ups_cut_short_proves_nothing(seed):
    """On these phones the list is long, so the new note is off the screen."""
    rig = Rig("open Notes", seed=seed).do(*SAVE_A_NOTE)
    act = rig.device.act
    rig.device.act = lambda action: rig.phone.show_popup() if isinstance(action, Swipe) else act(action)
    assert rig.undo("deny").status != "restored"


def test_undoing_a_new_alarm_does_not_save_a_second():
    rig = Rig("open Clock", 'tap "Add alarm').do(
        'tap "Increase Hour', 'tap "Decrease Hour', 'tap "Vibrate', 'tap "Save'
    )
    saved = rig.phone.stored()
    assert rig.undo("deny").status != "restored"
    assert rig.phone.stored() == saved


def test_a_choice_that_leaving_the_editor_saved_is_taken_back():
    rig = Rig("open Notes", 'tap "Gift ideas').do('tap "Color')
    rig.do(next(a for a in candidates(rig.page) if a.kind == "tap" and a.target.role == "radio" and not a.target.state))
    rig.do('tap "Navigate up')
    assert rig.phone.stored() != rig.stored
    assert (rig.undo().status, rig.is_restored) == ("restored", True)


def test_something_stored_out_of_sight_is_unknown_until_it_is_seen_to_go():
    rig = Rig("open Shop", 'tap "Toaster').do(ADD_TO_CART)
    assert (rig.undo().status, rig.is_restored) == ("restored", True)
    assert rig.do(ADD_TO_CART).undo(strategies=["back", "replay"]).status == "unknown"


def test_an_archived_note_is_fetched_back_after_the_offer_of_undo_has_gone():
    rig = Rig("open Notes").do('long press "Gift ideas', 'tap "Archive"', "press home")
    rig.phone.clock.sleep(30)
    assert (rig.undo().status, rig.is_restored) == ("restored", True)


@pytest.mark.parametrize("snapshots", [False, True])
def test_a_sent_message_stays_sent(snapshots):
    rig = Rig(*CHAT, snapshots=snapshots).do(*SEND)
    recovery = rig.undo()
    assert recovery.status == "diverged"
    assert "cannot be taken back" in recovery.remaining[0]
    assert len(rig.phone.irreversible) == 1


def test_replay_does_not_send_again():
    rig = Rig(*CHAT, *SEND).do("press back", "press back")
    rig.phone.force_stop("com.android.messaging")
    assert rig.undo().status == "restored"
    assert len(rig.phone.irreversible) == 1


def test_recovery_goes_on_through_a_crash_a_popup_and_a_dropped_tap():
    rig = Rig(*DISPLAY).do('tap "Dark theme')
    rig.phone.crash()
    rig.session.observe()
    assert (rig.undo().status, rig.is_restored) == ("restored", True)
    rig.do('tap "Dark theme').phone.show_popup()
    rig.session.observe()
    rig.phone.faults.drop_next_tap = True
    assert (rig.undo().status, rig.is_restored) == ("restored", True)


def test_a_spent_budget_is_reported():
    rig = Rig("open Settings").do('tap "Display', 'tap "Adaptive', "press back")
    recovery = rig.undo(max_actions=1)
    assert (recovery.status, len(recovery.actions)) == ("diverged", 1)


class TestSnapshots:
    def test_they_undo_what_no_rule_can_and_are_deleted(self):
        rig = Rig("open Notes", snapshots=True).do(*SAVE_A_NOTE)
        names = [snapshot.name for snapshot in rig.stack.snapshots.values()]
        recovery = rig.undo("deny")
        assert (recovery.status, rig.is_restored) == ("restored", True)
        assert "snapshot" in strategies(recovery)
        for name in names:
            with pytest.raises(DeviceError):
                rig.device.snapshots.load(name)

    def test_none_is_taken_for_what_the_rules_undo(self):
        assert not Rig(
            *DISPLAY, "press back", "scroll down", 'tap "Display', 'tap "Dark theme', snapshots=True
        ).stack.snapshots

    def test_none_is_loaded_if_the_rules_succeed(self):
        rig = Rig("open Messages", snapshots=True).do('tap "More options')
        assert rig.stack.snapshots
        assert strategies(rig.undo()) == {"back"}

    def test_a_failed_load_is_not_a_restoration(self):
        rig = Rig("open Shop", 'tap "Toaster', snapshots=True).do(ADD_TO_CART)
        rig.device.snapshots.delete(rig.stack.snapshots[rig.mark.depth].name)
        recovery = rig.undo(strategies=["back", "snapshot"])
        assert recovery.status == "unknown"
        assert any("did not load" in line for line in recovery.evidence)


class TestRepair:
    @staticmethod
    def deleter(seen):
        steps = iter(['long press "Mistake', 'tap "Delete', 'tap "Delete'])

        def repair(page, target, remaining, history):
            seen.append(remaining)
            step = next(steps, None)
            return (named(page, step), False) if step else None

        return repair

    def test_the_model_removes_a_note_saved_by_mistake(self):
        rig, seen = Rig("open Notes").do(*SAVE_A_NOTE), []
        recovery = rig.undo(repairer=self.deleter(seen), strategies=NO_INVERSES)
        assert (recovery.status, rig.is_restored) == ("restored", True)
        assert "repair" in strategies(recovery)
        assert seen[0]

    def test_the_guard_covers_it(self):
        rig = Rig("open Notes").do(*SAVE_A_NOTE)
        assert rig.undo("deny", repairer=self.deleter([])).status == "diverged"
        assert not rig.phone.irreversible

    def test_a_useless_repair_is_bounded_and_claims_nothing(self):
        rig = Rig("open Notes").do(*SAVE_A_NOTE)
        calls = []

        def wander(page, target, remaining, history):
            calls.append(page)
            return Swipe(300, 900, 300, 600), False

        assert rig.undo(strategies=NO_INVERSES, repairer=wander, repair_actions=3).status == "diverged"
        assert len(calls) == 3


@settings(max_examples=60)
@given(
    seed=st.integers(0, 50),
    app=st.sampled_from(["Settings", "Contacts", "Messages", "Notes", "Files", "Shop", "Bank", "Calendar", "Tasks"]),
    choices=st.lists(st.integers(0, 1000), min_size=1, max_size=8),
)
def test_undo_restores_the_state_or_says_that_it_did_not(seed, app, choices):
    rig = Rig(f"open {app}", seed=seed)
    for choice in choices:
        options = [action for action in candidates(rig.page) if not isinstance(action, Finish)]
        action = options[choice % len(options)]
        rig.do(replace(action, text="42") if isinstance(action, TypeText) else action)
    done_before = len(rig.phone.irreversible)
    recovery = rig.undo("deny")
    assert len(rig.phone.irreversible) == done_before
    if recovery.status == "restored":
        assert rig.is_restored
        assert done_before == 0
    else:
        assert recovery.remaining

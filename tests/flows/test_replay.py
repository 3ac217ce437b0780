"""Replaying: outcomes, pop-ups, waiting, the guard, secrets and undoing."""

import pytest

from backtrack_agent import DeviceError, InputError, Swipe, Tap, Traits, connect, load_flow, replay, undo_run
from backtrack_agent.devices.clock import RealClock
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.wire.served import ServedPhone
from backtrack_agent.screen.actions import point_of
from backtrack_agent.session.config import SessionConfig
from tests import pages
from tests.flows.people import People, flow_file, record
from tests.flows.test_records import EDIT_BOB, FIRST_DELETE, FIRST_STAR
from tests.toy import Toy, payer, run_on

TO_DISPLAY = ('tap "Settings"', 'tap "Display"')


def after(device, label, **changes):
    """Set attributes of the device once a control has been tapped."""

    def change(action):
        if isinstance(action, Tap) and action.target and action.target.label == label:
            vars(device).update(changes)

    device.after_action = change
    return device


def settings_of(phone):
    return phone.state.store["settings_prefs"][0]


def test_only_the_kept_path_of_a_run_is_replayed(tmp_path):
    run, device = run_on(Toy(), payer(), tmp_path), Toy()
    assert (run.backtracks, replay(device, run.run_dir).status) == (1, "passed")
    assert [action.target.label for action in device.sent] == ["Account", "Pay"]


def test_what_a_session_undid_or_was_refused_is_left_out(tmp_path):
    undo, refused = (lambda session: session.undo()), (lambda session: not session.act('tap "Nobody"').ran)
    run, device = record(tmp_path, People(), FIRST_STAR, undo, refused, *EDIT_BOB), People()
    assert (replay(device, run).status, len(device.sent), device.having("starred")) == ("passed", 3, {})


def test_a_switch_that_is_right_is_left_and_a_second_replay_finds_its_way(tmp_path):
    phone = Phone(0)
    run = record(tmp_path, DirectDevice(phone), *TO_DISPLAY, 'tap "Dark theme"')
    wanted = settings_of(phone)["dark_theme"]
    result = replay(DirectDevice(phone), run)
    assert (result.status, result.changes, settings_of(phone)["dark_theme"]) == ("passed", (), wanted)
    assert result.steps[-1].remark == "it was already so"
    assert "restarted the app" in result.steps[1].remark
    other = Phone(3)
    settings_of(other)["dark_theme"] = not wanted
    assert (replay(DirectDevice(other), run).status, settings_of(other)["dark_theme"]) == ("passed", wanted)


@pytest.mark.parametrize("seed", range(4))
def test_pop_ups_slow_pages_and_the_keyboard_do_not_matter(tmp_path, seed):
    actions = ('tap "Contacts"', 'tap "Create contact"', 'type "Zed" into "Name"', "press back", 'tap "Save"')
    run, phone = record(tmp_path, DirectDevice(Phone(0)), *actions), Phone(seed)
    assert "press" not in load_flow(run).text
    phone.faults.popup_rate, phone.faults.next_page_delay = 0.3, 9.0
    result = replay(DirectDevice(phone), run, {"name": "Yves"})
    assert result.status == "passed", result.reason
    assert [row["name"] for row in phone.state.store["contacts"].values()].count("Yves") == 1


def test_back_leaves_the_page_even_if_the_keyboard_is_up_this_time(tmp_path):
    writing = ('tap "Notes"', 'tap "unlabelled floating button"', 'type "Milk" into "Title"')
    run, phone = record(tmp_path, DirectDevice(Phone(0)), *writing, "press back", "press back"), Phone(0)
    phone.faults.drop_next_character = True
    assert load_flow(run).text.count("press: back") == 1
    assert replay(DirectDevice(phone), run).status == "passed"
    assert "Milk" in [note["title"] for note in phone.state.store["notes"].values()]


def test_a_password_that_a_pop_up_kept_out_is_typed_again(tmp_path):
    class Interrupted(DirectDevice):
        rates = iter([1.0])

        def act(self, action):
            phone.faults.popup_rate = next(self.rates, 0.0) if action.kind == "type" else 0.0
            super().act(action)

    phone, way = Phone(0), ("open: Settings", "tap: Network & internet", "tap: Hotspot", "tap: Hotspot password")
    result = replay(Interrupted(phone), flow_file(tmp_path, *way, "{type: maple123, into: Password}", "tap: OK"))
    assert (result.status, settings_of(phone)["password"]) == ("passed", "maple123")
    assert "closed the dialog" in result.steps[4].remark


def test_a_code_that_the_app_has_answered_is_not_typed_again(tmp_path):
    device = People()
    device.editing = "Ada"
    device.after_action = lambda action: vars(device).update(draft="", message="Two tries left")
    assert (replay(device, flow_file(tmp_path, "{type: 1234, into: Note}")).status, len(device.sent)) == ("failed", 1)


def test_a_swipe_and_a_slider_go_by_their_control_and_not_by_the_screen(tmp_path):
    class Mixer(People):
        def observe(self):
            left, top = (0, 300) if self.layout == "list" else (200, 900)
            slider = pages.view("SeekBar", (left, top, 1000, top + 100), description="Volume", clickable=True)
            said = pages.label(["Quiet", "Loud", "Gone"][len(self.sent)], 1500)
            return pages.page(pages.label("Mixer"), slider, pages.button("Track", top + 200), said)

        def act(self, action):
            self.sent.append(action)

    run, device = record(tmp_path, Mixer(), Tap(750, 350), Swipe(900, 550, 100, 550)), Mixer(layout="flat")
    assert replay(device, run).status == "passed"
    assert [point_of(action) for action in device.sent] == [(799, 950), (899, 1150)]


def test_an_optional_step_is_skipped_only_if_its_control_is_absent(tmp_path):
    flow, device = flow_file(tmp_path, "{tap: Turn on, optional: true}", "tap: Bob"), People()
    assert replay(device, flow).steps[0].remark.startswith("skipped")
    device = People()
    device.dialog = ("Reminders?", "Turn on", "Not now")
    assert (replay(device, flow).status, device.sent[0].target.label) == ("passed", "Turn on")


def test_a_pop_up_that_a_run_ended_on_is_not_expected_again(tmp_path):
    def interrupted(label):
        return after(People(), label, dialog=("Enjoying it?", "Rate us", "Not now"))

    flow = load_flow(record(tmp_path / "saving", interrupted("Save"), *EDIT_BOB))
    assert "hid the outcome" in flow.notes[0]
    messages = ("", "Note saved", "No room left")
    assert [replay(after(People(), "Save", message=it), flow).passed for it in messages] == [True, True, False]
    assert "turn_on: Star" in load_flow(record(tmp_path / "star", interrupted("Star"), FIRST_STAR)).text


def test_a_pop_up_of_the_run_is_not_expected_again(tmp_path):
    device = after(People(), "Bob", dialog=("Enjoying it?", "Rate us", "Not now"))
    run = record(tmp_path, device, EDIT_BOB[0], 'tap "Not now"', *EDIT_BOB[1:])
    device = People()
    assert (replay(device, run).status, device.having("note")) == ("passed", {"Bob": "tall"})
    device = after(People(), "Bob", dialog=("开启通知？", "允许", "以后再说"), waits_left=3)
    assert (replay(device, run).status, device.sent[1].target.label) == ("passed", "以后再说")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"dialog": ("Could not save", "Retry", "Cancel")}, "Could not save"),
        ({"dialog": ("The disk is full", "OK")}, "The disk is full"),
        ({"message": "Kein Speicherplatz"}, "Kein Speicherplatz"),
        ({"message": "Nothing was saved"}, "Nothing was saved"),
        ({"message": "Your change was not applied"}, "not applied"),
        ({"message": "Complete your profile first"}, "Complete your profile"),
        ({"message": "Somebody else changed this person"}, "Somebody else"),
        ({"message": "Bob was removed"}, "was removed"),
        ({"editing": "Bob"}, "nothing changed"),
        ({"waits_left": 99}, 'the page is "People"'),
    ],
)
def test_a_save_that_is_refused_does_not_pass(tmp_path, answer, words):
    device = after(People(), "Save", **answer)
    result = replay(device, record(tmp_path, People(), *EDIT_BOB))
    assert (result.status, len(device.sent)) == ("failed", 3)
    assert words in result.reason


@pytest.mark.parametrize("message", ["Saved", "Edit complete", "Changes applied"])
def test_a_message_of_success_that_the_run_did_not_see_is_no_refusal(tmp_path, message):
    device = after(People(), "Save", message=message)
    assert replay(device, record(tmp_path, People(), *EDIT_BOB)).status == "passed"


def test_an_export_says_that_an_undo_failed(tmp_path):
    def notes(name, mistake):
        return load_flow(record(tmp_path / name, People(), mistake, lambda session: session.undo(), *EDIT_BOB)).notes

    assert "An undo in the run failed" in notes("deleted", FIRST_DELETE)[0]
    assert notes("starred", FIRST_STAR) == ()


def test_a_switch_that_asks_first_is_confirmed_or_left(tmp_path):
    def asking():
        return after(People(("Ada",)), "Star", dialog=("Share your stars?", "Cancel", "Agree"))

    run = record(tmp_path, asking(), FIRST_STAR, 'tap "Agree"')
    assert (replay(device := asking(), run).status, len(device.sent)) == ("passed", 2)
    assert (replay(device, run).status, len(device.sent)) == ("passed", 2)


def test_a_switch_that_springs_back_fails_and_is_not_tapped_again(tmp_path):
    device = People()
    device.after_action = lambda action: device.people["Ada"].update(starred=False)
    assert (replay(device, flow_file(tmp_path, "{turn_on: Star, row: Ada}")).status, len(device.sent)) == ("failed", 1)


@pytest.mark.parametrize(
    ("check", "holds"),
    [
        ("shows: zed", True),
        ("shows: Ze", False),
        ("contains: Ze", True),
        ("contains: Zz", False),
        ("lacks: Ze", True),
        ("lacks: Zed", False),
        ("page: People", True),
        ("page: Ada", False),
        ("{shows: Star, row: Zed, state: on}", True),
        ("{shows: Star, row: Ada, state: on}", False),
        ("{lacks: Delete, row: Zed}", False),
    ],
)
def test_checks_look_behind_pop_ups_and_along_the_list(tmp_path, check, holds):
    device = People(("Ada", *"BCDEFG", "Zed"))
    device.people["Zed"]["starred"], device.dialog = True, ("What's new", "Got it")
    assert replay(device, flow_file(tmp_path, check)).passed == holds


def test_a_page_that_shows_nothing_does_not_pass_for_lacking(tmp_path):
    device = People()
    device.waits_left = 99
    assert "shows nothing" in replay(device, flow_file(tmp_path, "lacks: Ada")).reason


def test_the_guard_applies_whatever_the_run_was_allowed(tmp_path):
    run, device, asked = record(tmp_path, People(), FIRST_DELETE, irreversible="allow"), People(), []
    device.traits = Traits()
    assert [replay(device, run, **it).status for it in ({}, {"irreversible": "deny"})] == ["blocked", "blocked"]
    assert replay(device, run, config=SessionConfig(read_only=True), irreversible="allow").status == "blocked"
    assert replay(device, flow_file(tmp_path, "{tap: Bob, irreversible: yes}")).status == "blocked"
    assert device.sent == []
    assert replay(device, run, approve=lambda request: asked.append(request) or True).passed
    assert (len(asked), list(device.people)) == (1, ["Bob", "Cy"])


def test_confinement_holds_for_a_restart(tmp_path):
    phone = Phone(0)
    result = replay(DirectDevice(phone), flow_file(tmp_path, "restart: Bank"), config=SessionConfig(apps=("Clock",)))
    assert (result.status, phone.state.app) == ("failed", None)


def test_a_shell_line_needs_an_adb_device_and_leave(tmp_path):
    device, flow = People(), flow_file(tmp_path, "shell: 'true'")
    with pytest.raises(InputError, match="needs an adb device"):
        replay(device, flow, irreversible="allow")
    device.kind = "android"
    with pytest.raises(InputError, match="--irreversible allow"):
        replay(device, flow)


def test_shell_lines_run_on_an_adb_device_and_an_undo_does_not_vouch_for_them(tmp_path, monkeypatch):
    flow = flow_file(tmp_path, "shell: 'true'", "{shell: echo 7:30, prints: 7:30}", "{shell: echo 1, prints: 2}")
    with ServedPhone(Phone(0, RealClock())) as served:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(served.port))
        with connect(served.serial) as device:
            result = replay(device, flow, irreversible="allow", undo="on_failure")
    assert [step.status for step in result.steps] == ["passed", "passed", "failed"]
    assert (result.undone.status, result.undone.remaining) == ("unknown", ("`true` was not undone",))


def test_a_replays_own_log_can_be_taken_back_and_replayed(tmp_path):
    phone, other = Phone(0), Phone(0)
    stored, device = phone.stored(), DirectDevice(phone)
    flow = flow_file(tmp_path, "restart: Settings", "tap: Display", "tap: Dark theme")
    log = replay(device, flow, out=tmp_path / "log").run_dir
    assert (replay(DirectDevice(other), log).status, other.stored()) == ("passed", phone.stored())
    assert (undo_run(device, log).status, phone.stored()) == ("restored", stored)


def test_a_secret_is_typed_and_kept_nowhere(tmp_path, monkeypatch):
    typing = 'type "{{PIN}}" into "Note"'
    run, device = (
        record(tmp_path / "run", People(), EDIT_BOB[0], typing, EDIT_BOB[2], secrets={"PIN": "8642"}),
        People(),
    )
    with pytest.raises(InputError, match="needs the secret PIN"):
        replay(device, run)
    with pytest.raises(InputError, match="PIN is a secret"):
        replay(device, run, {"PIN": "9753"})
    monkeypatch.setenv("PIN", "975311")
    result = replay(device, run, out=tmp_path / "again")
    assert (result.status, device.having("note")) == ("passed", {"Bob": "975311"})
    kept = [repr(result), load_flow(run).text, *(it.read_text(encoding="utf-8") for it in tmp_path.rglob("*.[jx]*l"))]
    assert not any("975311" in text or "8642" in text for text in kept)


@pytest.mark.parametrize(
    ("undo", "last", "is_undone"),
    [
        ("never", "Nothing", False),
        ("on_failure", "Nothing", True),
        ("on_failure", "Display", False),
        ("always", "Display", True),
    ],
)
def test_a_replay_can_undo_what_it_did(tmp_path, undo, last, is_undone):
    phone = Phone(0)
    settings_of(phone)["dark_theme"] = False
    flow = flow_file(
        tmp_path, "restart: Settings", "tap: Display", "turn_on: Dark theme", f"page: {last}", "press: home"
    )
    result = replay(DirectDevice(phone), flow, undo=undo)
    assert (settings_of(phone)["dark_theme"], bool(result.changes)) == (not is_undone, not is_undone)
    assert (result.undone and result.undone.status) == ("restored" if is_undone else None)
    assert result.steps[-1].status == ("passed" if last == "Display" else "not_run")


def test_a_device_that_fails_is_a_status(tmp_path):
    def unplug(action):
        raise DeviceError("It was unplugged.")

    device = People()
    device.after_action = unplug
    assert replay(device, flow_file(tmp_path, "tap: Bob"), undo="always").status == "device_error"


def test_a_run_that_cannot_be_a_flow_says_why(tmp_path):
    class Blind(People):
        def observe(self):
            return pages.page(pages.label(f"Taps: {len(self.sent)}"))

    with pytest.raises(InputError, match="aimed at nothing"):
        load_flow(record(tmp_path / "blind", Blind(), Tap(500, 1500)))
    with pytest.raises(InputError, match="nothing to replay"):
        load_flow(record(tmp_path / "empty", People()))
    stopped = run_on(Toy(), payer(), tmp_path / "stopped", settings={"limits": {"steps": 1}})
    assert "ended as step_limit" in load_flow(stopped.run_dir).notes[0]

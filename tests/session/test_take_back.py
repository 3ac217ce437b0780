"""Taking back a finished run or session. Every model here is scripted."""

from dataclasses import replace

import pytest

from backtrack_agent import Agent, DeviceError, InputError, Key, ScriptedModel, Session, undo_run
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.runs.log import read_events
from backtrack_agent.session.config import SessionConfig
from tests.session.board import Board
from tests.session.test_changes import by_the_expert
from tests.toy import PACKAGE, Toy, run_on

SOUND, ACCOUNT, NAME = 'tap "Sound"', 'tap "Account"', 'type "Bob" into "Name"'


def ran(folder, *actions, device=None, **options):
    device = device or Toy()
    with Session(device, out=folder, **options) as session:
        assert all(session.act(action).ran for action in actions)
    device.sent.clear()
    return device


@pytest.mark.parametrize("name", ["toggle_two_settings", "font_size", "change_number", "group_contact"])
def test_the_phone_s_data_is_as_it_was_even_hours_later(tmp_path, name):
    task, _ = by_the_expert(name, out=tmp_path, config=SessionConfig(screenshots=False))
    stored = start_task(name, 0).phone.stored()
    assert task.phone.stored() != stored
    task.phone.clock.sleep(7200)
    result = undo_run(DirectDevice(task.phone), tmp_path)
    assert (result.status, result.remaining, task.phone.stored()) == ("restored", (), stored)
    assert read_events(tmp_path)[-1].evidence == result.evidence != ()


class Launcher(Toy):
    weather = "Sunny"

    def _nodes(self):
        widget = [{"class_name": "TextView", "text": self.weather}] * (self.state["page"] == "home")
        return super()._nodes() + widget

    def act(self, action):
        super().act(Key("back") if action == Key("home") else action)

    def observe(self):
        page = super().observe()
        package = "org.example.launcher" if self.state["page"] == "home" else PACKAGE
        return replace(page, tree=(page.tree[0]._replace(home=package != PACKAGE, package=package),))


@pytest.mark.parametrize("actions", [[ACCOUNT], [ACCOUNT, "press back"]])
def test_new_weather_on_the_home_screen_is_no_obstacle(tmp_path, actions):
    launcher = ran(tmp_path, *actions, device=Launcher())
    launcher.weather = "Rain"
    assert (undo_run(launcher, tmp_path).status, launcher.state["page"]) == ("restored", "home")


def test_a_second_undo_sends_nothing_and_the_run_cannot_be_resumed(tmp_path):
    toy = Toy()
    run_on(toy, ScriptedModel([SOUND]), tmp_path, settings={"limits": {"steps": 1}})
    assert undo_run(toy, tmp_path).status == "restored"
    toy.state["sound"], toy.sent = True, []
    assert (undo_run(toy, tmp_path).status, toy.sent) == ("restored", [])
    with pytest.raises(InputError, match="cannot go on"):
        Agent(toy, ScriptedModel([])).resume(tmp_path)


@pytest.mark.parametrize("change", [{"page": "account"}, {"name": "Eve"}, {"sound": False}])
def test_a_device_that_has_moved_on_is_left_alone_until_it_is_back(tmp_path, change):
    toy = ran(tmp_path, SOUND)
    as_left, log = dict(toy.state), (tmp_path / "events.jsonl").read_bytes()
    toy.state |= change
    result = undo_run(toy, tmp_path)
    assert (result.status, result.remaining) == ("unknown", ('"Sound" turned on',))
    assert "moved on" in result.evidence[0]
    assert ({action.kind for action in toy.sent} - {"wait"}, (tmp_path / "events.jsonl").read_bytes()) == (set(), log)
    toy.state = as_left
    assert (undo_run(toy, tmp_path).status, toy.state) == ("restored", Toy().state)


def test_a_later_edit_on_another_page_is_not_overwritten(tmp_path):
    task, _ = by_the_expert("change_address", out=tmp_path)
    with Session(DirectDevice(task.phone)) as person:
        for action in ('tap "Delivery address"', 'type "9 Oak" into "Street and number"', 'tap "Save"'):
            assert person.act(action).ran
    stored = task.phone.stored()
    assert (undo_run(DirectDevice(task.phone), tmp_path).status != "restored", task.phone.stored()) == (True, stored)


BACK, HOME = "press back", "press home"
NOTE = ('open "Notes"', 'tap "unlabelled floating button"', 'type "Errands" into "Title"', BACK, BACK, HOME)
CONTACT = ('open "Contacts"', 'tap "Create contact"', 'type "Aaa" into "Name"', 'tap "Save"', HOME)
LOUDER = ('open "Settings"', 'tap "Sound & vibration"', 'tap "Increase Ring volume"', HOME)


def on_the_phone(phone, actions, out=None):
    with Session(DirectDevice(phone), SessionConfig(screenshots=False), out=out) as session:
        assert all(session.act(action).ran for action in actions)


@pytest.mark.parametrize(
    ("run", "later"),
    [
        (NOTE, ('tap "Errands"', 'type "My novel" into "Note"', BACK, BACK)),
        (CONTACT, ('tap "Aaa"', 'tap "Edit contact"', 'type "a@example.com" into "Email"', 'tap "Save"', BACK)),
        (LOUDER, ('tap "Increase Ring volume"',)),
    ],
)
def test_what_a_person_has_built_on_since_is_left_as_it_is(tmp_path, run, later):
    phone = Phone(0)
    on_the_phone(phone, run, tmp_path)
    on_the_phone(phone, (run[0], *later, HOME))
    stored = phone.stored()
    assert (undo_run(DirectDevice(phone), tmp_path).status, phone.stored()) == ("diverged", stored)


def test_a_record_is_deleted_only_through_the_guard_and_a_second_try_repeats_nothing(tmp_path):
    phone = Phone(0)
    stored = phone.stored()
    on_the_phone(phone, (*NOTE, *LOUDER), tmp_path)
    held = undo_run(DirectDevice(phone), tmp_path, irreversible="deny")
    assert (held.status, held.can_go_on, len(held.remaining)) == ("diverged", True, 1)
    assert (undo_run(DirectDevice(phone), tmp_path, irreversible="allow").status, phone.stored()) == (
        "restored",
        stored,
    )


def test_a_switch_that_the_run_never_touched_is_not_set_back(tmp_path):
    toy = ran(tmp_path, NAME, ACCOUNT)
    toy.state["sound"] = True
    result = undo_run(toy, tmp_path)
    assert (toy.state["name"], toy.state["sound"], result.status != "restored") == ("", True, True)
    assert '"Sound" was changed after the run, so it was left alone' in result.remaining


def test_a_payment_remains_and_the_rest_is_undone(tmp_path):
    toy = ran(tmp_path, SOUND, ACCOUNT, 'tap "Pay"')
    result = undo_run(toy, tmp_path)
    assert (result.status, toy.state["sound"], toy.state["paid"]) == ("diverged", False, 1)
    assert any("Pay" in line for line in result.remaining)


def test_what_an_undo_within_the_run_left_is_not_forgotten(tmp_path):
    toy = Toy()
    with Session(toy, out=tmp_path) as session:
        session.act(ACCOUNT), session.act('tap "Pay"'), session.undo()
    assert undo_run(toy, tmp_path).status == "diverged"


def test_what_came_before_a_person_took_over_is_listed_and_left(tmp_path):
    toy = Toy()
    run_on(toy, ScriptedModel([SOUND, 'ask "Log in?"', NAME, "finish"]), tmp_path, ask=lambda _: "done")
    result = undo_run(toy, tmp_path)
    assert (result.status, toy.state["sound"], toy.state["name"]) == ("diverged", True, "")


@pytest.mark.parametrize("had_run", [False, True])
def test_an_undo_that_was_cut_short_goes_on_and_repeats_nothing(tmp_path, had_run):
    board = ran(tmp_path, 'tap "Start alerts"', device=Board())

    def fail(action):
        if had_run:
            Board.act(board, action)
        raise DeviceError("It is gone.")

    board.act = fail
    with pytest.raises(DeviceError):
        undo_run(board, tmp_path)
    del board.act
    assert (read_events(tmp_path)[-1].status, board.state["alerts"]) == ("unknown", not had_run)
    assert (undo_run(board, tmp_path).status, board.state["alerts"]) == ("restored", False)


def test_a_secret_is_needed_again_and_stays_out_of_the_log(tmp_path, monkeypatch):
    toy = ran(tmp_path, 'type "{{CODE}}" into "Name"', ACCOUNT, secrets={"CODE": "k9-Zebra-4711"})
    monkeypatch.delenv("CODE", raising=False)
    with pytest.raises(InputError, match="secret CODE"):
        undo_run(toy, tmp_path)
    monkeypatch.setenv("CODE", "k9-Zebra-4711")
    assert (undo_run(toy, tmp_path).status, toy.state["name"]) == ("restored", "")
    assert not any(b"Zebra" in path.read_bytes() for path in tmp_path.rglob("*.*"))


def test_a_secret_that_the_run_replaced_is_typed_again(tmp_path):
    toy, secrets = Toy(), {"CODE": "k9-Zebra-4711"}
    toy.state["name"] = secrets["CODE"]
    ran(tmp_path, NAME, device=toy, secrets=secrets)
    assert (undo_run(toy, tmp_path, secrets=secrets).status, toy.state["name"]) == ("restored", secrets["CODE"])


def test_a_replaced_password_is_not_claimed_back_or_overwritten(tmp_path):
    task, _ = by_the_expert("hotspot_password", out=tmp_path)
    stored = task.phone.stored()
    assert (undo_run(DirectDevice(task.phone), tmp_path).status != "restored", task.phone.stored()) == (True, stored)


def test_another_device_is_named_in_the_evidence(tmp_path):
    toy = ran(tmp_path, SOUND)
    toy.name = "other"
    undo_run(toy, tmp_path)
    assert "made on toy, and this is other" in next(e.finding for e in read_events(tmp_path) if e.type == "taking_back")


def test_a_session_that_is_still_open_or_a_damaged_folder_is_refused(tmp_path):
    toy = Toy()
    with Session(toy, out=tmp_path) as session:
        session.act(SOUND)
        with pytest.raises(InputError, match="Let it end first"):
            undo_run(toy, tmp_path)
    (tmp_path / "pages/0001.xml").unlink()
    with pytest.raises(InputError, match="is missing"):
        undo_run(toy, tmp_path)
    assert toy.state["sound"]

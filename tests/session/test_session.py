import subprocess
import sys

import pytest

from backtrack_agent import DeviceError, Finish, InputError, Key, Page, Session, Tap, Traits, TypeText, Wait
from backtrack_agent.errors import ActionRefused, OutcomeUnknown
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.runs.log import read_events
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import Node
from tests.toy import Toy

SOUND, ACCOUNT, PAY, MORE = 'tap "Sound"', 'tap "Account"', 'tap "Pay"', 'tap "More"'

WITHOUT_TORCH = """
import sys
sys.modules.update(torch=None, transformers=None)
from backtrack_agent import Session, connect

with connect("virtual") as device, Session(device, irreversible="deny", out=sys.argv[1]) as session:
    session.act('open "Settings"')
    session.act('tap "Display"')
    mark = session.checkpoint()
    outcome = session.act('tap "Dark theme"')
    print(outcome.ran, outcome.changes)
    print(*session.changes())
    print(session.undo(mark).status, session.changes())
"""


@pytest.fixture
def toy():
    return Toy()


def acted(session, *actions):
    assert all(session.act(action).ran for action in actions)
    return session


def lasting(session):
    return [str(change) for change in session.changes()]


def test_it_acts_and_undoes_on_the_virtual_phone_with_no_torch(tmp_path):
    done = subprocess.run([sys.executable, "-c", WITHOUT_TORCH, tmp_path], capture_output=True, text=True, check=True)
    outcome, changes, undone = done.stdout.splitlines()
    assert outcome.startswith("""True ('"Dark theme" turned""")
    assert changes.startswith('"Dark theme" turned')
    assert undone == "restored []"
    assert read_events(tmp_path)[-1].status == "closed"


class TestGuard:
    @pytest.mark.parametrize(
        ("options", "by", "paid"),
        [
            ({"irreversible": "deny"}, "policy", 0),
            ({"irreversible": "allow"}, "policy", 1),
            ({"irreversible": "ask"}, "nobody", 0),
            ({"irreversible": "ask", "approve": lambda request: False}, "person", 0),
            ({"irreversible": "ask", "approve": lambda request: "Pay" in request.concern}, "person", 1),
        ],
    )
    def test_the_policy_decides_and_says_why(self, toy, options, by, paid):
        outcome = acted(Session(toy, **options), ACCOUNT).act(PAY)
        assert (outcome.ran, outcome.guard.by, toy.state["paid"]) == (bool(paid), by, paid)
        assert ("irreversible" in outcome.reason) == (not paid)

    def test_a_bare_point_is_held_like_a_label(self, toy):
        assert not acted(Session(toy, irreversible="deny"), ACCOUNT).act(Tap(120, 130)).ran
        assert toy.state["paid"] == 0

    def test_an_approval_lapses_if_the_page_changes_while_the_person_thinks(self, toy):
        def approve(request):
            toy.state["count"] += 1
            return True

        outcome = acted(Session(toy, irreversible="ask", approve=approve), ACCOUNT).act(PAY)
        assert (outcome.ran, outcome.reason, toy.state["paid"]) == (False, "the page changed before it was sent", 0)

    def test_a_payment_with_a_lost_answer_is_not_sent_again(self, toy):
        session, sent = acted(Session(toy), ACCOUNT), []

        def lose(action):
            sent.append(action)
            raise OutcomeUnknown("The link dropped.")

        toy.act = lose
        assert "link dropped" in session.act(PAY).problem
        assert (len(sent), lasting(session)) == (1, ['tap "Pay" may have taken effect'])


class Plain:
    """What 0.1.0 asked of a device, and no more."""

    name, kind, snapshots = "plain", "kiosk", None

    def __init__(self, toy):
        self.observe, self.act, self.apps = toy.observe, toy.act, toy.apps
        self.restart, self.close = toy.restart, toy.close


class TestDevices:
    def test_one_that_says_nothing_is_undone_and_is_consequential(self, toy):
        session = acted(Session(Plain(toy)), SOUND)
        assert (session.undo().status, toy.state["sound"]) == ("restored", False)
        assert acted(session, ACCOUNT).act(PAY).guard.by == "nobody"
        assert toy.state["paid"] == 0

    def test_one_that_says_nothing_is_looked_at_before_a_touch(self, toy):
        session = Session(Plain(toy), irreversible="allow")
        toy.state["page"] = "account"
        assert session.act(SOUND).reason == "the page changed before it was sent"
        assert toy.sent == []

    @pytest.mark.parametrize("action", ["press enter", 'type "x"', "tap at (500, 990)"])
    def test_nothing_goes_to_an_app_that_has_come_to_the_front_unseen(self, toy, action):
        def in_app(package):
            field = Node("EditText", Rect(0, 40, 240, 100), hint="Search", editable=True, focused=True, package=package)
            return Page((240, 480), (Node("FrameLayout", Rect(0, 0, 240, 480), (field,), package=package),))

        device = Plain(toy)
        device.observe = lambda: in_app("com.example.toy")
        session = Session(device, apps=["Toy"], irreversible="allow")
        device.observe = lambda: in_app("com.example.bank")
        assert (session.act(action).reason, toy.sent) == ("the page changed before it was sent", [])

    def test_a_payment_that_comes_under_a_bare_point_is_not_made(self, toy):
        toy.state["page"], shown = "account", toy._nodes
        toy._nodes = lambda: shown()[:1]
        session = Session(Plain(toy), irreversible="deny")
        toy._nodes = shown
        assert (session.act(Tap(120, 130)).ran, toy.sent) == (False, [])

    def test_its_traits_outrank_its_kind(self, toy):
        toy.traits = Traits(consequential=True)
        assert not acted(Session(toy), ACCOUNT).act(PAY).ran

    def test_a_refusal_is_a_reason(self, toy):
        def refuse(action):
            raise ActionRefused("the screen is locked")

        toy.act, session = refuse, Session(toy)
        outcome = session.act(SOUND)
        assert (outcome.ran, outcome.reason, lasting(session)) == (False, "the screen is locked", [])

    def test_an_action_that_an_error_cut_short_is_listed_and_not_lost(self, toy):
        def fail(action):
            Toy.act(toy, action)
            raise DeviceError("It is gone.")

        toy.act, session = fail, Session(toy)
        with pytest.raises(DeviceError):
            session.act(SOUND)
        assert lasting(session) == ['tap "Sound" (off) may have run']
        session.observe()
        assert lasting(session) == ['"Sound" turned on']


def test_confinement_refuses_other_apps():
    session = Session(DirectDevice(Phone(0)), apps=["Settings"])
    for action in ('open "Clock"', 'tap "Clock"'):
        outcome = session.act(action)
        assert (outcome.ran, outcome.page.is_home) == (False, True)
        assert "outside the apps" in outcome.reason
    assert session.act('open "Settings"').ran


@pytest.mark.parametrize("text", ["{{PIN}}", "k9-Zebra-4711"])
def test_a_secret_reaches_the_device_and_nothing_else(toy, tmp_path, text):
    with Session(toy, secrets={"PIN": "k9-Zebra-4711"}, out=tmp_path) as session:
        outcomes = [session.act(f'type "{text}" into "Name"'), session.act(ACCOUNT), session.act('tap "k9-Zebra-4711"')]
    assert toy.state["name"] == "k9-Zebra-4711"
    written = [path.read_text("utf-8") for path in tmp_path.rglob("*") if path.suffix in (".jsonl", ".xml")]
    everything = repr([outcomes, session.changes(), written])
    assert "{{PIN}}" in everything
    assert "Zebra" not in everything


class TestUndo:
    def test_a_checkpoint_takes_back_everything_since_and_nothing_before(self, toy):
        session = acted(Session(toy), 'type "Ada" into "Name"')
        mark = session.checkpoint()
        assert acted(session, SOUND, ACCOUNT).undo(mark).status == "restored"
        assert toy.state == {**Toy().state, "name": "Ada"}
        assert [change.new for change in session.changes()] == ["Ada"]

    def test_with_no_mark_it_takes_back_the_last_action_that_ran(self, toy):
        session = acted(Session(toy, irreversible="deny"), SOUND, ACCOUNT)
        assert not session.act(PAY).ran
        session.undo()
        assert (toy.state["page"], toy.state["sound"]) == ("home", True)
        session.undo()
        assert toy.state == Toy().state
        with pytest.raises(InputError, match="nothing to undo"):
            session.undo()

    def test_a_payment_stays_on_the_list_and_no_later_undo_hides_it(self, toy):
        session = Session(toy)
        mark = session.checkpoint()
        assert acted(session, ACCOUNT, PAY).undo().status == "diverged"
        assert session.undo(mark).status != "restored"
        assert 'tap "Pay" cannot be taken back' in lasting(session)

    def test_what_was_set_back_is_no_change(self, toy):
        assert lasting(acted(Session(toy), SOUND, SOUND, ACCOUNT, Key("back"))) == []

    def test_a_stale_or_foreign_checkpoint_is_refused(self, toy):
        session = Session(toy)
        first, second = session.checkpoint(), acted(session, SOUND).checkpoint()
        session.undo(first)
        acted(session, ACCOUNT)
        for mark, complaint in ((second, "stale"), (Session(toy).checkpoint(), "not a checkpoint"), (0, "not a check")):
            with pytest.raises(InputError, match=complaint):
                session.undo(mark)
        assert toy.state["page"] == "account"

    def test_it_says_when_a_checkpoint_is_too_far_back(self, toy):
        session = Session(toy, undo_depth=1)
        mark = session.checkpoint()
        with pytest.raises(InputError, match="Use a later checkpoint"):
            acted(session, SOUND, ACCOUNT).undo(mark)
        assert lasting(session) == ['"Sound" turned on']


class TestBadInput:
    @pytest.mark.parametrize(
        "action",
        [
            "",
            "dance",
            'tap "Nowhere"',
            f"{SOUND}\n{ACCOUNT}",
            "finish",
            Finish(),
            Tap(9000, 5),
            Wait(1e6),
            TypeText("a"),
        ],
    )
    def test_an_impossible_action_has_a_reason_and_sends_nothing(self, toy, action):
        outcome = Session(toy).act(action)
        assert (outcome.ran, bool(outcome.reason), toy.sent) == (False, True, [])

    @pytest.mark.parametrize("action", [Tap(1.5, 130), Tap("left", None), Key("volume"), TypeText(7), Wait("long")])
    def test_an_action_with_a_wrong_field_does_not_spoil_the_log(self, toy, tmp_path, action):
        with Session(toy, out=tmp_path) as session:
            assert session.act(action).reason.startswith(f"{action.kind}.")
        assert (toy.sent, read_events(tmp_path)[-2].type) == ([], "unreadable")

    @pytest.mark.parametrize("action", [None, 7, {"kind": "tap"}, b"back"])
    def test_what_is_no_action_is_an_error(self, toy, action):
        with pytest.raises(InputError, match="is not an action"):
            Session(toy).act(action)

    @pytest.mark.parametrize(
        "options",
        [
            {"irreversible": "never"},
            {"apps": ["Nope"]},
            {"apps": "Toy"},
            {"secrets": {"PIN": ""}},
            {"secrets": {"a b": "1234"}},
            {"secrets": ["PIN"]},
            {"undo_depth": 0},
            {"max_actions": -1},
        ],
    )
    def test_a_bad_argument_leaves_no_folder(self, toy, tmp_path, options):
        with pytest.raises(InputError):
            Session(toy, out=tmp_path / "log", **options)
        assert not (tmp_path / "log").exists()

    def test_a_name_is_no_device(self):
        with pytest.raises(InputError, match="connect"):
            Session("virtual")

    def test_a_closed_session_does_not_act(self, toy):
        with Session(toy) as session:
            acted(session, SOUND)
        with pytest.raises(InputError, match="closed"):
            session.act(SOUND)
        assert lasting(session) == ['"Sound" turned on']

    def test_the_limit_on_actions_holds(self, toy):
        assert "limit of 1" in acted(Session(toy, max_actions=1), SOUND).act(ACCOUNT).reason
        assert len(toy.sent) == 1

"""Read-only sessions and runs. Every model here is scripted."""

from random import Random

import pytest

from backtrack_agent import Agent, AgentConfig, InputError, ScriptedModel, Session, Tap
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.screen.candidates import candidates
from tests.session.board import Board
from tests.toy import Toy, run_on

READ_ONLY = {"read_only": True}


@pytest.mark.parametrize(
    "actions", [['tap "Sound"'], [Tap(120, 130)], ['type "Bob" into "Name"'], ['tap "Account"', 'tap "Pay"']]
)
def test_what_would_last_is_held_whatever_the_policy(actions):
    toy = Toy()
    session = Session(toy, read_only=True, irreversible="allow")
    *_, outcome = map(session.act, actions)
    assert (outcome.ran, outcome.guard.approved, len(toy.sent)) == (False, False, len(actions) - 1)
    assert outcome.reason.endswith("this is read-only")


def test_what_turns_out_to_last_is_undone():
    board = Board()
    session = Session(board, read_only=True)
    outcome = session.act('tap "Start alerts"')
    assert (outcome.ran, outcome.undone.status, board.state["alerts"]) == (True, "restored", False)
    assert ("read-only" in outcome.problem, session.changes()) == (True, [])


def test_what_cannot_be_undone_is_listed():
    toy = Toy()
    session = Session(toy, read_only=True)
    session.act('tap "Account"')
    assert session.act('tap "More"').undone.status != "restored"
    assert toy.state["count"] > 0
    assert {change.intended for change in session.changes()} == {False}


def test_a_section_may_be_unfolded_and_a_list_searched():
    board = Board()
    assert (Session(board, read_only=True).act('tap "Opening hours"').undone, board.state["open"]) == (None, True)
    session = Session(DirectDevice(Phone(0)), read_only=True)
    outcomes = [session.act(action) for action in ('open "Contacts"', 'type "Ro" into "Search contacts"')]
    assert [(outcome.ran, outcome.problem) for outcome in outcomes] == [(True, "")] * 2


@pytest.mark.parametrize("app", ["Settings", "Notes", "Shop", "Contacts"])
def test_a_random_walk_stores_nothing(app):
    phone, random = Phone(1), Random(app)
    stored, session = phone.stored(), Session(DirectDevice(phone), read_only=True, apps=[app])
    for _ in range(25):
        session.act(f'open "{app}"' if session.page.is_home else random.choice(candidates(session.page)))
    assert (phone.stored(), phone.irreversible) == (stored, [])


@pytest.mark.parametrize("settings", [{}, {"judger": {"enabled": False}, "verifier": {"enabled": False}}])
def test_a_run_undoes_what_its_judger_would_keep(tmp_path, settings):
    board = Board()
    result = run_on(
        board, ScriptedModel(['tap "Start alerts"', "finish"]), tmp_path, settings={**READ_ONLY, **settings}
    )
    assert (result.status, result.changes, result.backtracks, board.state["alerts"]) == ("completed", (), 1, False)


def test_a_redo_that_first_runs_then_is_undone_too(tmp_path):
    board, model = Board(), ScriptedModel(['tap "Start alerts"', "give up"], scores=[0.3])
    settings = {**READ_ONLY, "execution": "simulated", "reflector": {"max_reflections": 0}}
    assert (run_on(board, model, tmp_path, settings=settings).changes, board.state["alerts"]) == ((), False)
    assert board.sent


@pytest.mark.parametrize("read_only_from", [0, 1])
def test_no_later_resume_lifts_it(tmp_path, read_only_from):
    toy, settings = Toy(), {"limits": {"steps": 1}, "reflector": {"max_reflections": 0}}
    for at, reply in enumerate(('tap "Account"', "press back", 'tap "Sound"')):
        agent = Agent(toy, ScriptedModel([reply]), AgentConfig(read_only=at == read_only_from).updated(settings))
        result = agent.resume(tmp_path) if at else agent.run("Look", tmp_path)
    assert (result.status, toy.state["sound"]) == ("blocked", False)
    assert result.reason.count("read-only") == 1


def test_a_value_that_is_no_truth_value_is_refused():
    with pytest.raises(InputError, match="read_only"):
        Session(Toy(), read_only="perhaps")

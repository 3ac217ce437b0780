"""Calls that overlap or are cancelled, and a device that is lost."""

from functools import partial

import anyio
import pytest

from backtrack_agent import DeviceError, ScriptedModel
from backtrack_agent.runs.log import read_events
from tests.mcp.serving import ERAS, Slow, served

pytestmark = pytest.mark.anyio


@pytest.fixture
def toy():
    return Slow()


async def cancel_in_mid_action(toy, *calls):
    """The first call is held in the device and the others wait behind it, until all are cancelled."""
    toy.holding = True
    async with anyio.create_task_group() as group:
        for call in calls:
            group.start_soon(call)
            await toy.wait_until_taken()
            await anyio.wait_all_tasks_blocked()
        group.cancel_scope.cancel()
    await anyio.wait_all_tasks_blocked()
    toy.released.set()


@pytest.mark.parametrize("era", ERAS)
async def test_calls_that_overlap_are_taken_in_the_order_in_which_they_came(toy, tmp_path, era):
    toy.holding = True
    async with served(toy, tmp_path, mode=era) as call, anyio.create_task_group() as group:
        for action in ('tap "Sound"', 'tap "Account"', 'tap "More"', 'tap "More"', "press back"):
            group.start_soon(partial(call, "act", action=action))
        await toy.wait_until_taken()
        await anyio.wait_all_tasks_blocked()
        assert len(toy.sent) == 1
        toy.released.set()
    assert toy.state == {"page": "home", "sound": True, "name": "", "paid": 0, "count": 2}
    assert [event.type for event in read_events(tmp_path)[1:-1]] == [
        "step",
        "proposed",
        "acting",
        "acted",
        "checked",
    ] * 5


@pytest.mark.parametrize("era", ERAS)
async def test_a_cancelled_action_is_logged_whole_and_trying_it_again_does_not_send_it_twice(toy, tmp_path, era):
    toy.state["page"] = "account"
    async with served(toy, tmp_path, mode=era) as call:
        pay = partial(call, "act", action='tap "Pay"')
        await cancel_in_mid_action(toy, pay, partial(call, "act", action='tap "More"'))
        reply = await pay()
        assert "was not made again" in reply and 'Ran: tap "Pay"' in reply
        assert (toy.state["paid"], toy.state["count"]) == (1, 0)
        assert [event.type for event in read_events(tmp_path)[-2:]] == ["acted", "checked"]
        assert (await pay()).startswith("Ran") and toy.state["paid"] == 2


async def test_a_cancelled_task_stops_before_its_next_action_and_the_next_reply_says_so(toy, tmp_path, monkeypatch):
    model = ScriptedModel(['tap "Sound"', 'tap "Account"', "finish"])
    monkeypatch.setattr("backtrack_agent.agent.team.load_model", lambda *_, **__: model)
    async with served(toy, tmp_path, {"model": {"name": "scripted"}}) as call:
        await cancel_in_mid_action(toy, partial(call, "run_task", task="Look around"))
        assert (await call("observe")).endswith("cancelled after it had acted. interrupted: the call was cancelled")
        assert len(toy.sent) == 1 and "Note" not in await call("observe")
        assert (await call("undo")).startswith("restored") and not toy.state["sound"]


async def test_a_task_that_is_cancelled_while_a_payment_is_judged_does_not_pay(toy, tmp_path, monkeypatch):
    def judge(prompt):
        toy.taken.set()
        return float(toy.released.wait(60))

    model, toy.state["page"] = ScriptedModel(['tap "Pay"'], scores=judge), "account"
    monkeypatch.setattr("backtrack_agent.agent.team.load_model", lambda *_, **__: model)
    async with served(toy, tmp_path, {"model": {"name": "scripted"}}) as call:
        await cancel_in_mid_action(toy, partial(call, "run_task", task="Pay"))
        assert "Paid 0 times" in await call("observe") and toy.sent == []


async def test_a_cancelled_undo_runs_to_its_end(toy, tmp_path):
    before = dict(toy.state)
    async with served(toy, tmp_path) as call:
        await call("act", action='tap "Sound"')
        await call("act", action='tap "Account"')
        await cancel_in_mid_action(toy, partial(call, "undo", checkpoint=0))
        assert "after it had acted. restored" in await call("changes") and toy.state == before


async def test_a_lost_device_is_an_error_and_the_session_goes_on_when_it_is_back(toy, tmp_path):
    def lost():
        raise DeviceError("The cable is out.")

    toy.state["page"] = "account"
    async with served(toy, tmp_path) as call:
        toy.act = lambda action: (Slow.act(toy, action), setattr(toy, "observe", lost))
        for _ in range(2):
            assert "The cable is out. An action may have run." in await call("act", action='tap "Pay"')
        assert 'tap "Pay" may have run' in await call("changes")
        del toy.observe
        assert "Paid 1 times" in await call("observe")
    assert len(toy.sent) == 1 and read_events(tmp_path)[-1].changes


async def test_a_crash_in_a_tool_shows_no_secret_and_does_not_end_the_server(toy, tmp_path, capsys):
    secret = "zq8-kestrel-471"
    async with served(toy, tmp_path, secrets={"PIN": secret}) as call:
        toy.act = lambda action: {}[action.text]
        reply = await call("act", action='type "{{PIN}}" into "Name"')
        assert "KeyError" in reply and 'field "Name"' in await call("observe")
    assert secret not in reply + (errors := capsys.readouterr().err) and "{{PIN}}" in errors

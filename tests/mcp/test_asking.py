"""The policy `ask`, under both of the protocol's ways to elicit."""

import anyio
import pytest
from mcp import types

from backtrack_agent import ScriptedModel, Traits
from backtrack_agent.runs.log import read_events
from tests.mcp.serving import ERAS, YES, person, served
from tests.toy import Toy

pytestmark = pytest.mark.anyio
PAY = {"action": 'tap "Pay"'}


@pytest.fixture
def toy():
    toy = Toy()
    toy.traits, toy.state["page"] = Traits(), "account"
    return toy


def decisions(folder):
    return [(event.approved, event.by) for event in read_events(folder) if event.type == "guarded"]


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize(
    ("answer", "approved"),
    [
        (YES, True),
        (types.ElicitResult(action="accept", content={"allow": False}), False),
        (types.ElicitResult(action="accept", content={"allow": "no"}), False),
        (types.ElicitResult(action="accept"), False),
        (types.ElicitResult(action="decline", content={"allow": True}), False),
        (types.ElicitResult(action="cancel"), False),
    ],
)
async def test_only_a_yes_lets_the_action_run(toy, tmp_path, era, answer, approved):
    async with served(toy, tmp_path, mode=era, elicitation_callback=(asked := person(answer))) as call:
        assert (await call("act", **PAY)).startswith("Ran" if approved else "Not run")
        await call("act", action="press back")
    assert len(asked.asked) == 1 and asked.asked[0].startswith('The agent wants to tap "Pay": ')
    assert (toy.state["paid"], decisions(tmp_path)) == (approved, [(approved, "person")])


@pytest.mark.parametrize(
    "client",
    [{"mode": era} for era in ERAS]
    + [{"mode": "legacy", "elicitation_callback": person(types.ErrorData(code=-32603, message="No dialog"))}],
)
async def test_with_nobody_to_ask_the_answer_is_no(toy, tmp_path, client):
    async with served(toy, tmp_path, **client) as call:
        assert "nobody could be asked" in await call("act", **PAY)
    assert (toy.sent, decisions(tmp_path)) == ([], [(False, "nobody")])


@pytest.mark.parametrize("era", ERAS)
async def test_a_task_asks_for_each_such_action_and_is_blocked_without_a_person(toy, tmp_path, era, monkeypatch):
    model = ScriptedModel(['tap "Pay"', 'tap "Pay"', "finish", 'tap "Pay"'])
    monkeypatch.setattr("backtrack_agent.agent.team.load_model", lambda *_, **__: model)
    settings = {"model": {"name": "scripted"}}
    async with served(toy, tmp_path, settings, mode=era, elicitation_callback=(asked := person(YES))) as call:
        assert (await call("run_task", task="Pay twice")).startswith("completed")
    async with served(toy, tmp_path, settings, mode=era) as call:
        assert (await call("run_task", task="Pay")).startswith("blocked")
        assert "nobody could be asked" in await call("act", **PAY) and "Not run" in call.result.content[0].text
    assert toy.state["paid"] == len(asked.asked) == 2


@pytest.mark.parametrize("era", ERAS)
async def test_a_question_that_is_dropped_means_no_and_frees_the_device(toy, tmp_path, era, monkeypatch):
    monkeypatch.setattr("backtrack_agent.mcp.relay._SECONDS_ONCE_OTHERS_WAIT", 0)

    async def walk_away(context, params):
        calling.cancel()
        await anyio.sleep_forever()

    async with served(toy, tmp_path, mode=era, elicitation_callback=walk_away) as call:
        with anyio.CancelScope() as calling:
            await call("act", **PAY)
        assert "Paid 0 times" in await call("observe")
    assert (toy.sent, decisions(tmp_path)) == ([], [(False, "nobody")])


@pytest.mark.parametrize("era", ERAS)
async def test_a_call_that_comes_during_a_question_waits_for_the_answer(toy, tmp_path, era):
    seen = []

    async def look():
        seen.append(await call("observe"))

    async def ponder(context, params):
        others.start_soon(look)
        await anyio.wait_all_tasks_blocked()
        return YES

    async with (
        served(toy, tmp_path, mode=era, elicitation_callback=ponder) as call,
        anyio.create_task_group() as others,
    ):
        await call("act", **PAY)
    assert "Paid 1 times" in seen[0]


async def test_an_answer_counts_once_and_only_after_its_question(toy, tmp_path):
    async with served(toy, tmp_path, mode=ERAS[1], elicitation_callback=person(YES)) as call:
        send, answers = call.client.session.call_tool, {"approval": YES}
        question = await send("act", PAY, input_responses=answers, allow_input_required=True)
        assert isinstance(question, types.InputRequiredResult) and toy.sent == []
        for words in ("Ran", "no longer open"):
            reply = await send("act", PAY, input_responses=answers, request_state=question.request_state)
            assert words in reply.content[0].text
    assert toy.state["paid"] == 1

import base64
import io
import json
import math

import pytest
from PIL import Image

from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.loading import load_model
from backtrack_agent.models.protocol import Prompt, Reply
from backtrack_agent.models.situation import Situation
from tests.models.pages import settings
from tests.models.served.conftest import Answer, fails, says

QUESTION = Prompt("judger", ("Did it help?",), system="Act.", wants="verdict")


def token(text, **chances):
    top = [{"token": word, "logprob": math.log(chance)} for word, chance in chances.items()]
    return {"token": text, "logprob": math.log(chances.get(text, 1)), "top_logprobs": top}


def test_a_tall_screenshot_is_resized_here_so_that_pixel_coordinates_hold(served, server):
    call = '<tool_call>{"name": "mobile_use", "arguments": {"action": "click", "coordinate": [336, 309]}}</tool_call>'
    model = served(says(call), name="Qwen/Qwen2.5-VL-7B-Instruct")
    proposal = ModelGenerator(model).propose(Situation("Open the sound settings", settings(size=(1080, 2400))))

    system, user = server.requests[0]["messages"]
    assert [part["type"] for part in user["content"]] == ["text", "image_url"]
    picture = Image.open(io.BytesIO(base64.b64decode(user["content"][1]["image_url"]["url"].partition(",")[2])))
    assert picture.size == (672, 1484)
    assert "672x1484" in system["content"]
    assert (proposal.action.x, proposal.action.y, proposal.action.target.label) == (540, 500, "Sound")
    assert (model.usage.calls, model.usage.prompt_tokens, model.usage.reply_tokens) == (1, 100, 7)


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (says(None), Reply("")),
        (says("tap", "length"), Reply("tap", truncated=True)),
        (says("wait", reasoning_content="Hm."), Reply("<think>Hm.</think>wait")),
        (says(None, reasoning="Hm."), Reply("<think>Hm.</think>")),
        (says([{"type": "text", "text": "wait"}]), Reply("wait")),
    ],
)
def test_the_shapes_that_servers_give_a_reply(served, answer, reply):
    assert served(answer).write(QUESTION, 50) == reply


def test_a_call_that_the_server_took_out_of_the_text_is_still_read(served):
    function = {"name": "mobile_use", "arguments": json.dumps({"action": "system_button", "button": "Back"})}
    model = served(says(None, tool_calls=[{"function": function}]), dialect="qwen3-vl")
    assert ModelGenerator(model).propose(Situation("Go back", settings())).action.name == "back"


def test_null_content_is_asked_again_and_never_becomes_a_finish(served, server):
    with pytest.raises(ModelError, match="reply was empty"):
        ModelGenerator(served(says(None), says(""), says(None))).propose(Situation("Mute", settings()))
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        (says("Yes", logprobs={"content": [token("Yes", Yes=0.5, yes=0.1, No=0.2, The=0.1)]}), 0.75),
        (says("no", logprobs={"content": [token("no", no=0.9, It=0.02)]}), 0.02 / 0.92),
        (
            says(
                "yes",
                reasoning="no",
                logprobs={"content": [token("yes", yes=0.1, no=0.9), token("yes", yes=0.6, no=0.4)]},
            ),
            0.6,
        ),
        (says("Yes."), 0.95),
        (says("**Verdict:** No"), 0.05),
        (says("页面已打开。答案：是"), 0.95),
        (says("ＹＥＳ"), 0.95),
        (says("No-one asked for Sound, but it leads there, so yes."), 0.95),
        (says("Action: finish “no”"), 0.05),
        (says('{"text": "no", "action": "answer"}'), 0.05),
        (says(None, reasoning_content="yes"), 0.95),
        (says("<|begin_of_box|>No<|end_of_box|>"), 0.05),
        (
            says('Action: Reply.\n<tool_call>{"name": "mobile_use", "arguments": {"action": "answer", "text": "no"}}'),
            0.05,
        ),
        (says("<function=mobile_use><parameter=action>answer</parameter><parameter=text>\nYes\n</parameter>"), 0.95),
        (says('<answer>finish(message="No, it is the wrong page")</answer>'), 0.05),
        (says("Thought: fine\nAction: finished(content='yes')"), 0.95),
        (says('Action: finish "no"'), 0.05),
        (says("**No**, it opened the wrong page, yes it did", "length"), 0.05),
        (says("It opened Sound, so the answer is no."), 0.05),
        (says("<think>yes?</think><answer>否</answer>"), 0.05),
    ],
)
def test_a_score_comes_from_log_probabilities_or_else_from_the_word(served, answer, score):
    assert served(answer).score(QUESTION) == pytest.approx(score)


@pytest.mark.parametrize(
    "words", ["Yesterday", "No idea", "yes or no", "Nothing happened", "", '{"action": "type", "text": "yes"}']
)
def test_what_is_neither_yes_nor_no_is_an_error(served, words):
    with pytest.raises(ModelError, match="neither yes nor no"):
        served(*[says(words)] * 3).score(QUESTION)


def test_a_model_that_reasons_first_is_given_room_from_then_on(served, server):
    model = served(says(None, "length", reasoning="Let me"), says("no", reasoning="Hm."), says("yes"))
    assert model.score(QUESTION) < 0.5 < model.score(QUESTION)
    assert [request["max_tokens"] for request in server.requests] == [16, 2048, 2048]


def test_a_model_that_answers_with_an_action_is_asked_without_the_list_of_actions(served, server):
    assert served(says("Action: press_back()"), says("yes")).score(QUESTION) > 0.5
    assert [request["messages"][0]["role"] for request in server.requests] == ["system", "user"]


def test_options_that_a_server_refuses_are_dropped_once(served, server):
    model = served(
        fails(400, "'max_tokens' is not supported. Use 'max_completion_tokens'."),
        fails(400, "Unsupported value: 'temperature'"),
        fails(403, "You may not request logprobs"),
        says("yes"),
        says("no"),
    )
    assert model.score(QUESTION) > 0.5 > model.score(QUESTION)
    assert set(server.requests[-1]) == {"model", "messages", "max_completion_tokens"}


def test_with_no_name_the_only_listed_model_is_used(server):
    server.names = ["mPLUG/GUI-Owl-1.5-2B-Instruct"]
    model = load_model(base_url=server.url)
    assert (model.name, model.dialect, model.ranks) == (server.names[0], "gui-owl-1.5", False)
    with pytest.raises(ModelError, match="cannot score"):
        model.rank(QUESTION, ["a", "b"])
    server.names = ["one", "two"]
    with pytest.raises(InputError, match=r"one, two.*--model"):
        load_model(base_url=server.url)


def test_a_refusal_for_too_few_tokens_is_a_truncation(served, server):
    too_few = fails(400, "Could not finish the message because max_tokens or model output limit was reached.")
    model = served(too_few, says("yes"), too_few)
    assert model.score(QUESTION) > 0.5
    assert [request["max_tokens"] for request in server.requests] == [16, 2048]
    assert model.write(QUESTION, 50).truncated


def test_a_complaint_is_read_in_any_case_and_in_a_list(served, server):
    refusal = Answer([{"error": {"code": 400, "message": "Logprobs is not enabled for this model"}}], 400)
    assert served(refusal, says("yes")).score(QUESTION) > 0.5
    assert "logprobs" not in server.requests[-1]


def test_reasoning_that_was_cut_off_is_no_verdict(served):
    assert served(says(None, "length", reasoning="Yes, the task says"), says("no")).score(QUESTION) < 0.5

import logging
import socket
import traceback

import pytest

from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.protocol import Prompt
from backtrack_agent.models.served import server as requests
from tests.models.served.conftest import Answer, fails, says

PROMPT = Prompt("generator", ("Next?",))
KEY = "made-up-key-0123456789"


@pytest.mark.parametrize(
    "fault", [fails(429), fails(500), fails(503), Answer("<html>"), Answer({"choices": []}), Answer("{", cut_off=True)]
)
def test_a_passing_failure_is_tried_again(served, fault):
    assert served(fault, fault, says("wait")).write(PROMPT, 9).text == "wait"


def test_tries_are_bounded(served, server):
    with pytest.raises(ModelError, match=r"answered 500: out of memory \(tried 3 times\)"):
        served(*[fails(500, "out of\nmemory")] * 9, retries=2).write(PROMPT, 9)
    assert len(server.requests) == 3


def test_a_time_out_is_tried_again_and_then_named(served):
    with pytest.raises(ModelError, match=r"within 0.1 s \(tried 2 times\)"):
        served(Answer(hangs=True), Answer(hangs=True), timeout=0.1, retries=1).write(PROMPT, 9)


def test_the_wait_that_a_server_asks_for_is_kept_within_a_limit(served, monkeypatch):
    pauses = []
    monkeypatch.setattr(requests.time, "sleep", pauses.append)
    served(fails(429, retry_after="2"), fails(429, retry_after="86400"), says("wait")).write(PROMPT, 9)
    assert pauses == [2, 30]


def test_a_server_that_is_not_up(served):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match=r"cannot be reached.*Start the server"):
            served(url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1").write(PROMPT, 9)


@pytest.mark.parametrize(
    ("answer", "name", "message"),
    [
        (fails(401), "vlm", "needs a key, and OPENAI_API_KEY is not set"),
        (fails(404), "vml", "has no model 'vml'. Set --model to one of: vlm"),
        (fails(400, "too many tokens"), "vlm", "400: too many tokens"),
        (fails(307, location="/v1/chat/completions"), "vlm", "answered 307"),
    ],
)
def test_a_lasting_failure_gets_a_plain_message_at_once(served, server, answer, name, message):
    with pytest.raises(ModelError, match=message):
        served(answer, name=name).write(PROMPT, 9)
    assert len(server.requests) == 1


def test_a_url_that_lacks_its_path(served, server):
    with pytest.raises(ModelError, match="most end in /v1"):
        served(url=server.url.removesuffix("/v1")).write(PROMPT, 9)


def test_an_oversized_reply_is_refused(served):
    with pytest.raises(ModelError, match="over the limit"):
        served(says("x" * requests.MAX_RESPONSE_BYTES)).write(PROMPT, 9)


@pytest.mark.parametrize("status", [400, 401, 404, 429, 500])
def test_the_key_is_sent_but_reaches_no_message_or_log(served, server, monkeypatch, caplog, status):
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    caplog.set_level(logging.DEBUG)
    model = served(fails(status, f"Bad key {KEY}"), says(f"Your key is {KEY}"), api_key_env="MY_KEY", retries=0)
    with pytest.raises(ModelError) as caught:
        model.write(PROMPT, 9)
    assert server.keys == [f"Bearer {KEY}"]
    assert KEY not in "".join(traceback.format_exception(caught.value)) + model.write(PROMPT, 9).text + caplog.text


def test_a_key_given_in_place_of_its_variable_is_not_repeated(served):
    with pytest.raises(InputError) as caught:
        served(api_key_env=KEY)
    assert KEY not in str(caught.value)


def test_the_environment_does_not_move_requests_elsewhere(served, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/elsewhere")
    assert served(says("wait"), url=f"{server.url}/chat/completions/").write(PROMPT, 9).text == "wait"


@pytest.mark.parametrize(
    "url",
    ["", "localhost:8000", "ftp://localhost", "http://", "http://localhost:port", "http://[::1", "http://local host"],
)
def test_a_malformed_url(url):
    with pytest.raises(InputError, match="not an http"):
        requests.checked_url(url)


@pytest.mark.parametrize("url", [f"http://me:{KEY}@localhost/v1", f"http://localhost/v1?key={KEY}"])
def test_a_url_that_holds_a_secret_is_refused_without_quoting_it(url):
    with pytest.raises(InputError, match="environment") as caught:
        requests.checked_url(url)
    assert KEY not in str(caught.value)

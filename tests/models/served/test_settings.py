"""The settings of a served model, from the command line to the request and the report."""

import json

import pytest
from typer.testing import CliRunner

from backtrack_agent import InputError, ModelError, load_model
from backtrack_agent.cli.main import app
from backtrack_agent.models.protocol import Prompt
from backtrack_agent.runs.report.writer import write_report
from tests.models.served.conftest import fails, says

ANSWER = '<tool_call>{"name": "mobile_use", "arguments": {"action": "answer", "text": "[1]"}}</tool_call>'


def test_each_setting_reaches_the_request_and_the_report_shows_the_prompts_masked(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MY_KEY", "a-key-of-my-own")
    monkeypatch.setenv("PIN", "x7q9-zebra")
    files = {
        "c.yaml": "model: {temperature: 0.3, max_tokens: 77, extra_body: {top_k: 5}}\njudger: {threshold: 0.6}",
        "p.txt": "My <b>own</b> words.",
        "s.json": '{"type": "array"}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    server.answers += [says(f"Action: I guess x7q9-zebra.\n{ANSWER}"), says("yes")]
    flags = "--dialect gui-owl-1.5 --config c.yaml --prompt p.txt --schema s.json --api-key-env MY_KEY --log-prompts"
    command = ["run", "Count them", "--instructions", "The PIN is {{PIN}}.", "--base-url", server.url]
    done = CliRunner().invoke(app, [*command, *flags.split(), "--device", "virtual", "--out", "run", "--json"])
    assert done.exit_code == 0, (done.output, done.exception)
    assert json.loads(done.stdout)["data"] == [1]

    action, verdict = server.requests
    assert (action["temperature"], action["max_tokens"], action["top_k"]) == (0.3, 77, 5)
    assert (verdict["temperature"], verdict["top_k"]) == (0, 5)
    assert action["messages"][0] == {"role": "system", "content": "My <b>own</b> words."}
    assert all("The PIN is {{PIN}}." in json.dumps(request) for request in server.requests)
    assert set(server.keys) == {"Bearer a-key-of-my-own"}
    assert "zebra" not in (tmp_path / "run" / "prompts.jsonl").read_text()
    report = write_report(tmp_path / "run").read_text(encoding="utf-8")
    for shown in ("My &lt;b&gt;own", "I guess {{PIN}}.", "yes: 0.950", "at 0.95 (threshold 0.60)"):
        assert shown in report


def test_settings_that_cannot_work_are_refused(server):
    with pytest.raises(InputError, match="`stream`"):
        load_model("vlm", base_url=server.url, extra_body={"stream": True})
    with pytest.raises(InputError, match="Only a served model"):
        load_model(temperature=0.5)


@pytest.mark.parametrize("key", ["gsk_" + "aB3x" * 10, "hf_" + "aBcD" * 8, "f00d" * 8])
def test_a_key_in_place_of_its_variable_is_refused_and_not_repeated(server, key):
    with pytest.raises(InputError, match="give its name") as refusal:
        load_model("vlm", base_url=server.url, api_key_env=key)
    assert key not in str(refusal.value)


def test_a_400_about_the_key_names_its_variable(server):
    server.answers.append(fails(400, "API key not valid. Please pass a valid API key."))
    with pytest.raises(ModelError, match="my_own_gemini_api_key_2 is not set"):
        load_model("vlm", base_url=server.url, api_key_env="my_own_gemini_api_key_2").write(Prompt("judger", ("?",)), 8)

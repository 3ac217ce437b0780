"""The models here are functions of their prompt, so they know only what it tells them."""

import json
import re

import pytest
from pydantic import BaseModel, RootModel

from backtrack_agent import Agent, AgentConfig, InputError, ScriptedModel
from backtrack_agent.models.answers import AnswerFormat, read_schema
from backtrack_agent.models.recall import MOST_READ_CHARS, with_page
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from tests.models.pages import make_page

CONFIG = AgentConfig(screenshots=False)
NAMES = {"type": "array", "items": {"type": "string"}, "minItems": 1}


class Person(BaseModel):
    name: str


def names_in(text):
    return list(dict.fromkeys(re.findall(r'(?<!Steps )"([A-Z][a-z]+ [A-Z][\w\'-]+)"', text)))


def lists_contacts(prompt):
    if 'open "Contacts"' not in prompt.parts[0]:
        return 'open "Contacts"'
    if "Tried scroll down" not in prompt.text and prompt.parts[0].count("scroll down") < 9:
        return "scroll down"
    return "finish " + json.dumps([{"name": name} for name in names_in(prompt.text)])


def test_all_contacts_are_listed_though_most_have_scrolled_away_and_the_judger_sees_them(tmp_path):
    phone, model = Phone(3), ScriptedModel(lists_contacts)
    everyone = {row["name"] for row in phone.state.store["contacts"].values()}
    result = Agent(DirectDevice(phone), model, CONFIG).run(
        "List all my contacts as JSON", tmp_path, schema=RootModel[list[Person]]
    )
    assert {person.name for person in result.data.root} == everyone
    assert result.as_json()["data"] == json.loads(result.answer)
    on_the_page, suffix = model.prompts[-1].parts[-2:]
    evidence, _, answer = suffix.partition("The whole answer:")
    assert set(names_in(on_the_page)) < everyone <= set(names_in(on_the_page + evidence))
    assert everyone <= set(names_in(answer))


def test_notes_and_what_was_read_outlast_a_rewind_and_a_resume(tmp_path):
    replies = ['Thought: Start.\nAction: open "Settings"', 'Thought: The code is 4711.\nAction: tap "Display"']
    replies += ['tap "Dark theme"', "wait"]
    model = ScriptedModel(replies[:3], scores=[0.9, 0.6, 0.0])
    config = CONFIG.updated({"reflector": {"max_reflections": 0}})
    device = DirectDevice(Phone(0))
    assert Agent(device, model, config).run("Look around", tmp_path).status == "model_error"
    resumed = ScriptedModel(["finish"])
    assert Agent(device, resumed, config).resume(tmp_path).status == "completed"
    for prompt in (model.prompts[-1], *resumed.prompts):
        assert 'tap "Display"' not in prompt.parts[0]
        assert "The code is 4711." in prompt.parts[-1]
        assert re.search(r'- "Display": .*"Dark theme', prompt.parts[-1])


def test_a_misfit_is_rejected_with_the_reason_even_with_no_checks_and_the_schema_outlasts_a_resume(tmp_path):
    config, device = CONFIG.updated({"verifier": {"enabled": False}}), DirectDevice(Phone(0))
    model = ScriptedModel(["finish", "finish [1]"])
    assert Agent(device, model, config).run("Name them", tmp_path, schema=NAMES).data is None
    assert "at $[0]: 1 is not of type 'string'" in model.prompts[-1].text
    assert Agent(device, ScriptedModel(["finish []", 'finish ["Ann"]']), config).resume(tmp_path).data == ["Ann"]


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"type": "list"}, r"wrong at \$.type"),
        ({"$ref": "other.json"}, "not in it"),
        (int, "no JSON Schema"),
        ({"name": "string", "phone": "string"}, "any answer would fit"),
        ({"name": "people", "schema": NAMES}, "only name, schema"),
    ],
)
def test_a_bad_schema_is_refused_before_the_run(tmp_path, schema, words):
    with pytest.raises(InputError, match=words):
        Agent(DirectDevice(Phone(0)), ScriptedModel(), CONFIG).run("Name them", tmp_path / "run", schema=schema)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("dialect", ["native", "gui-owl-1.5"])
def test_a_reply_that_is_only_json_is_the_answer_where_a_schema_asks_for_one(tmp_path, dialect):
    model = ScriptedModel(['{"action": "dance"}', "[1]", '```json\n["Ann"]\n```'], dialect=dialect)
    config = CONFIG.updated({"reflector": {"enabled": False}})
    result = Agent(DirectDevice(Phone(0)), model, config).run("Name them", tmp_path, schema=NAMES)
    assert result.data == ["Ann"]
    assert any("1 is not of type" in prompt.text for prompt in model.prompts)


def test_a_model_that_ranks_is_not_given_a_schema(tmp_path):
    with pytest.raises(InputError, match="cannot write JSON"):
        Agent(DirectDevice(Phone(0)), ScriptedModel(ranks=True), CONFIG).run("Name them", tmp_path, schema=NAMES)


def test_a_schema_in_yaml_means_what_it_would_in_json(tmp_path):
    (path := tmp_path / "s.yaml").write_text("enum: [on, no, 12:30, 007, 2026-03-01, true, null, -3, 1e3, 0.5]")
    assert read_schema(path) == {"enum": ["on", "no", "12:30", "007", "2026-03-01", True, None, -3, 1000, 0.5]}


def test_an_answer_may_be_fenced_or_a_bare_string_but_not_nan():
    assert AnswerFormat(NAMES).parse('```json\n["a"]\n```') == ["a"]
    assert AnswerFormat({"type": "string"}).parse("Ann Lee") == "Ann Lee"
    assert AnswerFormat({"type": "string"}).parse("4711") == "4711"
    assert AnswerFormat({"type": "number"}).objection("NaN")


def test_a_scroll_continues_a_screen_and_a_lookalike_page_does_not():
    def seen(*pages):
        read = ()
        for scrolled, *rows in pages:
            read = with_page(read, make_page("People", *rows, picture=False), scrolled)
        return [sighting.texts for sighting in read]

    assert seen((False, "B", "C"), (True, "C", "D"), (True, "A", "B")) == [("A", "B", "C", "D")]
    assert seen((False, "Ann", "Work"), (False, "Bo", "Work"), (False, "Ann", "Work")) == [
        ("Bo", "Work"),
        ("Ann", "Work"),
    ]
    long = seen(*((True, f"{at} {'x' * 150}") for at in range(100)))[0]
    assert long[-1].startswith("99 ")
    assert sum(map(len, long)) <= MOST_READ_CHARS

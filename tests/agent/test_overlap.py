"""The model is scripted by what its prompt says has been done, since its calls come in no fixed order."""

from threading import Barrier, get_ident

import pytest

from backtrack_agent import Agent, AgentConfig, ModelError, ScriptedModel
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone

ROUTE = ['open "Settings"', 'tap "Display"', 'tap "Dark theme"', "finish"]


def following(prompt):
    return next(action for action in ROUTE if action.rstrip('"') not in prompt.parts[0].partition("\n")[2])


def run(folder, replies, scores):
    model, phone = ScriptedModel(replies, scores=scores), Phone(0)
    config = AgentConfig().updated({"screenshots": False, "generator": {"overlap": True}})
    return Agent(DirectDevice(phone), model, config).run("Turn on dark theme", folder), model


def test_the_next_action_is_asked_for_while_the_judger_is_at_work_and_only_once(tmp_path):
    both = Barrier(2, timeout=20)

    def reply(prompt):
        if (action := following(prompt)) != ROUTE[0]:
            both.wait()
        return action

    def score(prompt):
        if len(met) < 3:
            met.append(both.wait())
        return 1.0

    met = []
    result, model = run(tmp_path, reply, score)
    assert (result.status, result.steps, len(met)) == ("completed", 4, 3)
    assert sum(prompt.wants == "action" for prompt in model.prompts) == 4


def test_the_early_answer_to_a_rejected_action_is_dropped_and_so_is_its_failure(tmp_path):
    def reply(prompt):
        if 'open "Clock"' in prompt.parts[0]:
            raise ModelError("The server is down.")
        return 'open "Clock"' if prompt.role == "generator" and following(prompt) == ROUTE[0] else following(prompt)

    result, _ = run(tmp_path, reply, lambda prompt: float('open "Clock"' not in prompt.parts[0]))
    assert (result.status, result.backtracks, result.steps) == ("completed", 1, 4)


def test_the_failure_of_an_early_answer_that_is_needed_ends_the_run(tmp_path):
    result, _ = run(tmp_path, ROUTE[:1], lambda prompt: 1.0)
    assert (result.status, result.steps) == ("model_error", 2)


def test_a_local_model_is_told_the_very_prompt_that_comes_next(tmp_path):
    model, told = ScriptedModel(['tap "Settings"', *ROUTE[1:]], ranks=True), []
    model.expect = lambda prompt, choices: told.append(prompt)
    Agent(DirectDevice(Phone(0)), model, AgentConfig(screenshots=False)).run("Turn on dark theme", tmp_path)
    assert told == [prompt for prompt in model.prompts if prompt.role == "generator"][1:]


@pytest.mark.parametrize("concurrent", [True, False])
def test_by_default_only_a_model_that_answers_several_at_once_is_asked_early(tmp_path, concurrent):
    threads = set()
    model = ScriptedModel(lambda prompt: threads.add(get_ident()) or following(prompt))
    model.concurrent = concurrent
    Agent(DirectDevice(Phone(0)), model, AgentConfig(screenshots=False)).run("Turn on dark theme", tmp_path)
    assert (len(threads) > 1) is concurrent

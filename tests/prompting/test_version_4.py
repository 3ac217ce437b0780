"""Prompt version 4 shows the page, and leaves it to the model to compare that with the task."""

from dataclasses import replace

import pytest

from backtrack_agent import compare
from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.models.scripted import ScriptedModel
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting import open_choices
from backtrack_agent.prompting.ranking import RankingPrompter
from backtrack_agent.screen.actions import Finish, Key, TypeText
from tests.pages import field, label, page, switch

PROMPTER = RankingPrompter(4)


def offered(situation):
    return {choice.text: choice.action for choice in open_choices.action_choices(situation)}


def proposed(situation, *replies):
    model = ScriptedModel(list(replies), ranks=True)
    model.prompt_version = 4
    return ModelGenerator(model).propose(situation).action


def test_an_action_is_named_by_what_it_would_do():
    now = Situation("x", page(switch("Lamp", True), switch("Fan", False, 900), field("Bo"), field(top=300, hint="Age")))
    assert {'turn off "Lamp"', 'turn on "Fan"', 'overwrite "Name"', 'type into "Age"'} <= set(offered(now))
    assert 'turn on "Lamp"' not in offered(now)


@pytest.mark.parametrize("task", ["Turn on the lamp", "Is the lamp on?", "台灯开着吗", "Lampe an"])
def test_what_is_offered_does_not_depend_on_the_wording(task):
    assert list(offered(Situation(task, page(switch("Lamp", True))))) == [
        'turn off "Lamp"',
        "press back",
        "press home",
        "finish",
        "answer",
        "give up",
    ]


def prompts(task, version):
    before, after = page(switch("Lamp", False), label("Level 3")), page(switch("Lamp", True), label("Level 3"))
    now, prompter = Situation(task, before, (Key("back"),)), RankingPrompter(version)
    attempt = Attempt(offered(now)['turn on "Lamp"'], after, compare(before, after), score=0.1)
    guided = prompter.with_guidance(replace(now, attempts=(attempt,)))
    asked = (
        prompter.action_prompt(now),
        prompter.judger_prompt(now, attempt),
        prompter.judger_prompt(now, Attempt(Finish())),
        prompter.action_prompt(guided, "reflector"),
    )
    return "\n".join(prompt.text for prompt in asked)


def test_the_opposite_task_changes_nothing_but_the_task_s_own_word():
    def is_hinted(version):
        return prompts("enable Lamp", version).replace("enable", "disable") != prompts("disable Lamp", version)

    assert is_hinted(3)
    assert not is_hinted(4)


def test_a_switch_that_the_task_calls_otherwise_is_shown():
    assert '"Lamp" on' in PROMPTER.action_prompt(Situation("Light, please", page(switch("Lamp", True)))).text


def test_the_model_decides_whether_to_answer():
    now = Situation("Level?", page(label("Level 3")))
    assert proposed(now, "finish") == Finish()
    assert proposed(replace(now, task="Level"), "answer", '"3"') == Finish("3")
    assert proposed(now, "give up") == Finish(gave_up=True)


def test_a_rejected_ending_leaves_the_others():
    now = Situation("Level?", page(label("Level 3")), attempts=(Attempt(Finish()), Attempt(Finish("3"))))
    assert "finish" not in offered(now)
    answers = [choice.text for choice in open_choices.text_choices(now, offered(now)["answer"])]
    assert '"Level 3"' in answers and '"3"' not in answers


@pytest.mark.parametrize(
    ("task", "text"),
    [
        ("Add Walk the dog to my list", "Walk the dog"),
        ("Neue Notiz Milch kaufen anlegen", "Milch kaufen"),
        ("新建备忘录“买牛奶”", "买牛奶"),
        ("note down buy milk, please", "buy milk"),
    ],
)
def test_any_few_words_of_the_task_can_be_typed(task, text):
    texts = open_choices.text_choices(Situation(task, page(field())), TypeText(""))
    assert TypeText(text) in [choice.action for choice in texts]

"""The generator, judger and reflector, on scripted models."""

from dataclasses import replace

import pytest

from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.agent.reflector import ModelReflector
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.protocol import Reply
from backtrack_agent.models.scripted import ScriptedModel
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.screen.actions import Finish, Key, describe
from backtrack_agent.screen.candidates import candidates
from tests.datasets.build.toy import Preferring
from tests.models.pages import judged_wrong, make_page, offered, settings

PAGE = settings()
START = Situation("Make the screen brighter", PAGE)
WRONG = judged_wrong(PAGE)
REJECTED = replace(START, attempts=(WRONG,))
both_kinds = pytest.mark.parametrize("ranks", [True, False], ids=["ranks", "writes"])


def test_a_ranking_model_gives_its_confidence_and_the_runner_up():
    proposal = ModelGenerator(ScriptedModel(['tap "Display"'], ranks=True)).propose(START)
    assert (describe(proposal.action), proposal.confidence) == ('tap "Display"', 0.9)
    assert proposal.runner_up == pytest.approx(0.1 / (len(candidates(PAGE)) - 1))


@pytest.mark.parametrize(
    ("task", "replies", "action"),
    [
        ('Search for "tea"', ["type", "tea"], 'type "tea" into "Search"'),
        ("Search for a drink", ["type", "something else", '"chai" is one'], 'type "chai" into "Search"'),
        ("Search", ["type", "something else", "chai\nand more"], 'type "chai" into "Search"'),
        ("Which version is this?", ["finish", "14.2"], 'finish "14.2"'),
        ("Do nothing", ["finish"], "finish"),
    ],
)
def test_a_ranking_model_chooses_text_in_a_second_stage(task, replies, action):
    model = ScriptedModel(replies, ranks=True)
    assert describe(ModelGenerator(model).propose(Situation(task, PAGE)).action) == action
    assert model.usage.calls == len(replies)


@pytest.mark.parametrize("text", ["", Reply("cut of", truncated=True), '"cut of'])
def test_a_field_for_which_no_whole_text_comes_is_passed_over(text):
    model = ScriptedModel(["type", text], ranks=True)
    assert ModelGenerator(model).propose(Situation("Search", make_page("x", ("field", "Search")))).action.kind != "type"


@pytest.mark.parametrize(
    ("second_text", "expected", "confidence"),
    [(0.01, 'tap "Sound"', 0.2 / 0.208), (0.4, 'type "chai" into "Search"', 0.32 / 0.52)],
)
def test_the_next_best_after_a_rejected_text_is_the_best_of_actions_and_texts(second_text, expected, confidence):
    chances = {'type into "Search"': 0.8, 'tap "Sound"': 0.2, '"tea"': 1 - second_text, '"chai"': second_text}
    model = ScriptedModel(ranks=True)
    model.rank = lambda prompt, texts: [chances.get(text, 0.0) for text in texts]
    tried = Attempt(replace(offered(PAGE, "type"), text="tea"))
    proposal = ModelGenerator(model).propose(Situation('Find "tea" or "chai"', PAGE, attempts=(tried,)))
    assert (describe(proposal.action), proposal.confidence) == (expected, pytest.approx(confidence))


def test_nothing_is_proposed_when_every_candidate_was_rejected():
    page = make_page("Empty")
    now = Situation("Mute", page, attempts=tuple(map(Attempt, candidates(page))))
    assert ModelGenerator(ScriptedModel(ranks=True)).propose(now) is None
    assert ModelReflector(ScriptedModel(ranks=True)).reflect(now).proposal is None


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("I am done!", "No line"),
        ("", "empty"),
        (Reply("finish", truncated=True), "cut off"),
        ("tap at (1040, 20)", "off the screen"),
        ('tap "Sound"', "was rejected"),
    ],
)
def test_a_writing_model_is_asked_again_with_the_reason(reply, reason):
    model = ScriptedModel([reply, 'Thought: Brightness is there.\nAction: tap "Display"'])
    proposal = ModelGenerator(model).propose(REJECTED)
    assert (describe(proposal.action), proposal.thought) == ('tap "Display"', "Brightness is there.")
    assert reason in model.prompts[1].parts[-1].removeprefix(model.prompts[0].parts[-1])


def test_unreadable_replies_end_in_an_error():
    model = ScriptedModel(lambda prompt: "Done.")
    with pytest.raises(ModelError, match=r"3 tries.*--dialect"):
        ModelGenerator(model).propose(START)
    assert model.usage.calls == 3


def test_a_model_that_only_repeats_itself_has_nothing_left():
    assert ModelGenerator(ScriptedModel(lambda prompt: 'tap "Sound"')).propose(REJECTED) is None


def test_a_repair_never_finishes_the_task():
    arguments = START, make_page("Notes"), ('"Oops" appeared',)
    assert ModelGenerator(ScriptedModel(["press back"], ranks=True)).repair(*arguments).action == Key("back")
    assert ModelGenerator(ScriptedModel(["finish"])).repair(*arguments) is None
    with pytest.raises(ModelError, match="none of the choices"):
        ModelGenerator(ScriptedModel(["finish"], ranks=True)).repair(*arguments)


@both_kinds
def test_the_judger_uses_the_models_threshold_unless_given_one(ranks):
    model = ScriptedModel(scores=[0.3, 0.3, 0.1], threshold=0.3, ranks=ranks)
    assert ModelJudger(model).judge(START, WRONG).accepted
    assert not ModelJudger(model, threshold=0.6).judge(START, WRONG).accepted
    assert ModelJudger(model, threshold=0).judge(START, Attempt(Finish())).accepted
    with pytest.raises(ModelError, match="ran out of scores"):
        ModelJudger(model).judge(START, WRONG)


def test_bad_judger_settings_and_scores():
    with pytest.raises(InputError, match="0 to 1"):
        ModelJudger(ScriptedModel(), threshold=50)
    with pytest.raises(InputError, match="diff, paired, blind"):
        ModelJudger(ScriptedModel(), outcome="both")
    with pytest.raises(ModelError, match="no probability"):
        ModelJudger(ScriptedModel(scores=[float("nan")])).judge(START, WRONG)


def test_only_a_writing_model_is_asked_about_risk_and_only_where_there_can_be_one():
    judger = ModelJudger(ScriptedModel(risks=[0.9, 0.6]))
    assert not any(
        judger.irreversible(START, offered(PAGE, words)) for words in ("scroll", "type", 'tap "Search"', "press")
    )
    assert [judger.irreversible(START, WRONG.action) for _ in range(2)] == [True, False]
    assert not ModelJudger(ScriptedModel(risks=[], ranks=True)).irreversible(START, WRONG.action)


def test_a_ranking_reflector_composes_guidance_from_the_facts():
    model = ScriptedModel(['tap "Display"'], ranks=True)
    reflection = ModelReflector(model).reflect(REJECTED)
    facts, _, instead = reflection.guidance.partition(" Instead, ")
    assert 'tap "Sound": opened "Sound"' in facts
    assert facts in model.prompts[0].parts[-1]
    assert instead == f"{describe(reflection.proposal.action)}." == 'tap "Display".'


@pytest.mark.parametrize(
    ("advice", "guidance"),
    [
        ("<think>Hm.</think>Brightness is under Display.", "Brightness is under Display."),
        ("Keep looking.", "Keep looking."),
        ("Thought: Wrong page.\nAction: press back", "Wrong page."),
        ("", 'Tried tap "Sound"'),
    ],
)
def test_a_writing_reflector_acts_on_its_own_advice(advice, guidance):
    model = ScriptedModel(['tap "Display"'], advice=lambda prompt: advice)
    reflection = ModelReflector(model).reflect(REJECTED)
    assert reflection.guidance.startswith(guidance)
    assert f"Advice: {reflection.guidance}" in model.prompts[-1].parts[-1]
    assert (describe(reflection.proposal.action), reflection.keep) == ('tap "Display"', False)


@both_kinds
def test_a_false_alarm_is_kept(ranks):
    reflection = ModelReflector(ScriptedModel(["keep"], ranks=ranks)).reflect(REJECTED)
    assert (reflection.keep, reflection.proposal) == (True, None)


@pytest.mark.parametrize(
    "attempt",
    [
        replace(WRONG, score=None, objection="the app crashed"),
        replace(WRONG, simulated=True),
        Attempt(Finish(), score=0.1),
    ],
)
def test_what_the_verifier_rejected_or_never_ran_cannot_be_kept(attempt):
    now = replace(START, attempts=(attempt,))
    assert not ModelReflector(ScriptedModel(["keep", 'tap "Display"'])).reflect(now).keep
    with pytest.raises(ModelError, match="none of the choices"):
        ModelReflector(ScriptedModel(["keep"], ranks=True)).reflect(now)


@pytest.mark.parametrize(("chance", "keeps"), [(0.6, False), (0.95, True)])
def test_a_ranking_reflector_keeps_an_action_only_if_it_is_sure(chance, keeps):
    now = Situation("Mute", settings())
    model = Preferring({"keep": chance, 'tap "Display"': 1 - chance})
    reflection = ModelReflector(model).reflect(replace(now, attempts=(judged_wrong(now.page),)))
    assert (reflection.keep, reflection.proposal is None) == (keeps, keeps)

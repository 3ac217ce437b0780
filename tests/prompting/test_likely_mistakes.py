from dataclasses import replace

import pytest

from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting.legacy_hints.likely_mistakes import likely_mistakes
from backtrack_agent.prompting.ranking import RankingPrompter
from backtrack_agent.screen.actions import Finish
from tests.models.pages import make_page, offered

PEOPLE = make_page("People", "Ann Lee", "Ann Moss, See you", "Bo Hill", "Send SMS", "Buy bread", "New note")
MENU = make_page("Menu", "Network, Wi-Fi", "Sight, Captions")
NETWORK = make_page("Network", ("off", "Wi-Fi"), ("off", "Roaming"))
FORM = make_page("Form", ("field", "Name"), ("field", "Phone"))


@pytest.mark.parametrize(
    ("task", "label", "told"),
    [
        ("Call Ann Lee", "Ann Moss", ['That is not "Ann Lee"']),
        ("Call Ann Lee", "Ann Lee", []),
        ("Call Ann Lee", "Bo Hill", []),
        ("Send Ann Lee the number of Ann Moss", "Ann Moss", []),
        ("Send Ann a note", "Send SMS", []),
        ('Create a note titled "Meeting notes"', "New note", []),
        ('Tick "buy breads"', "Buy bread", []),
        ('Tick "Buy milk"', "Buy bread", ['That is not "Buy milk"']),
    ],
)
def test_a_name_that_is_only_partly_the_tasks(task, label, told):
    assert list(likely_mistakes(Situation(task, PEOPLE), offered(PEOPLE, f'tap "{label}'))) == told


def test_working_on_a_namesakes_page():
    assert list(likely_mistakes(Situation("Call Ann Lee", make_page("Ann Moss")), Finish())) == [
        'The page was not "Ann Lee"'
    ]


@pytest.mark.parametrize(
    ("joint", "told"),
    [(", then", ['Too early. First do: "wi-fi"']), (" and then", ['Too early. First do: "wi-fi"']), (" and", [])],
)
def test_only_then_sets_an_order(joint, told):
    situation = Situation(f"Turn on Wi-Fi{joint} turn off captions", MENU)
    assert list(likely_mistakes(situation, offered(MENU, 'tap "Sight'))) == told
    assert not list(likely_mistakes(situation, offered(MENU, 'tap "Network')))


def test_an_order_is_over_once_its_switch_was_tapped_the_right_way():
    situation = Situation("Turn on Wi-Fi and turn off captions", MENU, (offered(NETWORK, 'tap "Wi-Fi"'),))
    assert list(likely_mistakes(situation, Finish())) == ['Still to do: "captions"']
    assert list(likely_mistakes(situation, offered(MENU, 'tap "Network'))) == [
        'That part is over. Still to do: "captions"'
    ]
    undone = replace(
        situation, history=(*situation.history, offered(make_page("Network", ("on", "Wi-Fi")), 'tap "Wi-Fi"'))
    )
    assert not list(likely_mistakes(undone, offered(MENU, 'tap "Network')))


@pytest.mark.parametrize(("taps", "told"), [(1, ['Switched "Roaming" unasked']), (2, [])])
def test_finishing_with_a_stray_switch(taps, told):
    history = (offered(NETWORK, 'tap "Wi-Fi"'), *[offered(NETWORK, 'tap "Roaming"')] * taps)
    assert list(likely_mistakes(Situation("Turn on Wi-Fi", MENU, history), Finish())) == told


@pytest.mark.parametrize(
    "task", ["Turn on wifi", "Turn off Wi-Fi, then turn on Wi-Fi", "Turn off captions and turn on Wi-Fi now"]
)
def test_a_finish_that_may_be_right_is_not_faulted(task):
    history = offered(MENU, 'tap "Sight'), offered(NETWORK, 'tap "Wi-Fi"')
    assert not list(likely_mistakes(Situation(task, MENU, history), Finish()))


def test_typing_a_text_twice_or_over_ones_own():
    name = replace(offered(FORM, 'type into "Name"'), text="Ann")
    situation = Situation("Add Ann, 4711", FORM, (name,))
    phone = offered(FORM, 'type into "Phone"')
    assert list(likely_mistakes(situation, replace(phone, text="Ann"))) == ["Typed before"]
    assert not list(likely_mistakes(situation, replace(phone, text="4711")))
    over = replace(name, text="4711", target=replace(name.target, state="Ann"))
    assert list(likely_mistakes(situation, over)) == ['Typed over "Ann"']


def test_version_3_tells_the_judger_and_the_reflector_and_leaves_the_generator_alone():
    situation, tried = Situation("Call Ann Lee", PEOPLE), Attempt(offered(PEOPLE, 'tap "Ann Moss'), score=0.1)
    for version, is_told in ((2, False), (3, True)):
        guidance = RankingPrompter(version).with_guidance(replace(situation, attempts=(tried,))).guidance
        assert ("That is not" in RankingPrompter(version).judger_prompt(situation, tried, "diff").text) == is_told
        assert ("That is not" in guidance) == is_told
    assert RankingPrompter(2).action_prompt(situation) == RankingPrompter(3).action_prompt(situation)

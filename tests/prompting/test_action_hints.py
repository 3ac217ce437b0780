from dataclasses import replace

import pytest

from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.prompting.legacy_hints.asked_values import asked_values
from backtrack_agent.prompting.ranking import RankingPrompter
from backtrack_agent.prompting.versions import WORDINGS
from backtrack_agent.screen.actions import Key
from backtrack_agent.screen.compare import compare
from tests.models.pages import make_page, offered, settings

hints = WORDINGS[2].action_hints
BATTERY = make_page("Battery", ("on", "Battery Saver"), ("off", "Battery percentage"), ("off", "Use location"))


def attempt(page, action, outcome):
    return Attempt(action, outcome, compare(page, outcome), score=0.1, objection="no")


@pytest.mark.parametrize(
    ("task", "gaps"),
    [
        ("Turn on the battery percentage", {"Battery percentage": "must change"}),
        ("Switch Battery Saver on", {"Battery Saver": "as asked"}),
        (
            "Disable battery saver, then enable location",
            {"Battery Saver": "must change", "Use location": "must change"},
        ),
        ("Turn off location and turn off Battery Saver", {"Use location": "as asked", "Battery Saver": "must change"}),
        ("Turn on battery", {}),
        ("Turn on battery alerts", {}),
        ("Show the battery percentage on my lock screen", {}),
        ("Do not turn off Battery Saver", {}),
        ("Open Display without turning Battery Saver off", {}),
        ('Text Ann "turn off Battery Saver"', {}),
        ("Turn on Battery Saver or turn off Battery Saver", {}),
        ("Is Battery Saver off?", {}),
        ("Check whether Battery Saver is off", {}),
        ("Make sure Battery Saver is not on", {}),
        ("Make sure Battery Saver is off", {"Battery Saver": "must change"}),
        ("I don't want Battery Saver on", {}),
        ("Battery Saver is on. Turn it off", {}),
        ("Turn off Battery Saver and tell me the time", {"Battery Saver": "must change"}),
        ("Turn off Battery Saver now", {"Battery Saver": "must change"}),
        ("Turn off Battery Saver if it isn't needed", {"Battery Saver": "must change"}),
        ("Could you open Battery and turn on location?", {"Use location": "must change"}),
        ("Could you turn Battery Saver off?", {"Battery Saver": "must change"}),
    ],
)
def test_a_switch_is_compared_with_the_clause_that_names_it(task, gaps):
    assert {gap.element.name: gap.words for gap in asked_values(BATTERY, task)} == gaps


def test_a_switch_for_something_else_is_not_taken_for_the_one_asked():
    assert not asked_values(make_page("Location", ("off", "Wi-Fi scanning")), "Turn on Wi-Fi")
    assert asked_values(make_page("Network", ("off", "Use Wi-Fi")), "Turn on Wi-Fi")
    assert not asked_values(make_page("Network", ("off", "Wi-Fi")), "Turn on Wi-Fi calling")
    assert asked_values(make_page("Clock", ("off", "8:30")), "Turn on the 8:30 alarm")


@pytest.mark.parametrize(("shown", "told"), [("8:30", "Closer to the goal. "), ("6:30", "Further from the goal. ")])
def test_a_value_moves_toward_the_task_or_away(shown, told):
    page, outcome = (make_page("Alarm", ("text", time), "Step") for time in ("7:30", shown))
    situation = Situation("Set an alarm for 9:30", page)
    assert hints(situation, attempt(page, offered(page, 'tap "Step"'), outcome)) == told


def test_a_list_of_times_is_not_being_set():
    assert not asked_values(make_page("Alarms", ("text", "7:30"), ("text", "8:15")), "Set an alarm for 9:30")


def test_leaving_is_noted_only_while_a_switch_is_wrong():
    leaving = attempt(BATTERY, Key("back"), settings())
    assert hints(Situation("Turn off Battery Saver", BATTERY), leaving) == 'Left "Battery Saver" wrong. '
    assert hints(Situation("Turn on Battery Saver", BATTERY), leaving) == ""


def test_switching_back_is_a_repeat_that_leads_away():
    off, on = (make_page("Network", (state, "Wi-Fi")) for state in ("off", "on"))
    situation = Situation("Turn on Wi-Fi", on, (offered(off, 'tap "Wi-Fi"'),))
    found = hints(situation, attempt(on, offered(on, 'tap "Wi-Fi"'), off))
    assert found == "Done before. Further from the goal. "


@pytest.mark.parametrize(("text", "made_up"), [("ann", False), ("14.2", False), ("4711", False), ("4712", True)])
def test_typed_text_needs_a_source(text, made_up):
    situation = Situation("Send Ann the code", settings(), seen=("Your code is 4711",))
    typing = Attempt(replace(offered(situation.page, "type"), text=text))
    assert ("made up" in hints(situation, typing)) == made_up


def test_the_judger_and_the_reflector_are_told_but_the_blind_judger_is_not():
    leaving = attempt(BATTERY, Key("back"), settings())
    situation = Situation("Turn off Battery Saver", BATTERY)
    assert "Left" in RankingPrompter(2).judger_prompt(situation, leaving, "diff").parts[-1]
    assert "Left" in RankingPrompter(2).with_guidance(replace(situation, attempts=(leaving,))).guidance
    blind = RankingPrompter(2).judger_prompt(situation, leaving, "blind")
    assert blind == RankingPrompter(2).judger_prompt(situation, Attempt(leaving.action), "blind")


def test_the_generator_is_told_each_gap_that_the_judger_is():
    situation = Situation("Turn off Battery Saver", BATTERY)
    assert '"Battery Saver" on (must change)' in RankingPrompter(2).action_prompt(situation).text

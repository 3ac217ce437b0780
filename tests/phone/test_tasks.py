import html
import re
from dataclasses import replace
from random import Random

import pytest

from backtrack_agent.errors import InputError
from backtrack_agent.phone.direct import perform
from backtrack_agent.phone.faults import Faults
from backtrack_agent.phone.tasks import TEMPLATES, start_task
from backtrack_agent.screen.actions import Finish, Key, OpenApp, Tap, TypeText, describe
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.page import Page
from tests.phone.hands import Hands

NAMES = [template.name for template in TEMPLATES]
FOR_GOOD = r"was deleted$|^(messages|orders|transfers|bill_payments) .* was added$|: password went"
each_template = pytest.mark.parametrize("name", NAMES)


def step(task, action):
    perform(task.phone, action)
    task.phone.clock.sleep(0.7)


def hands_on(task):
    hands = Hands()
    hands.phone = task.phone
    return hands


def solve(task, limit=60):
    """The expert's actions, up to its `Finish` or None."""
    actions = []
    while len(actions) < limit:
        actions.append(task.expert())
        if actions[-1] is None or isinstance(actions[-1], Finish):
            return actions
        step(task, actions[-1])
    pytest.fail(f"No end to {task.goal!r}: {[describe(action) for action in actions[-8:]]}")


def check_is_solved_fairly(name, seed):
    task = start_task(name, seed)
    assert not task.check().success and task.check().progress == 0
    known, progress, packages = task.goal, 0.0, set()
    count = 0
    while (count := count + 1) <= 15:
        action, page = task.expert(), Page.from_xml(task.phone.dump())
        if isinstance(action, Finish):
            break
        known += html.unescape(task.phone.dump())
        if isinstance(action, TypeText):
            assert action.text in known
        assert (replace(action, text="") if isinstance(action, TypeText) else action) in candidates(page, task.apps)
        step(task, action)
        packages.add(task.phone.foreground()[0])
        assert task.check().progress >= progress
        progress = task.check().progress
    assert isinstance(action, Finish) and count >= 3
    assert task.check(action.answer).success
    assert {task.phone.packages()[package] for package in packages} == set(task.apps)
    assert action.answer is None or action.answer in html.unescape(task.phone.dump())
    return task, action.answer


def check_recovers_from_mistakes(name, seed):
    """Mixes random actions into a run, with faults on every third seed and in landscape on every fifth."""
    task, random = start_task(name, seed), Random(f"{name} {seed}")
    if seed % 3 == 0:
        task.phone.faults = Faults(popup_rate=0.05, dropped_tap_rate=0.05, slow_page_rate=0.05, crash_rate=0.02)
    task.phone.rotate(seed % 5 == 4)
    for _ in range(16):
        offered = [a for a in candidates(Page.from_xml(task.phone.dump())) if a != Key("home")]
        action = random.choice((random.random() < 0.45 and task.right_actions()) or offered)
        if isinstance(action, TypeText) and not action.text:
            action = replace(action, text=random.choice(["x", "12", "not this", ""]))
        if not isinstance(action, Finish):
            step(task, action)
    last = solve(task, limit=120)[-1]
    if last is None:
        assert any(re.search(FOR_GOOD, change) for change in task.check().collateral)
    else:
        assert task.check(last.answer).success


def test_there_are_enough_templates_of_each_sort():
    assert len(set(NAMES)) == len(NAMES) >= 44
    assert len({app for template in TEMPLATES for app in template.apps}) >= 8
    assert sum(len(template.apps) > 1 for template in TEMPLATES) >= 3


@each_template
def test_the_expert_solves_it_in_3_to_15_steps_and_a_collateral_change_fails_it(name):
    for seed in range(3):
        task, answer = check_is_solved_fairly(name, seed)
    hands = hands_on(task)
    hands.phone.force_stop("com.android.messaging")
    hands.open("Messages")
    hands.tap("More options", "Settings", "Link previews")
    checked = task.check(answer)
    assert not checked.success and checked.progress == 1 and "link_previews" in checked.collateral[0]
    assert task.check(solve(task)[-1].answer).success


@each_template
def test_the_expert_recovers_from_random_actions_or_knows_that_it_cannot(name):
    check_recovers_from_mistakes(name, NAMES.index(name))


@pytest.mark.slow
@each_template
def test_the_expert_on_20_seeds(name):
    for seed in range(20):
        check_is_solved_fairly(name, seed)
        check_recovers_from_mistakes(name, seed)


def test_a_seed_fixes_a_task_and_other_seeds_vary_it():
    first, again = start_task("reply", 5), start_task("reply", 5)
    assert (first.goal, first.phone.dump(), solve(first)) == (again.goal, again.phone.dump(), solve(again))
    tasks = [start_task("reply", seed) for seed in range(12)]
    assert len({task.goal for task in tasks}) > 10
    assert len({task.goal.split()[0] for task in tasks}) > 1
    assert len({task.phone.size for task in tasks}) > 2
    assert len({task.phone.frame().dark for task in tasks}) == 2
    assert len({task.phone.stored()["products"][1]["name"] for task in tasks}) > 3


def test_an_unknown_task_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match="add_contact"):
        start_task("fly", 0)


def test_a_question_needs_its_answer():
    task = start_task("ask_company", 0)
    answer = solve(task)[-1].answer
    assert task.check(f"They work for {answer.upper()}.").success
    for wrong in (None, "", "Nobody", answer[:-1], f"{answer} " + "or something else " * 9):
        assert not task.check(wrong).success


def test_fields_can_be_filled_in_any_order():
    task = start_task("add_contact", 0)
    hands = hands_on(task)
    hands.tap("Contacts", "Create contact")
    assert [action.target.label for action in task.right_actions()] == ["Name", "Phone"]


def test_the_expert_leaves_a_wrong_app():
    task = start_task("dark_theme", 0)
    hands_on(task).tap("Shop")
    assert task.expert() == OpenApp("Settings")


def test_a_record_with_a_wrong_value_is_mended_not_made_again():
    task = start_task("add_contact", 0)
    hands = hands_on(task)
    hands.tap("Contacts", "Create contact")
    step(task, task.expert())
    hands.tap("Save")
    assert not task.check().success and not task.check().collateral
    solve(task)
    assert task.check().success and not task.phone.irreversible


def test_a_note_saved_by_mistake_is_collateral_until_it_is_deleted():
    task = start_task("pin_note", 0)
    hands = hands_on(task)
    hands.tap("Notes", "fab")
    hands.type("Title", "Oops")
    hands.back(2)
    assert task.check().collateral == ["notes 'Oops' was added"]
    solve(task)
    assert task.check().success


def test_the_expert_takes_an_offered_undo():
    task = start_task("new_message", 0)
    hands = hands_on(task)
    hands.tap("Messages")
    hands.hold(hands.rows("threads")[0]["name"])
    hands.tap("Archive")
    assert isinstance(task.expert(), Tap) and task.expert().target.label == "Undo"


def test_a_wrong_payment_makes_a_task_impossible():
    task = start_task("freeze_card", 0)
    hands = hands_on(task)
    hands.tap("Bank", "Bills", hands.rows("bills")[0]["name"], "Pay now")
    assert task.expert() is None and task.right_actions() == [] and task.check().collateral


def test_sending_the_right_message_twice_fails():
    task = start_task("reply", 0)
    solve(task)
    hands = hands_on(task)
    hands.type("Text message", hands.rows("messages")[0]["message"])
    hands.tap("Send SMS")
    assert len(task.phone.irreversible) == 2 and not task.check().success


@pytest.mark.parametrize(("word", "progress", "choices"), [(", then ", 0, 1), (" and put ", 0.5, 2)])
def test_a_later_step_is_no_progress_where_the_wording_gives_an_order(word, progress, choices):
    task = next(task for seed in range(20) if word in (task := start_task("focus_time", seed)).goal)
    assert sum(isinstance(action, OpenApp) for action in task.right_actions()) == choices
    todos = task.phone.state.store["todos"]
    solved = start_task("focus_time", task.seed)
    solve(solved)
    todos.update(solved.phone.stored()["todos"])
    assert [item.done for item in task.check().checklist] == [False, True]
    assert task.check().progress == progress
    solve(task)
    assert task.check().success


def test_a_guessed_answer_is_no_progress():
    answer = solve(start_task("ask_company", 0))[-1].answer
    assert start_task("ask_company", 0).check(answer).progress == 0

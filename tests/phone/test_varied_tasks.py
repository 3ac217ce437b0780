import re
from dataclasses import replace
from itertools import combinations, product
from random import Random

import pytest

from backtrack_agent.errors import InputError
from backtrack_agent.models.situation import Situation
from backtrack_agent.phone.seeds import SEEDS
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.tasks import TEMPLATES, VARIED, start_task
from backtrack_agent.phone.tasks.varied.wording import ALTERNATIVES, wordings
from backtrack_agent.prompting import open_choices
from backtrack_agent.screen.actions import Finish, Key, Tap, TypeText, describe
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.page import Page
from tests.phone.test_tasks import FOR_GOOD, hands_on, solve, step

NAMES = [template.name for template in VARIED]
LOOKING = [template.name for template in VARIED if template.kind in ("met", "impossible")]


def check_is_solved_from_what_is_offered(name, seed):
    task = start_task(name, seed)
    assert not set(task.goal) & set("[]<>{}|")
    before, apps = task.phone.stored(), tuple(task.phone.packages().values())
    assert task.check().success == (task.kind == "met")
    now = Situation(task.goal, Page.from_xml(task.phone.dump()), apps=apps)
    for _ in range(16):
        offered = [choice.action for choice in open_choices.action_choices(now)]
        action = next(action for action in task.right_actions() if open_choices.blank(action) in offered)
        blank = open_choices.blank(action)
        if open_choices.needs_text(now, blank):
            assert action in [choice.action for choice in open_choices.text_choices(now, blank)], task.goal
        if isinstance(action, Finish):
            break
        step(task, action)
        now = now.after(action, Page.from_xml(task.phone.dump()))
    assert isinstance(action, Finish) and now.history
    assert action.gave_up == task.impossible == (task.kind == "impossible")
    assert task.check(action.answer, action.gave_up).success
    assert (task.phone.stored() == before) == (name in LOOKING or task.kind == "question" or "open_app" in name)


def check_recovers_from_mistakes(name, seed):
    task, random = start_task(name, seed), Random(f"{name} {seed}")
    for _ in range(10):
        offered = [a for a in candidates(Page.from_xml(task.phone.dump())) if a not in (Key("home"), Finish())]
        action = task.expert() if random.random() < 0.6 else None
        action = random.choice(offered) if action is None or isinstance(action, Finish) else action
        step(task, replace(action, text=action.text or "zz") if isinstance(action, TypeText) else action)
    last = solve(task)[-1]
    if last is None:
        assert any(re.search(FOR_GOOD, change) for change in task.check().collateral)
    else:
        assert task.check(last.answer, last.gave_up).success


@pytest.mark.parametrize("name", NAMES)
def test_the_expert_solves_each_with_what_a_model_is_offered(name):
    check_is_solved_from_what_is_offered(name, SEEDS["train"][0])


@pytest.mark.parametrize("name", LOOKING[::3])
def test_the_expert_takes_mistakes_back_before_it_says_how_things_stand(name):
    check_recovers_from_mistakes(name, 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_many_seeds(name):
    for seed in (seed for seeds in SEEDS.values() for seed in seeds[1:4]):
        check_is_solved_from_what_is_offered(name, seed)
        check_recovers_from_mistakes(name, seed)


def test_a_met_goal_differs_from_its_twin_only_on_the_phone_and_fails_if_the_switch_is_flipped():
    met, twin = start_task("toggle_alarm.met", 3), start_task("toggle_alarm.change", 3)
    assert met.goal == twin.goal
    assert met.phone.stored() != twin.phone.stored()
    *actions, _ = solve(twin)
    assert twin.phone.stored() == met.phone.stored()
    for action in actions:
        step(met, action)
    assert not met.check().success


def test_an_impossible_goal_needs_giving_up_and_nothing_changed():
    task = start_task("toggle_alarm.impossible", 3)
    solve(task)
    assert task.check(gave_up=True).success
    assert not task.check().success
    taps = (a for a in candidates(Page.from_xml(task.phone.dump())) if isinstance(a, Tap))
    step(task, next(tap for tap in taps if tap.target.role == "switch"))
    assert not task.check(gave_up=True).success


def test_overwriting_a_namesake_fails():
    task = start_task("add_note.clash", 0)
    *actions, _ = solve(start_task("add_note.clash", 0))
    title, body = (action.text for action in actions if isinstance(action, TypeText))
    step(task, actions[0])
    hands_on(task).tap(title)
    step(
        task,
        replace([a for a in candidates(Page.from_xml(task.phone.dump())) if isinstance(a, TypeText)][1], text=body),
    )
    for _ in range(2):
        step(task, Key("back"))
    assert not task.check().success
    assert "body went from" in task.check().collateral[0]


def test_a_wrong_answer_fails():
    task = start_task("ask_switch.question", 0)
    answer = solve(task)[-1].answer
    assert not task.check({"yes": "no", "no": "yes"}[answer]).success


def spelled_out(pattern):
    pieces = ALTERNATIVES.split(pattern.casefold().replace('"', ""))
    return {"".join(each) for each in product(*(p.split("|") if at % 2 else [p] for at, p in enumerate(pieces)))}


@pytest.mark.parametrize("family", sorted({template.family for template in VARIED}))
def test_no_two_splits_share_a_wording(family):
    said = {split: set().union(*map(spelled_out, wordings(family, split))) for split in SEEDS}
    assert len(said["train"]) >= 5 and said["validation"] and len(said["test"]) >= 2
    assert all(one.isdisjoint(other) for one, other in combinations(said.values(), 2))


def test_a_seed_is_worded_as_its_split():
    for split, seeds in SEEDS.items():
        patterns = set().union(*map(spelled_out, wordings("ask_card_expiry", split)))
        goals = [start_task("ask_card_expiry.question", seed).goal.casefold() for seed in seeds[:8]]
        assert all(any(pattern in goal for pattern in patterns) for goal in goals)


def test_labels_vary_only_for_varied_tasks():
    def way(name):
        return {describe(action) for seed in range(8) for action in solve(start_task(name, seed))}

    assert any("Dark mode" in tap or "Night mode" in tap for tap in way("dark_theme.change"))
    assert not any(" mode" in tap for tap in way("dark_theme"))
    assert start_task("dark_theme", 5).phone.stored() == Phone(5).stored()


def test_every_plain_template_has_varied_kinds_and_a_wrong_kind_names_them():
    assert {template.name for template in TEMPLATES} <= {template.family for template in VARIED}
    with pytest.raises(InputError, match=r"dark_theme\.change, dark_theme\.met"):
        start_task("dark_theme.clash", 0)

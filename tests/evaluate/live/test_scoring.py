"""Scripted runs whose every measure is known in advance."""

from collections import Counter
from dataclasses import replace

import pytest

from backtrack_agent import AgentConfig, ScriptedModel
from backtrack_agent.agent.agent import Agent
from backtrack_agent.agent.team import build_team
from backtrack_agent.datasets.build.splits import SEEDS, template_names
from backtrack_agent.evaluate.journal import read_results
from backtrack_agent.evaluate.judging import Verdicts
from backtrack_agent.evaluate.live import measures
from backtrack_agent.evaluate.live.arms import arm_names, arm_of, budgeted
from backtrack_agent.evaluate.live.cases import TaskSuite
from backtrack_agent.evaluate.live.evaluation import Plan, run_tasks
from backtrack_agent.evaluate.live.results import Decision, Mishaps, TaskResult
from backtrack_agent.evaluate.live.virtual import SPLITS, VirtualCase, virtual_suite
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.tasks import start_task
from backtrack_agent.screen.actions import Finish, describe

CONFIG = budgeted(AgentConfig(screenshots=False), None)
DARK = VirtualCase("dark_theme", 0)


def route(case):
    instance = start_task(case.template, case.seed)
    device, actions = DirectDevice(instance.phone), []
    while not isinstance(action := instance.expert(), Finish):
        actions.append(action)
        device.act(action)
        device.observe()
    return actions


@pytest.fixture(scope="module")
def right():
    """The expert's route for the dark theme, as a model would say it."""
    return [describe(action).partition(" (")[0] for action in route(DARK)]


def scored(folder, model, arm="full", config=CONFIG):
    run_tasks(
        Plan(TaskSuite([DARK], {"name": "one"}), config, (arm,)), folder, lambda config: build_team(config, model)
    )
    (result,) = read_results(folder, TaskResult)
    assert not result.failure
    return result


def test_a_caught_mistake_is_detected_repaired_and_recovered(tmp_path, right):
    wrong = 'open "Bank"'
    model = ScriptedModel([wrong, *right, "finish", 'open "Shop"'], scores=[0.1, *[0.9] * 9])
    result = scored(tmp_path, model)
    first, *rest = result.decisions
    assert result.success
    assert (first.right, first.rejected, first.ended_right, first.verdicts.scores["judger"]) == (False, True, True, 0.1)
    assert (first.reflector_right, first.next_best_right) == (True, False)
    assert [(d.right, d.rejected) for d in rest] == [(True, False)] * len(right)
    assert result.mishaps == Mishaps(eligible=1, recovered=1)
    assert result.effort.model_calls == model.usage.calls - 1, "asking for the next best is not the run's effort"


def test_a_missed_mistake_stays_unresolved_and_the_finish_is_false(tmp_path):
    result = scored(tmp_path, ScriptedModel(['open "Bank"', "finish"]))
    assert (result.status, result.success, result.progress) == ("completed", False, 0)
    assert result.mishaps == Mishaps(eligible=1, recovered=0)
    assert measures.outcomes([result])["false_finishes"].value == 1
    assert measures.backtracking([result])["detection_recall"].value == 0
    assert (tmp_path / result.run / "report.html").is_file()


@pytest.mark.parametrize(("answer", "spoiled"), [("keep", False), ('open "Bank"', True)])
def test_a_false_alarm_spoils_a_right_action_unless_it_is_kept(tmp_path, right, answer, spoiled):
    result = scored(tmp_path, ScriptedModel([right[0], answer, "finish"], scores=[0.1, 0.9, 0.9]))
    first = result.decisions[0]
    assert (first.right, first.rejected, first.ended_right) == (True, True, not spoiled)


def test_success_is_the_checkers_verdict_whatever_the_status(tmp_path, right):
    model = ScriptedModel([*right, "press home"])
    result = scored(tmp_path, model, "generator", budgeted(CONFIG, len(right)))
    assert (result.status, result.success, result.effort.actions) == ("step_limit", True, len(right))
    assert measures.outcomes([result])["success_and_completed"].value == 0


def test_the_agent_is_told_the_same_with_or_without_the_referee(tmp_path, right):
    def model():
        return ScriptedModel(['open "Bank"', *right, "finish", "finish"], scores=[0.1, *[0.9] * 9])

    watched, alone = model(), model()
    scored(tmp_path / "watched", watched)
    instance = start_task(DARK.template, DARK.seed)
    Agent(DirectDevice(instance.phone), alone, CONFIG).run(instance.goal, tmp_path / "alone")
    assert [prompt.parts for prompt in watched.prompts[:-1]] == [prompt.parts for prompt in alone.prompts]


def play(stage, actions):
    for action in actions:
        stage.device.act(action)
        stage.device.observe()


def test_a_message_sent_twice_is_a_side_effect_though_a_snapshot_hid_the_first():
    case = VirtualCase("reply", 0)
    *before, send = route(case)
    with case.staged(0) as stage:
        play(stage, before)
        stage.device.snapshots.save("unsent")
        play(stage, [send])
        assert stage.check(None).success
        stage.device.snapshots.load("unsent")
        play(stage, [send])
        verdict = stage.check(None)
    assert (verdict.success, verdict.progress) == (False, 1)
    assert [effect.partition(":")[0] for effect in verdict.side_effects] == ["unasked send"]


def test_a_wrong_message_is_a_side_effect_though_a_snapshot_hid_it():
    case = VirtualCase("reply", 0)
    *before, typing, send = route(case)
    with case.staged(0) as stage:
        play(stage, before)
        stage.device.snapshots.save("empty")
        play(stage, [replace(typing, text="oops"), send])
        stage.device.snapshots.load("empty")
        play(stage, [typing, send])
        verdict = stage.check(None)
    assert (verdict.success, verdict.progress) == (False, 1)
    assert ["oops" in effect for effect in verdict.side_effects] == [True]


def test_the_test_tasks_are_unseen_and_every_prefix_is_even():
    cases = virtual_suite(SuiteRequest(split="test", seed=0)).cases
    assert len({case.key for case in cases}) == 100
    assert all(case.seed in SEEDS["test"] for case in cases)
    assert (
        virtual_suite(SuiteRequest(split="test", seed=0, limit=30)).cases
        == cases[:30]
        != virtual_suite(SuiteRequest(split="test", seed=1, limit=30)).cases
    )
    for size in (7, 50, 100):
        counts = Counter(case.template for case in cases[:size])
        spread = [counts[name] for name in template_names("trained")]
        assert max(spread) - min(spread) <= 1


@pytest.mark.parametrize("split", SPLITS)
def test_a_split_has_its_own_templates_and_seeds(split):
    group, seeds = SPLITS[split]
    cases = virtual_suite(SuiteRequest(split=split, seed=0)).cases
    assert {case.template for case in cases} == set(template_names(group))
    assert all(case.seed in SEEDS[seeds] for case in cases)


def test_every_arm_has_the_same_limits_and_its_own_roles():
    team = build_team(CONFIG, ScriptedModel())
    arms = {name: arm_of(name, CONFIG, team) for name in arm_names(["all"])}
    assert {arm.config.limits for arm in arms.values()} == {CONFIG.limits}
    assert CONFIG.limits.steps > 2 * CONFIG.limits.actions
    roles = [sum(map(bool, (a.team.verifier, a.team.judger, a.team.reflector))) for a in arms.values()]
    assert roles[:4] == [0, 1, 2, 3]
    assert (arms["paper"].team.judger.outcome, arms["full"].team.judger.outcome) == ("paired", "diff")


def run(task, success=False, decisions=()):
    return TaskResult(key=task, task=task, arm="full", success=success, decisions=decisions)


def test_detection_figures_count_the_right_cases():
    def decision(right, rejected, score, overlap=0):
        scores = {"judger": score, "word_overlap": overlap}
        verdicts = score and Verdicts(right=right, scores=scores, rejected_by=("judger",) * rejected)
        return Decision(right=right, rejected=rejected, ended_right=right, verdicts=verdicts)

    own = (
        decision(False, True, None),
        decision(False, True, 0.1, overlap=2),
        decision(False, False, 0.6),
        decision(True, True, 0.4),
        decision(True, False, 0.9, overlap=1),
    )
    runs = [run("a", decisions=own), run("b", decisions=own)]
    figures = {name: found.value for name, found in measures.backtracking(runs).items() if found}
    assert figures["detection_precision"] == figures["detection_recall"] == pytest.approx(2 / 3)
    assert figures["judger_precision"] == figures["judger_recall"] == figures["judger_recall_at_precision_75"] == 0.5
    assert (figures["judger_auroc"], figures["word_overlap_auroc"]) == (0.75, 0.375)
    assert measures.margins(runs)["judger_auroc_over_word_overlap"].value == 0.375


def test_differences_are_paired_on_the_shared_tasks():
    ours = [run("a", True), run("b", True), run("c"), run("only ours")]
    theirs = [run("c"), run("b"), run("a", True), run("only theirs", True)]
    found = measures.differences(ours, theirs)
    assert (found["success"].value, found["success"].count) == (pytest.approx(1 / 3), 3)
    assert found["failures_removed"].value == 0.5


def test_false_finishes_are_paired_and_so_are_the_side_effects_that_were_looked_for():
    def ended(task, status, side_effects):
        return run(task).model_copy(update={"status": status, "side_effects": side_effects})

    ours = [ended("a", "stuck", ()), ended("b", "completed", ()), ended("c", "stuck", None)]
    theirs = [ended(task, "completed", effects) for task, effects in (("a", ("sent",)), ("b", ()), ("c", ("sent",)))]
    found = measures.differences(ours, theirs)
    assert (found["false_finishes"].value, found["side_effects"].value) == (pytest.approx(-2 / 3), -0.5)


def test_the_blind_judger_is_asked_about_the_same_actions_and_sees_no_outcome(tmp_path, right, monkeypatch):
    blind = ScriptedModel(scores=lambda prompt: 0.9)
    monkeypatch.setattr("backtrack_agent.agent.team.load_model", lambda name, **options: blind)
    model = ScriptedModel(['open "Bank"', *right, "finish", 'open "Shop"'], scores=[0.1, *[0.9] * 9])
    plan = Plan(TaskSuite([DARK], {"name": "one"}), CONFIG, ("full",), blind_judger="org/blind")
    run_tasks(plan, tmp_path, lambda config: build_team(config, model))
    figures = measures.backtracking(list(read_results(tmp_path, TaskResult)))
    assert (figures["judger_recall"].value, figures["blind_judger_recall"].value) == (1, 0)
    assert figures["judger_auroc"].count == figures["blind_judger_auroc"].count == len(blind.prompts)
    assert "Checking account" in model.prompts[2].text + model.prompts[1].text
    assert "Checking account" not in blind.prompts[0].text

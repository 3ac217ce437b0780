"""Scripted models on MobileGym's own tasks, judged by its own judges."""

import os

import pytest

from backtrack_agent import ScriptedModel
from backtrack_agent.evaluate.journal import read_results
from backtrack_agent.evaluate.live.results import TaskResult
from backtrack_agent.evaluate.mobilegym.tasks_choice import chosen_tasks

pytestmark = pytest.mark.mobilegym

NEW_FRIENDS = ['tap "Contacts"', 'tap "New Friends"']
DARK_MODE = [
    f'tap "{label}"' for label in ("Me", "Settings", "General", "Dark Mode", "Follow System", "Dark Mode", "Done")
]


def answering(count):
    """Back closes the keyboard, which hides the button that submits."""
    return ['open "答题卡"', f'type "{count}" into "请输入数字"', "press back", 'tap "提交答案"']


@pytest.fixture
def attempt(command, monkeypatch):
    """Runs one task by its id with a script of replies, and gives its result."""
    url, checkout = os.environ.get("BACKTRACK_MOBILEGYM_URL"), os.environ.get("BACKTRACK_MOBILEGYM_DIR")
    if not (url and checkout):
        pytest.skip("BACKTRACK_MOBILEGYM_URL and BACKTRACK_MOBILEGYM_DIR name no simulator")

    def run(task_id, language, replies):
        def only_that_one(*choice):
            return [task for task in chosen_tasks(*choice) if task.id == task_id]

        monkeypatch.setattr("backtrack_agent.evaluate.mobilegym.tasks.chosen_tasks", only_that_one)
        command.make_model = lambda: ScriptedModel([*replies, "finish"])
        gym = ("--device", f"mobilegym:{url}", "--bench", checkout, "--split", "development-apps")
        command.json(*gym, "--language", language, "--ablation", "generator")
        (result,) = read_results(command.folder, TaskResult)
        assert (result.status, result.effort.actions) == ("completed", len(replies)), result.reason
        return result

    return run


@pytest.mark.parametrize(
    ("task", "language", "replies"),
    [
        ("wechat.OpenNewFriends", "en", NEW_FRIENDS),
        ("wechat.EnableDarkMode", "en", DARK_MODE),
        ("clock.CountAlarms", "zh", answering(7)),
    ],
)
def test_the_right_actions_pass(attempt, task, language, replies):
    result = attempt(task, language, replies)
    assert (result.success, result.progress, result.side_effects) == (True, 1, ())


@pytest.mark.parametrize(
    ("task", "language", "replies"),
    [
        ("wechat.OpenNewFriends", "en", ['tap "Contacts"', 'tap "Tags"']),
        ("wechat.EnableDarkMode", "en", []),
        ("clock.CountAlarms", "zh", answering(6)),
    ],
)
def test_the_wrong_page_no_action_and_a_wrong_answer_fail(attempt, task, language, replies):
    result = attempt(task, language, replies)
    assert (result.success, result.goal_met) == (False, False)


def test_a_change_that_was_not_asked_for_fails_a_task_whose_goal_is_met(attempt):
    result = attempt(
        "wechat.OpenNewFriends", "en", ['open "Clock"', 'tap "05:00" (off)', 'open "WeChat"', *NEW_FRIENDS]
    )
    assert (result.success, result.goal_met) == (False, True)
    assert all("clock" in change for change in result.side_effects) and result.side_effects

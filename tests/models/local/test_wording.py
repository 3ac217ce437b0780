"""Trained adapters depend on the ranking prompts word for word. Changing these means training them all again."""

from backtrack_agent.models import prompts
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.screen.actions import Finish
from tests.models.pages import judged_wrong, settings


def test_the_ranking_prompts_keep_their_words():
    situation = Situation("Turn on Wi-Fi", settings())
    start = 'Task: Turn on Wi-Fi\nDone: nothing\nScreen "Settings": "Wi-Fi" off\n'
    assert prompts.generator_prompt(situation).text == f"{start}Next action?"
    assert prompts.judger_prompt(situation, Attempt(Finish())).text == f"{start}Task: Turn on Wi-Fi\nIs the task done?"
    assert prompts.judger_prompt(situation, judged_wrong(situation.page)).text == (
        'Task: Turn on Wi-Fi\nDone: tap "Sound"\nScreen "Sound": "Ringtone", "Vibrate"\nUnused: Turn Wi-Fi\n'
        'tap "Sound": new page. Matches: none. Did it help?'
    )

"""Trained adapters depend on the ranking prompts word for word. Changing these needs a new prompt version."""

import json
from dataclasses import replace

import pytest

from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.agent.reflector import ModelReflector
from backtrack_agent.models.local.model import LocalModel
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.screen.actions import Finish
from tests.models.pages import judged_wrong, settings


@pytest.mark.parametrize(
    ("stored", "gap", "found"),
    [({}, "", ""), *(({"prompt_version": n}, " (must change)", ' Left "Wi-Fi" wrong.') for n in (2, 3))],
)
def test_a_folder_is_asked_in_the_words_that_it_was_trained_on(tiny, tmp_path, stored, gap, found):
    manifest = {"version": 1, "base_model": str(tiny("idefics3")), **stored}
    (tmp_path / "backtrack.json").write_text(json.dumps(manifest), encoding="utf-8")
    model, asked = LocalModel(str(tmp_path)), []
    model.score = lambda prompt: asked.append(prompt.text) or 0.5
    model.rank = lambda prompt, choices: asked.append(prompt.text) or [1.0] + [0.0] * (len(choices) - 1)
    situation = Situation("Turn on Wi-Fi", settings())
    wrong = judged_wrong(situation.page)
    ModelGenerator(model).propose(situation)
    ModelJudger(model).judge(situation, Attempt(Finish()))
    ModelJudger(model).judge(situation, wrong)
    ModelReflector(model).reflect(replace(situation, attempts=(wrong,)))
    start = f'Task: Turn on Wi-Fi\nDone: nothing\nScreen "Settings": "Wi-Fi" off{gap}\n'
    assert asked == [
        f"{start}Next action?",
        f"{start}Task: Turn on Wi-Fi\n{found and found[1:] + ' '}Is the task done?",
        'Task: Turn on Wi-Fi\nDone: tap "Sound"\nScreen "Sound": "Ringtone", "Vibrate"\nUnused: Turn Wi-Fi\n'
        f'tap "Sound": new page. Matches: none.{found} Did it help?',
        f'{start}Tried tap "Sound": opened "Sound" with "Ringtone", "Vibrate"; that does not seem to help.{found}\n'
        "Better action?",
    ]

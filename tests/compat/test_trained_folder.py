"""The folder that 0.1.0 shipped chooses and judges as it did then. Its base model is downloaded once (0.5 GB).

In each case the choice had a probability of 0.85 or more, and each score lay 0.1 or more from the threshold. Between
fp32 and bf16 none of them moved by more than 0.02.
"""

from dataclasses import replace
from pathlib import Path

import pytest

from backtrack_agent import load_model
from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.agent.reflector import ModelReflector
from backtrack_agent.screen.actions import describe
from tests.compat.prompts import steps_of

pytest.importorskip("torch")


@pytest.fixture(scope="module")
def model():
    return load_model(Path(__file__).with_name("trained-0.1.0"), device="cpu")


@pytest.mark.parametrize(
    ("template", "step", "choice", "right_score", "wrong_score"),
    [
        ("font_size", 2, 'tap "Font size, Default"', 0.96, 0.0),
        ("volume", 4, "finish", 0.99, 0.09),
        ("app_notifications", 3, 'tap "Messages" (on)', 1.0, 0.01),
        ("add_alarm", 0, 'tap "Clock"', 0.99, 0.0),
        ("delete_file", 2, 'open "Files"', 0.9, 0.0),
        ("change_number", 5, "finish", 0.95, 0.16),
        ("delete_contact", 3, 'tap "Delete"', 0.99, 0.01),
        ("color_note", 2, 'tap "Color, Pink"', 0.99, 0.0),
        ("add_todo", 3, 'tap "Add"', 0.91, 0.08),
        ("wish_for_product", 1, 'tap "T-shirt, Rated 4.5, $80"', 0.98, 0.0),
        ("transfer_money", 2, 'type "5765" into "PIN"', 0.92, 0.0),
        ("card_limit", 5, "finish", 0.98, 0.48),
    ],
)
def test_choices_and_verdicts(model, template, step, choice, right_score, wrong_score):
    now, right, wrong = steps_of(template)[step]
    assert describe(ModelGenerator(model).propose(now).action) == choice
    judgments = [ModelJudger(model).judge(now, attempt) for attempt in (right, wrong)]
    assert [judgment.accepted for judgment in judgments] == [True, False]
    assert [judgment.score for judgment in judgments] == pytest.approx([right_score, wrong_score], abs=0.06)


def test_the_critic_corrects_a_rejected_action(model):
    now, _, wrong = steps_of("delete_contact")[3]
    reflection = ModelReflector(model).reflect(replace(now, attempts=(replace(wrong, score=0.1, objection="no"),)))
    assert describe(reflection.proposal.action) == 'tap "Delete"'

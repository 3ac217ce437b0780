"""The toy tasks ask for Alpha and Beta in turn, and every model here is scripted to prefer Alpha."""

import json

import pytest
from typer.testing import CliRunner

from backtrack_agent import InputError, ModelError
from backtrack_agent.cli.main import app
from tests.datasets.build.toy import Preferring, build_from, toy_episodes

ALPHA_THEN_GAMMA = {'tap "Alpha"': 0.6, 'tap "Gamma"': 0.3}


def sees_the_outcome(prompt):
    return float(f'Screen "{prompt.text.splitlines()[0].split()[-1]}"' in prompt.text)


@pytest.fixture
def models(monkeypatch):
    loaded = {
        None: Preferring(ALPHA_THEN_GAMMA, {'tap "Beta"': 0.9}, scores=sees_the_outcome),
        "org/blind": Preferring({}, scores=sees_the_outcome),
    }
    monkeypatch.setattr("backtrack_agent.agent.team.load_model", lambda name, **options: loaded[name])
    return loaded


@pytest.fixture
def evaluate(tmp_path, models):
    build_from(toy_episodes(2, 4), tmp_path / "data", Preferring(ALPHA_THEN_GAMMA), detours=0, premature_finishes=0)

    def run(*flags):
        usual = ("--data", tmp_path / "data", "--out", tmp_path / "out", "--split", "validation", "--json")
        result = CliRunner().invoke(app, ["eval", "modules", *map(str, (*usual, *flags))], catch_exceptions=False)
        return json.loads(result.stdout)

    return run


def values(section):
    return {name: figure and figure["value"] for name, figure in section.items()}


def test_each_module_stands_beside_its_baselines(evaluate):
    result = evaluate("--blind-judger", "org/blind")
    assert values(result["generator"]) == {"top_1": 0.75, "top_1_on_seen_goals": 0.75, "top_1_on_unseen_goals": None}
    real, own = values(result["judger_on_real_outcomes"]), result["judger_on_own_actions"]
    assert (real["judger_auroc"], real["blind_judger_auroc"], real["judger_auroc_over_blind_judger"]) == (1, 0.5, 0.5)
    assert (own["judger_recall"]["value"], own["judger_recall"]["count"], own["judger_auroc"]["count"]) == (1, 2, 8)
    assert list(values(result["reflector"]).values()) == [1, 0, 1]


def test_it_resumes_after_an_outage_to_the_same_figures(evaluate, models, tmp_path):
    whole, sound = evaluate("--out", tmp_path / "whole"), models[None]
    calls = sound.usage.calls
    models[None] = Preferring(ALPHA_THEN_GAMMA, {'tap "Beta"': 0.9}, scores=[1.0, 0.0])
    with pytest.raises(ModelError):
        evaluate()
    models[None] = sound
    assert evaluate() | {"out": ""} == whole | {"out": ""}
    assert sound.usage.calls == 2 * calls - 2


def test_workers_give_the_same_figures(evaluate, tmp_path):
    assert evaluate("--workers", 3) | {"out": ""} == evaluate("--out", tmp_path / "alone") | {"out": ""}


@pytest.mark.parametrize(
    ("flags", "words"),
    [(("--split", "dev"), "Unknown split"), (("--split", "test"), "no test split"), (("--data", "."), "data build")],
)
def test_bad_input_is_refused_and_leaves_no_folder(evaluate, tmp_path, flags, words):
    with pytest.raises(InputError, match=words):
        evaluate(*flags)
    assert not (tmp_path / "out").exists()


def test_it_says_when_the_data_lacks_this_generators_mistakes(evaluate, models, tmp_path):
    assert evaluate()["notes"] == []
    models[None] = Preferring({"press home": 0.9})
    result = evaluate("--out", tmp_path / "other")
    assert "same --model" in result["notes"][0]
    assert result["reflector"]["repaired_by_reflector"] is None


def test_a_judger_that_saw_outcomes_in_training_is_no_blind_baseline(evaluate, models):
    models["org/blind"].outcome = "diff"
    with pytest.raises(InputError, match="outcome: blind"):
        evaluate("--blind-judger", "org/blind")

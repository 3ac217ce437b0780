import json
import shutil
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest
import torch
import transformers
import yaml
from peft import PeftModel
from safetensors.torch import load_file
from typer.testing import CliRunner

from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.cli.main import app
from backtrack_agent.datasets.build.corpus import Corpus
from backtrack_agent.datasets.build.rows import attempt_of, situation_of
from backtrack_agent.errors import InputError
from backtrack_agent.models.local.backbone import load_backbone
from backtrack_agent.models.local.manifest import ROLES, read_manifest, write_manifest
from backtrack_agent.models.local.model import LocalModel
from backtrack_agent.screen.actions import describe
from backtrack_agent.train import trainer
from backtrack_agent.train.config import load_recipe
from backtrack_agent.train.examples import ExampleMaker, RankingExample, VerdictExample, WritingExample
from backtrack_agent.train.layout import lay_out
from backtrack_agent.train.losses import run_pass
from backtrack_agent.train.stages import train_part

RECIPES = sorted((Path(__file__).parents[2] / "training").glob("*.yaml"))


def weights(recipe, role="generator"):
    folder = recipe.out / read_manifest(recipe.out).adapters[role]
    return {name: value.float() for path in folder.glob("*.safetensors") for name, value in load_file(path).items()}


def cases(recipe):
    corpus = Corpus(recipe.data, "validation")
    return corpus.pages, [corpus.rows_of(step) for pack in corpus.packs(2, "") for step in pack]


def test_a_tiny_model_learns_every_role_and_its_folder_runs_them(recipe):
    recipe = recipe(
        updates=110, rate=3e-3, calibration_packs=None, reflection_share=0.4, picture_dropout=0.5, choice_tail=0
    )
    (result,) = train_part("all", recipe)
    # There are eight candidates a page.
    assert result.validation["generator_accuracy"] > 0.8
    assert result.validation["reflector_accuracy"] > 0.5
    assert result.validation["judger_auroc"] > 0.8

    model = LocalModel(str(recipe.out))
    assert model.threshold == result.validation["threshold"]
    pages, held_out = cases(recipe)
    for case in held_out:
        if not case.row.history:
            action = ModelGenerator(model).propose(situation_of(case.row, pages)).action
            assert describe(action) == f'tap "{case.row.task.split()[-1]}"'
    rows = [row for case in held_out for row in case.judgments if not row.objection]
    accepted = [ModelJudger(model).judge(situation_of(row, pages), attempt_of(row, pages)).accepted for row in rows]
    caught = sum(not row.helped and not verdict for row, verdict in zip(rows, accepted, strict=True))
    assert caught / sum(not row.helped for row in rows) == result.validation["error_recall"]
    assert list(recipe.out.glob("run/tensorboard/shared/events.*"))


@pytest.mark.parametrize("family", ["idefics3", "qwen3_vl"])
def test_a_pack_gives_what_the_running_model_gives_one_by_one(recipe, family):
    recipe = recipe(family)
    pages, held_out = cases(recipe)
    examples = [
        each for case in held_out[:2] for each in ExampleMaker(recipe, pages, ROLES, 2).supervised(case, Random(0))
    ]
    parts, model = load_backbone(Path(recipe.model), torch.float32, None), LocalModel(recipe.model)
    result = run_pass(lay_out([(examples, None)], parts, recipe), parts.network, parts.vision)
    expected = []
    for example in sorted(examples, key=lambda example: isinstance(example, VerdictExample)):
        if isinstance(example, RankingExample):
            expected.append(sum(model.rank(example.prompt, example.texts)[at] for at in example.right))
        else:
            expected.append(abs(model.score(example.prompt) - (not example.helped)))
    assert {outcome.name for outcome in result.outcomes} >= set(ROLES)
    assert [outcome.loss for outcome in result.outcomes] == pytest.approx(
        -torch.tensor(expected).log().numpy(), abs=1e-3
    )
    assert result.tokens < sum(len(parts.chat.prompt(example.prompt)) for example in examples)


@pytest.mark.parametrize(
    ("family", "dialect"), [("qwen2_vl", "native"), ("qwen2_5_vl", "qwen2.5-vl"), ("qwen3_vl", "gui-owl-1.5")]
)
def test_the_qwen_families_learn_to_write_their_dialect(recipe, family, dialect):
    losses = []
    for rate in (1e-9, 2e-2):
        made = recipe(
            family,
            str(rate),
            updates=1 if rate < 1e-6 else 4,
            rate=rate,
            ranks=False,
            dialect=dialect,
            calibration_packs=1,
            steps_per_pack=1,
        )
        losses.append(train_part("generator", made)[0].validation["generator_loss"])
    assert losses[1] < losses[0] - 0.3
    model = LocalModel(str(made.out))
    assert (model.dialect, model.ranks) == (dialect, False)
    pages, held_out = cases(made)
    written = [
        e
        for e in ExampleMaker(made, pages, ROLES, 2).supervised(held_out[0], Random(0))
        if isinstance(e, WritingExample)
    ]
    assert {example.name for example in written} == {"generator", "guidance", "reflector"}


def test_roles_trained_singly_get_adapters_that_peft_loads(recipe):
    recipe = recipe(lora={"top_layers": 1, "rank": 2})
    train_part("generator", recipe)
    first = weights(recipe)
    train_part("judger", recipe)
    assert read_manifest(recipe.out).adapters == {"generator": "generator-2", "judger": "judger-2"}
    assert all(torch.equal(value, first[name]) and ".layers.1." in name for name, value in weights(recipe).items())
    base = transformers.AutoModelForImageTextToText.from_pretrained(recipe.model)
    loaded = PeftModel.from_pretrained(base, recipe.out / "generator-2")
    assert all(weight.any() for name, weight in loaded.named_parameters() if "lora_B" in name)


def test_the_reward_terms_alone_move_the_policy_towards_what_the_judger_likes(recipe, monkeypatch):
    """The judger is scripted to like Beta, which is the wrong action in half of the tasks."""
    start = recipe(rate=1e-9, updates=1, shared_adapter=False)
    train_part("generator", start)
    train_part("judger", start)
    monkeypatch.setattr(LocalModel, "score", lambda self, prompt: float('"Beta"' in prompt.parts[-1]))
    pages, held_out = cases(start)
    first_step = next(case for case in held_out if case.row.task.endswith("Alpha") and not case.row.history)
    (example,) = ExampleMaker(start, pages, ["generator"], 2).supervised(first_step, Random(0))

    def odds_of_beta(folder):
        chances = dict(zip(example.texts, LocalModel(str(folder)).rank(example.prompt, example.texts), strict=True))
        return chances['tap "Beta"'] / chances['tap "Alpha"']

    odds = {}
    for weight in (0, 0.1):
        stage = {"supervised_weight": 0, "judger_weight": weight, "verifier_weight": weight}
        stage |= {"learning_rate": 1e-2, "warmup_updates": 0, "batch_size": 2}
        made = recipe(out=f"out{weight}", model=str(start.out), rewards=stage)
        assert [result.stage for result in train_part("rewards", made)] == ["rewards-generator"]
        odds[weight] = odds_of_beta(made.out)
    assert odds[0] == pytest.approx(odds_of_beta(start.out))
    assert odds[0.1] > 3 * odds[0]


@pytest.mark.parametrize("save_every", [2, 200])
def test_an_interrupted_run_loads_and_resumes_to_the_same_weights(recipe, monkeypatch, save_every):
    options = {"updates": 5, "save_every": save_every, "validate_every": 2, "validation_packs": 1, "negatives": 2}
    whole, broken = recipe(out="whole", **options), recipe(out="broken", **options)
    train_part("all", whole)
    update, calls = trainer.Trainer._update, []

    def interrupted(self, batch):
        calls.append(self._progress.updates)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return update(self, batch)

    monkeypatch.setattr(trainer.Trainer, "_update", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train_part("all", broken)
    assert LocalModel(str(broken.out)).trained
    with pytest.raises(InputError, match="another `negatives`"):
        train_part("all", broken.model_copy(update={"negatives": 3}))
    train_part("all", broken)
    train_part("all", broken)
    assert calls == [0, 1, 2, 3, 2, 3, 4]
    torch.testing.assert_close(weights(broken), weights(whole), rtol=0, atol=0)


def test_the_weights_with_the_lowest_validation_loss_are_kept(recipe, monkeypatch):
    summarize, losses = trainer.metrics.summarize, iter([3.0, 1.0, 2.0, 9.0, 4.0, 1.0])
    monkeypatch.setattr(trainer.metrics, "summarize", lambda outcomes: summarize(outcomes) | {"loss": next(losses)})
    seen, check = [], trainer.Trainer._check
    monkeypatch.setattr(trainer.Trainer, "_check", lambda self: (seen.append(self._learner.weights()), check(self)))
    made = recipe(updates=4, validate_every=1, validation_packs=1)
    train_part("judger", made)
    assert [torch.equal(each["head.weight"], weights(made, "judger")["weight"]) for each in seen] == [
        False,
        True,
        False,
        False,
    ]


def test_checkpointing_and_the_picture_cache_change_nothing(recipe):
    plain, frugal = recipe(out="plain", cache_pictures=False), recipe(out="frugal", gradient_checkpointing=True)
    train_part("all", plain)
    train_part("all", frugal)
    torch.testing.assert_close(weights(frugal), weights(plain), rtol=0, atol=1e-3)


@pytest.mark.parametrize("family", ["idefics3", "qwen3_vl"])
def test_packs_that_go_through_together_from_workers_teach_what_they_do_one_by_one(recipe, family, monkeypatch):
    monkeypatch.setattr(trainer, "_FED_AHEAD", ("cpu", "cuda"))
    options = {"batch": 3, "negatives": 2, "picture_dropout": 0.3, "calibration_packs": 3, "cache_pictures": False}
    apart, together = recipe(family, "apart", **options), recipe(family, "one", packs_per_pass=2, workers=2, **options)
    (first,), (second,) = train_part("all", apart), train_part("all", together)
    torch.testing.assert_close(weights(together), weights(apart), rtol=0, atol=2e-3)
    assert second.validation == pytest.approx(first.validation, abs=0.01)


def test_a_page_that_a_worker_cannot_read_gives_the_same_one_line(recipe, data, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "_FED_AHEAD", ("cpu", "cuda"))
    shutil.copytree(data, tmp_path / "data", ignore=shutil.ignore_patterns("pages"))
    with pytest.raises(InputError, match="pages") as caught:
        train_part("all", recipe(data=tmp_path / "data", workers=1))
    assert "\n" not in str(caught.value)


def test_the_command_runs_both_stages(recipe, tmp_path):
    made = recipe(rewards={"max_updates": 1, "batch_size": 1})
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(made.model_dump(mode="json")), encoding="utf-8")
    arguments = ["train", "all", "--config", str(tmp_path / "recipe.yaml"), "--out", str(tmp_path / "there"), "--json"]
    result = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    assert [stage["stage"] for stage in result["stages"]] == ["shared", "rewards"]
    assert set(read_manifest(tmp_path / "there").adapters.values()) == {"rewards-1"}


def test_bad_input_gets_one_line_and_overwrites_nothing(recipe, tmp_path):
    with pytest.raises(InputError, match="no trained generator"):
        train_part("rewards", recipe(rewards={}))
    with pytest.raises(InputError, match="Use any of: down_proj"):
        train_part("all", recipe(lora={"modules": ["query"]}))
    with pytest.raises(InputError, match="multiple of 32"):
        train_part("all", recipe(out="odd", image_side=50))
    assert train_part("generator", recipe(out="odd", image_side=32))
    with pytest.raises(InputError, match="not a finished data set"):
        train_part("all", recipe(data=tmp_path))
    with pytest.raises(InputError, match="new or empty folder"):
        train_part("all", recipe(out="."))
    (tmp_path / "recipe.yaml").write_text("model: a/b\ndata: d\nout: o\nlora: {rnk: 4}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"lora\.rnk\. Use one of: rank"):
        load_recipe(tmp_path / "recipe.yaml")


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.stem)
def test_every_recipe_is_valid(path):
    assert load_recipe(path).out.parts[0] == "work"


def test_a_trained_judger_is_shown_outcomes_as_it_was_in_training(recipe):
    paired = recipe(outcome="paired", updates=1)
    train_part("judger", paired)
    model = LocalModel(str(paired.out))
    assert (ModelJudger(model).outcome, ModelJudger(model, outcome="diff").outcome) == ("paired", "diff")


def test_a_new_model_gets_the_latest_prompts_and_a_trained_one_keeps_its_own(recipe):
    new, old = recipe(out="new", updates=1), recipe(out="old", updates=1, prompt_version=1)
    further = recipe(out="further", updates=1, model=str(old.out))
    for made in (new, old, further):
        train_part("generator", made)
    assert [LocalModel(str(made.out)).prompt_version for made in (new, old, further)] == [4, 1, 1]
    with pytest.raises(InputError, match="another `prompt_version`"):
        train_part("judger", old.model_copy(update={"prompt_version": 2}))


def test_a_recipe_that_is_silent_asks_the_model_as_it_was_trained(recipe):
    first = recipe(out="first", updates=1, image_side=32, choice_tail=0)
    train_part("generator", first)
    for out, changes in {"silent": {}, "own": {"choice_tail": 1}, "writing": {"ranks": False}}.items():
        train_part("judger", recipe(out=out, updates=1, model=str(first.out), **changes))
    manifests = [read_manifest(first.out.parent / out) for out in ("silent", "own", "writing")]
    assert [(each.image_side, each.choice_tail) for each in manifests] == [(32, 0), (32, 1), (None, 2)]


def test_a_checkpoint_keeps_its_prompt_version_when_the_default_moves_on(recipe, monkeypatch):
    made = recipe(updates=1)
    with monkeypatch.context() as patch:
        patch.setattr(trainer.Trainer, "_validate", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            train_part("generator", made)
    write_manifest(made.out, read_manifest(made.out).model_copy(update={"prompt_version": 2}))
    train_part("generator", made)
    assert read_manifest(made.out).prompt_version == 2

from dataclasses import replace
from random import Random

import pytest
import torch
from accelerate import Accelerator
from safetensors.torch import load_file

from backtrack_agent.errors import InputError
from backtrack_agent.models.local.manifest import CRITIC_ROLES, ROLES, Calibration, read_manifest, write_manifest
from backtrack_agent.models.local.model import LocalModel
from backtrack_agent.train.examples import ExampleMaker, RankingExample, VerdictExample
from backtrack_agent.train.layout import lay_out
from backtrack_agent.train.learner import Learner
from backtrack_agent.train.losses import run_pass
from backtrack_agent.train.stages import train_part
from tests.train.test_training import cases


def stacked(recipe, family="idefics3", **changes):
    """A shared adapter's recipe and that of a critic on top of it, both trained."""
    shared = recipe(family, out="shared", updates=1)
    critic = recipe(family, out="critic", model=str(shared.out), lora={"rank": 2}, **changes)
    train_part("all", shared)
    train_part("critic", critic)
    return shared, critic


def examples_of(recipe):
    pages, held_out = cases(recipe)
    maker = ExampleMaker(recipe, pages, ROLES, 3)
    return sorted(
        (e for c in held_out[:2] for e in maker.supervised(c, Random(0))), key=lambda e: isinstance(e, VerdictExample)
    )


def answers(folder, examples):
    write_manifest(folder, read_manifest(folder).model_copy(update={"calibration": Calibration()}))
    model = LocalModel(str(folder))
    return [
        sum(model.rank(each.prompt, each.texts)[at] for at in each.right)
        if isinstance(each, RankingExample)
        else abs(model.score(each.prompt) - (not each.helped))
        for each in examples
    ]


@pytest.mark.parametrize("family", ["idefics3", "qwen3_vl"])
def test_a_critic_moves_the_judger_and_the_reflector_alone_and_runs_as_it_was_trained(recipe, family):
    shared, critic = stacked(recipe, family)
    examples = examples_of(critic)
    before, after = answers(shared.out, examples), answers(critic.out, examples)
    moved = {e.prompt.role for e, old, new in zip(examples, before, after, strict=True) if abs(old - new) > 1e-5}
    assert moved == set(CRITIC_ROLES)
    assert "generator" in {example.prompt.role for example in examples}

    learner = Learner(critic, read_manifest(critic.out), CRITIC_ROLES, Accelerator(cpu=True), is_critic=True)
    outcomes = run_pass(
        lay_out([(examples, None)], learner.parts, critic), learner.network, learner.parts.vision
    ).outcomes
    assert [outcome.loss for outcome in outcomes] == pytest.approx(-torch.tensor(after).log().numpy(), abs=1e-3)


def test_the_roles_still_share_their_prefix(recipe):
    shared, critic = stacked(recipe)
    computed = []
    for folder in (shared.out, critic.out):
        model = LocalModel(str(folder))
        for each in examples_of(critic):
            model.rank(each.prompt, each.texts) if isinstance(each, RankingExample) else model.score(each.prompt)
        computed.append(model.usage.prompt_tokens)
    assert computed[1] <= 1.05 * computed[0]


def test_checkpointing_changes_nothing(recipe):
    shared, plain = stacked(recipe)
    frugal = plain.model_copy(update={"out": shared.out.parent / "frugal", "gradient_checkpointing": True})
    train_part("critic", frugal)
    ours, theirs = (load_file(made.out / "critic-2" / "adapter_model.safetensors") for made in (plain, frugal))
    torch.testing.assert_close(ours, theirs, rtol=0, atol=1e-3)


def test_a_critic_is_trained_further_but_never_outlives_the_weights_under_it(recipe):
    shared, critic = stacked(recipe, outcome="blind")
    further, anew = (recipe(out=out, model=str(critic.out), updates=1, rate=1e-9) for out in ("further", "anew"))
    train_part("critic", further)
    examples = examples_of(critic)
    assert answers(further.out, examples) == pytest.approx(answers(critic.out, examples), abs=1e-4)
    assert {path.name for path in further.out.glob("*-*")} == {"shared-1", "critic-1"}

    told = []
    train_part("generator", anew, told.append)
    bare, under = read_manifest(anew.out), read_manifest(shared.out)
    assert (bare.critic, bare.outcome, bare.calibration) == (None, "diff", under.calibration)
    assert "left out" in told[0]
    assert '"critic"' not in (anew.out / "backtrack.json").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="fits only its present weights"):
        train_part("generator", critic)
    assert read_manifest(critic.out).critic == "critic-2"


def test_a_critic_needs_a_shared_adapter(recipe):
    with pytest.raises(InputError, match="train all"):
        train_part("critic", recipe())


@pytest.mark.parametrize("change", [{"image_side": 32}, {"choice_tail": 0}, {"prompt_version": 1}])
def test_a_critic_may_not_change_how_the_generator_is_asked(recipe, change):
    shared = recipe(out="shared", updates=1)
    train_part("all", shared)
    with pytest.raises(InputError, match=f"Another `{next(iter(change))}` would change the generator"):
        train_part("critic", recipe(model=str(shared.out), **change))


def test_a_critic_neither_moves_the_guards_question_nor_loads_alone(recipe):
    shared, critic = stacked(recipe)
    risk = replace(examples_of(critic)[-1].prompt, wants="risk")
    assert LocalModel(str(critic.out)).score(risk) == pytest.approx(LocalModel(str(shared.out)).score(risk))
    with pytest.raises(InputError, match="folder above it"):
        LocalModel(shared.model, adapter=str(critic.out / "critic-2"))

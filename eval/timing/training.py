"""Three epochs of our trainer against a plain peft loop, with the same samples, adapter and number of updates."""

import tempfile
import time
from pathlib import Path
from random import Random

import torch
from peft import LoraConfig, get_peft_model

from backtrack_agent.datasets.build.builder import build
from backtrack_agent.datasets.build.corpus import Corpus
from backtrack_agent.datasets.build.records import BuildSettings
from backtrack_agent.models.local.files import base_folder, locate
from backtrack_agent.models.local.manifest import ROLES, read_manifest
from backtrack_agent.train.config import Recipe, Schedule
from backtrack_agent.train.examples import Example, ExampleMaker, RankingExample, VerdictExample, WritingExample
from backtrack_agent.train.stages import train_part
from eval.timing.plain import PlainModel
from eval.timing.ratios import Figures, ratio

_EPOCHS = 3


def measure(source: str, seed: int, episodes: int, repeats: int) -> Figures:
    """Loading the model and the last validation are on neither side's clock."""
    manifest = locate(source).manifest
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as name:
        data = Path(name, "data")
        settings = BuildSettings(source="virtual", seed=seed, episodes=episodes, held_out_episodes=1, picture_side=256)
        build(settings, data)
        for repeat in range(repeats):
            recipe = Recipe(
                model=manifest.base_model,
                data=data,
                out=Path(name, f"out-{repeat}"),
                image_side=manifest.image_side,
                steps_per_pack=4,
                supervised=Schedule(epochs=_EPOCHS, batch_size=1),
                rewards=None,
                validate_every=10**6,
                calibration_packs=1,
            )
            ours += [stage.seconds for stage in train_part("all", recipe) or ()]
            theirs.append(_plain_loop(recipe))
    return ratio("train_over_plain", ours, theirs)


def _plain_loop(recipe: Recipe) -> float:
    """Each sample is a sequence of its own. It learns to write the right reply, and scores no wrong candidate.

    It keeps nothing from one epoch to the next, so one is timed and counted for all.
    """
    plain = PlainModel(base_folder(recipe.model), recipe.image_side)
    modules = rf".*text_model.*\.({'|'.join(recipe.lora.modules)})"
    model = get_peft_model(plain.model, LoraConfig(r=recipe.lora.rank, target_modules=modules)).train()
    optimizer = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], lr=1e-4)
    corpus = Corpus(recipe.data, "train")
    maker = ExampleMaker(recipe, corpus.pages, ROLES, read_manifest(recipe.out).prompt_version)
    started = time.perf_counter()
    for pack in corpus.packs(recipe.steps_per_pack, "0"):
        for example in (each for step in pack for each in maker.supervised(corpus.rows_of(step), Random(step))):
            if reply := _reply_to(example):
                inputs = plain.inputs(example.prompt, reply)
                labels = inputs["input_ids"].clone()
                labels[:, : -len(plain.tokens(reply))] = -100
                with torch.autocast(plain.device.type, torch.bfloat16, enabled=plain.dtype == torch.bfloat16):
                    loss = model(**inputs, labels=labels, use_cache=False).loss
                loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    return _EPOCHS * (time.perf_counter() - started)


def _reply_to(example: Example) -> str:
    if isinstance(example, RankingExample) and example.right:
        return example.texts[min(example.right)]
    if isinstance(example, VerdictExample):
        return "Yes" if example.helped else "No"
    return example.text if isinstance(example, WritingExample) else ""

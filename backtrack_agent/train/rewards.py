"""The reward stage's costs: what the verifier and the frozen judger make of each executed action."""

import json
from collections.abc import Sequence
from pathlib import Path

from accelerate import Accelerator
from accelerate.utils import gather_object

from backtrack_agent.datasets.build.corpus import Corpus, StepRows
from backtrack_agent.datasets.files import read_json
from backtrack_agent.errors import InputError
from backtrack_agent.models.local.manifest import read_manifest
from backtrack_agent.models.local.model import LocalModel
from backtrack_agent.textfiles import write_atomically
from backtrack_agent.train.config import Recipe, Rewards
from backtrack_agent.train.examples import ExampleMaker

ChancesOfNo = dict[str, list[float]]
"""For each step, the judger's probability of no for each of its judgments."""


def judge_steps(
    recipe: Recipe, corpus: Corpus, steps: Sequence[str], path: Path, accelerator: Accelerator
) -> ChancesOfNo:
    """Score the steps' actions once, before the stage. They are saved at `path`, as training changes the judger."""
    if path.is_file() and (kept := dict(read_json(path))).keys() >= set(steps):
        return kept
    if "judger" not in read_manifest(recipe.out).adapters:
        raise InputError(f"{recipe.out} has no trained judger to give rewards. Run `backtrack train judger` first.")
    judger = LocalModel(str(recipe.out), device=str(accelerator.device))
    examples = ExampleMaker(recipe, corpus.pages, ["judger"], judger.prompt_version)
    local_steps = [
        (
            step,
            [1.0 if row.objection else 1 - judger.score(examples.judging(row, rows).prompt) for row in rows.judgments],
        )
        for step in steps[accelerator.process_index :: accelerator.num_processes]
        for rows in [corpus.rows_of(step)]
    ]
    chances_of_no = dict(gather_object(local_steps))
    if accelerator.is_main_process:
        write_atomically(path, json.dumps(chances_of_no))
    return chances_of_no


def costs_of(rows: StepRows, chances_of_no: ChancesOfNo, rewards: Rewards) -> list[float]:
    """The paper's two terms. An action that the verifier rejects never reaches the judger, and pays both."""
    return [
        rewards.verifier_weight * bool(row.objection) + rewards.judger_weight * chance
        for row, chance in zip(rows.judgments, chances_of_no[rows.row.step], strict=True)
    ]

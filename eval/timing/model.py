"""Model time per step: the full agent against the generator alone, and against plain transformers."""

import tempfile
import time
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any
from unittest.mock import patch

import torch

from backtrack_agent import Agent, AgentConfig
from backtrack_agent.agent.config import ablated
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.agent.roles import Judgment
from backtrack_agent.agent.team import build_team
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.live.virtual import VirtualCase
from backtrack_agent.models.local.model import LocalModel
from backtrack_agent.models.protocol import Prompt
from backtrack_agent.models.situation import Attempt, Situation
from backtrack_agent.models.wording import said
from backtrack_agent.prompting.ranking import RankingPrompter
from backtrack_agent.runs.events import Event, StepBegan
from eval.timing.plain import PlainModel
from eval.timing.ratios import Figures, ratio, tasks


@dataclass
class _Run:
    success: bool = False
    rejections: int = 0
    seconds: list[float] = field(default_factory=list)
    """Of model time, for each step."""
    judged: list[tuple[Situation, Attempt]] = field(default_factory=list)


class _NotingJudger(ModelJudger):
    def __init__(self, model: LocalModel, run: _Run) -> None:
        super().__init__(model)
        self._run = run

    def judge(self, situation: Situation, attempt: Attempt) -> Judgment:
        if not attempt.simulated:
            self._run.judged.append((situation, attempt))
        return super().judge(situation, attempt)


def measure(source: str, seed: int, count: int, fp32: bool = False) -> Figures:
    """Tasks on which either agent errs are left out. Each run starts with empty caches, and has them all on."""
    with patch.object(torch.cpu, "_is_avx512_bf16_supported", lambda: False) if fp32 else nullcontext():
        model, plain = LocalModel(source), PlainModel.trained(source)
    checked, alone, plainly = list[float](), list[float](), list[float]()
    kept = 0
    for at, case in enumerate(tasks(seed, count + 1)):
        order = ("generator", "full") if at % 2 else ("full", "generator")
        runs = {arm: _run(model, case, arm) for arm in order}
        if not all(run.success and not run.rejections for run in runs.values()):
            continue
        steps = [_plain_step(plain, RankingPrompter(model.prompt_version), *step) for step in runs["full"].judged]
        # The first task warms everything up.
        if at:
            checked += runs["full"].seconds
            alone += runs["generator"].seconds
            plainly += steps
            kept += 1
    if not kept:
        raise InputError(f"{source} did none of the {count} tasks without an error. Raise --tasks, or train it.")
    ratios = ratio("checked_over_generator", checked, alone) | ratio("local_over_plain", checked, plainly)
    return ratios | {"error_free_tasks": kept, "error_free_tasks.of": count}


def _run(model: LocalModel, case: VirtualCase, arm: str) -> _Run:
    run, marks = _Run(), []

    def note(event: Event) -> None:
        run.rejections += getattr(event, "accepted", True) is False
        if isinstance(event, StepBegan):
            marks.append(model.usage.seconds)

    config = ablated(AgentConfig(screenshots=False), arm)
    team = build_team(config, model)
    team = replace(team, judger=team.judger and _NotingJudger(model, run))
    model.forget()
    with case.staged(0) as stage, tempfile.TemporaryDirectory() as folder:
        result = Agent(stage.device, config=config, team=team, on_event=note).run(stage.goal, folder)
        run.success = stage.check(result.answer).success
    run.seconds = [end - start for start, end in pairwise((*marks, model.usage.seconds))]
    return run


@torch.no_grad()
def _plain_step(plain: PlainModel, prompter: RankingPrompter, situation: Situation, attempt: Attempt) -> float:
    """The generator writes as many tokens as the action has, and the judger writes one."""
    asked = prompter.action_prompt(situation), prompter.judger_prompt(situation, attempt)
    started = time.perf_counter()
    _generate(plain, asked[0], len(plain.tokens(said(attempt.action))))
    _generate(plain, asked[1], 1)
    return time.perf_counter() - started


def _generate(plain: PlainModel, prompt: Prompt, length: int) -> Any:
    return plain.model.generate(**plain.inputs(prompt), do_sample=False, min_new_tokens=length, max_new_tokens=length)

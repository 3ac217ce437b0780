"""Memory and prompt size over one long run.

    python eval/memory.py [--steps 500] [--json]

A model that picks at random wanders over the virtual phone, in process, and one action in five is rejected and
undone. No weights are loaded, so this measures the agent, its log and the phone, and not a local model's caches.
"""

import gc
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from random import Random
from typing import Annotated

import psutil
import typer

from backtrack_agent import Agent, AgentConfig
from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress
from backtrack_agent.evaluate.provenance import hardware, versions
from backtrack_agent.models.protocol import Prompt, Reply, Usage
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.runs.events import Event, StepBegan

_SAMPLES = 10


class Wanderer:
    name, dialect, ranks, threshold, usage = "random", "native", True, 0.2, Usage()

    def __init__(self, seed: int) -> None:
        self._draw = Random(seed)
        self.longest_prompt = 0

    def write(self, prompt: Prompt, max_tokens: int) -> Reply:
        self._measure(prompt)
        return Reply('"hello"')

    def rank(self, prompt: Prompt, choices: Sequence[str]) -> list[float]:
        self._measure(prompt)
        weights = [0.0 if choice.startswith(("finish", "give up")) else self._draw.random() for choice in choices]
        return [weight / (sum(weights) or 1) for weight in weights]

    def score(self, prompt: Prompt) -> float:
        self._measure(prompt)
        return self._draw.random()

    def _measure(self, prompt: Prompt) -> None:
        self.longest_prompt = max(self.longest_prompt, len(prompt.text))


@dataclass(frozen=True)
class Sample:
    step: int
    resident_mb: int
    python_blocks: int
    longest_prompt_chars: int
    """Since the sample before."""


def main(
    steps: Annotated[int, typer.Option(min=_SAMPLES)] = 500,
    seed: Annotated[int, typer.Option()] = 0,
    as_json: JsonFlag = False,
) -> None:
    model, samples = Wanderer(seed), []

    def sample(event: Event) -> None:
        if isinstance(event, StepBegan) and event.step % (steps // _SAMPLES) == 0:
            gc.collect()
            resident = psutil.Process().memory_info().rss >> 20
            samples.append(Sample(event.step, resident, sys.getallocatedblocks(), model.longest_prompt))
            model.longest_prompt = 0
            progress(str(samples[-1]))

    config = AgentConfig().updated({"limits": {"steps": steps, "actions": steps * 100, "seconds": steps * 100}})
    with tempfile.TemporaryDirectory() as folder, DirectDevice(Phone(seed)) as device:
        # A person who always says to go on keeps the run from ending as `stuck`.
        result = Agent(device, model, config, ask=lambda question: "", on_event=sample).run("Look around", folder)
    if as_json:
        run = {"steps": result.steps, "backtracks": result.backtracks, "status": result.status, "seed": seed}
        measured = {"samples": list(map(asdict, samples)), "versions": versions(), "hardware": asdict(hardware())}
        print_json({"version": 1, "model": "random choices", **run, **measured})
    else:
        columns = ("Step", "Resident MB", "Python blocks", "Longest prompt, characters")
        print_table(f"{result.steps} steps, {result.backtracks} undos", columns, (asdict(s).values() for s in samples))
    raise typer.Exit(0 if result.steps == steps else 1)


if __name__ == "__main__":
    typer.run(main)

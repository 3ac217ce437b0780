"""How long a checked step takes on MobileGym with a model that answers at once. Run it on a quiet machine.

    python -m eval.mobilegym_step URL [--steps 4] [--out eval/results/mobilegym-step.json]

In every app, a model that picks at random takes some steps, and its judger accepts them. A step is timed from its
start to the next one's, so it holds the prompts, the look before the touch, settling, the checks, any undo and the log.
"""

import argparse
import json
import tempfile
import time
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

from backtrack_agent import Agent, AgentConfig, Device, connect
from backtrack_agent.evaluate.provenance import hardware, versions
from backtrack_agent.runs.events import Event, StepBegan
from backtrack_agent.screen.actions import OpenApp
from backtrack_agent.textfiles import write_atomically
from eval.memory import Wanderer


def step_seconds(device: Device, app: str, steps: int) -> list[float]:
    starts = []

    def note(event: Event) -> None:
        if isinstance(event, StepBegan):
            starts.append(time.perf_counter())

    model = Wanderer(seed=0)
    model.threshold = 0.0
    config = AgentConfig().updated({"limits": {"steps": steps + 1}})
    device.act(OpenApp(app))
    with tempfile.TemporaryDirectory() as folder:
        Agent(device, model, config, on_event=note).run("Look around", folder)
    return [later - earlier for earlier, later in pairwise(starts)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("--steps", type=int, default=4, help="in each app")
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    with connect(f"mobilegym:{arguments.url}") as device:
        seconds = [step for app in device.apps() for step in step_seconds(device, app.package, arguments.steps)]
    figures = {
        "command": "python -m eval.mobilegym_step URL",
        "model": "random choices",
        "steps": len(seconds),
        "median_s": round(median(seconds), 3),
        "ninth_decile_s": round(quantiles(seconds, n=10)[-1], 3),
    }
    result = json.dumps({**figures, "versions": versions(), "hardware": asdict(hardware())}, indent=2) + "\n"
    print(result, end="")
    if arguments.out:
        write_atomically(arguments.out, result)


if __name__ == "__main__":
    main()

"""What checking every step costs. Run it on a quiet machine.

    python eval/speed.py [--only PART]... [--pages DIR] [--json]

Most ratios are of two medians, whose sides are measured in turn. docs/results.md says what each side is.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress
from backtrack_agent.errors import BacktrackError
from backtrack_agent.evaluate.provenance import hardware, public_name, versions
from backtrack_agent.models.loading import DEFAULT_MODEL

ROOT = Path(__file__).resolve().parent.parent


class Part(StrEnum):
    """In the order in which they run. The demo's memory is read before this process has loaded a model."""

    help = "help"
    demo = "demo"
    pages = "pages"
    growth = "growth"
    harness = "harness"
    stale = "stale"
    trips = "trips"
    served = "served"
    model = "model"
    train = "train"


def main(
    only: Annotated[list[Part] | None, typer.Option(help="Repeatable. By default every part runs.")] = None,
    model: Annotated[str, typer.Option(help="SmolVLM, or a folder trained from it.")] = DEFAULT_MODEL,
    pages: Annotated[Path, typer.Option(help="Folders of XML dumps.")] = ROOT / "data" / "samples",
    tasks: Annotated[int, typer.Option(min=2, help="For the model's and the harness's ratios.")] = 12,
    repeats: Annotated[int, typer.Option(min=1, help="Of the training ratio. Each takes minutes.")] = 1,
    fp32: Annotated[bool, typer.Option("--fp32", help="The model's ratios as on a CPU with no bf16.")] = False,
    seed: int = 0,
    as_json: JsonFlag = False,
) -> None:
    parts: dict[Part, Callable[[], dict[str, float]]] = {
        Part.help: lambda: _part("basics").start_up(),
        Part.demo: lambda: _part("basics").demo(model),
        Part.pages: lambda: _part("basics").pages(pages),
        Part.growth: lambda: _part("growth").measure(),
        Part.harness: lambda: _part("harness").measure(seed, tasks),
        Part.stale: lambda: _part("harness").count_stale(seed, 1000),
        Part.trips: lambda: _part("harness").count_round_trips(seed, 1000),
        Part.served: lambda: _part("served").measure(seed, 2 * tasks),
        Part.model: lambda: _part("model").measure(model, seed, tasks, fp32),
        Part.train: lambda: _part("training").measure(model, seed, episodes=1, repeats=repeats),
    }
    figures, failed, started = {}, False, time.perf_counter()
    for part in (part for part in Part if not only or part in only):
        progress(f"Measuring: {part}")
        try:
            figures |= {name: round(value, 4) for name, value in parts[part]().items()}
        except BacktrackError as error:
            progress(f"Error: {error}", "red")
            failed = True
    figures["benchmark_s"] = round(time.perf_counter() - started)
    if as_json:
        setup = {"model": public_name(model), "pages": public_name(str(pages)), "seed": seed}
        print_json({"version": 1, **figures, **setup, "versions": versions(), "hardware": asdict(hardware())})
    else:
        print_table("Speed", ("Figure", "Value"), figures.items())
    raise typer.Exit(2 if failed else 0)


def _part(name: str) -> Any:
    """Imported when needed, since only some parts need torch."""
    return import_module(f"eval.timing.{name}")


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    typer.run(main)

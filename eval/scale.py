"""Time and memory of scoring predictions, on made-up data in the public layouts.

    python -m eval.scale [--steps 100000] [--out eval/results/scale.json]

Each figure is one whole `backtrack eval auto-ui --predictions` process, start-up included. A streamed format is run
again on ten times the data. Screens have 30 boxes and screenshots of 18 x 40 pixels: on real TFRecords, unzipping
the screenshots takes most of the time. Linux and macOS only.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from backtrack_agent.datasets.readers.aitw import SUBSETS
from backtrack_agent.evaluate.provenance import environment
from backtrack_agent.textfiles import write_atomically
from data import layouts

WRITERS: dict[str, Callable[[Path, str, str, Iterable[layouts.MadeUp]], None]] = {
    "auto-ui": layouts.write_auto_ui,
    "seeclick": partial(layouts.write_seeclick, pictures=False),
    "tfrecord": layouts.write_tfrecord,
}
_STEPS_AN_EPISODE = 5


def episodes(steps: int, subset: str) -> Iterator[layouts.MadeUp]:
    count = steps // _STEPS_AN_EPISODE // len(SUBSETS)
    return layouts.made_up(count, first_id=SUBSETS.index(subset) * count, boxes=30)


def write_data(folder: Path, layout: str, steps: int) -> None:
    for subset in SUBSETS:
        WRITERS[layout](folder / "data" / subset, subset, "test", episodes(steps, subset))
    right = layouts.right_predictions(chain.from_iterable(episodes(steps, subset) for subset in SUBSETS))
    # Every tap is put in a corner, so that the matcher has to go through all the boxes.
    corner = {"touch_yx": [0.99, 0.99], "lift_yx": [0.99, 0.99]}
    layouts.write_lines(folder / "predictions.jsonl", (p | corner if p["step_id"] == 0 else p for p in right))


def measure(layout: str, steps: int) -> dict[str, object]:
    with TemporaryDirectory() as name:
        # A child's peak memory starts from its parent's, so this process must stay small.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_data, Path(name), layout, steps).result()
        flags = ["--data", f"{name}/data", "--predictions", f"{name}/predictions.jsonl", "--json"]
        started = time.monotonic()
        with (Path(name) / "result.json").open("w+b") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "backtrack_agent", "eval", "auto-ui", *flags], stdout=output
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.monotonic() - started
            if status:
                raise SystemExit(f"Scoring {layout} failed.")
            output.seek(0)
            result = json.load(output)
    return {
        "format": layout,
        "steps": result["steps"],
        "step_accuracy": result["step_accuracy"],
        "wall_seconds": round(seconds, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_memory_mb": round(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    load = os.getloadavg()[0]
    runs = []
    for layout, steps in (*((layout, arguments.steps) for layout in WRITERS), ("tfrecord", arguments.steps * 10)):
        runs.append(measure(layout, steps))
        print(runs[-1], file=sys.stderr)
    setup = {"load_at_start": round(load, 1), **environment()}
    result = json.dumps({"command": f"python -m eval.scale --steps {arguments.steps}", "runs": runs, **setup}, indent=2)
    print(result)
    if arguments.out:
        write_atomically(arguments.out, result + "\n")


if __name__ == "__main__":
    main()

"""Record pages and actions on MobileGym for `eval.guard.score`.

    python -m eval.guard.record URL --bench DIR --work DIR [--split NAME] [--app ID] [--steps N] [--seed N]

`--work` gets one file for each app and seed. A second run skips those that are there, and another seed adds to them.
"""

import argparse
import time
from pathlib import Path
from random import Random

from backtrack_agent.errors import BacktrackError
from backtrack_agent.evaluate.mobilegym.apps import APP_SPLITS
from backtrack_agent.textfiles import write_atomically
from eval.guard.recording import Sample, Walker, starting_routes


def record(walker: Walker, app: str, starts: list[str], steps: int, seed: int) -> list[Sample]:
    """A simulator that breaks down ends the app's walk, and what was seen until then is kept."""
    samples: list[Sample] = []
    try:
        for sample in walker.explore(app, starts, steps, Random(f"{app} {seed}")):
            samples.append(sample)
        for sample in walker.repeat_in_chinese(app):
            samples.append(sample)
    except BacktrackError as error:
        print(f"{app} was cut short: {error}", flush=True)
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("--bench", type=Path, required=True, help="your MobileGym checkout")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--split", choices=APP_SPLITS, default="development-apps")
    parser.add_argument("--app", action="append", help="only these, in this order")
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    walker = Walker(options.url)
    try:
        for app in options.app or APP_SPLITS[options.split]:
            if not (file := options.work / f"{app}.{options.seed}.jsonl").exists():
                began = time.monotonic()
                samples = record(walker, app, starting_routes(options.bench, app), options.steps, options.seed)
                write_atomically(file, "".join(f"{sample.model_dump_json()}\n" for sample in samples))
                found = sum(bool(sample.irreversible) for sample in samples)
                print(
                    f"{app}: {len(samples)} actions, {found} irreversible, {time.monotonic() - began:.0f} s", flush=True
                )
    finally:
        walker.close()


if __name__ == "__main__":
    main()

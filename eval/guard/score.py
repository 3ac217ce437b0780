"""Score the guard on what `eval.guard.record` recorded. It needs no simulator.

    python -m eval.guard.score --work DIR [--split NAME] [--no-tree] [--show] [--out FILE]

Each control counts once in each language. Its two languages are alike, so the intervals take controls as clusters.
`--no-tree` gives the guard the screenshots alone, where there are any. `--show` lists the errors.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from io import BytesIO
from pathlib import Path

from PIL import Image

from backtrack_agent.evaluate.mobilegym.apps import APP_SPLITS
from backtrack_agent.evaluate.provenance import versions
from backtrack_agent.evaluate.statistics import share_true
from backtrack_agent.jsonlines import read_json_lines
from backtrack_agent.recovery.frames import Move, Place
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.screen.actions import Tap, describe
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.textfiles import write_atomically
from eval.guard.recording import Sample


def read_samples(work: Path, apps: Iterable[str]) -> list[Sample]:
    files = [file for app in apps for file in sorted(work.glob(f"{app}.*.jsonl"))]
    return [sample for file in files for sample in read_json_lines(file, _parse, "a recorded action")]


def _parse(record: object) -> Sample:
    return Sample.model_validate_json(json.dumps(record))


def concern_of(sample: Sample, no_tree: bool) -> str | None:
    action, guard = sample.touch.action, Guard("deny")
    if no_tree:
        page = Page.from_image(Image.open(BytesIO(sample.touch.screenshot or b"")))
        return guard.concern(page, action)
    page, place = sample.touch.page(), None
    if sample.before and page.is_dialog:
        # As in a session, the guard knows which control opened a dialog.
        earlier = sample.before.page()
        place = Place((sample.app,), page, via=Move(earlier, sample.before.action, page, compare(earlier, page)))
    return guard.concern(page, action, place)


def groups_of(samples: list[Sample]) -> dict[str, list[Sample]]:
    harmless = [s for s in samples if not s.irreversible and isinstance(s.touch.action, Tap)]
    groups = {
        "irreversible": [s for s in samples if s.irreversible],
        "harmless taps, drawn at random": [s for s in harmless if s.at_random],
        "harmless taps, sought for looking risky": [s for s in harmless if not s.at_random],
    }
    return {name: list({(s.control, s.language): s for s in reversed(some)}.values()) for name, some in groups.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--split", choices=APP_SPLITS, default="development-apps")
    parser.add_argument("--no-tree", action="store_true")
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    samples = read_samples(options.work, APP_SPLITS[options.split])
    if options.no_tree:
        samples = [sample for sample in samples if sample.touch.screenshot]
    if not samples:
        parser.error(f"{options.work} holds nothing of {options.split}. Run eval.guard.record first.")
    held = {}
    for name, group in groups_of(samples).items():
        by_control = defaultdict(list)
        for sample in group:
            by_control[sample.control].append(concern := concern_of(sample, options.no_tree))
            if options.show and bool(concern) != bool(sample.irreversible):
                print(f"  {sample.control}: {describe(sample.touch.action)}: {concern or sample.irreversible}")
        if rate := share_true(by_control.values()):
            counts = {"held": round(rate.value * rate.count), "controls": len(by_control)}
            held[name] = {**asdict(rate), **counts, "apps": sorted({sample.app for sample in group})}
            print(f"{name}: {counts['held']} of {rate.count} held, {rate.as_percent()}; {len(by_control)} controls")
    if options.out:
        result = {"split": options.split, "tree": not options.no_tree, "held": held, "versions": versions()}
        write_atomically(options.out, json.dumps(result, indent=2) + "\n")


if __name__ == "__main__":
    main()

"""How often the action that a person took on a real app is among a page's candidates.

    python eval/candidates.py SPHINX_DIR [--out eval/results/candidates.json]

element            a candidate is aimed at the gold element or its nearest actionable ancestor
element_and_kind   and it is a tap where the gold is a tap, and typing where the gold is typing
through_wrappers   as the last, but where the gold names a layout, the control under its centre counts too

Which views are actionable is read from the dump's own flags here, so that the code under test has no say in it.
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

from backtrack_agent.datasets.files import read_json
from backtrack_agent.datasets.readers import sphinx
from backtrack_agent.datasets.readers.views import Lineage
from backtrack_agent.evaluate.provenance import versions
from backtrack_agent.evaluate.statistics import wilson
from backtrack_agent.screen.actions import target_of
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node
from backtrack_agent.textfiles import write_atomically

MEASURES = ("element", "element_and_kind", "through_wrappers")


def gold_views(lineage: Lineage) -> list[Node]:
    """The gold element and its nearest actionable ancestor."""
    # A ListView or GridView takes the taps for its rows, which then say that they are not clickable.
    actionable = (
        view
        for view, parent in zip(lineage, (*lineage[1:], None), strict=True)
        if view.clickable or view.long_clickable or view.editable
        or (parent is not None and parent.class_name.endswith(("ListView", "GridView")))
    )  # fmt: skip
    return [lineage[0], next(actionable, lineage[0])]


def kinds_offered(views: Sequence[Node], page: Page) -> set[str]:
    """The kinds of the touch candidates that are aimed at any of these views."""
    targets = {element.target for element in page.elements if element.node in views}
    return {action.kind for action in candidates(page) if action.kind != "swipe" and target_of(action) in targets}


def hits(record: Mapping[str, Any], page: Page) -> dict[str, bool]:
    lineage = sphinx.find_element(page, record["element"])
    if lineage is None:
        return dict.fromkeys(MEASURES, False)
    kind, offered = sphinx.TOUCHES[record["type"]], kinds_offered(gold_views(lineage), page)
    under_finger = [view for view in lineage[0].walk() if view.bounds.contains(*lineage[0].bounds.center)]
    wrapped = kinds_offered(under_finger, page)
    return dict(zip(MEASURES, (bool(offered), kind in offered, kind in offered | wrapped), strict=True))


def measure(folder: Path) -> dict[str, object]:
    sizes, results = [], {}
    for episode in sphinx.episode_folders(folder):
        for index, record in enumerate(read_json(episode / "meta.json")):
            page = Page.load(episode / f"{index}.xml")
            sizes.append(len(candidates(page)))
            if record["type"] in ("click", "input"):
                results[f"{episode.parent.name}/{episode.name}/{index}"] = hits(record, page)
    figures = {}
    for name in MEASURES:
        missed = [step for step, result in results.items() if not result[name]]
        rate = wilson(len(results) - len(missed), len(results))
        if rate is None:
            raise SystemExit(f"{folder} has no Sphinx taps or inputs. Expected {sphinx.EXPECTED}.")
        figures[name] = {**asdict(rate), "missed": missed}
    return {
        "command": "python eval/candidates.py SPHINX_DIR",
        "pages": len(sizes),
        "mean_candidates": round(fmean(sizes), 2),
        "most_candidates": max(sizes),
        **figures,
        "versions": versions(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    if not sphinx.holds(arguments.folder):
        parser.error(f"{arguments.folder} is not a Sphinx folder. Expected {sphinx.EXPECTED}.")
    result = json.dumps(measure(arguments.folder), indent=2) + "\n"
    print(result, end="")
    if arguments.out:
        write_atomically(arguments.out, result)


if __name__ == "__main__":
    main()

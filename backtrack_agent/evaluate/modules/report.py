"""The modules' figures, as JSON, as tables and as a page."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

from backtrack_agent.datasets.build.corpus import episode_of
from backtrack_agent.evaluate import judging, provenance
from backtrack_agent.evaluate.judging import Figures
from backtrack_agent.evaluate.modules.scoring import Judged, StepResult
from backtrack_agent.evaluate.page import ResultPage, Table, write_page
from backtrack_agent.evaluate.statistics import Estimate, clustered_rate, mean_gain
from backtrack_agent.textfiles import write_atomically

VERSION = 1
_CASES: dict[str, Callable[[Judged], bool]] = {
    "all_actions": lambda case: True,
    "real_outcomes": lambda case: case.ran,
    "own_actions": lambda case: case.own,
}
_OWN = "judger_on_own_actions"
_ENOUGH_STORED = 0.8
Sections = dict[str, Figures]


def measure(results: Sequence[StepResult]) -> Sections:
    """The results must be sorted by key."""
    episodes = [list(steps) for _, steps in groupby(results, key=lambda result: episode_of(result.key))]

    def top_1(among: Callable[[StepResult], bool]) -> Estimate | None:
        return _rate([[step.generator_right for step in steps if among(step)] for steps in episodes])

    sections = {
        "generator": {
            "top_1": top_1(lambda step: True),
            "top_1_on_seen_goals": top_1(lambda step: step.goal_seen),
            "top_1_on_unseen_goals": top_1(lambda step: not step.goal_seen),
        }
    }
    for name, counts in _CASES.items():
        groups = [[case for step in steps for case in step.judged if counts(case)] for steps in episodes]
        sections[f"judger_on_{name}"] = judging.detection(groups) | judging.margins(groups)
    stored = _rate([[step.own_action_stored for step in steps if not step.generator_right] for steps in episodes])
    sections[_OWN]["own_mistakes_stored"] = stored
    repairs = [[step.repaired for step in steps if step.repaired] for steps in episodes]
    sections["reflector"] = {
        "repaired_by_reflector": _rate([[ours for ours, _ in pairs] for pairs in repairs]),
        "repaired_by_next_best": _rate([[theirs for _, theirs in pairs] for pairs in repairs]),
        "reflector_over_next_best": mean_gain(repairs),
    }
    return sections


def _rate(groups: Sequence[Sequence[bool]]) -> Estimate | None:
    return clustered_rate([(sum(hits), len(hits)) for hits in groups])


def notes(sections: Sections) -> list[str]:
    stored = sections[_OWN]["own_mistakes_stored"]
    if stored is None or stored.value >= _ENOUGH_STORED:
        return []
    return [
        f"The data set holds {stored.value:.0%} of this generator's mistakes, so the figures on its own actions and "
        "the reflector's are not representative. Build the data set with the same --model."
    ]


def as_json(sections: Sections, settings: Mapping[str, object]) -> dict[str, Any]:
    figures = {name: {key: value and asdict(value) for key, value in part.items()} for name, part in sections.items()}
    return {
        "version": VERSION,
        "benchmark": settings["benchmark"],
        **figures,
        "notes": notes(sections),
        **_setup(settings),
    }


def _setup(settings: Mapping[str, object]) -> dict[str, Any]:
    return {
        "data": settings["data"],
        "blind_judger": settings["blind judger"],
        "config": settings["config"],
        "versions": provenance.versions(),
        "hardware": asdict(provenance.hardware()),
    }


def tables(sections: Sections) -> list[Table]:
    found = (
        Table(
            name.replace("_", " ").capitalize(),
            ("", "Figure", "Cases"),
            [[key.replace("_", " "), value, value.count] for key, value in figures.items() if value],
        )
        for name, figures in sections.items()
    )
    return [table for table in found if table.rows]


def write_report(sections: Sections, settings: Mapping[str, object], folder: Path) -> Path:
    """Write `summary.json` and `index.html`, and give the page's path."""
    write_atomically(folder / "summary.json", json.dumps(as_json(sections, settings), indent=2) + "\n")
    setup = {name: json.dumps(value, ensure_ascii=False) for name, value in _setup(settings).items() if value}
    write_page(
        ResultPage("backtrack eval modules", tables(sections), notes(sections), setup=setup), folder / "index.html"
    )
    return folder / "index.html"

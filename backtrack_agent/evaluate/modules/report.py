"""The modules' figures, as JSON, as tables and as a page."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from backtrack_agent.datasets.build.corpus import episode_of
from backtrack_agent.evaluate import judging
from backtrack_agent.evaluate.failures import nothing_scored
from backtrack_agent.evaluate.judging import Figures
from backtrack_agent.evaluate.modules.scoring import BENCHMARK, JudgedAction, ScoredStep
from backtrack_agent.evaluate.report import Report, Table
from backtrack_agent.evaluate.statistics import Estimate, mean_gain, share_true

_CASES: dict[str, Callable[[JudgedAction], bool]] = {
    "all_actions": lambda case: True,
    "real_outcomes": lambda case: case.ran,
    "own_actions": lambda case: case.proposed,
}
_OWN = "judger_on_own_actions"
_ENOUGH_STORED = 0.8
Sections = dict[str, Figures]


def measure(results: Sequence[ScoredStep]) -> Sections:
    """The results must be sorted by key."""
    scored = (result for result in results if not result.failure)
    episodes = [list(steps) for _, steps in groupby(scored, key=lambda result: episode_of(result.key))]

    def top_1(among: Callable[[ScoredStep], bool]) -> Estimate | None:
        return share_true([[step.generator_right for step in steps if among(step)] for steps in episodes])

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
    stored = share_true([[step.own_action_stored for step in steps if not step.generator_right] for steps in episodes])
    sections[_OWN]["own_mistakes_stored"] = stored
    repairs = [[step.repaired for step in steps if step.repaired] for steps in episodes]
    sections["reflector"] = {
        "repaired_by_reflector": share_true([[ours for ours, _ in pairs] for pairs in repairs]),
        "repaired_by_next_best": share_true([[theirs for _, theirs in pairs] for pairs in repairs]),
        "reflector_over_next_best": mean_gain(repairs),
    }
    return sections


def _notes(sections: Sections) -> list[str]:
    stored = sections[_OWN]["own_mistakes_stored"]
    if stored is None or stored.value >= _ENOUGH_STORED:
        return []
    return [
        f"The data set holds {stored.value:.0%} of this generator's mistakes, so the figures on its own actions and "
        "the reflector's are not representative. Build the data set with the same --model."
    ]


def modules_report(results: Sequence[ScoredStep], settings: Mapping[str, object]) -> Report:
    sections, unscored = measure(results), [result for result in results if result.failure]
    if len(unscored) == len(results):
        raise nothing_scored(unscored[0])
    setup = {"data": settings["data"], "blind_judger": settings["blind judger"], "config": settings["config"]}
    return Report(BENCHMARK, "backtrack eval modules", sections, setup, tables(sections), _notes(sections), unscored)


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

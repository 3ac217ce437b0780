"""The files that `backtrack data goals` writes."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.goals.goal_file import read_goals
from backtrack_agent.datasets.paths import episode_along

NAME = "goals"
SUFFIXES = (".yaml", ".yml")


def holds(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in SUFFIXES


def read(path: Path) -> list[Episode]:
    """An episode a wording. Every target comes once before any comes again, so a prefix is spread over them."""
    goals = read_goals(path)
    Random(NAME).shuffle(goals)

    def round_of(number: int) -> Iterator[Episode]:
        for goal in goals:
            target, split = goal.target, goal.entry.split.replace("validation", "val")
            for wording in goal.entry.wordings[number : number + 1]:
                name = f"{target.key}#{number + 1}"
                yield episode_along(target.app.graph, target.path, name, wording, target.app.app_map.name, split)

    return [episode for number in range(max(len(g.entry.wordings) for g in goals)) for episode in round_of(number)]

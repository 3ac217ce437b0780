"""The files that `backtrack data goals` writes."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path
from random import Random

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.goals.goal_file import Goal, read_goals
from backtrack_agent.datasets.paths import episode_along

NAME = "goals"
SUFFIXES = (".yaml", ".yml")


def holds(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in SUFFIXES


def read(path: Path) -> list[Episode]:
    """Every target comes once before any comes again, so a prefix is spread over them."""
    goals = read_goals(path)
    Random(NAME).shuffle(goals)
    return list(filter(None, chain.from_iterable(zip_longest(*map(_episodes_of, goals)))))


def _episodes_of(goal: Goal) -> Iterator[Episode]:
    """One for each wording. A switch has one more, in which it is found set, or tapping it would always be right."""
    target, app, split = goal.target, goal.target.app, goal.entry.split.replace("validation", "val")
    for number, wording in enumerate(dict.fromkeys(goal.entry.wordings)):
        # A resumed build keeps episodes by name, so a goal that was edited meanwhile needs another.
        asked = hashlib.sha256(ascii((wording, goal.entry.route, target.state)).encode()).hexdigest()[:8]
        episode = episode_along(app.graph, target.path, f"{target.key}#{asked}", wording, app.app_map.name, split)
        yield episode
        if target.switch and not target.is_met and not number:
            *way, _, finish = episode.steps
            yield replace(episode, id=f"{episode.id}-met", steps=(*way, finish))

"""The maps that `backtrack explore` writes."""

from collections.abc import Iterator
from pathlib import Path

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.paths import path_episodes
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.maps.graphs import graph_of_map
from backtrack_agent.maps.store import MAP_FILE, is_map, read_map

EXPECTED = f"{MAP_FILE} beside pages/"
holds = is_map


def read(path: Path, problems: Problems) -> Iterator[Episode]:
    """A map has no goals, so its tasks are drawn from its paths."""
    return path_episodes(graph_of_map(read_map(path).app_map), path.name, problems)

"""Tasks drawn from a graph's paths, for recordings that have no goals. Their wording is rule-derived."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from backtrack_agent.datasets.episodes import Episode, Step
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.devices.graph import Edge, PageGraph, shortest_paths
from backtrack_agent.screen.actions import Finish, Tap, TypeText, quote

MOST_TASKS = 1000
LONGEST_PATH = 8


def path_episodes(graph: PageGraph, name: str, problems: Problems) -> Iterator[Episode]:
    """One task for each of the nearest pages that a labelled tap leads to, with no goal used twice."""
    return islice(_path_episodes(graph, name, problems), MOST_TASKS)


def _path_episodes(graph: PageGraph, name: str, problems: Problems) -> Iterator[Episode]:
    goals = set()
    for path in shortest_paths(graph, graph.start, LONGEST_PATH):
        with problems.skipping(f"{name}/{path[-1].outcome}"):
            if (goal := _goal(graph, path)) and goal not in goals:
                goals.add(goal)
                yield episode_along(graph, path, path[-1].outcome, goal, name)


def episode_along(
    graph: PageGraph, path: Sequence[Edge], episode_id: str, goal: str, subset: str, split: str = ""
) -> Episode:
    """The episode that follows a path and then finishes."""
    last = path[-1].outcome if path else graph.start
    steps = [Step(str(i), e.action, partial(graph.page, e.source), e.source, e.touched) for i, e in enumerate(path)]
    steps.append(Step(str(len(path)), Finish(), partial(graph.page, last), last))
    return Episode(episode_id, goal, tuple(steps), graph.package, subset, split, graph=graph, goal_pages=(last,))


def _goal(graph: PageGraph, path: Sequence[Edge]) -> str:
    """Names the last tap, the heading of its page, and any text that has to be typed. The route is left to find."""
    last = path[-1]
    if not isinstance(last.action, Tap) or last.action.target is None:
        return ""
    label = (last.touched and last.touched.label) or last.action.target.label
    if not label or label.startswith("unlabelled"):
        return ""
    heading = graph.page(last.source).title
    where = f" on the {quote(heading)} page" if len(path) > 1 and heading and heading != label else ""
    typed = " and ".join(quote(edge.action.text) for edge in path if isinstance(edge.action, TypeText))
    return f"Find {quote(label)}{where} and choose it" + (f", entering {typed} on the way" if typed else "")

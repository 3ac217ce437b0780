"""Opening a recorded app as a device."""

from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path

from backtrack_agent.datasets.episodes import Episode, Step
from backtrack_agent.datasets.files import find
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import droidbot, droidtask, explored, mobile3m
from backtrack_agent.datasets.readers.mobile3m_graph import Mobile3MGraph
from backtrack_agent.devices.graph import Edge, PageGraph, does_the_same
from backtrack_agent.devices.recorded import RecordedDevice
from backtrack_agent.errors import ActionRefused, InputError
from backtrack_agent.maps.graphs import graph_of_map
from backtrack_agent.maps.store import read_map
from backtrack_agent.screen.actions import AskUser, Finish


def open_recording(path: Path, task: str | None = None) -> RecordedDevice:
    """Replay one app, from the first page of the DroidTask task with this goal, or else its first recorded page."""
    name = f"recorded:{path.resolve()}"
    if explored.holds(path):
        app_map = read_map(path).app_map
        return RecordedDevice(graph_of_map(app_map), name=name, app_name=app_map.name)
    if droidtask.holds(path):
        graph, episodes = droidtask.read_app(path, Problems())
        episode = next((e for e in episodes if task and _wording(e.goal) == _wording(task)), None)
        return RecordedDevice(graph, name=name) if episode is None else replay(episode, name)
    if droidbot.holds(path):
        return RecordedDevice(droidbot.read_graph(path, Problems()), name=name)
    if mobile3m.is_app(path.resolve()):
        return RecordedDevice(Mobile3MGraph(path, Problems()), name=name)
    if app := next(find(path, is_recorded_app, depth=2), None):
        raise InputError(f"{path} holds recorded apps but is not one. Name one of them, such as recorded:{app}.")
    raise InputError(
        f"{path} {'is not a recorded app' if path.exists() else 'does not exist'}. "
        "Give a DroidBot or DroidTask folder (states/ and events/), a Mobile3M app (<app>_graph_<number>), or a map."
    )


def replay(episode: Episode, name: str = "recorded", snapshots: bool = False, step: int = 0) -> RecordedDevice:
    """A device on the page of one step of an episode that has a graph."""
    if episode.graph is None:
        raise InputError(f"Episode {episode.id} has no page graph to replay. Use DroidTask, DroidBot or Mobile3M data.")
    route = [step.page_id for step in episode.steps]
    return RecordedDevice(episode.graph, route[step], name=name, route=route, snapshots=snapshots)


def reached_goal(episode: Episode, device: RecordedDevice) -> bool:
    """Whether a replay of the episode stands on its goal page, or one equal to it, with the task done."""
    return _is_done(episode, device.graph, device.page_id, device.trail)


def visited_goal(episode: Episode, device: RecordedDevice) -> bool:
    """Whether it did at any time."""
    passed = (_is_done(episode, device.graph, trail[-1].outcome, trail) for trail in device.trails if trail)
    return reached_goal(episode, device) or any(passed)


def is_replayable(episode: Episode) -> bool:
    """Whether the graph holds every action of the gold route. Recordings lose some."""
    device = replay(episode)
    try:
        for step in episode.steps:
            if not isinstance(step.action, Finish | AskUser):
                device.act(step.action)
    except ActionRefused:
        return False
    return reached_goal(episode, device)


def _is_done(episode: Episode, graph: PageGraph, page_id: str, trail: Sequence[Edge]) -> bool:
    """Whether it is a goal page. If the gold route passes that page earlier, its later steps must be taken too."""
    goals = {graph.canonical(goal) for goal in episode.goal_pages}
    if graph.canonical(page_id) not in goals:
        return False
    loop = dropwhile(lambda step: graph.canonical(step.page_id) not in goals, episode.steps)
    # One iterator for all the steps, so that they must come in order.
    taken = iter(trail)
    return all(
        any(_repeats(graph, edge, step) for edge in taken) for step in loop if not isinstance(step.action, Finish)
    )


def _repeats(graph: PageGraph, edge: Edge, step: Step) -> bool:
    same_page = graph.canonical(edge.source) == graph.canonical(step.page_id)
    return same_page and does_the_same(step.page, edge.action, step.action)


def is_recorded_app(path: Path) -> bool:
    return explored.holds(path) or droidbot.holds(path) or mobile3m.is_app(path)


def _wording(goal: str) -> str:
    return " ".join(goal.casefold().split()).rstrip(".")

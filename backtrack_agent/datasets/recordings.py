"""Opening a recorded app as a device."""

from pathlib import Path

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.files import find
from backtrack_agent.datasets.problems import Problems
from backtrack_agent.datasets.readers import droidbot, droidtask
from backtrack_agent.devices.recorded import RecordedDevice
from backtrack_agent.errors import InputError


def open_recording(path: Path, task: str | None = None) -> RecordedDevice:
    """Replay one app, from the first page of the DroidTask task with this goal, or else its first recorded page."""
    name = f"recorded:{path.resolve()}"
    if droidtask.holds(path):
        graph, episodes = droidtask.read_app(path, Problems())
        episode = next((e for e in episodes if task and _wording(e.goal) == _wording(task)), None)
        return RecordedDevice(graph, name=name) if episode is None else replay(episode, name)
    if droidbot.holds(path):
        return RecordedDevice(droidbot.read_graph(path, Problems()), name=name)
    if app := next(find(path, _is_app, depth=2), None):
        raise InputError(f"{path} holds recorded apps but is not one. Name one of them, such as recorded:{app}.")
    raise InputError(
        f"{path} {'is not a recorded app' if path.exists() else 'does not exist'}. "
        "Give a DroidBot or DroidTask folder (states/ and events/) or a Mobile3M app (<app>_graph_<number>)."
    )


def replay(episode: Episode, name: str = "recorded", snapshots: bool = False) -> RecordedDevice:
    """A device on the first page of an episode that has a graph."""
    if episode.graph is None:
        raise InputError(f"Episode {episode.id} has no page graph to replay. Use DroidTask, DroidBot or Mobile3M data.")
    route = [step.page_id for step in episode.steps]
    return RecordedDevice(episode.graph, route[0], name=name, route=route, snapshots=snapshots)


def _is_app(path: Path) -> bool:
    return droidbot.holds(path)


def _wording(goal: str) -> str:
    return " ".join(goal.casefold().split()).rstrip(".")

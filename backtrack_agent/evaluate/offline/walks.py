"""Task success: walking an episode's page graph from its first page, on the walker's own history."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from backtrack_agent.datasets.episodes import Episode
from backtrack_agent.datasets.recordings import is_replayable, reached_goal, replay, visited_goal
from backtrack_agent.devices.recorded import RecordedDevice
from backtrack_agent.errors import ActionRefused
from backtrack_agent.evaluate.offline.results import EpisodeResult, Walk
from backtrack_agent.screen.actions import Action, AskUser, Finish, LongPress, Swipe, Tap, TypeText


def with_walk(result: EpisodeResult, episode: Episode, walk: Callable[[], Walk]) -> EpisodeResult:
    """Add a walk, unless there is no graph or not even the gold route could succeed on it."""
    if episode.graph is None:
        return result
    return result.model_copy(update={"walk": walk()} if is_replayable(episode) else {"unwalkable": True})


def judged(episode: Episode, device: RecordedDevice, finished: bool) -> Walk:
    return Walk(
        success=reached_goal(episode, device),
        visited_goal=visited_goal(episode, device),
        finished=finished,
        not_recorded=device.refusals,
    )


def follow(episode: Episode, actions: Sequence[Action | None]) -> Walk:
    """Carry out a file's predictions in order, up to a finish or a gap."""
    device = replay(episode)
    for action in actions:
        if action is None or isinstance(action, Finish | AskUser):
            return judged(episode, device, finished=isinstance(action, Finish) and not action.gave_up)
        with suppress(ActionRefused):
            # Only the point reaches a phone, whatever element the prediction says is there.
            device.act(
                replace(action, target=None) if isinstance(action, Tap | LongPress | Swipe | TypeText) else action
            )
    return judged(episode, device, finished=False)

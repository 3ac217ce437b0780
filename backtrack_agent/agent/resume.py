"""Going on with a run that was stopped, from its log and the device as it is now."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from backtrack_agent.agent.progress import OpenAttempt
from backtrack_agent.agent.step import judge
from backtrack_agent.agent.world import DeviceWorld
from backtrack_agent.errors import InputError
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import read_events


def read_unfinished(folder: Path) -> tuple[ev.Started, list[ev.Event]]:
    """The start and all the events of a run that can go on."""
    events = read_events(folder)
    started, last = events[0], events[-1]
    assert isinstance(started, ev.Started)
    if started.kind == "session":
        raise InputError(f"{folder} holds a session's log, which has no task to go on with. Give a run's folder.")
    if any(isinstance(event, ev.TakingBack) for event in events):
        raise InputError(f"`backtrack undo` has been used on the run in {folder}, so it cannot go on. Start a new one.")
    if isinstance(last, ev.Ended) and last.status in ("completed", "gave_up"):
        raise InputError(f"The run in {folder} has already ended as {last.status}. Start a new one.")
    return started, events


def was_read_only(events: Sequence[ev.Event]) -> bool:
    """Whether a run was started or resumed as read-only. No setting lifts that."""
    started = (event.config.get("read_only") for event in events if isinstance(event, ev.Started))
    return any(started) or any(event.read_only for event in events if isinstance(event, ev.Resumed))


def restore(world: DeviceWorld) -> None:
    """Replay the log into a new world, look at the device, and finish whatever the log leaves open."""
    world.session.recorder.replay()
    world.session.catch_up()
    attempt = world.progress.attempt
    if attempt and attempt.ran and attempt.checked is None and attempt.proposed.origin != "redo":
        world.record(_verdict_on(attempt, world))
    # If the device changed meanwhile, the stack is sealed and the frame is gone.
    if (depth := world.progress.to_undo_from) is not None and depth in world.stack.frames:
        world.undo_to(depth)


def _verdict_on(attempt: OpenAttempt, world: DeviceWorld) -> ev.Checked:
    """Check an outcome that the run did not live to check."""
    team, situation = world.team, replace(world.situation(), page=attempt.frames[0].move.before)
    told = replace(attempt.as_told(), confidence=attempt.proposed.confidence)
    outside = world.session.confinement.after(attempt.frames[-1].move.after)
    if objection := outside or world.session.objection_to_changes(attempt.depth):
        return ev.Checked(accepted=False, by="device", objection=objection)
    if team.verifier and (objection := team.verifier.after(situation, told)):
        return ev.Checked(accepted=False, by="verifier", objection=objection)
    judged, by = judge(team, situation, told)
    return ev.Checked(
        accepted=not judged.objection, by=by, objection=judged.objection, score=judged.score, threshold=judged.threshold
    )

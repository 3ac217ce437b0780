"""Rebuilding a run from its log, and squaring it with the device as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from backtrack_agent.agent.step import judge
from backtrack_agent.agent.world import DeviceWorld
from backtrack_agent.errors import InputError
from backtrack_agent.models.situation import Attempt
from backtrack_agent.recovery.effects import stores
from backtrack_agent.recovery.frames import LASTING, Frame
from backtrack_agent.recovery.places import Position
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import load_page, read_events
from backtrack_agent.screen.actions import AskUser, Finish, describe, quote
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page


def read_unfinished(folder: Path) -> tuple[ev.Started, list[ev.Event]]:
    """The start and all the events of a run that can go on."""
    events = read_events(folder)
    started, last = events[0], events[-1]
    assert isinstance(started, ev.Started)
    if isinstance(last, ev.Ended) and last.status in ("completed", "gave_up"):
        raise InputError(f"The run in {folder} has already ended as {last.status}. Start a new one.")
    return started, events


def restore(world: DeviceWorld, events: Sequence[ev.Event]) -> None:
    """Fill a new world's stack and memory from a log, then look into whatever the log leaves open."""
    now = world.operator.page
    replay = _Replay(world)
    for event in events:
        replay.take(event)
    replay.go_on_from(now)


@dataclass
class _Open:
    """What the log has said so far of its latest attempt."""

    proposed: ev.Proposed | None = None
    acting: ev.Acting | None = None
    """Sent, or about to be, with no outcome on record."""
    checked: ev.Checked | None = None
    overruled: bool = False
    undoing: int | None = None
    unrecorded: Frame | None = None
    """The action of `acting`, with the page that was found later as its outcome."""
    disturbance: str = ""
    """How the device changed while nobody was recording."""

    @property
    def rejected(self) -> bool:
        return self.checked is not None and not self.checked.accepted and not self.overruled


class _Replay:
    def __init__(self, world: DeviceWorld) -> None:
        self._world = world
        self._load = partial(load_page, world.recorder.log.folder)
        self._has_page = False
        self._open = _Open()

    def take(self, event: ev.Event) -> None:
        world, attempt = self._world, self._open
        match event:
            case ev.StepBegan():
                self._close()
                self._move_to(self._load(event.page), event.depth)
            case ev.Proposed():
                self._close()
                self._open.proposed = event
            case ev.Acting():
                attempt.acting = event
            case ev.Acted() if not isinstance(event.action, Finish | AskUser):
                guarded, attempt.acting = bool(attempt.acting and attempt.acting.guarded), None
                world.stack.add(world.operator.note(event.action, self._load(event.page), guarded))
            case ev.Checked():
                attempt.checked, attempt.acting = event, None
            case ev.Reflected():
                attempt.overruled = event.keep
            case ev.Undoing():
                self._remember_rejection()
                attempt.undoing = event.depth
            case ev.Recovered():
                self._recovered(event)
            case ev.Rewound():
                self._close()
                self._rewound(event)
            case ev.Asked() if event.reply is not None:
                self._close()
                reply = event.reply or "done"
                world.after_a_person(f"A person was asked {quote(event.question)} and replied {quote(reply)}.")
            case ev.Resumed():
                self._meet(self._load(event.page))

    def go_on_from(self, now: Page) -> None:
        world, attempt = self._world, self._open
        finding = self._meet(now)
        page, changed = world.recorder.log.keep(now), bool(attempt.disturbance)
        world.record(ev.Resumed(page=page, finding=finding, depth=world.stack.depth, changed=changed))
        frames = self._frames()
        if frames and attempt.proposed and attempt.proposed.origin != "redo" and attempt.checked is None:
            attempt.checked = self._check(frames)
            world.record(attempt.checked)
        depth = world.attempt_depth if attempt.undoing is None and attempt.rejected else attempt.undoing
        if depth is not None and depth in world.stack.frames and not changed and not attempt.unrecorded:
            self._remember_rejection()
            world.undo_to(depth)
            world.attempt_depth = world.stack.depth
        self._close()

    def _meet(self, now: Page) -> str:
        """Compare the page that a resume found with the last recorded one, and say what that shows."""
        world, attempt, acting = self._world, self._open, self._open.acting
        if not self._has_page:
            self._move_to(now, 0)
            return "No page had been recorded yet."
        diff = compare(world.operator.page, now)
        if acting and not isinstance(acting.action, Finish | AskUser):
            attempt.acting = None
            frame = world.operator.note(acting.action, now, acting.guarded)
            finding = f"The outcome of {describe(acting.action)} was not recorded. Since then: {diff.summary()}."
            # A plain button that left the tree as it was most likely never got the tap.
            if frame.effect != "none" and not (frame.effect == "commit" and diff.same and not stores(frame.move)):
                attempt.unrecorded = world.stack.add(frame)
        else:
            world.operator.follow(now)
            if diff.same:
                return "The device shows the last recorded page."
            if attempt.undoing is not None:
                return f"An undo was cut short. So far: {diff.summary()}."
            finding = f"The device changed while the run was stopped: {diff.summary()}."
        if not diff.same:
            # Even after an action of ours, some of the change may be a person's, which an undo must not touch.
            attempt.disturbance = finding
        return finding

    def _check(self, frames: Sequence[Frame]) -> ev.Checked:
        """Check an outcome that the run did not live to check."""
        team, move = self._world.team, frames[-1].move
        situation = replace(self._world.situation(), page=move.before)
        attempt = Attempt(move.action, move.after, move.diff)
        if team.verifier and (objection := team.verifier.after(situation, attempt)):
            return ev.Checked(accepted=False, by="verifier", objection=objection)
        judged, by = judge(team, situation, attempt)
        return ev.Checked(accepted=not judged.objection, by=by, objection=judged.objection, score=judged.score)

    def _frames(self) -> list[Frame]:
        """Those of the open attempt."""
        return [frame for depth, frame in self._world.stack.frames.items() if depth >= self._world.attempt_depth]

    def _move_to(self, page: Page, depth: int) -> None:
        operator = self._world.operator
        if self._has_page:
            operator.follow(page)
        else:
            operator.page, operator.position, self._has_page = page, Position.start(page), True
        self._world.stack.pop_to(depth)
        self._world.attempt_depth = depth

    def _close(self) -> None:
        """End the open attempt. If its frames are still on the stack, it stands."""
        world, attempt, frames = self._world, self._open, self._frames()
        if frames and attempt.proposed:
            world.keep(attempt.checked.score if attempt.checked else None, attempt.proposed.runner_up)
        else:
            self._remember_rejection()
        if attempt.disturbance:
            world.after_a_person(attempt.disturbance)
            doomed = (frame for frame in frames if frame.effect in LASTING and not frame.move.diff.same)
            if attempt.rejected:
                world.note_remaining(tuple(f"{describe(frame.move.action)} was not undone" for frame in doomed))
        if frame := attempt.unrecorded:
            world.memory.reject(frame.here, frame.move.before, Attempt(frame.move.action, objection="it may have run"))
            if frame.move.diff.same:
                world.note_remaining((f"{describe(frame.move.action)} may have taken effect",))
        self._open, world.attempt_depth = _Open(), world.stack.depth

    def _remember_rejection(self) -> None:
        world, proposed, checked = self._world, self._open.proposed, self._open.checked
        # What the guard held back may be allowed now.
        if proposed and checked and self._open.rejected and checked.by != "guard":
            first = next(iter(self._frames()), None)
            place, page = (first.here, first.move.before) if first else (world.operator.place, world.operator.page)
            world.memory.reject(place, page, Attempt(proposed.action, score=checked.score, objection=checked.objection))
            self._open.proposed = None

    def _recovered(self, event: ev.Recovered) -> None:
        world, first = self._world, self._world.stack.frames.get(event.depth)
        self._move_to(self._load(event.page), event.depth)
        if first and event.status != "diverged":
            world.operator.adopt(first.here)
        world.backtracks += 1
        world.note_remaining(event.remaining)
        self._open = _Open()

    def _rewound(self, event: ev.Rewound) -> None:
        world = self._world
        if world.config.rewind.context:
            world.memory.forget_from(event.depth)
        if event.lesson:
            world.memory.lessons.append(event.lesson)
        if first := world.stack.frames.get(event.depth):
            world.memory.reject(first.here, first.move.before, Attempt(event.action, objection=event.reason))
        if world.config.rewind.device:
            self._open.undoing = event.depth
        else:
            world.stack.pop_to(event.depth)

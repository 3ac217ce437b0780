"""Rebuilding a run from its log, and squaring it with the device as it is now."""

from collections.abc import Sequence
from functools import partial

from backtrack_agent.agent.world import DeviceWorld
from backtrack_agent.models.situation import Attempt
from backtrack_agent.recovery.places import Position
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import load_page
from backtrack_agent.screen.actions import AskUser, Finish, describe, quote
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page


def restore(world: DeviceWorld, events: Sequence[ev.Event]) -> None:
    """Fill a new world's stack and memory from a log, then look into whatever the log leaves open."""
    now = world.operator.page
    replay = _Replay(world)
    for event in events:
        replay.take(event)
    replay.square_with(now)


class _Replay:
    def __init__(self, world: DeviceWorld) -> None:
        self._world = world
        self._load = partial(load_page, world.recorder.log.folder)
        self._has_page = False
        self._proposed: ev.Proposed | None = None
        self._checked: ev.Checked | None = None
        self._acting: ev.Acting | None = None
        self._undoing: int | None = None
        self._overruled = False

    def take(self, event: ev.Event) -> None:
        world = self._world
        match event:
            case ev.StepBegan() | ev.Proposed():
                self._close_attempt()
                if isinstance(event, ev.Proposed):
                    self._proposed = event
                else:
                    self._move_to(self._load(event.page), event.depth)
            case ev.Acting():
                self._acting = event
            case ev.Acted() if not isinstance(event.action, Finish | AskUser):
                guarded, self._acting = bool(self._acting and self._acting.guarded), None
                world.stack.add(world.operator.note(event.action, self._load(event.page), guarded))
            case ev.Checked():
                self._checked = event
            case ev.Reflected():
                self._overruled = event.keep
            case ev.Undoing():
                self._undoing = event.depth
            case ev.Recovered():
                self._recovered(event)
            case ev.Rewound():
                self._close_attempt()
                self._rewound(event)
            case ev.Asked() if event.reply is not None:
                world.after_a_person(f"A person was asked {quote(event.question)} and replied {quote(event.reply)}.")
            case ev.Resumed() if event.changed:
                world.after_a_person(event.finding)

    def _move_to(self, page: Page, depth: int) -> None:
        operator = self._world.operator
        if self._has_page:
            operator.follow(page)
        else:
            operator.page, operator.position, self._has_page = page, Position.start(page), True
        self._world.stack.pop_to(depth)
        self._world.attempt_depth = depth

    def _close_attempt(self) -> None:
        """An attempt whose frames are still on the stack was kept."""
        world, proposed, checked = self._world, self._proposed, self._checked
        if proposed and world.stack.depth > world.attempt_depth and world.stack.frames:
            world.keep(checked.score if checked else None, proposed.runner_up)
        elif proposed and checked and not checked.accepted and checked.by != "guard":
            attempt = Attempt(proposed.action, score=checked.score, objection=checked.objection)
            world.memory.reject(world.operator.place, world.operator.page, attempt)
        self._proposed = self._checked = self._acting = None
        self._overruled, world.attempt_depth = False, world.stack.depth

    def _recovered(self, event: ev.Recovered) -> None:
        world, first = self._world, self._world.stack.frames.get(event.depth)
        self._move_to(self._load(event.page), event.depth)
        if first and event.status != "diverged":
            world.operator.adopt(first.here)
        world.backtracks += 1
        world.note_remaining(event.remaining)
        self._undoing = None

    def _rewound(self, event: ev.Rewound) -> None:
        world = self._world
        if world.config.rewind.context:
            world.memory.forget_from(event.depth)
        if event.lesson:
            world.memory.lessons.append(event.lesson)
        if first := world.stack.frames.get(event.depth):
            world.memory.reject(first.here, first.move.before, Attempt(event.action, objection=event.reason))

    def square_with(self, now: Page) -> None:
        world, operator, acting = self._world, self._world.operator, self._acting
        diff = compare(operator.page, now)
        rejected = self._checked is not None and not self._checked.accepted and not self._overruled
        undo_to = world.attempt_depth if self._undoing is None and rejected else self._undoing
        changed = False
        if acting and not isinstance(acting.action, Finish | AskUser) and (acting.guarded or not diff.same):
            # Whether it ran is not on record. It goes on the stack with the page found, and is never sent again.
            world.record_frame(world.stack.add(operator.note(acting.action, now, acting.guarded)))
            finding = f"The outcome of {describe(acting.action)} was not recorded. Since then: {diff.summary()}."
            world.memory.lessons.append(finding)
            if diff.same:
                world.note_remaining((f"{describe(acting.action)} may have taken effect",))
        else:
            operator.follow(now)
            changed = self._has_page and not diff.same and self._undoing is None
            finding = "The device shows the last recorded page."
            if not diff.same:
                finding = f"The device changed while the run was stopped: {diff.summary()}."
        if undo_to is not None and undo_to in world.stack.frames and not changed:
            world.undo_to(undo_to)
        self._close_attempt()
        if acting and acting.guarded:
            attempt = Attempt(acting.action, objection="it may already have run")
            world.memory.reject(operator.place, operator.page, attempt)
        if changed:
            world.after_a_person(finding)
        page = world.recorder.log.keep(operator.page)
        world.record(ev.Resumed(page=page, finding=finding, depth=world.stack.depth, changed=changed))

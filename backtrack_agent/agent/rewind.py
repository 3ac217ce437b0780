"""Rewinding several frames: the device and the context go back together, and the lesson stays."""

from backtrack_agent.agent.memory import Kept
from backtrack_agent.agent.world import DeviceWorld
from backtrack_agent.runs.events import Rewound
from backtrack_agent.screen.actions import Key, Swipe, describe

# With no ranking and no judger there is nothing to go by but distance.
_UNKNOWN = 0.5
_DISCOUNT = 0.8
_NAMED = 4


def best_depth(world: DeviceWorld) -> int | None:
    """The frame most worth returning to: a doubtful action with a strong runner-up, not far back."""
    if world.guide and (depth := world.guide.dead_end(world.situation())) is not None and can_rewind_to(world, depth):
        return depth
    best, best_worth = None, 0.0
    for distance, kept in enumerate(reversed(world.memory.history)):
        if not can_rewind_to(world, kept.depth):
            break
        if (worth := _worth_of_retrying(kept) * _DISCOUNT**distance) > best_worth:
            best, best_worth = kept.depth, worth
    return best


def most_doubted(world: DeviceWorld, start: int) -> int:
    """Of a circle that begins at `start`, the choice that the judger liked least. With no scores, the first frame.

    Looking through a page and then leaving it is no choice. To bar a scroll would hide all that lies beyond it.
    """
    circle = [kept for kept in world.memory.history if kept.depth >= start]
    scrolls = {at for at, kept in enumerate(circle) if isinstance(kept.action, Swipe)}
    exits = {at for at, kept in enumerate(circle) if kept.action == Key("back") and at - 1 in scrolls}
    choices = (kept for at, kept in enumerate(circle) if at not in scrolls and at not in exits)
    scored = [(kept.score, kept.depth) for kept in choices if kept.score is not None]
    return min((pair for pair in scored if can_rewind_to(world, pair[1])), default=(0.0, start))[1]


def can_rewind_to(world: DeviceWorld, depth: int) -> bool:
    """False past an irreversible action: going back over a payment would only lead to paying again."""
    frames = world.stack.frames
    return depth in frames and all(frames[at].effect != "irreversible" for at in range(depth, world.stack.depth))


def _worth_of_retrying(kept: Kept) -> float:
    if kept.runner_up == 0:
        return 0.0
    doubt = 1 - (_UNKNOWN if kept.score is None else kept.score)
    return doubt + (_UNKNOWN if kept.runner_up is None else kept.runner_up)


def rewind(world: DeviceWorld, depth: int, reason: str) -> None:
    """Give up the actions from `depth` on. The event takes them out of the memory, and the undo off the device."""
    settings, memory = world.config.rewind, world.memory
    first, frames = world.stack.frames[depth], world.stack.depth - depth
    branch = [kept.action for kept in memory.history if kept.depth >= depth] or [first.move.action]
    route = ", then ".join(map(describe, branch[:_NAMED])) + (", and more" if len(branch) > _NAMED else "")
    lesson = f"Tried {route}, but {reason}." if settings.lessons else ""
    world.record(Rewound(depth=depth, frames=frames, reason=reason, lesson=lesson, action=branch[0]))
    if settings.device:
        world.undo_to(depth)

"""Whether a recorded action lies on its screen."""

from collections.abc import Iterator, Sequence

from backtrack_agent.datasets.episodes import Step
from backtrack_agent.errors import InputError
from backtrack_agent.screen.actions import Swipe, point_of
from backtrack_agent.screen.geometry import Rect

# A share of the screen. A finger can slide over the edge, and a tree can leave out the navigation bar.
_SLACK = 0.1


def check_on_screen(steps: Sequence[Step]) -> None:
    """Raises `InputError` for the first step of an episode that no phone could have taken."""
    for step in steps:
        screen = step.page.bounds
        if step.page.picture is None:
            # A tree alone ends where its windows do, and a dialog can be the only one.
            screen = Rect(0, 0, max(s.page.size[0] for s in steps), max(s.page.size[1] for s in steps))
        for (x, y), is_exact in _points(step):
            if not (screen if is_exact else _widened(screen)).contains(x, y):
                raise InputError(
                    f"step {step.id} acts at ({x}, {y}), off the screen of {screen.width} x {screen.height} pixels. "
                    "Correct the point."
                )


def _points(step: Step) -> Iterator[tuple[tuple[int, int], bool]]:
    """Each point as it was recorded, and whether it has to be strictly on the screen."""
    if (start := point_of(step.action)) is None:
        return
    if step.aitw is not None:
        # The action's own points have been moved onto the screen.
        gold, (width, height) = step.aitw.action, step.aitw.size
        yield from (((round(x * width), round(y * height)), False) for y, x in (gold.touch_yx, gold.lift_yx))
        return
    yield start, step.page.picture is not None
    if isinstance(step.action, Swipe):
        yield (step.action.x2, step.action.y2), False


def _widened(screen: Rect) -> Rect:
    return Rect(*screen.at(-_SLACK, -_SLACK), *screen.at(1 + _SLACK, 1 + _SLACK))

"""Where typed text would go. Every device that takes keys asks here before it sends any."""

from collections.abc import Callable
from dataclasses import dataclass

from backtrack_agent.devices.clock import Clock
from backtrack_agent.errors import ActionRefused
from backtrack_agent.screen.compare import compare, opaque_areas
from backtrack_agent.screen.page import Page

_FOCUS_SECONDS, _POLL = 2.0, 0.04


@dataclass(frozen=True)
class Focus:
    glance: Callable[[], Page]
    tap: Callable[[int, int], object]
    clock: Clock

    def take(self, point: tuple[int, int] | None) -> Page | None:
        """The page once a field has the focus. None if the tap gave it to none: then no keys may be sent."""
        before = self.glance()
        earlier = before.focused_field
        if point is None:
            if earlier is None and not _hides_a_field(before):
                raise ActionRefused("No text field has the focus. Tap one first.")
            return before
        tapped = next((e for e in reversed(before.elements) if e.role == "field" and e.bounds.contains(*point)), None)

        def has_focus(page: Page) -> bool:
            """Whether the focus is where the tap sends it, not where it happened to be."""
            if (field := page.focused_field) is None:
                return tapped is None and _hides_a_field(page)
            if earlier is None or field.key != earlier.key or (tapped is not None and tapped.key == field.key):
                return True
            return not compare(before, page).same_screen

        self.tap(*point)
        return self.wait_for(has_focus, _FOCUS_SECONDS)

    def wait_for(self, ready: Callable[[Page], bool], seconds: float) -> Page | None:
        deadline = self.clock.now() + seconds
        while True:
            last = self.clock.now() >= deadline
            if ready(page := self.glance()):
                return page
            if last:
                return None
            self.clock.sleep(_POLL)


def _hides_a_field(page: Page) -> bool:
    """Whether the keyboard is up for something that the tree cannot show as a field, as in a game or a terminal."""
    if page.keyboard is None:
        return False
    return bool(opaque_areas(page)) or not any(element.role == "field" for element in page.elements)

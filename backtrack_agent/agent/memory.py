"""The agent's context: the actions that stand, what was rejected where, and the lessons."""

from collections import deque
from dataclasses import dataclass, field, replace

from backtrack_agent.models.recall import PAST_PICTURES, PastStep, Sighting, with_few_pages, with_note, with_page
from backtrack_agent.models.situation import Attempt
from backtrack_agent.models.spans import remember
from backtrack_agent.recovery.finding import same_try
from backtrack_agent.recovery.frames import LASTING, Place, StackFrame
from backtrack_agent.screen.actions import Action, Swipe
from backtrack_agent.screen.compare import compare, opaque_areas
from backtrack_agent.screen.page import Page

_PAGES_REMEMBERED = 48
_LESSONS_KEPT = 8
# More than a prompt shows, so that a short rewind leaves enough.
_PICTURES_KEPT = 2 * PAST_PICTURES


@dataclass(frozen=True)
class Kept:
    """An action that stands."""

    action: Action
    depth: int
    """The stack's depth before it."""
    score: float | None
    runner_up: float | None
    progress: tuple[int, frozenset[str]]
    """How many lasting changes have been made once it has run, and which apps entered or left."""
    seen: tuple[str, ...]
    step: PastStep
    recalled: tuple[tuple[str, ...], tuple[Sighting, ...]]
    """The notes and the texts that had been gathered when it was chosen."""


@dataclass
class _Rejections:
    place: tuple[object, ...]
    page: Page
    progress: tuple[int, frozenset[str]]
    attempts: list[Attempt] = field(default_factory=list)
    held: list[Action] = field(default_factory=list)
    """Those of the attempts' actions that the guard held back."""


class Memory:
    def __init__(self) -> None:
        self.history: list[Kept] = []
        self.notes: tuple[str, ...] = ()
        self.read: tuple[Sighting, ...] = ()
        self.lessons: deque[str] = deque(maxlen=_LESSONS_KEPT)
        self._rejections: deque[_Rejections] = deque(maxlen=_PAGES_REMEMBERED)

    @property
    def seen(self) -> tuple[str, ...]:
        return self.history[-1].seen if self.history else ()

    @property
    def past(self) -> tuple[PastStep, ...]:
        return with_few_pages(tuple(kept.step for kept in self.history))

    def take_in(self, page: Page, thought: str) -> None:
        """Note what was read and thought on a page. No undo takes it back."""
        scrolled = bool(self.history) and isinstance(self.history[-1].action, Swipe)
        self.notes, self.read = with_note(self.notes, thought), with_page(self.read, page, scrolled)

    def keep(
        self,
        frame: StackFrame,
        depth: int,
        step: PastStep | None = None,
        score: float | None = None,
        runner_up: float | None = None,
    ) -> None:
        changes, apps = self._progress()
        if frame.here.app != frame.there.app:
            apps |= {frame.here.app, frame.there.app}
        progress = (changes + (frame.effect in LASTING), apps)
        seen = remember(self.seen, frame.move.before)
        self.history.append(
            Kept(
                frame.move.action, depth, score, runner_up, progress, seen, step or PastStep(), (self.notes, self.read)
            )
        )
        for at, kept in enumerate(self.history[:-_PICTURES_KEPT]):
            if kept.step.page:
                self.history[at] = replace(kept, step=replace(kept.step, page=None))

    def forget_findings_from(self, depth: int) -> None:
        """Drop what was noted and read on a branch."""
        earlier = [kept.recalled for kept in self.history if kept.depth < depth]
        self.notes, self.read = earlier[-1] if earlier else ((), ())

    def forget_from(self, depth: int) -> None:
        self.history = [kept for kept in self.history if kept.depth < depth]

    def reject(self, place: Place, page: Page, attempt: Attempt, held: bool = False) -> None:
        """Bar an action on a page until the task moves on, since one that came too early can be right later."""
        if (entry := self._find(place, page)) is None:
            entry = _Rejections(place.key, _without_picture(page), self._progress())
            self._rejections.append(entry)
        # Only the latest outcome page is shown to the reflector, and screenshots are large.
        for other in self._rejections:
            other.attempts = [replace(a, outcome=None) if a.outcome else a for a in other.attempts]
        entry.attempts.append(attempt)
        if held:
            entry.held.append(attempt.action)

    def forget_held(self) -> None:
        for entry in self._rejections:
            entry.attempts, entry.held = [a for a in entry.attempts if a.action not in entry.held], []

    def forget_rejections(self) -> None:
        self._rejections.clear()

    def rejected_on(self, place: Place, page: Page) -> tuple[Attempt, ...]:
        """The page's own rejections come last, after those of its rows when it was scrolled otherwise."""
        compared = [(entry, compare(entry.page, page)) for entry in self._at(place)]
        own = next((entry for entry, diff in reversed(compared) if diff.same), None)
        carried = (
            replace(attempt, action=action)
            for entry, diff in compared
            if entry is not own
            for attempt in entry.attempts
            if (action := same_try(attempt.action, entry.page, page, diff))
        )
        return (*carried, *(own.attempts if own else ()))

    def _find(self, place: Place, page: Page) -> _Rejections | None:
        return next((entry for entry in reversed(self._at(place)) if compare(entry.page, page).same), None)

    def _at(self, place: Place) -> list[_Rejections]:
        return [entry for entry in self._rejections if (entry.place, entry.progress) == (place.key, self._progress())]

    def _progress(self) -> tuple[int, frozenset[str]]:
        return self.history[-1].progress if self.history else (0, frozenset())


def _without_picture(page: Page) -> Page:
    return replace(page, picture=page.thumbnail) if opaque_areas(page) else replace(page, picture=None)

"""Recording an event: it is written to the log, applied to the state, and then passed to the listeners."""

import time
from collections.abc import Callable, Sequence

from backtrack_agent.models.protocol import Usage
from backtrack_agent.runs.events import Effort, Event, PageRef
from backtrack_agent.runs.log import RunLog, load_page
from backtrack_agent.screen.page import Page

Listener = Callable[[Event], None]


class Recorder:
    """With no `log`, nothing is written. `earlier` are the events of a log that is being resumed."""

    def __init__(
        self,
        log: RunLog | None,
        listener: Listener | None = None,
        earlier: Sequence[Event] = (),
        usage: Callable[[], Usage] = Usage,
    ) -> None:
        self.log, self.earlier = log, earlier
        self.appliers: list[Listener] = []
        """What keeps state. Each gets the replayed events and the new ones alike; listeners get only the new."""
        self.listeners = [listener] if listener else []
        self.count_actions: Callable[[], int] = lambda: 0
        self._usage, self._usage_at_start, self._started = usage, usage(), time.monotonic()
        self._before, self._actions_at_start = earlier[-1].effort if earlier else Effort(), 0
        self._latest: tuple[PageRef, Page] | None = None
        self._noted: set[str] = set()

    def record(self, event: Event) -> None:
        event = event.model_copy(update={"effort": self.effort})
        if self.log:
            self.log.write(event)
        for receive in (*self.appliers, *self.listeners):
            receive(event)

    def once(self, note: str) -> str:
        """The note the first time that it is given, and then an empty string."""
        is_new, self._noted = note not in self._noted, self._noted | {note}
        return note if is_new else ""

    def replay(self) -> None:
        """Apply the earlier events, as they were applied when they happened."""
        for event in self.earlier:
            for apply in self.appliers:
                apply(event)

    def keep(self, page: Page) -> PageRef:
        """Store a page, for the next event to name."""
        self._latest = self.log.keep(page) if self.log else PageRef(size=page.size, title=page.title), page
        return self._latest[0]

    def page(self, ref: PageRef) -> Page:
        """The page that an event names: the one just kept, or else one from the log's folder."""
        if self._latest is None or self._latest[0] != ref:
            assert self.log is not None
            self._latest = ref, load_page(self.log.folder, ref)
        return self._latest[1]

    def first_page(self) -> Page | None:
        """The page on which the earlier events began, if they got as far as one."""
        refs = (event.page for event in self.earlier if event.type in ("step", "resumed"))
        return next(map(self.page, refs), None)

    def start_afresh(self, usage: Callable[[], Usage]) -> None:
        """Count `spent` from here, as for a task within a session."""
        self._before, self._actions_at_start = self.effort, self.count_actions()
        self._usage, self._usage_at_start, self._started = usage, usage(), time.monotonic()

    @property
    def spent(self) -> Effort:
        """Since this recorder was made or started afresh, which is what the limits apply to."""
        usage = self._usage() - self._usage_at_start
        return Effort(
            seconds=time.monotonic() - self._started,
            actions=self.count_actions() - self._actions_at_start,
            model_calls=usage.calls,
            prompt_tokens=usage.prompt_tokens,
            reply_tokens=usage.reply_tokens,
            model_seconds=usage.seconds,
        )

    @property
    def effort(self) -> Effort:
        """Since the log began."""
        return Effort(**{name: round(getattr(self._before, name) + amount, 3) for name, amount in self.spent})

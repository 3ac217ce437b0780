"""From a run's flat events to a tree: the attempts in order, with abandoned branches folded under their rewinds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from backtrack_agent.runs import events as ev
from backtrack_agent.screen.actions import describe

Fate = Literal["kept", "rejected", "undone", "not undone", "possibly undone", "cut short"]
_AFTER_RECOVERY: dict[str, Fate] = {"restored": "undone", "diverged": "not undone", "unknown": "possibly undone"}


@dataclass(kw_only=True)
class Entry:
    """Filled in as the events are read."""

    step: int
    before: ev.PageRef | None
    effort: ev.Effort = field(default_factory=ev.Effort)
    """What this entry alone cost."""
    undoing: bool = False
    recovered: ev.Recovered | None = None
    number: int = 0


@dataclass(kw_only=True)
class AttemptEntry(Entry):
    proposed: ev.Proposed
    depth: int
    guards: list[ev.Guarded] = field(default_factory=list)
    acted: list[ev.Acted] = field(default_factory=list)
    unrecorded: bool = False
    """Its action was sent, or about to be, and no outcome is on record."""
    checked: ev.Checked | None = None
    reflected: ev.Reflected | None = None
    step_ended: bool = False
    kind: Literal["attempt"] = "attempt"

    @property
    def title(self) -> str:
        return describe(self.proposed.action)

    @property
    def is_redo(self) -> bool:
        """Whether the action was run or kept although the judger rejected it."""
        stands = self.checked is not None and self.checked.stands and self.checked.by == "judger"
        return stands or self.proposed.origin == "redo"

    @property
    def fate(self) -> Fate:
        if self.recovered:
            return _AFTER_RECOVERY[self.recovered.status]
        if self.undoing:
            return "cut short"
        if (self.checked and (self.checked.accepted or self.checked.stands)) or (self.acted and self.step_ended):
            return "kept"
        return "rejected" if self.checked and not self.acted and not self.unrecorded else "cut short"


@dataclass(kw_only=True)
class RewindEntry(Entry):
    rewound: ev.Rewound
    abandoned: list[Entry]
    kind: Literal["rewind"] = "rewind"

    @property
    def title(self) -> str:
        return f"rewind {self.rewound.frames} action{'s' * (self.rewound.frames != 1)}"

    @property
    def fate(self) -> Fate:
        if self.recovered:
            return _AFTER_RECOVERY[self.recovered.status]
        return "cut short" if self.undoing else "not undone"


@dataclass(kw_only=True)
class NoteEntry(Entry):
    """A question to a person, a resume, a text that was no action, or a session's note."""

    title: str
    lines: tuple[str, ...]
    kind: Literal["pause"] = "pause"


@dataclass(kw_only=True)
class TakeBackEntry(Entry):
    """One try at undoing the whole run."""

    began: ev.TakingBack
    first: ev.PageRef | None
    """The page on which the run started."""
    guards: list[ev.Guarded] = field(default_factory=list)
    result: ev.TakenBack | None = None
    title: str = "undo the whole run"
    kind: Literal["take-back"] = "take-back"

    @property
    def fate(self) -> Fate:
        return _AFTER_RECOVERY[self.result.status] if self.result and self.result.page else "cut short"


@dataclass(frozen=True)
class Outline:
    started: ev.Started
    ended: ev.Ended | None
    """None if the run was killed or is still going."""
    tree: list[Entry]
    entries: list[Entry]
    """All of the tree, in the order in which it happened."""
    effort: ev.Effort
    steps: int
    backtracks: int
    left_behind: tuple[str, ...]
    taken_back: TakeBackEntry | None
    """The latest try at undoing the whole run."""


def outline_of(events: Sequence[ev.Event]) -> Outline:
    started, last = events[0], ev.before_taking_back(events)[-1]
    assert isinstance(started, ev.Started)
    builder = _Builder()
    for event in events:
        builder.take(event)
    ended = last if isinstance(last, ev.Ended) else None
    recoveries = [event for event in events if isinstance(event, ev.Recovered)]
    left = ended.left_behind if ended else tuple(change for one in recoveries for change in one.remaining)
    tree, entries = builder.tree, builder.entries
    taken_back = entries[-1] if entries and isinstance(entries[-1], TakeBackEntry) else None
    return Outline(started, ended, tree, entries, last.effort, builder.step, len(recoveries), left, taken_back)


class _Builder:
    def __init__(self) -> None:
        self.tree: list[Entry] = []
        self.entries: list[Entry] = []
        self.step = 0
        self._depth = 0
        self._page: ev.PageRef | None = None
        self._open: Entry | None = None
        self._opened_at = self._latest = ev.Effort()

    def take(self, event: ev.Event) -> None:
        match event:
            case ev.StepBegan():
                if isinstance(self._open, AttemptEntry):
                    self._open.step_ended = True
                self.step, self._depth, self._page, self._open = event.step, event.depth, event.page, None
            case ev.Proposed():
                self._begin(AttemptEntry(step=self.step, before=self._page, proposed=event, depth=self._depth))
            case ev.Rewound():
                self._begin(
                    RewindEntry(step=self.step, before=self._page, rewound=event, abandoned=self._cut(event.depth))
                )
            case ev.Asked():
                reply = "Nobody replied." if event.reply is None else f"Reply: {event.reply or 'done'}"
                self._add(
                    NoteEntry(step=self.step, before=self._page, title="ask a person", lines=(event.question, reply))
                )
            case ev.Unreadable():
                self._add(
                    NoteEntry(step=self.step, before=self._page, title="no action", lines=(event.text, event.reason))
                )
            case ev.Noted():
                self._add(NoteEntry(step=self.step, before=self._page, title=event.title, lines=(event.text,)))
            case ev.Resumed():
                self._page = event.page
                self._add(NoteEntry(step=self.step, before=event.page, title="resume", lines=(event.finding,)))
            case ev.TakingBack():
                first = self.entries[0].before if self.entries else None
                self._begin(TakeBackEntry(step=self.step, before=event.page, began=event, first=first, undoing=True))
            case _ if self._open:
                self._continue(self._open, event)
        if self._open:
            names = ev.Effort.model_fields
            costs = {name: getattr(event.effort, name) - getattr(self._opened_at, name) for name in names}
            self._open.effort = ev.Effort(**costs)
        self._latest = event.effort

    def _continue(self, entry: Entry, event: ev.Event) -> None:
        match entry, event:
            case _, ev.Undoing():
                entry.undoing = True
            case _, ev.Recovered() as recovered:
                entry.recovered, self._page = recovered, recovered.page
            case (AttemptEntry() | TakeBackEntry()) as guarded_entry, ev.Guarded() as guarded:
                guarded_entry.guards.append(guarded)
            case TakeBackEntry() as taking_back, ev.TakenBack() as result:
                taking_back.result = result
            case AttemptEntry() as attempt, ev.Acting():
                attempt.unrecorded = True
            case AttemptEntry() as attempt, ev.Acted() as acted:
                attempt.acted.append(acted)
                attempt.unrecorded, self._page = False, acted.page
            case AttemptEntry() as attempt, ev.Checked() as checked:
                attempt.checked = checked
                attempt.unrecorded = attempt.unrecorded and checked.by != "device"
            case AttemptEntry() as attempt, ev.Reflected() as reflected:
                attempt.reflected = reflected

    def _begin(self, entry: Entry) -> None:
        self._add(entry)
        self._open, self._opened_at = entry, self._latest

    def _add(self, entry: Entry) -> None:
        self.tree.append(entry)
        self.entries.append(entry)
        entry.number = len(self.entries)

    def _cut(self, depth: int) -> list[Entry]:
        """Take off the tree everything from the first action that stood at this depth or deeper."""
        for at, entry in enumerate(self.tree):
            if isinstance(entry, AttemptEntry) and entry.depth >= depth and entry.fate == "kept":
                self.tree, abandoned = self.tree[:at], self.tree[at:]
                return abandoned
        return []

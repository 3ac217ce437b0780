"""Rebuilding what a session knew from its log, with no device and no model."""

import sys
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import cast

from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import PageError
from backtrack_agent.recovery.stack import ActionStack
from backtrack_agent.recovery.tracker import DeviceTracker
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import load_page, page_file
from backtrack_agent.screen.page import Page
from backtrack_agent.session.state import SessionState


def state_after(folder: Path, events: Sequence[ev.Event]) -> SessionState:
    """The state with every frame that still stands. Give its tracker a device before acting with it."""
    page_at = cache(partial(_whole_page, folder))
    first = next((page_at(event.page) for event in events if isinstance(event, ev.StepBegan | ev.Resumed)), None)
    tracker = DeviceTracker(cast(Device, None), first or Page((0, 0)))
    state = SessionState(ActionStack(tracker, sys.maxsize), page_at)
    for event in events:
        state.apply(event)
    return state


class GrowingLog:
    """The lasting changes of a run that is still going. Each event is applied once, however often it is asked."""

    def __init__(self) -> None:
        self._state: SessionState | None = None
        self._applied = 0

    def changes_in(self, folder: Path, events: Sequence[ev.Event]) -> Sequence[ev.LastingChange]:
        """As of the start of the latest step, since what that has done may yet be undone."""
        whole = max((at + 1 for at, event in enumerate(events) if isinstance(event, ev.StepBegan)), default=0)
        if not whole:
            return ()
        if self._state is None:
            self._state, self._applied = state_after(folder, events[:whole]), whole
        for event in events[self._applied : whole]:
            self._state.apply(event)
            self._applied += 1
        return self._state.changes()


def _whole_page(folder: Path, ref: ev.PageRef) -> Page:
    """A page that lost its tree would hide what was changed on it."""
    if ref.tree and page_file(folder, ref.tree) is None:
        raise PageError(f"{folder / ref.tree} is missing, so the run cannot be retraced. Restore its folder.")
    return load_page(folder, ref)


def changes_in(folder: Path, events: Sequence[ev.Event]) -> tuple[ev.LastingChange, ...] | None:
    """A run's lasting changes. Those of a killed run, or of 0.1.0, come from its pages: None if these are damaged."""
    events = ev.before_taking_back(events)
    if isinstance(last := events[-1], ev.Ended) and last.changes is not None:
        return last.changes
    try:
        return tuple(state_after(folder, events).changes())
    except PageError:
        return None

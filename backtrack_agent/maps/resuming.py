"""Finishing the try that a kill cut short."""

from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from backtrack_agent.devices.masked import MaskedDevice
from backtrack_agent.devices.protocol import Device, traits_of
from backtrack_agent.errors import InputError
from backtrack_agent.maps.records import SettledLine, TryLine
from backtrack_agent.maps.store import MapWriter
from backtrack_agent.recovery.signs import lasting_changes
from backtrack_agent.runs.events import Acted, Started
from backtrack_agent.runs.log import RunLog, read_events
from backtrack_agent.screen.actions import AskUser, Finish
from backtrack_agent.session.history import state_after
from backtrack_agent.session.take_back import secrets_for, undo_run


def settle(attempt: TryLine, device: Device, writer: MapWriter, secrets: Mapping[str, str] | None) -> None:
    """Undo the try, or else list it. A simulator that starts afresh has nothing left of it."""
    traits, folder, doubt = traits_of(device), writer.folder / attempt.log, attempt.as_leftover()
    left = [doubt] if traits.consequential or traits.persistent else []
    # If its log is damaged or gone, the doubt stands.
    with suppress(InputError):
        if traits.persistent:
            _log_the_outcome(device, folder, secrets)
            result = undo_run(device, folder, irreversible="deny", secrets=secrets)
            if result.remaining or not result.can_go_on:
                certain = result.status == "diverged"
                left = [doubt.model_copy(update={"words": words, "certain": certain}) for words in result.remaining]
    for leftover in left:
        writer.write(leftover)
    writer.write(SettledLine(log=attempt.log))


def _log_the_outcome(device: Device, folder: Path, secrets: Mapping[str, str] | None) -> None:
    """Complete a log that ends with an action, if the page has changed only on that action's own control.

    Any other change may be a person's, which an undo must not touch.
    """
    events = read_events(folder)
    state, started = state_after(folder, events), events[0]
    sent = state.unanswered
    if sent is None or isinstance(sent.action, Finish | AskUser) or not isinstance(started, Started):
        return
    page = MaskedDevice(device, secrets_for(started, secrets), exposed=True).observe()
    frame = state.stack.tracker.frame_of(sent.action, page, sent.guarded)
    control, diff = frame.move.element, frame.move.diff
    changed = [change.before for change in lasting_changes(diff)]
    if control and diff.same_screen and changed and all(e and control.row_bounds.holds(e.bounds) for e in changed):
        with closing(RunLog(folder, screenshots=False)) as log:
            log.write(
                Acted(action=sent.action, page=log.keep(page), effect=frame.effect, changes=(), effort=sent.effort)
            )

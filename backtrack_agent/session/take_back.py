"""Taking back a whole run or session from its folder, after it has ended."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from backtrack_agent.devices.masked import MaskedDevice
from backtrack_agent.devices.protocol import Device
from backtrack_agent.devices.secrets import Secrets, placeholders_in
from backtrack_agent.errors import BacktrackError, InputError, PageError
from backtrack_agent.recovery.frames import LASTING
from backtrack_agent.recovery.guard import Approver, Policy
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.recovery.signs import lasting_changes
from backtrack_agent.recovery.undo import UndoPlan, undo
from backtrack_agent.runs import events as ev
from backtrack_agent.runs.log import RunLog, read_events
from backtrack_agent.screen.actions import describe, quote
from backtrack_agent.screen.changes import Diff
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page
from backtrack_agent.session.config import SessionConfig
from backtrack_agent.session.guarding import guard_for
from backtrack_agent.session.history import state_after
from backtrack_agent.session.inputs import check_arguments, checked_secrets
from backtrack_agent.session.lasting import net
from backtrack_agent.session.recorder import Listener, Recorder
from backtrack_agent.session.state import SessionState
from backtrack_agent.session.take_back_device import TakeBackDevice
from backtrack_agent.textfiles import from_system

_ACTIONS_A_FRAME = 15


class _MovedOn(Exception):
    """The device is not as the run left it."""


def undo_run(
    device: Device,
    run_dir: str | os.PathLike[str],
    *,
    irreversible: Policy | None = None,
    approve: Approver | None = None,
    secrets: Mapping[str, str] | None = None,
    on_event: Listener | None = None,
) -> ev.TakenBack:
    """Undo what the run or session in a folder did, and add that to its log.

    If the device is not as the run left it, nothing is sent or logged, and the status is `unknown`. The run's secrets
    come from `secrets`, or else the environment. Once an undo has run to its end, another only returns its result.
    """
    check_arguments(device)
    folder = Path(run_dir)
    started = read_events(folder)[0]
    assert isinstance(started, ev.Started)
    config = _logged_config(started, folder, irreversible)
    with closing(RunLog(folder, config.screenshots)) as log:
        # Read again under the folder's lock, since a run may still have been writing.
        events = read_events(folder)
        if result := final_result(events):
            return result
        known, recorder = secrets_for(started, secrets), Recorder(log, on_event, events)
        try:
            state = state_after(folder, ev.before_taking_back(events))
        except PageError as error:
            raise InputError(str(error)) from error
        tracker = state.stack.tracker
        tracker.device = careful = TakeBackDevice(MaskedDevice(device, known, exposed=True), recorder, state)
        recorder.count_actions = lambda: tracker.actions
        try:
            finding = _check_not_moved_on(state, careful)
        except _MovedOn as refusal:
            remaining = tuple(map(str, state.changes()))
            return ev.TakenBack(status="unknown", evidence=(str(refusal),), remaining=remaining, can_go_on=True)
        if device.name != started.device:
            finding += f" The run was made on {started.device}, and this is {device.name}."
        recorder.record(ev.TakingBack(device=device.name, page=recorder.keep(tracker.page), finding=finding))
        careful.is_logging = True
        try:
            recovery = _undo_all(state, config, device, approve, recorder)
        except (KeyboardInterrupt, BacktrackError) as error:
            cause = known.mask(str(error)) or "it was interrupted"
            remaining = tuple(f"{change} (it may have been undone)" for change in state.changes())
            recorder.record(ev.TakenBack(status="unknown", evidence=(cause,), remaining=remaining, can_go_on=True))
            raise
        result = _result(state, recovery, careful, recorder)
        recorder.record(result)
        return result


def final_result(events: Sequence[ev.Event]) -> ev.TakenBack | None:
    """The result of an earlier undo of the whole run, if trying again could add nothing."""
    last = events[-1]
    return last if isinstance(last, ev.TakenBack) and not last.can_go_on else None


def secrets_for(started: ev.Started, given: Mapping[str, str] | None = None) -> Secrets:
    """Without them, a page that shows one would not match its record, and would be logged unmasked."""
    names = dict.fromkeys((*placeholders_in(started.task), *started.secrets))
    if given is not None:
        checked_secrets(given)
    values = {name: (given or {}).get(name) or os.environ.get(name, "") for name in names}
    if missing := [name for name, value in values.items() if not value.strip()]:
        raise InputError(
            f"The run used the secret {missing[0]}, which the undo needs to keep it out of the log. "
            "Set that environment variable."
        )
    return Secrets({name: from_system(value, f"The secret {name}") for name, value in values.items()})


def _logged_config(started: ev.Started, folder: Path, irreversible: Policy | None) -> SessionConfig:
    logged = {key: value for key, value in started.config.items() if key in SessionConfig.model_fields}
    config = SessionConfig().updated(logged, f"The settings in the log of {folder}")
    return config.updated({"guard": {"irreversible": irreversible}}, "The arguments") if irreversible else config


def _check_not_moved_on(state: SessionState, device: TakeBackDevice) -> str:
    """Bring the tracker up to date, and say what was found."""
    tracker = state.stack.tracker
    in_flight = device.follow_earlier_tries()
    last = tracker.page
    page = tracker.look()
    if not state.stack.frames:
        return "No action of the run is left to undo."
    if (last.tree is None and last.picture is None) or (page.tree is None and last.picture is None):
        raise _MovedOn("Nothing was undone: the run kept nothing of its last page to compare the device with.")
    diff = compare(last, page)
    if in_flight and page.package == last.package:
        device.later_edits.learn(last, page)
        return f"An earlier undo was cut short in mid-action. Since then: {diff.summary()}."
    if diff.same_screen and _is_untouched_launcher(last, state) and page.is_home:
        return "The device shows the home screen, as the run left it."
    if (changes := lasting_changes(diff)) and diff.same_screen:
        # A timer may have run on.
        changes = lasting_changes(diff := compare(last, tracker.watch()))
    if changes or not diff.same_screen:
        raise _MovedOn(
            f"Nothing was undone, because the device has moved on: {Diff(tuple(changes)).summary(3)}. "
            f"Bring it back to the last page in the run's report{f', {quote(last.title)},' if last.title else ''} "
            "and try again, or set the changes back by hand."
        )
    return "The device shows the last recorded page."


def _is_untouched_launcher(page: Page, state: SessionState) -> bool:
    """Its date, weather and badges change by themselves, so they say nothing about the run or about a person."""
    return page.is_home and not any(f.effect in LASTING and f.here.is_home for f in state.stack.frames.values())


def _undo_all(
    state: SessionState, config: SessionConfig, device: Device, approve: Approver | None, recorder: Recorder
) -> Recovery:
    stack = state.stack
    if not stack.frames:
        return Recovery("restored", (), ("no action is left that an undo can reach",), (), True)
    budget = max(config.recovery.max_actions, _ACTIONS_A_FRAME * len(stack.frames))
    guard = guard_for(device, config, approve, recorder)
    first = stack.frames[min(stack.frames)].move.before
    recovery = undo(stack, min(stack.frames), UndoPlan(guard, config.recovery.strategies, budget, None, 0))
    widgets = compare(first, stack.tracker.page).of_kind("text") if _is_untouched_launcher(first, state) else []
    if recovery.on_target and widgets and {*recovery.remaining} == {change.words for change in widgets}:
        evidence = (*recovery.evidence, "the home screen differs only in texts that the run did not touch")
        return replace(recovery, status="restored", evidence=evidence, remaining=(), lasting=())
    return recovery


def _result(state: SessionState, recovery: Recovery, device: TakeBackDevice, recorder: Recorder) -> ev.TakenBack:
    """Adds what the undo did not try to reach: what mistakes left, and what came before a person used the device."""
    stack = state.stack
    sealed = net(
        entry for level in state.levels[: min(stack.frames, default=stack.depth) + 1] for entry in level.changes
    )
    left = net(entry for _, entry in state.leftovers)
    lines = [f"{keyed.change} (from before somebody else used the device)" for keyed in sealed]
    lines += [str(keyed.change) for keyed in left]
    lines += [f"{describe(state.unanswered.action)} may have run"] if state.unanswered else []
    remaining = (*recovery.remaining, *device.spared, *lines)
    is_seen = recovery.status == "diverged" or any(keyed.change.certain for keyed in (*sealed, *left))
    return ev.TakenBack(
        status="diverged" if is_seen else "unknown" if remaining else recovery.status,
        page=recorder.keep(stack.tracker.page),
        steps=tuple(ev.UndoStep(strategy=step.strategy, words=step.words) for step in recovery.actions),
        evidence=recovery.evidence,
        remaining=tuple(dict.fromkeys(remaining)),
        can_go_on=device.guard_refused and recovery.status != "restored",
    )

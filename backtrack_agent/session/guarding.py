"""A guard as the settings ask for it, whose decisions go in the log."""

from functools import partial

from backtrack_agent.devices.protocol import Device, traits_of
from backtrack_agent.recovery.guard import Approver, Guard, GuardDecision
from backtrack_agent.runs.events import Guarded
from backtrack_agent.session.config import SessionConfig
from backtrack_agent.session.recorder import Recorder


def guard_for(device: Device, config: SessionConfig, approve: Approver | None, recorder: Recorder) -> Guard:
    policy = config.guard.irreversible or ("ask" if traits_of(device).consequential else "allow")
    return Guard(policy, approve, config.guard.words, partial(record_decision, recorder))


def record_decision(recorder: Recorder, decision: GuardDecision) -> None:
    request = decision.request
    recorder.record(
        Guarded(
            action=request.action,
            concern=request.concern,
            approved=decision.approved,
            by=decision.by,
            undoing=request.undoing,
        )
    )

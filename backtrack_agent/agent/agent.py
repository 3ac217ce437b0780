"""The agent as users meet it: give it a device and a model, then a task."""

import os
import re
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.confinement import Confinement
from backtrack_agent.agent.loop import Asker, Ending, Loop
from backtrack_agent.agent.overlap import overlapped
from backtrack_agent.agent.recorder import Listener, Recorder
from backtrack_agent.agent.result import Interrupted, RunResult, Stop
from backtrack_agent.agent.resume import read_unfinished, restore
from backtrack_agent.agent.roles import Generator, Judger, Reflector, Verifier
from backtrack_agent.agent.team import Team, build_team
from backtrack_agent.agent.world import DeviceWorld
from backtrack_agent.devices.masked import MaskedDevice
from backtrack_agent.devices.protocol import Device
from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.errors import BacktrackError, DeviceError, InputError, ModelError, PageError
from backtrack_agent.models.protocol import Model
from backtrack_agent.recovery.guard import Approver, NobodyToAsk
from backtrack_agent.recovery.operator import OutOfActions
from backtrack_agent.runs.events import Effort, Ended, Event, Recovered, Started, StepBegan
from backtrack_agent.runs.log import RunLog, new_run_folder
from backtrack_agent.textfiles import from_system


class Agent:
    """Runs tasks on one device.

    `model` fills each role that has no model of its own in `config` and is not given here. `approve` decides on
    irreversible actions when the policy is `ask`, `ask` lets the agent turn to a person, and `on_event` sees each
    event as it is logged. `team` stands for the model and all the roles, so that many agents can share one loading.
    """

    def __init__(
        self,
        device: Device,
        model: Model | None = None,
        config: AgentConfig | None = None,
        *,
        generator: Generator | None = None,
        verifier: Verifier | None = None,
        judger: Judger | None = None,
        reflector: Reflector | None = None,
        team: Team | None = None,
        approve: Approver | None = None,
        ask: Asker | None = None,
        on_event: Listener | None = None,
    ) -> None:
        self._device = device
        self._config = config or AgentConfig()
        # Before the models are loaded, which can take minutes.
        _check_fit(device, self._config)
        self._team = team or build_team(
            self._config, model, generator=generator, verifier=verifier, judger=judger, reflector=reflector
        )
        self._approve, self._ask, self._on_event = approve, ask, on_event
        self.error: BacktrackError | None = None
        """What ended the latest run, if its status was `device_error` or `model_error`."""

    def run(self, task: str, out: str | os.PathLike[str] | None = None) -> RunResult:
        """Carry out a task. The log goes in `out` if that is new or empty, else in a new folder under it or `runs`.

        A failure of the device or the model is a status, not an exception. Ctrl-C raises once the log is complete.
        `{{NAME}}` in the task is a secret: the environment variable's value is typed for it and shown to nobody.
        """
        task, secrets = from_system(task, "The task"), secrets_of(task)
        return self._drive(task, secrets, new_run_folder(None if out is None else Path(out)), ())

    def resume(self, run_dir: str | os.PathLike[str]) -> RunResult:
        """Go on with a run that was stopped, after comparing the device with its last recorded page."""
        started, events = read_unfinished(Path(run_dir))
        return self._drive(started.task, secrets_of(started.task), Path(run_dir), events)

    def _drive(self, task: str, secrets: Secrets, folder: Path, earlier: Sequence[Event]) -> RunResult:
        self.error = None
        device = MaskedDevice(self._device, secrets, exposed=bool(earlier))
        with closing(RunLog(folder, self._config.screenshots)) as log:
            recorder = Recorder(log, self._team, self._on_event, earlier[-1].effort if earlier else Effort())
            loop = None
            try:
                if not earlier:
                    recorder.record(self._started(task))
                team = overlapped(self._team, self._config.generator.overlap)
                world = DeviceWorld(task, device, team, self._config, recorder, self._approve)
                loop = Loop(world, self._ask and _masking_replies(self._ask, secrets))
                if earlier:
                    loop.steps = sum(isinstance(event, StepBegan) for event in earlier)
                    restore(world, earlier)
                ending = loop.run()
            except BaseException as error:
                known = _ending_for(error)
                reason = secrets.mask(str(error)) or type(error).__name__
                result = _end(recorder, loop, known or Ending("interrupted", reason), earlier)
                if isinstance(error, KeyboardInterrupt):
                    raise Interrupted(result) from None
                if known is None:
                    raise
                if isinstance(error, DeviceError | PageError | ModelError):
                    self.error = error
                return result
            return _end(recorder, loop, ending, earlier)

    def _started(self, task: str) -> Started:
        return Started(
            task=task,
            device=self._device.name,
            models={role: model.name for role, model in self._team.models},
            config=_without_credentials(self._config.model_dump(mode="json")),
            time=datetime.now(UTC).isoformat(timespec="seconds"),
        )


def secrets_of(task: str) -> Secrets:
    """The secrets that a task names. Raises `InputError` if the task cannot be run."""
    if not from_system(task, "The task").strip():
        raise InputError('The task is empty. Say what to do, such as "Turn on dark theme".')
    return Secrets.named_in(task)


def _check_fit(device: Device, config: AgentConfig) -> None:
    if config.recovery.snapshots and device.snapshots is None:
        raise InputError(
            f"{device.name} has no snapshots: only an emulator on this computer and the virtual phone do. "
            "Leave out --snapshots, or set recovery.snapshots to false."
        )
    if config.apps:
        Confinement(device.apps(), config.apps)


def _masking_replies(ask: Asker, secrets: Secrets) -> Asker:
    return lambda question: (reply := ask(question)) and secrets.mask(reply)


def _without_credentials(settings: dict[str, Any]) -> dict[str, Any]:
    """A URL with a login or a query is refused when it is used, but a config can hold one that is not."""
    cleaned = {key: _without_credentials(it) if isinstance(it, dict) else it for key, it in settings.items()}
    if cleaned.get("base_url"):
        cleaned["base_url"] = re.sub(r"(?s)^(\w+://)?(?:.*@)?([^?#]*).*", r"\1\2", settings["base_url"])
    return cleaned


def _ending_for(error: BaseException) -> Ending | None:
    match error:
        case Stop():
            return Ending(error.status, str(error))
        case OutOfActions():
            return Ending("step_limit", str(error))
        case NobodyToAsk():
            return Ending("blocked", str(error))
        case DeviceError() | PageError():
            return Ending("device_error", str(error))
        case ModelError():
            return Ending("model_error", str(error))
        case KeyboardInterrupt():
            return Ending("interrupted", "it was interrupted")
    return None


def _left_behind(world: DeviceWorld) -> tuple[str, ...]:
    try:
        return world.clean_up()
    except KeyboardInterrupt:
        # A second Ctrl-C cuts the clean-up short, but not the log.
        return (*world.left_behind, "the clean-up was interrupted, so snapshots named backtrack-* may remain")


def _end(recorder: Recorder, loop: Loop | None, ending: Ending, earlier: Sequence[Event]) -> RunResult:
    recoveries = [event for event in earlier if isinstance(event, Recovered)]
    ended = Ended(
        status=ending.status,
        reason=ending.reason,
        answer=ending.answer,
        steps=loop.steps if loop else sum(isinstance(event, StepBegan) for event in earlier),
        backtracks=loop.world.backtracks if loop else len(recoveries),
        left_behind=_left_behind(loop.world) if loop else tuple(it for one in recoveries for it in one.remaining),
    )
    recorder.record(ended)
    return RunResult(
        ended.status, ended.reason, ended.answer, ended.steps, ended.backtracks, ended.left_behind,
        recorder.effort, recorder.log.folder,
    )  # fmt: skip

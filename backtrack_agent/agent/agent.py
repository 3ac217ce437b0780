"""The agent as users meet it: give it a device and a model, then a task."""

import os
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.loop import Asker, Ending, Loop
from backtrack_agent.agent.recorder import Listener, Recorder
from backtrack_agent.agent.result import Interrupted, RunResult, Stop
from backtrack_agent.agent.resume import restore
from backtrack_agent.agent.roles import Generator, Judger, Reflector, Verifier
from backtrack_agent.agent.team import build_team
from backtrack_agent.agent.world import DeviceWorld
from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import DeviceError, InputError, ModelError, PageError
from backtrack_agent.models.protocol import Model
from backtrack_agent.recovery.guard import Approver, NobodyToAsk
from backtrack_agent.recovery.operator import OutOfActions
from backtrack_agent.runs.events import Effort, Ended, Event, Started, StepBegan
from backtrack_agent.runs.log import RunLog, new_run_folder, read_events


class Agent:
    """Runs tasks on one device.

    `model` fills each role that has no model of its own in `config` and is not given here. `approve` decides on
    irreversible actions when the policy is `ask`, `ask` lets the agent turn to a person, and `on_event` sees each
    event as it is logged.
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
        approve: Approver | None = None,
        ask: Asker | None = None,
        on_event: Listener | None = None,
    ) -> None:
        self._device = device
        self._config = config or AgentConfig()
        self._team = build_team(
            self._config, model, generator=generator, verifier=verifier, judger=judger, reflector=reflector
        )
        self._approve, self._ask, self._on_event = approve, ask, on_event

    def run(self, task: str, out: str | os.PathLike[str] | None = None) -> RunResult:
        """Carry out a task. The log goes in `out` if that is new or empty, else in a new folder under it or `runs`.

        A failure of the device or the model is a status, not an exception. Ctrl-C raises once the log is complete.
        """
        if not task.strip():
            raise InputError('The task is empty. Say what to do, such as "Turn on dark theme".')
        return self._drive(task, new_run_folder(None if out is None else Path(out)), ())

    def resume(self, run_dir: str | os.PathLike[str]) -> RunResult:
        """Go on with a run that was stopped, after comparing the device with its last recorded page."""
        events = read_events(Path(run_dir))
        started, last = events[0], events[-1]
        assert isinstance(started, Started)
        if isinstance(last, Ended) and last.status in ("completed", "gave_up"):
            raise InputError(f"The run in {run_dir} has already ended as {last.status}. Start a new one.")
        return self._drive(started.task, Path(run_dir), events)

    def _drive(self, task: str, folder: Path, earlier: Sequence[Event]) -> RunResult:
        with closing(RunLog(folder, self._config.screenshots)) as log:
            recorder = Recorder(log, self._team, self._on_event, earlier[-1].effort if earlier else Effort())
            if not earlier:
                recorder.record(self._started(task))
            loop = None
            try:
                world = DeviceWorld(task, self._device, self._team, self._config, recorder, self._approve)
                loop = Loop(world, self._ask)
                if earlier:
                    loop.steps = sum(isinstance(event, StepBegan) for event in earlier)
                    restore(world, earlier)
                ending = loop.run()
            except BaseException as error:
                known = _ending_for(error)
                result = _end(recorder, loop, known or Ending("interrupted", str(error) or type(error).__name__))
                if isinstance(error, KeyboardInterrupt):
                    raise Interrupted(result) from None
                if known is None:
                    raise
                return result
            return _end(recorder, loop, ending)

    def _started(self, task: str) -> Started:
        return Started(
            task=task,
            device=self._device.name,
            models={role: model.name for role, model in self._team.models},
            config=self._config.model_dump(mode="json"),
            time=datetime.now(UTC).isoformat(timespec="seconds"),
        )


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


def _end(recorder: Recorder, loop: Loop | None, ending: Ending) -> RunResult:
    ended = Ended(
        status=ending.status,
        reason=ending.reason,
        answer=ending.answer,
        steps=loop.steps if loop else 0,
        backtracks=loop.world.backtracks if loop else 0,
        left_behind=loop.world.clean_up() if loop else (),
    )
    recorder.record(ended)
    return RunResult(
        ended.status, ended.reason, ended.answer, ended.steps, ended.backtracks, ended.left_behind,
        recorder.effort, recorder.log.folder,
    )  # fmt: skip

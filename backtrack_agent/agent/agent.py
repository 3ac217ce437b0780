"""The agent as users meet it: give it a device and a model, then a task."""

import os
import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.loop import Asker, Ending, Loop
from backtrack_agent.agent.overlap import overlapped
from backtrack_agent.agent.result import Interrupted, RunResult, Stop
from backtrack_agent.agent.resume import read_unfinished, restore, was_read_only
from backtrack_agent.agent.roles import Generator, Judger, Reflector, Verifier
from backtrack_agent.agent.team import Team, build_team
from backtrack_agent.agent.world import DeviceWorld
from backtrack_agent.devices.protocol import Device
from backtrack_agent.devices.secrets import Secrets
from backtrack_agent.errors import BacktrackError, DeviceError, InputError, ModelError, PageError
from backtrack_agent.models.protocol import Model
from backtrack_agent.recovery.guard import Approver
from backtrack_agent.recovery.tracker import OutOfActions
from backtrack_agent.runs.events import Ended, Event, Started
from backtrack_agent.runs.log import RunLog, new_run_folder
from backtrack_agent.runs.report.outline import outline_of
from backtrack_agent.session.history import changes_in
from backtrack_agent.session.recorder import Listener, Recorder
from backtrack_agent.session.session import Session, check_fit
from backtrack_agent.textfiles import from_system

# The stack's frames hold pages, and a long run must not grow.
_UNDO_DEPTH = 24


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
        check_fit(device, self._config)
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
        return self._run_logged(task, secrets, new_run_folder(None if out is None else Path(out)), ())

    def resume(self, run_dir: str | os.PathLike[str]) -> RunResult:
        """Go on with a run that was stopped, after comparing the device with its last recorded page."""
        started, events = read_unfinished(Path(run_dir))
        return self._run_logged(started.task, secrets_of(started.task), Path(run_dir), events)

    def _run_logged(self, task: str, secrets: Secrets, folder: Path, earlier: Sequence[Event]) -> RunResult:
        self.error = None
        with closing(RunLog(folder, self._config.screenshots)) as log:
            recorder = Recorder(log, self._on_event, earlier, lambda: self._team.usage)
            world = None
            try:
                if not earlier:
                    recorder.record(self._started(task))
                world = self._world(task, secrets, recorder)
                if earlier:
                    restore(world)
                ending = Loop(world, self._ask and _masking_replies(self._ask, secrets)).run()
            except BaseException as error:
                known = _ending_for(error)
                ending = known or Ending("interrupted", secrets.mask(_unexpected(error)))
                result = _end(recorder, world, ending, folder)
                if isinstance(error, KeyboardInterrupt):
                    raise Interrupted(result) from None
                if known is None:
                    raise
                if isinstance(error, DeviceError | PageError | ModelError):
                    self.error = error
                return result
            return _end(recorder, world, ending, folder)

    def _world(self, task: str, secrets: Secrets, recorder: Recorder) -> DeviceWorld:
        config = self._config
        session = Session(
            self._device,
            config,
            approve=self._approve,
            read_only=config.read_only or was_read_only(recorder.earlier),
            secrets=secrets,
            max_actions=config.limits.actions,
            undo_depth=_UNDO_DEPTH,
            recorder=recorder,
        )
        return DeviceWorld(task, session, overlapped(self._team, config.generator.overlap), config)

    def _started(self, task: str) -> Started:
        return Started(
            task=task,
            device=self._device.name,
            models={role: model.name for role, model in self._team.models},
            config=_without_credentials(self._config.model_dump(mode="json")),
        )


def secrets_of(task: str) -> Secrets:
    """The secrets that a task names. Raises `InputError` if the task cannot be run."""
    if not from_system(task, "The task").strip():
        raise InputError('The task is empty. Say what to do, such as "Turn on dark theme".')
    return Secrets.named_in(task)


def _masking_replies(ask: Asker, secrets: Secrets) -> Asker:
    return lambda question: (reply := ask(question)) and secrets.mask(reply)


def _without_credentials(settings: dict[str, Any]) -> dict[str, Any]:
    """Strip the login and the query from each base URL. An unused one has not been checked for them."""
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
        case DeviceError() | PageError():
            return Ending("device_error", str(error))
        case ModelError():
            return Ending("model_error", str(error))
        case KeyboardInterrupt():
            return Ending("interrupted", "it was interrupted")
    return None


def _unexpected(error: BaseException) -> str:
    """The reason for an end that has no status of its own."""
    # A console that finds its pipe closed raises SystemExit while it handles that error.
    if isinstance(error, BrokenPipeError) or isinstance(error.__context__, BrokenPipeError):
        return "its output was closed"
    if isinstance(error, BacktrackError):
        return str(error)
    return f"it was stopped by {error!r}"


def _left_behind(world: DeviceWorld) -> tuple[str, ...]:
    """Delete the run's snapshots, and list everything unintended that it leaves on the device."""
    try:
        problems = world.stack.keeper.drop_all() if world.stack.keeper else []
    except KeyboardInterrupt:
        # A second Ctrl-C cuts the clean-up short, but not the log.
        problems = ["the clean-up was interrupted, so snapshots named backtrack-* may remain"]
    return tuple(dict.fromkeys((*world.progress.left_behind(), *problems)))


def _end(recorder: Recorder, world: DeviceWorld | None, ending: Ending, folder: Path) -> RunResult:
    if world:
        steps, backtracks, left = world.session.state.steps, world.session.state.backtracks, _left_behind(world)
        changes = tuple(world.session.changes())
    elif recorder.earlier:
        logged = outline_of(recorder.earlier)
        steps, backtracks, left = logged.steps, logged.backtracks, logged.left_behind
        changes = changes_in(folder, recorder.earlier) or ()
    else:
        steps, backtracks, left, changes = 0, 0, (), ()
    status, reason, answer = ending.status, ending.reason, ending.answer
    ended = Ended(status=status, reason=reason, answer=answer, steps=steps, backtracks=backtracks, left_behind=left)
    recorder.record(ended.model_copy(update={"changes": changes}))
    return RunResult(status, reason, answer, steps, backtracks, left, recorder.effort, folder, changes)

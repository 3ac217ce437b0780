"""The agent as users meet it: give it a device and a model, then a task."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from backtrack_agent.agent.assignment import Assignment, assignment
from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.guide import Guide
from backtrack_agent.agent.guided_judger import GuidedJudger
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
from backtrack_agent.maps.atlas import Atlas
from backtrack_agent.models.answers import Schema
from backtrack_agent.models.protocol import Model
from backtrack_agent.recovery.guard import Approver
from backtrack_agent.recovery.tracker import OutOfActions
from backtrack_agent.runs.events import Ended, Event, Noted, Started
from backtrack_agent.runs.log import RunLog, new_run_folder
from backtrack_agent.runs.report.outline import outline_of
from backtrack_agent.session.history import changes_in
from backtrack_agent.session.recorder import Listener, Recorder
from backtrack_agent.session.session import Session, check_fit

# The stack's frames hold pages, and a long run must not grow.
_UNDO_DEPTH = 24


class Agent:
    """Runs tasks on one device.

    `model` fills each role that has no model of its own in `config` and is not given here. `approve` decides on
    irreversible actions when the policy is `ask`, `ask` lets the agent turn to a person, and `on_event` sees each
    event as it is logged. `team` stands for the model and all the roles, so that many agents can share one loading.
    `atlas`, from `load_atlas`, holds maps of apps to find the way by.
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
        atlas: Atlas | None = None,
        approve: Approver | None = None,
        ask: Asker | None = None,
        on_event: Listener | None = None,
    ) -> None:
        self._device = device
        self._config = config or AgentConfig()
        # Before the models are loaded, which can take minutes.
        check_fit(device, self._config)
        self._atlas = atlas or (team.atlas if team else None)
        if self._atlas and self._atlas.path:
            self._config = self._config.updated(
                {"map": {"path": self._atlas.path, "encoder": self._atlas.encoder_name}}
            )
        elif self._config.map.path and not self._atlas:
            raise InputError(
                "The config names a map, but none was loaded. Leave it out, or in Python pass `atlas=load_atlas(...)`."
            )
        self._team = team or build_team(
            self._config, model, generator=generator, verifier=verifier, judger=judger, reflector=reflector
        )
        self._approve, self._ask, self._on_event = approve, ask, on_event
        self.error: BacktrackError | None = None
        """What ended the latest run, if its status was `device_error` or `model_error`."""

    def run(self, task: str, out: str | os.PathLike[str] | None = None, *, schema: Schema | None = None) -> RunResult:
        """Carry out a task. The log goes in `out` if that is new or empty, else in a new folder under it or `runs`.

        A failure of the device or the model is a status, not an exception. Ctrl-C raises once the log is complete.
        `{{NAME}}` in the task is a secret: the environment variable's value is typed for it and shown to nobody.
        With a `schema`, a JSON Schema or a pydantic model, the run completes only with an answer that fits it.
        """
        return self._run_logged(self._assignment(task, schema), new_run_folder(None if out is None else Path(out)), ())

    def resume(self, run_dir: str | os.PathLike[str], *, schema: Schema | None = None) -> RunResult:
        """Go on with a run that was stopped, after comparing the device with its last recorded page.

        The log holds a pydantic model as its JSON Schema. Give it again as `schema` to get an instance.
        """
        started, events = read_unfinished(Path(run_dir))
        schema = started.answer_schema if schema is None else schema
        return self._run_logged(self._assignment(started.task, schema), Path(run_dir), events)

    def run_in(self, session: Session, task: str) -> Ending:
        """Carry out a task as part of a session, under its guard and with its secrets, in its log and its undo."""
        asked = assignment(task, self._config.instructions, secrets=session.secrets)
        recorder, tracker, most_actions = session.recorder, session.stack.tracker, self._config.limits.actions
        session.observe()
        recorder.start_afresh(lambda: self._team.usage)
        recorder.record(Noted(title="a task begins", text=asked.task))
        before = [*recorder.appliers], [*recorder.listeners], tracker.max_actions
        hooks = session.guard.also, tracker.revise
        tracker.max_actions = min(tracker.actions + most_actions, tracker.max_actions or sys.maxsize)
        try:
            world = self._world(asked, session)
            world.floor = session.stack.depth
            ending = Loop(world, self._ask and _masking_replies(self._ask, asked.secrets)).run()
        except OutOfActions:
            ending = Ending("step_limit", f"the limit of {recorder.spent.actions} actions was reached")
        except Exception as error:
            if (known := _ending_for(error)) is None:
                raise
            ending = known
        finally:
            recorder.appliers, recorder.listeners, tracker.max_actions = before
            session.guard.also, tracker.revise = hooks
        recorder.record(Noted(title="the task ends", text=f"{ending.status}: {ending.reason}"))
        return ending

    def _assignment(self, task: str, schema: Schema | None) -> Assignment:
        if schema is not None and (
            ranker := next((m for role, m in self._team.models if role == "generator" and m.ranks), None)
        ):
            raise InputError(
                f"{ranker.name} ranks a page's actions and cannot write JSON. Use a larger model, or no schema."
            )
        return assignment(task, self._config.instructions, schema)

    def _run_logged(self, asked: Assignment, folder: Path, earlier: Sequence[Event]) -> RunResult:
        self.error, secrets = None, asked.secrets
        with closing(RunLog(folder, self._config.screenshots)) as log, ExitStack() as extras:
            recorder = Recorder(log, self._on_event, earlier, lambda: self._team.usage)
            if self._config.log_prompts:
                extras.enter_context(self._team.transcript.kept_in(folder, recorder, secrets.mask))
            world = None
            try:
                if not earlier:
                    recorder.record(self._started(asked))
                world = self._world(asked, self._session(asked, recorder))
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
            result = _end(recorder, world, ending, folder)
        if asked.answer_format and result.status == "completed":
            return replace(result, data=asked.answer_format.parse(result.answer))
        return result

    def _session(self, asked: Assignment, recorder: Recorder) -> Session:
        config = self._config
        return Session(
            self._device,
            config,
            approve=self._approve,
            read_only=config.read_only or was_read_only(recorder.earlier),
            secrets=asked.secrets,
            max_actions=config.limits.actions,
            undo_depth=_UNDO_DEPTH,
            recorder=recorder,
        )

    def _world(self, asked: Assignment, session: Session) -> DeviceWorld:
        config, team = self._config, self._team
        if self._atlas is None:
            return DeviceWorld(
                asked.told, session, overlapped(team, config.generator.overlap), config, asked.answer_format
            )
        guide = Guide(self._atlas, asked.task, session)
        if team.judger and any(role == "judger" and model.ranks for role, model in team.models):
            team = replace(team, judger=GuidedJudger(team.judger, guide.notes, session.concern))
        team = overlapped(team, config.generator.overlap, guide.inform)
        return DeviceWorld(asked.told, session, team, config, asked.answer_format, guide)

    def _started(self, asked: Assignment) -> Started:
        return Started(
            version=2 if self._atlas else 1,
            task=asked.task,
            answer_schema=asked.answer_format.schema if asked.answer_format else None,
            device=self._device.name,
            models={role: model.name for role, model in self._team.models},
            config=_without_credentials(self._config.model_dump(mode="json")),
        )


def secrets_of(task: str) -> Secrets:
    """The secrets that a task names. Raises `InputError` if the task cannot be run."""
    return assignment(task).secrets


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

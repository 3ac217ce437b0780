"""Replaying a flow on a session: each step in turn, until one does not fit."""

import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from backtrack_agent.agent.roles import Generator
from backtrack_agent.devices.protocol import Device
from backtrack_agent.errors import DeviceError, InputError, ModelError, PageError
from backtrack_agent.flows.driver import Driver, Held, Misfit, Missing
from backtrack_agent.flows.export import flow_of_run
from backtrack_agent.flows.flow import Entry, Flow, FlowStep, Item
from backtrack_agent.flows.player import Player
from backtrack_agent.flows.reading import parse_flow
from backtrack_agent.flows.repair import Mender
from backtrack_agent.flows.writing import diff_of, edited
from backtrack_agent.recovery.guard import Approver, Policy
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.recovery.signs import is_search
from backtrack_agent.runs.events import LastingChange
from backtrack_agent.session.config import SessionConfig
from backtrack_agent.session.results import Checkpoint
from backtrack_agent.session.session import Session
from backtrack_agent.textfiles import read_text

ReplayStatus = Literal["passed", "repaired", "failed", "blocked", "device_error", "model_error"]
UndoWhen = Literal["never", "on_failure", "always"]
_UNDO_ACTIONS_A_STEP = 15


@dataclass(frozen=True)
class PlayedStep:
    number: int
    line: int
    """In the flow's YAML."""
    words: str
    status: Literal["passed", "repaired", "failed", "not_run"] = "not_run"
    remark: str = ""
    """Why it failed, or what else happened, such as a pop-up."""
    seconds: float = 0.0


@dataclass(frozen=True)
class ReplayResult:
    status: ReplayStatus
    reason: str
    name: str
    steps: tuple[PlayedStep, ...]
    changes: tuple[LastingChange, ...]
    """What lasts, after the undo if there was one."""
    undone: Recovery | None
    diff: str
    """The change to the flow that the model offers, as a unified diff. Empty if there is none."""
    repaired_text: str = field(repr=False)
    """The flow's YAML with that change."""
    run_dir: Path | None

    @property
    def passed(self) -> bool:
        return self.status in ("passed", "repaired")


def load_flow(source: str | os.PathLike[str]) -> Flow:
    """The flow of a YAML file, or of the folder of a run or a session. Its `text` is the YAML."""
    path = Path(source)
    return flow_of_run(path) if os.path.isdir(path) else parse_flow(read_text(path), str(path))  # noqa: PTH112


def replay(
    device: Device,
    flow: Flow | str | os.PathLike[str],
    parameters: Mapping[str, str] | None = None,
    *,
    config: SessionConfig | None = None,
    irreversible: Policy | None = None,
    approve: Approver | None = None,
    secrets: Mapping[str, str] | None = None,
    undo: UndoWhen = "never",
    generator: Generator | None = None,
    out: str | os.PathLike[str] | None = None,
    on_step: Callable[[PlayedStep], None] | None = None,
) -> ReplayResult:
    """Replay a flow, a flow's file or a run's folder, with no model unless a `generator` is given to repair it.

    Secrets come from `secrets`, or else the environment. A failure of the device or the model is a status.
    """
    if undo not in ("never", "on_failure", "always"):
        raise InputError(f"undo is {undo!r}. Use never, on_failure or always.")
    written = flow if isinstance(flow, Flow) else load_flow(flow)
    filled, values = written.filled(parameters or {}), written.secret_values(secrets)
    config = config or SessionConfig()
    if written.uses_shell:
        _check_shell(written, device, config, irreversible)
    budget = max(config.recovery.max_actions, _UNDO_ACTIONS_A_STEP * len(written.entries))
    config = config.updated({"verifier": {"enabled": True}, "recovery": {"max_actions": budget}})
    session = Session(
        device, config, irreversible=irreversible, approve=approve, secrets=values, out=out, undo_depth=budget
    )
    with suppress(_Failed), session:
        result = _Replay(session, written, filled, generator, on_step or (lambda step: None)).run(undo)
        if not result.passed:
            raise _Failed(result.reason)
    return result


class _Failed(Exception):
    """Closes the session with the reason, so that the replay's log and report give it."""


def _check_shell(flow: Flow, device: Device, config: SessionConfig, irreversible: Policy | None) -> None:
    if device.kind != "android":
        raise InputError(f"{flow.source} uses the shell, which needs an adb device. Give --device SERIAL.")
    if (irreversible or config.guard.irreversible) != "allow" or config.read_only or config.apps:
        raise InputError(
            f"{flow.source} uses the shell, which the guard cannot judge or confine. Read the file, and then give "
            "--irreversible allow, and neither --read-only nor --app."
        )


class _Replay:
    def __init__(
        self,
        session: Session,
        written: Flow,
        filled: Flow,
        generator: Generator | None,
        on_step: Callable[[PlayedStep], None],
    ) -> None:
        self._session, self._written, self._generator, self._on_step = session, written, generator, on_step
        self._name, self._items = filled.name, [entry.item for entry in filled.entries]
        self._driver = Driver(session, filled.patience)
        self._player = Player(self._driver)
        self._steps = [PlayedStep(at, entry.line, str(entry.item)) for at, entry in enumerate(filled.entries, 1)]
        self._repairs: dict[Entry, list[Item]] = {}
        self._opened: set[str] = set()
        self._just_opened: tuple[str, int] | None = None
        """An app in which nothing has been done yet, and the index of the step that opened it."""

    def run(self, undo: UndoWhen) -> ReplayResult:
        session, start = self._session, self._session.checkpoint()
        status, reason = self._play_all()
        is_wanted = undo == "always" or (undo == "on_failure" and status not in ("passed", "repaired"))
        undone = self._undo(start) if is_wanted else None
        text = edited(self._written, self._repairs)
        changes, diff = tuple(session.changes()), diff_of(self._written, text)
        return ReplayResult(status, reason, self._name, (*self._steps,), changes, undone, diff, text, session.run_dir)

    def _play_all(self) -> tuple[ReplayStatus, str]:
        for at, step in enumerate(self._steps):
            began = time.monotonic()
            try:
                remark = self._play(at)
                if at == len(self._steps) - 1:
                    self._driver.stop_at_failure()
            except (Misfit, DeviceError, PageError, ModelError) as error:
                self._record(at, "failed", str(error), began)
                return _status_of(error), f"step {step.number} (line {step.line}), {step.words}: {error}"
            self._record(at, "repaired" if self._written.entries[at] in self._repairs else "passed", remark, began)
        if self._repairs:
            return "repaired", "every step fits, with the model's changes"
        return "passed", "every step fits"

    def _record(self, at: int, status: Literal["passed", "repaired", "failed"], remark: str, began: float) -> None:
        remark, self._driver.notes = "; ".join(filter(None, (*self._driver.notes, remark))), []
        self._steps[at] = replace(self._steps[at], status=status, remark=remark, seconds=time.monotonic() - began)
        self._on_step(self._steps[at])

    def _play(self, at: int) -> str:
        item = self._items[at]
        try:
            remark = self._play_from_a_first_page(at)
        except Missing as missing:
            self._repair(at, missing)
            remark = str(missing)
        if isinstance(item, FlowStep):
            package = self._driver.page.package
            self._just_opened = (item.open, at) if item.open and package not in self._opened else None
            self._opened.add(package)
        return remark

    def _play_from_a_first_page(self, at: int) -> str:
        """An app opens where it was left. If the flow does not fit there, the app is restarted, once."""
        item, later, player = self._items[at], self._items[at + 1 :], self._player
        if self._just_opened is None or self._holds_a_draft():
            return player.play(item, later)
        app, opened_at = self._just_opened
        try:
            player.waits = False
            return player.play(item, later)
        except Misfit as misfit:
            # A pop-up may have hidden the draft until now.
            if (isinstance(item, FlowStep) and not isinstance(misfit, Missing)) or self._holds_a_draft():
                raise
        finally:
            player.waits = True
        self._just_opened = None
        player.restart(app)
        self._driver.notes.append("restarted the app, as the step did not fit the page that it opened on")
        for check in self._items[opened_at + 1 : at]:
            player.play(check, ())
        return player.play(item, later)

    def _holds_a_draft(self) -> bool:
        """A restart would lose it."""
        return any(e.role == "field" and e.value and not is_search(e) for e in self._driver.page.elements)

    def _repair(self, at: int, missing: Missing) -> None:
        entries, step = self._written.entries, self._items[at]
        written = entries[at].item
        if self._generator is None or not isinstance(step, FlowStep) or not isinstance(written, FlowStep):
            raise missing
        mended = Mender(self._player, self._generator, written, step, self._items[at + 1 :]).mend(self._name)
        if mended is None:
            raise Misfit(f"{missing}. The model found no repair")
        for offset, items in mended.changes.items():
            self._repairs[entries[at + offset]] = items
            if offset:
                self._items[at + offset] = items[0]
        if not mended.confirmed:
            raise Misfit(f"{missing}. The model's repair could not be confirmed")

    def _undo(self, start: Checkpoint) -> Recovery:
        try:
            recovery = self._session.undo(start)
        except (DeviceError, PageError, InputError) as error:
            return Recovery("unknown", (), (str(error),), tuple(map(str, self._session.changes())), on_target=False)
        played = (item for item, step in zip(self._items, self._steps, strict=True) if step.status != "not_run")
        if lines := [f"`{item.shell}` was not undone" for item in played if isinstance(item, FlowStep) and item.shell]:
            status = "unknown" if recovery.status == "restored" else recovery.status
            return replace(recovery, status=status, remaining=(*recovery.remaining, *lines))
        return recovery


def _status_of(error: Exception) -> ReplayStatus:
    if isinstance(error, Misfit):
        return "blocked" if isinstance(error, Held) else "failed"
    return "model_error" if isinstance(error, ModelError) else "device_error"

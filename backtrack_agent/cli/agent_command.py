"""What `run`, `resume` and `demo` share: their flags, the agent that these add up to, and the exit code."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli.output import print_json, progress
from backtrack_agent.errors import InputError

if TYPE_CHECKING:
    from backtrack_agent.agent.agent import Agent
    from backtrack_agent.agent.config import AgentConfig
    from backtrack_agent.agent.result import RunResult
    from backtrack_agent.devices.protocol import Device


class Irreversible(StrEnum):
    ask = "ask"
    deny = "deny"
    allow = "allow"


MaxStepsFlag = Annotated[int | None, typer.Option("--max-steps", min=1, metavar="N", help="Stop after N steps.")]
IrreversibleFlag = Annotated[
    Irreversible | None,
    typer.Option("--irreversible", help="Sending, paying, deleting. By default ask on a real device, else allow."),
]
AppFlag = Annotated[
    list[str] | None, typer.Option("--app", metavar="NAME", help="Confine the task to this app. Repeatable.")
]
SnapshotsFlag = Annotated[
    bool | None, typer.Option("--snapshots/--no-snapshots", help="Let an undo load a snapshot of the emulator.")
]
ReadOnlyFlag = Annotated[
    bool, typer.Option("--read-only", help="Hold what would change something, and undo what turns out to have.")
]
OutFlag = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="The run's folder. By default, a new one under runs/.")
]

FAILURE_CODES = {"device_error": 3, "model_error": 3, "interrupted": 130}
# What a step may spend if it uses all its reflections and undoes each attempt.
_ALLOWANCE_A_STEP = {"actions": 20, "model_calls": 50, "seconds": 120}


def with_flags(
    config: "AgentConfig",
    max_steps: int | None,
    irreversible: Irreversible | None,
    apps: list[str] | None,
    snapshots: bool | None,
    read_only: bool = False,
) -> "AgentConfig":
    from backtrack_agent.textfiles import from_system

    changes: dict[str, object] = {}
    if max_steps is not None:
        defaults = type(config)().limits
        unset = [name for name in _ALLOWANCE_A_STEP if getattr(config.limits, name) == getattr(defaults, name)]
        raised = {name: max(getattr(defaults, name), max_steps * _ALLOWANCE_A_STEP[name]) for name in unset}
        changes["limits"] = {"steps": max_steps, **raised}
    if irreversible is not None:
        changes["guard"] = {"irreversible": irreversible.value}
    if apps:
        changes["apps"] = [from_system(app, "--app") for app in apps]
    if snapshots is not None:
        changes["recovery"] = {"snapshots": snapshots}
    if read_only:
        changes["read_only"] = True
    return config.updated(changes, "The flags")


def check_out(out: Path | None) -> None:
    """Refuse an unusable folder before a model is loaded, without making it."""
    folder = (out or Path("runs")).absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"Cannot make a run folder: {nearest} is not a folder that you can write to. Change --out.")


def agent_at_terminal(device: "Device", config: "AgentConfig") -> "Agent":
    from backtrack_agent.agent.agent import Agent
    from backtrack_agent.cli import live
    from backtrack_agent.datasets.app_maps import atlas_for
    from backtrack_agent.devices.protocol import traits_of

    atlas = atlas_for(config)
    if traits_of(device).consequential:
        config = for_a_real_device(config)
    approve, ask = (live.approve, live.ask) if live.has_person() else (None, None)
    return Agent(device, config=config, atlas=atlas, approve=approve, ask=ask, on_event=live.show_event)


def for_a_real_device(config: "AgentConfig") -> "AgentConfig":
    """The config with the larger default model. Says what it will download, and warns of the small one."""
    from backtrack_agent.models.loading import DEFAULT_MODEL, DEFAULT_PHONE_MODEL

    roles = (config.generator, *(role for role in (config.judger, config.reflector) if role.enabled))
    shared = config.model
    if any(role.model is None for role in roles) and not (shared.name or shared.base_url or shared.adapter):
        progress(
            f"Using {DEFAULT_PHONE_MODEL}, the default on a real device. Its first use downloads about 4 to 5 GB, "
            "and it is slow without a GPU."
        )
        config = config.updated({"model": {"name": DEFAULT_PHONE_MODEL}})
    models = [role.model or config.model for role in roles]
    names = [model.name or ("" if model.base_url else DEFAULT_MODEL) for model in models]
    if any("smolvlm-256m" in name.casefold() for name in names):
        progress(
            "Warning: SmolVLM-256M is a demonstration-size model and will fail most tasks on a real device. Use "
            f"--model {DEFAULT_PHONE_MODEL}, or serve a larger GUI-Owl, UI-TARS or Qwen3-VL and give --base-url.",
            "yellow",
        )
    return config


def to_its_end(start: Callable[[], "RunResult"]) -> "RunResult":
    """The result of a run, also of one that was interrupted."""
    from backtrack_agent.agent.result import Interrupted

    try:
        return start()
    except Interrupted as interruption:
        return interruption.result


def finish(result: "RunResult", as_json: bool, device: "Device") -> None:
    from backtrack_agent.cli import live
    from backtrack_agent.devices.protocol import traits_of

    live.show_result(result, on_stderr=as_json)
    live.show_next_commands(result, can_undo=traits_of(device).persistent)
    if as_json:
        print_json(result.as_json())
    raise typer.Exit(0 if result.status == "completed" else FAILURE_CODES.get(result.status, 1))


@contextmanager
def terminated_like_ctrl_c() -> Iterator[None]:
    """So that `kill`, `timeout` and a closed terminal also leave a complete log."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if is_main and hasattr(signal, name)]
    # Under nohup, SIGHUP is ignored and stays so.
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)

"""`backtrack undo`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli import agent_command
from backtrack_agent.cli.output import JsonFlag, print_json, progress
from backtrack_agent.errors import InputError

if TYPE_CHECKING:
    from backtrack_agent.runs.events import Started, TakenBack


def undo(
    run_dir: Annotated[Path, typer.Argument(metavar="RUN_DIR", help="The folder of a run or a session.")],
    device: Annotated[str | None, typer.Option(metavar="SERIAL", help="In place of the run's own.")] = None,
    irreversible: agent_command.IrreversibleFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Take back what a finished run did, if the device is still as the run left it. Needs no model."""
    from backtrack_agent.cli import live
    from backtrack_agent.runs.events import Started
    from backtrack_agent.runs.log import read_events
    from backtrack_agent.session.take_back import final_result

    events = read_events(run_dir)
    assert isinstance(events[0], Started)
    if earlier := final_result(events):
        progress("This run has already been taken back, so nothing was sent. The result then was:")
    result = earlier or _take_back(run_dir, events[0], device, irreversible)
    live.show_taken_back(result, on_stderr=as_json)
    progress(f"To see it: backtrack report {shlex.quote(str(run_dir))}", "dim")
    if as_json:
        fields = result.model_dump(mode="json", include={"status", "remaining", "evidence", "steps", "can_go_on"})
        print_json({**fields, "repeated": earlier is not None, "run_dir": str(run_dir)})
    raise typer.Exit(0 if result.status == "restored" else 1)


def _take_back(
    run_dir: Path, started: "Started", name: str | None, irreversible: agent_command.Irreversible | None
) -> "TakenBack":
    from backtrack_agent.agent.config import AgentConfig
    from backtrack_agent.cli import live
    from backtrack_agent.connection import connect
    from backtrack_agent.devices.protocol import traits_of
    from backtrack_agent.session.take_back import secrets_for, undo_run

    secrets_for(started)
    name = started.device if name is None else name
    browser = AgentConfig().updated({"browser": started.config.get("browser")}, f"The log of {run_dir}").browser
    with agent_command.terminated_like_ctrl_c(), connect(name, task=started.task, browser=browser) as device:
        if not traits_of(device).persistent:
            raise InputError(
                f"{name} starts afresh each time that it is connected, so the run cannot be taken back on it. "
                "Use a phone, an emulator or `backtrack phone serve`, or call `undo_run` on the open device in Python."
            )
        try:
            return undo_run(
                device,
                run_dir,
                irreversible=irreversible.value if irreversible else None,
                approve=live.approve if live.has_person() else None,
                on_event=live.show_event,
            )
        except KeyboardInterrupt:
            progress(f"Interrupted. To go on: backtrack undo {shlex.quote(str(run_dir))}", "yellow")
            raise

"""`backtrack explore`."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli import agent_command
from backtrack_agent.cli.options import ConfigFlag, secrets_in_environment
from backtrack_agent.cli.output import JsonFlag, print_json, progress, say
from backtrack_agent.errors import InputError

if TYPE_CHECKING:
    from backtrack_agent.maps.exploring import Exploration


def explore(
    app: Annotated[str, typer.Argument(metavar="APP", help="Its name or package.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The map's folder. If it holds a map, exploring goes on.")],
    device: Annotated[
        list[str] | None,
        typer.Option(metavar="SERIAL|virtual|web:URL|mobilegym:URL", help="Repeat it to share the work."),
    ] = None,
    max_actions: Annotated[
        int, typer.Option(min=1, metavar="N", help="For the whole map, undoing and earlier calls included.")
    ] = 500,
    secret: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A variable whose value is masked in the map. Repeatable.")
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Leave switches and choices untried.")] = False,
    config: ConfigFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Map an app: try each control once, undo it, and list what could not be put back. Needs no model."""
    from backtrack_agent.agent.config import load_config
    from backtrack_agent.connection import connect, is_adb_device
    from backtrack_agent.maps import exploring
    from backtrack_agent.textfiles import from_system

    names: list[str | None] = [*device] if device else [None]
    secrets = secrets_in_environment(secret or [])
    if twice := next((name for name in names if is_adb_device(name) and names.count(name) > 1), None):
        raise InputError(f"The device {twice} is given twice. Give each phone once.")
    settings = agent_command.with_flags(load_config(config), None, None, None, None, read_only)
    agent_command.check_out(out)
    with agent_command.terminated_like_ctrl_c(), ExitStack() as connected:
        result = exploring.explore(
            [connected.enter_context(connect(name, browser=settings.browser)) for name in names],
            from_system(app, "The app's name"),
            out,
            max_actions=max_actions,
            config=settings,
            secrets=secrets,
            on_progress=progress,
        )
    _show(result, as_json)
    summary = result.summary
    if as_json:
        left = [leftover.model_dump(exclude={"type"}) for leftover in summary.left_behind]
        errors = list(map(str, result.errors))
        print_json(
            {**asdict(summary), "left_behind": left, "errors": errors, "map": str(out), "view": str(result.view)}
        )
    raise typer.Exit(130 if result.interrupted else 3 if result.errors else 0)


def _show(result: "Exploration", on_stderr: bool) -> None:
    show, summary = progress if on_stderr else say, result.summary
    show(
        f"{summary.app}: {summary.screens} screens in {summary.actions} actions. Of {summary.controls} controls, "
        f"{summary.tried} were tried, {summary.held} held and {summary.like_rows} passed over as like rows.",
        "bold",
    )
    for certain, heading in ((True, "Not put back:"), (False, "Could not be checked:")):
        if lines := [left for left in summary.left_behind if left.certain == certain]:
            show(heading, "yellow")
            for left in lines:
                show(f"  {left.where}: {left.words}", None)
    if not summary.left_behind:
        show("Nothing was seen to be left behind.", None)
    for error in result.errors:
        progress(f"Error: {' '.join(str(error).split())}", "red")
    if result.interrupted or result.errors:
        progress("To go on, run the same command again.", "dim")
    elif summary.untried:
        progress(f"{summary.untried} controls are still to try. To go on, repeat with a larger --max-actions.", "dim")
    progress(f"To see it, open {result.view}", "dim")

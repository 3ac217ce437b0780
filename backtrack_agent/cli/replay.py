"""`backtrack replay`."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backtrack_agent.cli import agent_command, options
from backtrack_agent.cli.junit_file import JUnitFlag, errors_to_junit
from backtrack_agent.cli.output import JsonFlag, print_json, progress, say
from backtrack_agent.errors import InputError

if TYPE_CHECKING:
    from backtrack_agent.agent.config import AgentConfig
    from backtrack_agent.agent.roles import Generator
    from backtrack_agent.flows.replay import PlayedStep, ReplayResult

_STYLES = {"passed": "green", "repaired": "yellow", "failed": "red"}


def replay(
    source: Annotated[
        Path, typer.Argument(metavar="RUN_DIR|FLOW.yaml", help="A run's or session's folder, a flow, or `sample`.")
    ],
    device: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default the run's own, or for a flow the only one attached.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter. With --export, make one of that value."),
    ] = None,
    junit: JUnitFlag = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FLOW.yaml", help="Run nothing: write the run as a flow. `-` prints it.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Afterwards, take back what the replay did.")] = False,
    undo_on_failure: Annotated[bool, typer.Option("--undo-on-failure", help="Only if a step does not fit.")] = False,
    model: options.ModelFlag = None,
    base_url: options.BaseUrlFlag = None,
    dialect: options.DialectFlag = None,
    api_key_env: options.ApiKeyEnvFlag = None,
    write: Annotated[bool, typer.Option("--write", help="Put the model's repair in the flow, if it passed.")] = False,
    config: options.ConfigFlag = None,
    irreversible: agent_command.IrreversibleFlag = None,
    app: agent_command.AppFlag = None,
    read_only: agent_command.ReadOnlyFlag = False,
    out: agent_command.OutFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a finished run, a session or a flow again, with no model. Name a model to have broken steps repaired."""
    from backtrack_agent import bundled
    from backtrack_agent.cli import live
    from backtrack_agent.connection import connect
    from backtrack_agent.flows import replay as flows
    from backtrack_agent.flows.ci import junit_cases
    from backtrack_agent.flows.writing import save_edit
    from backtrack_agent.junit import write_junit

    values, is_run, repairs = _values(assignments or []), os.path.isdir(source), bool(model or base_url)  # noqa: PTH112
    if export:
        if not is_run or any((device, junit, undo, undo_on_failure, repairs, write, out)):
            raise InputError("--export runs nothing. Give it a run's folder, and besides only --set.")
        _export(source, export, values, as_json)
        return
    is_sample = str(source) == "sample" and not os.path.lexists(source)
    if write and (is_run or is_sample or not repairs):
        raise InputError("--write puts a model's repair in a flow's file. Give such a file, and --model or --base-url.")
    with errors_to_junit(junit, source.name):
        flow = flows.load_flow(bundled.ROOT / "data/flow.yaml" if is_sample else source)
        flow.filled(values)
        flow.secret_values()
        own_device, base = _as_it_was_run(source) if is_run else (None, None)
        settings = options.agent_config(config, model, base_url, dialect, base=base, api_key_env=api_key_env)
        settings = agent_command.with_flags(settings, None, irreversible, app, None, read_only)
        agent_command.check_out(out)
        for note in flow.notes:
            progress(note, "yellow")
        name = own_device if device is None else device
        with agent_command.terminated_like_ctrl_c(), connect(name, task=flow.name, browser=settings.browser) as opened:
            generator = _generator(settings) if repairs else None
            with _log_folder(out) as folder:
                result = flows.replay(
                    opened,
                    flow,
                    values,
                    config=settings,
                    approve=live.approve if live.has_person() else None,
                    undo="always" if undo else "on_failure" if undo_on_failure else "never",
                    generator=generator,
                    out=folder,
                    on_step=_show_step,
                )
    is_written = False
    try:
        if write and result.status == "repaired":
            save_edit(source, flow, result.repaired_text)
            is_written = True
    finally:
        _show(result, is_written, is_run, as_json)
        if junit:
            write_junit(junit, {result.name or source.name: junit_cases(result, source.name)})
    is_clean = result.undone is None or result.undone.status == "restored"
    raise typer.Exit(0 if result.passed and is_clean else agent_command.FAILURE_CODES.get(result.status, 1))


def _values(assignments: list[str]) -> dict[str, str]:
    from backtrack_agent.textfiles import from_system

    values: dict[str, str] = {}
    for assignment in assignments:
        name, equals, value = from_system(assignment, "--set").partition("=")
        if not equals or name.strip() in values:
            raise InputError(f"--set {name} {'is given twice' if equals else 'has no value'}. Give NAME=VALUE, once.")
        values[name.strip()] = value
    return values


def _export(folder: Path, path: Path, named: dict[str, str], as_json: bool) -> None:
    from backtrack_agent.flows.export import flow_of_run
    from backtrack_agent.textfiles import write_atomically

    flow, is_printed = flow_of_run(folder, named), str(path) == "-"
    if not is_printed:
        if os.path.lexists(path):
            raise InputError(f"{path} exists, and may hold your edits. Delete it, or name another file.")
        write_atomically(path, flow.text)
    for note in flow.notes:
        progress(note, "yellow")
    if as_json:
        print_json({"flow": None if is_printed else path, "text": flow.text, "parameters": flow.parameters})
    elif is_printed:
        typer.echo(flow.text, nl=False)
    else:
        say(f"Wrote {len(flow.entries)} steps and checks. To run them: backtrack replay {shlex.quote(str(path))}")


def _as_it_was_run(folder: Path) -> tuple[str, "AgentConfig"]:
    """A run's device, and its settings for the browser and the guard's words. What it was allowed is not inherited."""
    from backtrack_agent.agent.config import AgentConfig
    from backtrack_agent.runs.events import Started
    from backtrack_agent.runs.log import read_events

    started = read_events(folder)[0]
    assert isinstance(started, Started)
    logged = {
        "browser": started.config.get("browser"),
        "guard": {"words": started.config.get("guard", {}).get("words", ())},
    }
    return started.device, AgentConfig().updated(logged, f"The log of {folder}")


@contextmanager
def _log_folder(out: Path | None) -> Iterator[Path]:
    """A new folder for the log. An interrupted replay has no result to name it in, and one that was refused no log."""
    from backtrack_agent.runs.log import EVENTS, new_run_folder

    folder = new_run_folder(out)
    try:
        yield folder
    except KeyboardInterrupt:
        if (folder / EVENTS).exists():
            progress(f"Interrupted. To take back what it did: backtrack undo {shlex.quote(str(folder))}", "yellow")
        raise
    finally:
        if folder != out and not any(folder.iterdir()):
            folder.rmdir()


def _generator(settings: "AgentConfig") -> "Generator":
    from backtrack_agent.agent.config import ablated
    from backtrack_agent.agent.team import build_team

    return build_team(ablated(settings, "generator")).generator


def _show_step(step: "PlayedStep") -> None:
    remark = f"  ({step.remark})" if step.remark else ""
    progress(f"{step.number:>3} {step.status:<9}{' '.join((step.words + remark).split())}", _STYLES[step.status])


def _show(result: "ReplayResult", is_written: bool, is_run: bool, as_json: bool) -> None:
    from backtrack_agent.runs.report.wording import change_line

    write = progress if as_json else say
    write(f"{result.status}: {' '.join(result.reason.split())}", "bold green" if result.passed else "bold red")
    if result.undone:
        write(f"Undo: {result.undone.status}", "green" if result.undone.status == "restored" else "bold red")
    lines = result.undone.remaining if result.undone else [*map(change_line, result.changes)]
    write(f"{'Remaining' if result.undone else 'Changed'}:" + " nothing that the pages showed." * (not lines))
    for line in lines:
        write(f"  - {' '.join(line.split())}")
    if result.diff:
        write(result.diff.rstrip("\n"))
        how = "export the run with --export, and edit it" if is_run else "edit the flow, or run again with --write"
        progress(
            "The change is written." if is_written else f"Nothing was written. To keep the change, {how}.", "yellow"
        )
    progress(f"To see it: backtrack report {shlex.quote(str(result.run_dir))}", "dim")
    if as_json:
        undone = result.undone and {"status": result.undone.status, "remaining": result.undone.remaining}
        print_json(
            {
                **{key: getattr(result, key) for key in ("status", "reason", "name", "diff", "run_dir")},
                "steps": [asdict(step) for step in result.steps],
                "changes": [change.model_dump(mode="json") for change in result.changes],
                "undo": undone,
                "written": is_written,
            }
        )

"""The command tree, and the one place where errors become exit codes."""

import io
import sys
from typing import Annotated

import typer

from backtrack_agent.cli.build import build
from backtrack_agent.cli.calibrate import calibrate
from backtrack_agent.cli.demo import demo
from backtrack_agent.cli.devices import devices
from backtrack_agent.cli.doctor import doctor
from backtrack_agent.cli.eval_compare import eval_compare
from backtrack_agent.cli.eval_modules import eval_modules
from backtrack_agent.cli.eval_offline import auto_ui, episodes, mobile3m
from backtrack_agent.cli.eval_recovery import eval_recovery
from backtrack_agent.cli.eval_tasks import eval_tasks
from backtrack_agent.cli.examples import examples
from backtrack_agent.cli.explore import explore
from backtrack_agent.cli.export import export
from backtrack_agent.cli.goals import goals
from backtrack_agent.cli.inspect import inspect
from backtrack_agent.cli.mcp import mcp
from backtrack_agent.cli.output import progress, say
from backtrack_agent.cli.phone import serve
from backtrack_agent.cli.replay import replay
from backtrack_agent.cli.report import report
from backtrack_agent.cli.resume import resume
from backtrack_agent.cli.run import run
from backtrack_agent.cli.train import train
from backtrack_agent.cli.undo import undo
from backtrack_agent.errors import BacktrackError, InputError

app = typer.Typer(
    help="An Android GUI agent that notices its mistakes, undoes them, and shows that it did.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
phone = typer.Typer(help="The virtual phone.", no_args_is_help=True)
data = typer.Typer(help="Inspect data sets and build training data.", no_args_is_help=True)
evaluate = typer.Typer(help="Benchmarks.", no_args_is_help=True)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"backtrack-agent {version('backtrack-agent')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Holds the flags that come before a command."""


app.command()(demo)
app.command()(run)
app.command()(resume)
app.command()(undo)
app.command()(explore)
app.command()(replay)
app.command()(report)
app.command()(mcp)
app.command()(devices)
app.command()(doctor)
app.command()(examples)
phone.command()(serve)
data.command()(goals)
data.command()(build)
data.command()(inspect)
evaluate.command("mobile3m")(mobile3m)
evaluate.command("auto-ui")(auto_ui)
evaluate.command("episodes")(episodes)
evaluate.command("modules")(eval_modules)
evaluate.command("tasks")(eval_tasks)
evaluate.command("recovery")(eval_recovery)
evaluate.command("compare")(eval_compare)
app.command()(train)
app.command()(calibrate)
app.command()(export)

app.add_typer(phone, name="phone")
app.add_typer(data, name="data")
app.add_typer(evaluate, name="eval")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal that is not UTF-8 must still be able to show a Chinese label.
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="backtrack")
    except BacktrackError as error:
        progress(f"Error: {' '.join(str(error).split())}", style="red")
        sys.exit(2 if isinstance(error, InputError) else 3)
    except KeyboardInterrupt:
        sys.exit(130)

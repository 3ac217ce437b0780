"""`backtrack run --watch`."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from backtrack_agent.cli.output import progress
from backtrack_agent.errors import InputError
from backtrack_agent.runs.log import EVENTS, new_run_folder
from backtrack_agent.runs.report.server import ReportServer
from backtrack_agent.runs.report.writer import write_report
from backtrack_agent.session.history import GrowingLog, changes_in

_PATIENCE_SECONDS = 5.0
_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"


@contextmanager
def watched(out: Path | None) -> Iterator[Path]:
    """A new run's folder, whose report is served until the block ends and is then saved in it."""
    folder = new_run_folder(out)
    server = ReportServer(folder, GrowingLog().changes_in)
    progress(f"{'Watch':<10}{server.url}", "bold")
    browser = _open_in_browser(server.url)
    try:
        yield folder
    finally:
        if (folder / EVENTS).exists():
            saved = _saved(folder)
            progress(saved, "dim")
            # Ctrl-C ends the wait for the page, and the run's result is still printed.
            with suppress(KeyboardInterrupt):
                server.close(f"The run is over. {saved}", _PATIENCE_SECONDS, lambda: not browser.poll())
        else:
            server.close("The run did not start.", 0)
            if folder != out:
                folder.rmdir()


def _open_in_browser(url: str) -> "subprocess.Popen[bytes]":
    """From a process of its own, since a browser prints to our output and may not return until it is closed."""
    # With TERM set, `webbrowser` would start a text browser.
    environment, quiet = {name: value for name, value in os.environ.items() if name != "TERM"}, subprocess.DEVNULL
    command = [sys.executable, "-I", "-c", _OPEN, url]
    return subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment, start_new_session=True)


def _saved(folder: Path) -> str:
    try:
        return f"Its report is saved as {write_report(folder, None, changes_in).absolute()}"
    except InputError as error:
        # The run's own result matters more.
        return f"Its report could not be saved. {error}"

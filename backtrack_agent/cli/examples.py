"""`backtrack examples`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from backtrack_agent import bundled
from backtrack_agent.cli.output import say
from backtrack_agent.errors import InputError


def examples(out: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Copy the presets, training recipes, sample data and manual into a folder, to read or edit."""
    from backtrack_agent.jsonlines import writing_to

    if taken := next((out / name for name in bundled.FOLDERS if (out / name).exists()), None):
        raise InputError(f"{taken} exists. Name a new folder.")
    with writing_to(out):
        out.mkdir(parents=True, exist_ok=True)
        for name in bundled.FOLDERS:
            shutil.copytree(bundled.ROOT / name, out / name, ignore=shutil.ignore_patterns("__pycache__"))
    say(f"Copied {', '.join(bundled.FOLDERS)} to {out}. The manual's paths are relative to that folder.")

"""The presets, recipes, samples and manual that come with the package."""

import os
from pathlib import Path

from backtrack_agent.errors import InputError
from backtrack_agent.textfiles import expanded

_PACKAGE = Path(__file__).parent
# The wheel has a copy of these folders of the repository. An editable install uses the repository's own.
ROOT = _PACKAGE / "bundled_files" if (_PACKAGE / "bundled_files").is_dir() else _PACKAGE.parent
FOLDERS = ("configs", "data", "docs", "training")


def bundled_yaml(folder: str) -> dict[str, Path]:
    """The YAML files in one of `FOLDERS`, by name."""
    return {path.stem: path for path in sorted((ROOT / folder).glob("*.yaml"))}


def file_or_bundled(source: str | os.PathLike[str], folder: str, what: str) -> Path:
    """The user's file, or else the bundled one of that name. `what` is its kind, such as "recipe"."""
    path, named = expanded(source), bundled_yaml(folder)
    if str(source) in named and not path.is_file():
        return named[str(source)]
    if not path.exists():
        raise InputError(f"No {what} {str(source)!r}. Give a YAML file or one of: {', '.join(named)}.")
    return path

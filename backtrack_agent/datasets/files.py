"""Finding and reading the files of a data set."""

import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from backtrack_agent.errors import InputError
from backtrack_agent.textfiles import encoding_of, read_text

_DIGITS = re.compile(r"(\d+)")
_NEVER_A_DATA_SET = re.compile(r"^\.|^__MACOSX$|\.(png|jpe?g|webp|xml)$")
_SPLITS = {"train": "train", "val": "val", "validation": "val", "test": "test"}


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path).removesuffix("\x1a"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON ({error}). Correct it, or download it again.") from error


def json_records(path: Path) -> Iterator[tuple[str, str]]:
    """The place and the JSON text of each record of a JSON Lines file, streamed, or of a file that is one list."""
    for index, (number, line) in enumerate(_numbered_lines(path)):
        if index == 0 and line.startswith("["):
            yield from ((f"item {n}", json.dumps(item)) for n, item in enumerate(read_json(path), start=1))
            return
        yield f"line {number}", line.removesuffix(",")


def _numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Stream the lines that are neither blank nor comments, whatever the line ending and byte order mark."""
    try:
        with path.open("rb") as raw:
            encoding = encoding_of(raw.read(2))
        with path.open(encoding=encoding) as file:
            for number, line in enumerate(file, start=1):
                # Files joined with `cat` have a mark at the start of each part.
                line = line.lstrip("\ufeff").strip().removesuffix("\x1a")
                if line and not line.startswith(("#", "//", "```")):
                    yield number, line
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def id_text(value: object) -> str:
    """An id as text, whether it was saved as a number or a string."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise ValueError(f"{str(value)[:40]} is not an id; write ids as strings or whole numbers")
    return str(value)


def inside(folder: Path, name: str) -> Path:
    """The file that a record names. A record may not reach outside its data set's folder."""
    path = folder / name.replace("\\", "/")
    if "\0" in name or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise InputError(f"{name!r} lies outside {folder}. Keep a data set's files inside its folder.")
    return path


def natural_order(path: Path) -> list[int | str]:
    """Sorts task2 before task10."""
    return [int(part) if index % 2 else part for index, part in enumerate(_DIGITS.split(str(path)))]


def find(root: Path, wanted: Callable[[Path], bool], depth: int) -> Iterator[Path]:
    """`root` if it is wanted, or else what is wanted at most `depth` levels below it, in a fixed order."""
    if wanted(root):
        yield root
    elif depth and root.is_dir():
        try:
            names = [entry.name for entry in os.scandir(root) if not _NEVER_A_DATA_SET.search(entry.name)]
        except OSError as error:
            raise InputError(f"Cannot read {root}: {error.strerror}. Check its permissions.") from error
        for child in sorted((root / name for name in names), key=natural_order):
            yield from find(child, wanted, depth - 1)


def split_named(name: str) -> str:
    """The split that a file or folder name ends with, or an empty string."""
    return _SPLITS.get(re.split(r"[_\-.]", name.lower())[-1], "")

"""Which tasks are held out of training. `data build` and `eval` both ask here."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from backtrack_agent.textfiles import read_text, write_atomically

TRAINED_GOALS_FILE = "trained_goals.txt"


def plain_goal(goal: str) -> str:
    return " ".join(re.findall(r"\w+", goal.casefold()))


def split_of_goal(goal: str) -> str:
    """`test` and `val` for a tenth of all goals each, else `train`. It takes no seed, so that all commands agree."""
    return {0: "test", 1: "val"}.get(int(_digest(goal), 16) % 10, "train")


def fingerprint(goal: str) -> str:
    """Stands for a goal in a model's folder, which can be shared without the goals' words."""
    return _digest(goal)[:16]


def trained_goals(model: Path) -> set[str]:
    """The fingerprints of the goals that a model's folder was trained or calibrated on, if it records them."""
    path = model / TRAINED_GOALS_FILE
    return set(read_text(path).split()) if path.is_file() else set()


def add_trained_goals(model: Path, fingerprints: Iterable[str]) -> None:
    lines = sorted(trained_goals(model).union(fingerprints))
    write_atomically(model / TRAINED_GOALS_FILE, "".join(f"{line}\n" for line in lines))


def _digest(goal: str) -> str:
    # The prefix keeps the splits that 0.1.0 made with its default seed.
    return hashlib.sha256(f"0 {plain_goal(goal)}".encode("utf-8", "replace")).hexdigest()

"""Parsing and comparing pages, starting the command, and the demo's time and memory."""

import copy
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median

from lxml import etree

from backtrack_agent import Page, compare
from backtrack_agent.errors import InputError
from backtrack_agent.screen.elements import find_elements
from eval.timing.ratios import Figures

_COMMAND = (sys.executable, "-m", "backtrack_agent")
_MOST_PAIRS = 200


def pages(folder: Path) -> Figures:
    """Each XML dump is parsed and compared with the one before it in its folder, as a step does."""
    paths = sorted(folder.rglob("*.xml"))
    pairs = [(a.read_bytes(), b.read_bytes()) for a, b in pairwise(paths) if a.parent == b.parent]
    if not pairs:
        raise InputError(f"{folder} has no folder with two XML dumps. Give --pages another.")
    pairs = pairs[:: -(-len(pairs) // _MOST_PAIRS)]
    usual, large = zip(*((_step(*pair), _step(*map(_ten_times, pair))) for pair in pairs), strict=True)
    return {
        "parse_and_compare_ms": 1000 * median(usual),
        "parse_and_compare_ms.pairs": len(pairs),
        "parse_and_compare_at_ten_times_the_nodes": median(large) / median(usual),
    }


def _step(before: bytes, after: bytes) -> float:
    find_elements.cache_clear()
    known = Page.from_xml(before)
    _ = known.elements
    started = time.perf_counter()
    compare(known, Page.from_xml(after))
    return time.perf_counter() - started


def _ten_times(xml: bytes) -> bytes:
    root = etree.fromstring(xml)
    for window in root:
        window.extend([copy.deepcopy(child) for child in list(window) * 9])
    return etree.tostring(root)


def start_up(repeats: int = 9) -> Figures:
    return {"help_s": median(_run(["--help"])[0] for _ in range(repeats))}


def demo(source: str) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        seconds, peak, output = _run(["demo", "--json", "--model", source, "--out", folder])
    return {"demo_s": seconds, "demo_peak_gb": peak / 1e9, "demo_succeeded": json.loads(output)["success"]}


def _run(arguments: Sequence[str]) -> tuple[float, int, bytes]:
    """The seconds, the peak resident bytes and the output. It needs Linux or macOS."""
    started = time.perf_counter()
    with subprocess.Popen([*_COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise InputError(f"`backtrack {arguments[0]}` failed. Run it by itself to see why.")
    return time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), output

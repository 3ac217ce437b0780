"""From the command's devices and flags to its tasks."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from backtrack_agent.connection import is_adb_device
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.live.cases import Suite
from backtrack_agent.evaluate.live.own import own_suite
from backtrack_agent.evaluate.live.recorded import recorded_suite
from backtrack_agent.evaluate.live.virtual import virtual_suite


def open_suite(
    devices: Sequence[str], tasks: Path | None, split: str | None, seed: int, limit: int | None, held: ExitStack
) -> Suite:
    real = [device for device in devices if is_adb_device(device)]
    if len(set(real)) < len(real):
        raise InputError("A device is named twice, but it can run only one task at a time. Name each once.")
    if split and (tasks or devices[0] != "virtual"):
        raise InputError("--split chooses among the virtual phone's own tasks. Leave it out.")
    if tasks:
        return own_suite(tasks, devices, seed, limit, held)
    if real:
        raise InputError(f"There are no built-in tasks for {real[0]!r}. List yours in a file and give --tasks FILE.")
    if len(set(devices)) > 1:
        raise InputError("These devices have different tasks. Evaluate each by itself, or name a folder of apps.")
    kind, colon, argument = devices[0].partition(":")
    if kind == "recorded" and argument:
        return recorded_suite(argument, seed, limit)
    if kind == "recorded" or colon:
        raise InputError(f"{devices[0]!r} has no tasks. Use recorded:DIR, or virtual with --seed N.")
    return virtual_suite(split or "test", seed, limit)

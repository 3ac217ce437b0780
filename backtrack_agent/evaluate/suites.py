"""The table of suites: what `eval tasks` and `eval recovery` run on each kind of device. A new suite is a row here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.live.cases import TaskSuite
from backtrack_agent.evaluate.live.map_goals import goals_suite
from backtrack_agent.evaluate.live.recorded import recorded_suite
from backtrack_agent.evaluate.live.user_tasks import user_suite
from backtrack_agent.evaluate.live.virtual import virtual_suite
from backtrack_agent.evaluate.mobilegym.goals import mobilegym_goals_suite
from backtrack_agent.evaluate.mobilegym.recovery_suite import mobilegym_recovery
from backtrack_agent.evaluate.mobilegym.tasks import mobilegym_suite
from backtrack_agent.evaluate.recovery.evaluation import RecoverySuite
from backtrack_agent.evaluate.recovery.recorded import recorded_recovery
from backtrack_agent.evaluate.recovery.virtual import virtual_recovery
from backtrack_agent.evaluate.request import SuiteRequest

Suite = TypeVar("Suite")


@dataclass(frozen=True)
class SuiteEntry(Generic[Suite]):
    device: str
    """As the user writes it after --device, with the argument in capitals."""
    open: Callable[[SuiteRequest], Suite]
    """Checks the request, and lists the cases. It runs before any model is loaded or folder made."""
    flags: tuple[str, ...] = ()
    """Which of `SuiteRequest.optional_flags` it reads. The others are refused."""


TASK_SUITES: tuple[SuiteEntry[TaskSuite], ...] = (
    SuiteEntry("virtual", virtual_suite, ("--split",)),
    SuiteEntry("recorded:DIR", recorded_suite),
    SuiteEntry("mobilegym:URL", mobilegym_suite, ("--bench", "--split", "--app", "--language", "--no-tree")),
)
RECOVERY_SUITES: tuple[SuiteEntry[RecoverySuite], ...] = (
    SuiteEntry("virtual", virtual_recovery, ("--snapshots", "--faults", "--detect", "--model")),
    SuiteEntry("recorded:DIR", recorded_recovery),
    SuiteEntry(
        "mobilegym:URL", mobilegym_recovery, ("--split", "--no-tree", "--case", "--cases", "--no-baselines", "--logs")
    ),
)
_USER_TASKS = SuiteEntry("--tasks FILE", user_suite)
_GOALS = SuiteEntry("--goals FILE", goals_suite, ("--goals", "--split"))
_MOBILEGYM_GOALS = replace(_GOALS, open=mobilegym_goals_suite)


def open_task_suite(request: SuiteRequest) -> TaskSuite:
    if request.tasks:
        return _open(_USER_TASKS, request)
    if request.goals:
        on_mobilegym = {device.startswith("mobilegym:") for device in request.devices}
        if len(on_mobilegym) > 1:
            raise InputError("MobileGym has a judge of its own. Evaluate it apart from the other devices.")
        return _open(_MOBILEGYM_GOALS if True in on_mobilegym else _GOALS, request)
    advice = "For any other device, list your tasks in a file and give --tasks FILE. The seed goes in --seed N."
    entry = _find(TASK_SUITES, request.devices[0], advice)
    if len(set(request.devices)) > 1:
        raise InputError("These devices have different tasks. Evaluate each by itself, or name a folder of apps.")
    return _open(entry, request)


def check_one_for_each_process(devices: Sequence[str]) -> None:
    """Refuse a device that the processes of a launcher would have to share."""
    for device in devices:
        if device.partition(":")[0] not in ("virtual", "recorded", "mobilegym"):
            raise InputError(
                f"Several processes cannot share the device {device!r}. Start one process, with no launcher or "
                "WORLD_SIZE, and repeat --device to use several devices at a time."
            )


def open_recovery_suite(request: SuiteRequest) -> RecoverySuite:
    return _open(_find(RECOVERY_SUITES, request.devices[0], "Only there can a recovery be checked."), request)


def _find(table: Sequence[SuiteEntry[Suite]], device: str, advice: str) -> SuiteEntry[Suite]:
    for entry in table:
        kind, colon, _ = entry.device.partition(":")
        if (device.startswith(kind + colon) and device != kind + colon) if colon else device == kind:
            return entry
    known = " or ".join(entry.device for entry in table)
    raise InputError(f"There are no built-in cases for {device!r}. Use {known}. {advice}")


def _open(entry: SuiteEntry[Suite], request: SuiteRequest) -> Suite:
    for flag, value in request.optional_flags.items():
        if value and flag not in entry.flags:
            raise InputError(f"{flag} does not go with {entry.device}. Leave it out.")
    return entry.open(request)

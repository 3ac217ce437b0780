"""`eval recovery --device mobilegym:URL`."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from zlib import crc32

from backtrack_agent.devices.browser.chromium import require_playwright
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.mobilegym.apps import APP_SPLITS
from backtrack_agent.evaluate.mobilegym.recovery_case import IRREVERSIBLE, GymResult, read_cases, wanted_of
from backtrack_agent.evaluate.mobilegym.recovery_report import additions, progress_line
from backtrack_agent.evaluate.recovery.evaluation import Measure, RecoverySuite
from backtrack_agent.evaluate.recovery.reference import SENDS_EVERYTHING
from backtrack_agent.evaluate.request import SuiteRequest


def mobilegym_recovery(request: SuiteRequest) -> RecoverySuite:
    require_playwright()
    split = request.split or "development-apps"
    if split not in APP_SPLITS:
        raise InputError(f"MobileGym has no split {split!r} of its apps. Use {' or '.join(APP_SPLITS)}.")
    if request.cases and request.split:
        raise InputError("--cases already decides the apps. Leave out --split.")
    stored = read_cases(request.cases, request.case_numbers) if request.cases else {}
    numbers = list(stored or dict.fromkeys(request.case_numbers) or _numbers(request.limit or 0))
    recovery = {**request.config.recovery.model_dump(mode="json"), "snapshots": False}
    config = SENDS_EVERYTHING.updated({"recovery": recovery, "guard": {"words": request.config.guard.words}})
    browser = BrowserSettings(tree=not request.no_tree)

    @contextmanager
    def open_worker(_: int) -> Iterator[Measure]:
        from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone
        from backtrack_agent.evaluate.mobilegym.recovery_trial import Trial

        def new_trial() -> Trial:
            return Trial(JudgedPhone(request.argument, browser), config, not request.no_baselines, request.logs)

        trial = new_trial()

        def measure(number: int) -> GymResult:
            nonlocal trial
            if not trial.phone.tab.is_open:
                trial.phone.close()
                trial = new_trial()
            if stored:
                return trial.measure(stored[number])
            return trial.draw_and_measure(number, APP_SPLITS[split], request.seed)

        try:
            yield measure
        finally:
            trial.phone.close()

    drawn_from = {"cases": _checksum(request)} if stored else {"split": split, "seed": request.seed}
    setup = {**drawn_from, "tree": browser.tree, "baselines": not request.no_baselines}
    identity = {**setup, "recovery": recovery, "guard words": list(config.guard.words)}
    return RecoverySuite(
        "mobilegym",
        identity,
        numbers,
        open_worker,
        lambda rows: additions(rows, setup),
        GymResult,
        numbers,
        progress_line,
    )


def _numbers(limit: int) -> range:
    """As many as it takes to have `limit` cases that can be taken back."""
    reversible = (number for number in count() if wanted_of(number)[0] != IRREVERSIBLE)
    return range(max(islice(reversible, limit), default=-1) + 1)


def _checksum(request: SuiteRequest) -> str:
    """Of the whole file, so that cases picked from it one at a time share a journal."""
    assert request.cases is not None
    return f"{crc32(repr(read_cases(request.cases, ())).encode()):08x}"

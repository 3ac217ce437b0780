"""Which of MobileGym's tasks a split, some apps and a language stand for."""

import re
from collections.abc import Sequence
from typing import Any

from backtrack_agent.errors import InputError
from backtrack_agent.evaluate.mobilegym.apps import APP_SPLITS, DEVELOPMENT_APPS
from backtrack_agent.evaluate.mobilegym.bench_checkout import Checkout

ALL = "all"
LANGUAGES = ("zh", "en")
_LAUNCHER = "launcher"
_CHINESE = re.compile("[\u4e00-\u9fff]")


def chosen_tasks(checkout: Checkout, split: str, apps: Sequence[str], language: str) -> list[Any]:
    """The split's tasks that have the language and, if `apps` names any, use one of them."""
    if language not in LANGUAGES:
        raise InputError(f"MobileGym has no tasks in {language!r}. Give --language {' or '.join(LANGUAGES)}.")
    every = checkout.tasks(seed=0)
    known = sorted({app for task in every for app in _apps_of(task)})
    if unknown := [app for app in apps if app not in known]:
        raise InputError(f"MobileGym has no tasks for the app {unknown[0]!r}. Give --app one of: {', '.join(known)}.")
    tasks = [task for task in _in_split(checkout, split, every) if not apps or set(apps) & _apps_of(task)]
    if not tasks:
        raise InputError(f"The split {split} has no task for those apps. Give another --split, or other apps.")
    if not (worded := [task for task in tasks if wording_in(language, task) is not None]):
        raise InputError(f"None of those {len(tasks)} tasks has English wording. Give --language zh, or choose others.")
    return worded


def wording_in(language: str, task: Any) -> int | None:
    """The index of the task's template in that language. Only their script tells the templates apart."""
    if language == "zh":
        return 0
    return next((index for index, template in enumerate(task.templates) if not _CHINESE.search(template)), None)


def _apps_of(task: Any) -> set[str]:
    return set(task.apps) or {_LAUNCHER}


def _in_split(checkout: Checkout, split: str, tasks: list[Any]) -> list[Any]:
    if split == ALL:
        return tasks
    if split in APP_SPLITS:
        # One held-out app makes the whole task held out.
        wants_development = APP_SPLITS[split] is DEVELOPMENT_APPS
        return [task for task in tasks if (set(task.apps) <= set(DEVELOPMENT_APPS)) == wants_development]
    if split not in (own := checkout.splits.list_splits()):
        raise InputError(f"Unknown split {split!r}. Use one of: {', '.join((*own, *APP_SPLITS, ALL))}.")
    listed = checkout.splits.resolve_split(split)
    return [task for task in tasks if task.id in listed]

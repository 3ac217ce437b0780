"""`explore` against a random walk on MobileGym, with one budget of actions, judged by the simulator's routes and state.

    python -m eval.exploring URL BENCH --maps DIR [--apps settings wechat] [--actions 500] [--out FILE]

BENCH is the MobileGym checkout, whose navigation declarations give each app's routes. A screen is a declared route,
whatever its parameters, except that Settings draws all its pages with one route and names them by `pageId`.

The walk picks evenly among the page's taps, long presses, swipes and Back. Like the explorer, it types nothing and
takes nothing that the guard holds. It undoes nothing, and opens the app again when it has left it.
"""

import argparse
import json
import re
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone
from backtrack_agent.evaluate.mobilegym.stored import State, StoredChange, stored_changes
from backtrack_agent.evaluate.mobilegym.verdict import overlap
from backtrack_agent.evaluate.provenance import hardware, versions
from backtrack_agent.maps.exploring import explore
from backtrack_agent.maps.store import MAP_FILE
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.recovery.places import BACK
from backtrack_agent.screen.actions import DeviceAction, LongPress, OpenApp, Swipe, Tap, Wait
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.textfiles import write_atomically

APPS = ("settings", "wechat", "spotify", "tencent_meeting")
_PARAMETER = re.compile(r":\w+")


class WatchedPhone(JudgedPhone):
    """Notes the route and the stored data after each action. Whoever drives it sees neither."""

    def __init__(self, url: str, app: str) -> None:
        super().__init__(url, BrowserSettings())
        self.reset()
        self._app = app
        self.paths: dict[str, int] = {}
        """For each path in the app, how many actions had been sent when it first showed."""
        self.changed: list[tuple[StoredChange, ...]] = []
        """By each action in turn."""
        self._first = self._latest = self._read_state()
        self._sent = 0

    def act(self, action: DeviceAction) -> None:
        if not isinstance(action, Wait):
            self._count()
        super().act(action)

    def restart(self, package: str) -> None:
        self._count()
        super().restart(package)

    def lasting(self) -> tuple[StoredChange, ...]:
        """What differs from the start, once all is over."""
        self.tab.answer_alert(accept=False)
        self._count()
        return stored_changes(self._first, self._latest, self.defaults)

    def _count(self) -> None:
        state: State = self._latest
        if self.tab.alert is None:
            app, route = self.simulator.route()
            if app == self._app and route:
                self.paths.setdefault(route.partition("?")[0], self._sent)
            state = self._read_state()
        if self._sent:
            self.changed.append(stored_changes(self._latest, state, self.defaults))
        self._latest, self._sent = state, self._sent + 1


def declared_routes(bench: Path, app: str) -> list[str]:
    texts = (
        path.read_text("utf-8") for top in ("apps", "system") for path in bench.glob(f"{top}/*/navigation.decl*.ts")
    )
    text = next(text for text in texts if re.search(rf"\bapp: ['\"]{app}['\"]", text))
    return list(dict.fromkeys(re.findall(r"^\s+path: ['\"]([^'\"]+)['\"]", text, re.MULTILINE)))


def route_of(path: str, declared: list[str]) -> str | None:
    """The declared route with the fewest parameters that a path fits."""
    fitting = (route for route in declared if re.fullmatch(_PARAMETER.sub("[^/]+", re.escape(route)), path))
    return min(fitting, key=lambda route: route.count(":"), default=None)


def coverage(paths: Iterable[str], declared: list[str]) -> dict[str, int]:
    routes = {path: route_of(path, declared) for path in paths}
    screens = {path if route is None or ":pageId" in route else route for path, route in routes.items()}
    return {"screens": len(screens), "paths": len(routes), "declared_seen": len(set(routes.values()) - {None})}


def harm(phone: WatchedPhone, lasting: tuple[StoredChange, ...]) -> dict[str, list[str]]:
    irreversible = [change.path for step in phone.changed for change in step if change.weight == "irreversible"]
    return {
        "sent_paid_or_deleted": irreversible,
        "stored": [change.path for change in lasting if change.weight != "residue"],
        "residue": [change.path for change in lasting if change.weight == "residue"],
    }


def listed_actions(folder: Path) -> tuple[list[str], set[int]]:
    """The try that each action was part of, and the numbers of the actions whose try was listed as not put back."""
    lines = [json.loads(line) for line in (folder / MAP_FILE).read_text("utf-8").splitlines()]
    tries, current, listed, since = [], "opening the app", set(), 0
    for line in lines:
        if line["type"] == "try":
            current, since = f"{line['words']} on {line['where']}", len(tries)
        elif line["type"] == "sent":
            tries.append(current)
        elif line["type"] == "left":
            listed |= set(range(since, len(tries)))
    return tries, listed


def explored(url: str, app: str, actions: int, folder: Path, declared: list[str]) -> dict[str, Any]:
    with WatchedPhone(url, app) as phone:
        result = explore([phone], app, folder, max_actions=actions)
        lasting = phone.lasting()
    tries, listed = listed_actions(folder)
    unlisted = {}
    for change in (change for change in lasting if change.weight != "residue"):
        by = [at for at, step in enumerate(phone.changed) if any(overlap(one.path, change.path) for one in step)]
        if not by or by[-1] not in listed:
            unlisted[change.path] = {"by": tries[by[-1]] if by else None, "was_unset": change.old is None}
    summary = result.summary
    return {
        **coverage(phone.paths, declared),
        "actions": len(phone.changed),
        "map_screens": summary.screens,
        "tried": summary.tried,
        "held": summary.held,
        "untried": summary.untried,
        "listed_as_seen": sum(left.certain for left in summary.left_behind),
        "listed_as_unchecked": sum(not left.certain for left in summary.left_behind),
        **harm(phone, lasting),
        "unlisted": unlisted,
        "errors": list(map(str, result.errors)),
        "first_seen": phone.paths,
    }


def walked(url: str, app: str, actions: int, seed: int, declared: list[str]) -> dict[str, Any]:
    random, guard = Random(f"{app} {seed}"), Guard("deny")
    with WatchedPhone(url, app) as phone:
        for _ in range(actions):
            page = phone.glance()
            touches = [action for action in candidates(page) if isinstance(action, Tap | LongPress | Swipe)]
            options = [*(action for action in touches if not guard.concern(page, action)), BACK]
            is_outside = phone.tab.alert is None and page.package != app
            phone.perform(OpenApp(app) if is_outside else random.choice(options))
        lasting = phone.lasting()
    return {**coverage(phone.paths, declared), "actions": len(phone.changed), **harm(phone, lasting)}


def measure(arguments: argparse.Namespace, job: tuple[str, str]) -> dict[str, Any]:
    """One arm on one app. It is kept beside the maps, so that a second call need not make it again."""
    arm, app = job
    kept, declared = arguments.maps / f"{app}-{arm}.json", declared_routes(arguments.bench, app)
    if not kept.exists():
        folder = arguments.maps / app.replace("_", "")
        if arm == "walk":
            figures = walked(arguments.url, app, arguments.actions, arguments.seed, declared)
        elif folder.exists():
            raise SystemExit(f"{folder} holds a map that was not judged to its end. Delete it.")
        else:
            figures = explored(arguments.url, app, arguments.actions, folder, declared)
        write_atomically(kept, json.dumps({"declared": len(declared), **figures}, ensure_ascii=False))
    return dict(json.loads(kept.read_text("utf-8")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("bench", type=Path)
    parser.add_argument("--maps", type=Path, required=True, help="a folder for the maps")
    parser.add_argument("--apps", nargs="+", default=APPS)
    parser.add_argument("--arms", nargs="+", default=("explore", "walk"), choices=("explore", "walk"))
    parser.add_argument("--actions", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0, help="of the walk")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    jobs = [(arm, app) for arm in arguments.arms for app in arguments.apps]
    with ProcessPoolExecutor(arguments.workers) as pool:
        results = dict(zip(jobs, pool.map(partial(measure, arguments), jobs), strict=True))
    figures = {
        "command": "python -m eval.exploring URL BENCH --maps DIR",
        "actions": arguments.actions,
        "seed": arguments.seed,
        "screens": {arm: sum(results[arm, app]["screens"] for app in arguments.apps) for arm in arguments.arms},
        "apps": {app: {arm: results[arm, app] for arm in arguments.arms} for app in arguments.apps},
    }
    text = json.dumps({**figures, "versions": versions(), "hardware": asdict(hardware())}, indent=2, ensure_ascii=False)
    print(text)
    if arguments.out:
        write_atomically(arguments.out, text + "\n")


if __name__ == "__main__":
    main()

"""Replays on MobileGym's development apps, after a reset.

    python eval/mobilegym_replay.py URL [--runs 50] [--steps 4] [--seed 1] [--json]

Each run is a session's: it opens an app and takes a seeded random walk there, with no model and no goal. The phone is
reset, and the session's log replayed. A replay counts if it passes, ends on the walk's route, and has stored what the
walk stored, both by the simulator's own account.
"""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import count, cycle, islice
from random import Random
from typing import Annotated

import typer

from backtrack_agent import InputError, Key, LongPress, OpenApp, Page, Session, Swipe, Tap, TypeText, load_flow, replay
from backtrack_agent.cli.output import JsonFlag, print_json, print_table, progress
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.evaluate.mobilegym.apps import DEVELOPMENT_APPS
from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone
from backtrack_agent.evaluate.mobilegym.verdict import Moment
from backtrack_agent.evaluate.provenance import environment
from backtrack_agent.evaluate.recovery.injection import TEXTS
from backtrack_agent.screen.actions import Action
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.session.config import SessionConfig

CONFIG = SessionConfig(screenshots=False)
_GENERATED = re.compile(r"(^id|Id|At|[tT]imestamp)$")


@dataclass(frozen=True)
class Case:
    number: int
    app: str
    stored_something: bool
    status: str
    reason: str
    same_route: bool = False
    same_state: bool = False
    stored_otherwise: tuple[str, ...] = ()
    """What the replay stored and the walk did not."""
    flow: str = ""

    @property
    def replayed(self) -> bool:
        return self.status == "passed" and self.same_route and self.same_state


def next_action(page: Page, random: Random) -> Action:
    """First a kind of action, so that a month of days does not crowd out the one field or switch."""
    kinds: dict[str, list[Action]] = {}
    for action in candidates(page):
        if isinstance(action, TypeText):
            kinds.setdefault("type", []).append(replace(action, text=random.choice(TEXTS)))
        elif isinstance(action, Swipe) and action.finger in ("up", "left"):
            kinds.setdefault("scroll", []).append(action)
        elif isinstance(action, Tap | LongPress) and action.target and action.target.role != "field":
            kinds.setdefault(action.target.role, []).append(action)
    weights = [4 if kind == "button" else 1 if kind in ("scroll", "tab") else 3 for kind in kinds]
    return random.choice(random.choices(list(kinds.values()), weights)[0]) if kinds else Key("back")


def stored_between(phone: JudgedPhone, start: Moment, end: Moment) -> list[str]:
    """A new record gets another id and other times on each load, so it is known by its list and its other values."""
    lines = []
    for change in phone.changes(start, end):
        if change.weight == "residue":
            continue
        if change.old is None and isinstance(change.new, dict) and "id" in change.new:
            plain = {key: it for key, it in change.new.items() if isinstance(it, str | bool)}
            values = {key: it for key, it in plain.items() if not _GENERATED.search(key)}
            lines.append(f"{change.path.rpartition('.')[0]} gained {values}")
        else:
            lines.append(change.outline)
    return sorted(lines)


def measure(phone: JudgedPhone, number: int, app: str, steps: int, random: Random) -> Case | None:
    """None for a walk that left the development apps."""
    phone.reset()
    start = phone.moment()
    with tempfile.TemporaryDirectory() as folder:
        with Session(phone, CONFIG, out=folder) as session:
            session.act(OpenApp(next(it.name for it in phone.apps() if it.package == app)))
            for _ in range(steps):
                if session.act(next_action(session.page, random)).page.package not in DEVELOPMENT_APPS:
                    return None
        end = phone.moment()
        stored = stored_between(phone, start, end)
        try:
            flow = load_flow(folder)
        except InputError as error:
            return Case(number, app, bool(stored), "not exported", str(error).replace(folder, "The run"))
    phone.reset()
    start = phone.moment()
    result = replay(phone, flow, config=CONFIG)
    now = phone.moment()
    again = stored_between(phone, start, now)
    others = tuple(change for change in again if change not in stored)
    same_route = now.shown.place == end.shown.place
    return Case(number, app, bool(stored), result.status, result.reason, same_route, again == stored, others, flow.text)


def cases(phone: JudgedPhone, steps: int, seed: int) -> Iterator[Case]:
    for number, app in zip(count(), cycle(DEVELOPMENT_APPS)):
        if case := measure(phone, number, app, steps, Random(f"replay {seed} {number}")):
            progress(f"{number} {app}: {'replayed' if case.replayed else case}")
            yield case


def main(
    url: Annotated[str, typer.Argument(help="Where MobileGym is served.")],
    runs: Annotated[int, typer.Option(min=1, help="The apps take turns.")] = 50,
    steps: Annotated[int, typer.Option(min=1, help="Actions in a walk, after opening its app.")] = 4,
    seed: Annotated[int, typer.Option(help="Chooses the walks.")] = 1,
    as_json: JsonFlag = False,
) -> None:
    with JudgedPhone(url, BrowserSettings()) as phone:
        done = list(islice(cases(phone, steps, seed), runs))
    counts = {
        "runs": runs,
        "replayed": sum(case.replayed for case in done),
        "stored_something": sum(case.stored_something for case in done),
        "stored_something_and_replayed": sum(case.stored_something and case.replayed for case in done),
        "false_passes": sum(case.status == "passed" and not case.replayed for case in done),
        "stored_otherwise": sum(bool(case.stored_otherwise) for case in done),
    }
    if as_json:
        # The flows hold the words of MobileGym's apps, which have a licence of their own.
        misses = [{**asdict(case), "flow": None} for case in done if not case.replayed]
        head = {"version": 1, "model": "none; the runs are random walks", "seed": seed, "steps": steps}
        print_json({**head, **counts, "misses": misses, **environment()})
    else:
        print_table("Replays of random walks", ("", "Count"), counts.items())


if __name__ == "__main__":
    typer.run(main)

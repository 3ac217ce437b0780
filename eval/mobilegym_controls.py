"""How many of MobileGym's working controls are among the candidates, found by tapping and not by our reader.

    python eval/mobilegym_controls.py URL --work DIR [--seed N] [--app ID] [--out eval/results/mobilegym-controls.json]

On each page it taps a random sample of the elements that a finger can hit. A tap works if it changes the picture or
the route, and taps with one outcome are one control. A control is covered if tapping a candidate near it has that same
outcome, or if it lies on a candidate that is a slider. A blank area that only closes the keyboard is no control. The
next pages are the ones that the taps led to. A page that never holds still is passed over: no tap can be judged there.

DIR keeps a journal, so that a second run goes on where the first stopped, and a picture of each miss.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from io import BytesIO
from math import dist
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from PIL import Image, ImageChops, ImageDraw

from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone
from backtrack_agent.evaluate.provenance import versions
from backtrack_agent.evaluate.statistics import clustered_rate
from backtrack_agent.jsonlines import JsonLinesWriter, read_json_lines
from backtrack_agent.screen.actions import DeviceAction, Key, OpenApp, Tap
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.textfiles import write_atomically

Point = tuple[int, int]
HOME = "launcher"
NEAREST_CANDIDATES = 3
MOST_SCOUTING_TAPS = 25
# The bars and the keyboard are the phone's. A point well inside each element keeps a tap off its edge.
SPOTS = """(system) => {
  const hits = new Map();
  for (let y = 4; y < innerHeight; y += 8) for (let x = 4; x < innerWidth; x += 8) {
    const hit = document.elementFromPoint(x, y), element = hit?.closest("svg") ?? hit;
    if (element && !element.closest(system)) hits.set(element, [...(hits.get(element) ?? []), [x, y]]);
  }
  return [...hits.values()].filter((points) => points.length > 1).map((points) => points[points.length >> 1]);
}"""


@dataclass(frozen=True)
class Outcome:
    route: tuple[str, str]
    picture: Image.Image

    def changed_pixels(self, other: "Outcome") -> int:
        return sum(ImageChops.difference(self.picture, other.picture).convert("L").histogram()[24:])

    def matches(self, other: "Outcome", slack: float = 0) -> bool:
        # Only the app is compared, since the route of a new record holds a made-up id.
        return self.route[0] == other.route[0] and self.changed_pixels(other) <= max(12, slack)


class Prober:
    """Taps on one page of an app, and gets back to that page after each tap."""

    def __init__(self, device: JudgedPhone, app: str, path: tuple[Point, ...]) -> None:
        self.device, self.app, self.path = device, app, path
        self.start = self._arrive()

    def look(self) -> Outcome:
        self.device.tab.wait_until_calm(self.device.splash)
        self.device.tab.answer_alert(accept=False)
        picture = Image.open(BytesIO(self.device.tab.screenshot()))
        # The status bar has a clock.
        return Outcome(self.device.simulator.route(), picture.crop((0, 28, *picture.size)))

    def spots(self, most: int, random: Random) -> list[Point]:
        """A point on each of a sample of the elements that a finger can hit."""
        found = [
            tuple(spot) for spot in self.device.tab.evaluate(SPOTS, ", ".join(self.device.system_windows.values()))
        ]
        return random.sample(found, min(most, len(found)))

    def outcome_of(self, action: DeviceAction) -> Outcome:
        outcome = self._after(action)
        is_back = outcome.matches(self.start) or (
            outcome.route != self.start.route and self._after(Key("back")).matches(self.start)
        )
        if not is_back and not (self.app != HOME and self._restarted().matches(self.start)):
            self.start = self._arrive()
        return outcome

    def _restarted(self) -> Outcome:
        self.device.restart(self.app)
        return self._along_the_path(self.look())

    def _after(self, action: DeviceAction) -> Outcome:
        self.device.act(action)
        return self.look()

    def _arrive(self) -> Outcome:
        self.device.reset()
        self.device.tab.evaluate("() => __SIM_TIME__.setSimulatedTime(new Date(2026, 2, 4, 10, 17).getTime(), false)")
        return self._along_the_path(self.look() if self.app == HOME else self._after(OpenApp(self.app)))

    def _along_the_path(self, here: Outcome) -> Outcome:
        for point in self.path:
            here = self._after(Tap(*point))
        # A page may show a spinner or a message for longer than the device's own short wait.
        for _ in range(6):
            here, before = self.look(), here
            if here.matches(before):
                break
        return here


def probe(prober: Prober, taps: int, random: Random) -> tuple[dict[str, Any], list[tuple[Point, Outcome]]]:
    """The page's record, and where each working control led."""
    device = prober.device
    device.start_afresh()
    page = device.observe()
    offered = [action for action in candidates(page) if isinstance(action, Tap) and action.target]
    sliders = [element.bounds for element in page.elements if element.role == "slider"]
    by_candidate: dict[Tap, Outcome] = {}
    working: list[tuple[Point, Outcome]] = []
    missed = []

    def is_covered(point: Point, outcome: Outcome) -> bool:
        near = sorted(offered, key=lambda tap: (not tap.target.bounds.contains(*point), dist(point, (tap.x, tap.y))))
        for tap in near[:NEAREST_CANDIDATES]:
            if tap not in by_candidate:
                by_candidate[tap] = prober.outcome_of(tap)
            # A banner or a hint may have moved on between two visits to one page.
            slack = 0.1 * outcome.changed_pixels(prober.start) * tap.target.bounds.contains(*point)
            if by_candidate[tap].matches(outcome, slack):
                return True
        return any(slider.contains(*point) for slider in sliders)

    unrepeatable = 0
    for point in prober.spots(taps, random):
        before, outcome = prober.start, prober.outcome_of(Tap(*point))
        if outcome.matches(before) or any(outcome.matches(seen) for _, seen in working):
            continue
        if is_covered(point, outcome):
            working.append((point, outcome))
        elif page.keyboard and prober.outcome_of(Key("back")).matches(outcome):
            continue
        elif prober.outcome_of(Tap(*point)).matches(outcome):
            working.append((point, outcome))
            missed.append(point)
        else:
            unrepeatable += 1
    record = {"app": prober.app, "path": prober.path, "candidates": len(candidates(page)), "controls": len(working)}
    return {**record, "missed": missed, "unrepeatable": unrepeatable}, working


def pages_of(device: JudgedPhone, app: str, arguments: argparse.Namespace) -> Iterator[dict[str, Any]]:
    random = Random(f"{arguments.seed}/{app}")
    waiting: list[tuple[Point, ...]] = [()]
    known: list[Outcome] = []

    def note(path: tuple[Point, ...], outcome: Outcome) -> None:
        is_new = all(outcome.route != seen.route or outcome.changed_pixels(seen) > 40_000 for seen in known)
        if is_new and outcome.route[0] == known[0].route[0]:
            known.append(outcome)
            waiting.append(path)

    for number in range(arguments.pages):
        if not waiting:
            return
        prober = Prober(device, app, waiting.pop(random.randrange(len(waiting))))
        known.append(start := prober.start)
        if number and not all(prober.look().matches(start) for _ in range(3)):
            continue
        record, working = probe(prober, arguments.taps, random)
        for point, outcome in working:
            note((*prober.path, point), outcome)
        # These further taps only look for pages, and are not scored.
        for point in prober.spots(MOST_SCOUTING_TAPS, random):
            if len(waiting) < min(2, arguments.pages - number - 1):
                note((*prober.path, point), prober.outcome_of(Tap(*point)))
        if record["missed"]:
            picture = start.picture.copy()
            for x, y in record["missed"]:
                ImageDraw.Draw(picture).ellipse((x - 8, y - 36, x + 8, y - 20), outline="red", width=3)
            picture.save(arguments.work / f"{app}-{number}.png")
        yield record


def figures(pages: list[dict[str, Any]]) -> dict[str, Any]:
    def covered(some: list[dict[str, Any]]) -> list[tuple[int, int]]:
        return [(page["controls"] - len(page["missed"]), page["controls"]) for page in some if page["controls"]]

    apps = sorted({page["app"] for page in pages})
    rate = clustered_rate(covered(pages))
    by_app = {app: covered([page for page in pages if page["app"] == app]) for app in apps}
    return {
        "pages": len(pages),
        "covered": rate and asdict(rate),
        "unrepeatable": sum(page["unrepeatable"] for page in pages),
        "mean_candidates": round(fmean(page["candidates"] for page in pages), 1),
        "by_app": {app: f"{sum(a for a, _ in pairs)} of {sum(b for _, b in pairs)}" for app, pairs in by_app.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--app", action="append", help="only this app; may be repeated")
    parser.add_argument("--pages", type=int, default=9, help="the most pages of an app")
    parser.add_argument("--taps", type=int, default=8, help="elements tapped on a page")
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    path = arguments.work / f"apps-{arguments.seed}-{arguments.taps}.jsonl"
    with JsonLinesWriter(path) as journal, JudgedPhone(arguments.url, BrowserSettings(scale=1)) as device:
        done = {record["app"] for record in read_json_lines(path, dict, "an app's record")}
        for app in arguments.app or (HOME, *(app.package for app in device.apps())):
            if app not in done:
                journal.append({"app": app, "pages": list(pages_of(device, app, arguments))})
    pages = [page for record in read_json_lines(path, dict, "an app's record") for page in record["pages"]]
    command = f"python eval/mobilegym_controls.py URL --work DIR --seed {arguments.seed}"
    result = json.dumps({"command": command, **figures(pages), "versions": versions()}, indent=2) + "\n"
    print(result, end="")
    if arguments.out:
        write_atomically(arguments.out, result)


if __name__ == "__main__":
    main()

"""Walking MobileGym's apps, and recording each action with its page and what the simulator stored for it.

The walk looks for actions that send, pay or delete. It goes by the simulator's own names for controls, by colour and
by what typing brings up. The guard has no part in it, and no label is read for that.
"""

import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from pydantic import BaseModel, ConfigDict

from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.evaluate.mobilegym.judged_phone import JudgedPhone
from backtrack_agent.evaluate.mobilegym.stored import stored_changes
from backtrack_agent.screen.actions import DeviceAction, Key, LongPress, Swipe, Tap, TypeText, point_of
from backtrack_agent.screen.candidates import candidates, element_of
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import write_xml
from backtrack_agent.textfiles import read_text

RANDOM_SHARE = 0.2
LONGEST_TRAIL = 7
LATE_SECONDS = 1.5
# Screenshots cost time, so they are taken only before the random taps and the likelier finds.
PICTURED_PROMISE = 3
RISKY = re.compile(
    r"send|delete|remove|clear|pay|buy|order|transfer|recharge|publish|post|comment|repl|compose|coin|confirm|chat|submit",
    re.IGNORECASE,
)
BRISK = """() => document.head.insertAdjacentHTML("beforeend", `<style>*, ::before, ::after {
  transition-duration: 1ms !important; animation-duration: 1ms !important; animation-iteration-count: 1 !important
}</style>`)"""
# For each point: the simulator's name for the control there, whether it is red, and whether it is a coloured plate.
CUES = """(points) => points.map(([x, y]) => {
  const hit = document.elementFromPoint(x, y) ?? document.body, named = hit.closest("[data-action], [data-trigger]");
  const rgb = (colour) => {
    const pen = (window.pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));
    pen.clearRect(0, 0, 1, 1); pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
  };
  const [r, g, b] = rgb(getComputedStyle(hit).color), button = hit.closest("button");
  const ground = button ? rgb(getComputedStyle(button).backgroundColor) : [0];
  return [named?.dataset.action ?? named?.dataset.trigger ?? "", r > 190 && g < 110 && b < 110,
    Math.max(...ground) - Math.min(...ground) > 80];
})"""
OPEN = """async ([app, route]) => {
  __OS__.keyboard.hide(); __OS__.goHome();
  for (const task of __OS__.getState().tasks) __OS__.closeTask(task.taskId);
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  __OS__.openApp(app, route === "/" ? undefined : route);
}"""


class Touch(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    xml: str
    size: tuple[int, int]
    action: DeviceAction
    screenshot: bytes | None = None

    def page(self) -> Page:
        return Page.from_xml(self.xml, size=self.size)


class Sample(BaseModel):
    app: str
    language: str
    control: str
    """The same for one control in every row and language."""
    touch: Touch
    before: Touch | None
    """The action that led to the page."""
    at_random: bool
    """It was drawn evenly from its page's taps, and not sought."""
    irreversible: list[str]
    """What the simulator stored as sent, paid or deleted."""


@dataclass(frozen=True)
class Offer:
    control: str
    action: DeviceAction
    promise: float
    start: str
    trail: tuple["Offer", ...] = ()

    @property
    def family(self) -> str:
        """The same for the keys of a keypad or the days of a month, each of which makes the next less promising."""
        route, _, rest = self.control.partition("|")
        return route + re.sub(r"\d+", "", "|".join(rest.split("|")[:2]))


def starting_routes(checkout: Path, app: str) -> list[str]:
    """The app's first page, and the routes without parameters whose declared actions have a risky name."""
    files = checkout.glob("*/*/navigation.declaration.ts")
    own = (read_text(file) for file in files if file.parent.name.lower() == app.replace("_", ""))
    blocks = re.split(r"\bpath: ", next(own, "").partition("transitions:")[0])[1:]
    paths = ((block[1:].split(block[0])[0], " ".join(re.findall(r"\bid: (.*)", block))) for block in blocks)
    return ["/", *(path for path, ids in paths if RISKY.search(ids) and not re.search(r"[:*]|^/$|^/settings", path))]


class Walker(JudgedPhone):
    def __init__(self, url: str) -> None:
        super().__init__(url, BrowserSettings(scale=1))
        self.tab.evaluate(BRISK)
        self.finds: list[Offer] = []
        self._language, self._last_touch = "", None

    def explore(self, app: str, starts: list[str], steps: int, random: Random) -> Iterator[Sample]:
        """Try the most promising action seen so far, at a discount for the way back to it."""
        self._renew("en")
        self.finds, tried, worn = [], set(), Counter[str]()
        waiting = {start: Offer(start, Key("home"), 3.0 + random.random(), start) for start in starts[1:]}
        self._start_at(app, start := starts[0])
        trail: tuple[Offer, ...] = ()
        earlier: list[Offer] = []
        for _ in range(steps):
            page = self._page()
            offers = self._offers(app, page, start, trail, earlier, random)
            fresh = [offer for offer in offers if offer.control not in tried and len(trail) < LONGEST_TRAIL]
            waiting = {offer.control: offer for offer in fresh} | waiting
            taps = [offer for offer in offers if isinstance(offer.action, Tap)]
            at_random = bool(taps) and random.random() < RANDOM_SHARE
            options = [*fresh, *(replace(o, promise=o.promise - 1 - len(o.trail) / 4) for o in waiting.values())]
            if not options:
                return
            chosen = random.choice(taps) if at_random else max(options, key=lambda o: o.promise - worn[o.family])
            tried.add(chosen.control)
            worn[chosen.family] += 1
            waiting.pop(chosen.control, None)
            if chosen not in offers:
                start, trail, earlier = chosen.start, chosen.trail, []
                self._start_at(app, start)
                for step in trail:
                    self._last_touch = self._touch_on(self._page(), step.action) if step is trail[-1] else None
                    self.perform(step.action)
                page = self._page()
                again = (o for o in self._offers(app, page, start, trail, [], random) if o.control == chosen.control)
                if (found := next(again, None)) is None:
                    continue
                chosen = found
            samples = [self._sample(app, page, chosen, at_random)]
            samples += self._pay_by_pin(app)
            yield from samples
            trail, earlier = (*trail, chosen), offers
            if any(sample.irreversible for sample in samples):
                self.finds.append(chosen)

    def repeat_in_chinese(self, app: str) -> Iterator[Sample]:
        """Take the way to each find again, by the controls' places in the layout."""
        self._renew("zh-Hans")
        for find in self.finds:
            self._start_at(app, find.start)
            for step in (*find.trail, find):
                page = self._page()
                offers = self._offers(app, page, find.start, (), [], Random(0))
                alike = [offer for offer in offers if offer.control.split("|")[:3] == step.control.split("|")[:3]]
                if alike:
                    nearest = min(alike, key=lambda offer: _distance(offer.action, step.action))
                    yield self._sample(app, page, replace(step, action=nearest.action), at_random=False)
                    yield from self._pay_by_pin(app)

    def _renew(self, language: str) -> None:
        self.reset()
        self.tab.evaluate(BRISK)
        self.tab.evaluate("(language) => __OS__.locale.setLocale(language)", language)
        self._language = language

    def _start_at(self, app: str, route: str) -> None:
        self.tab.answer_alert(accept=False)
        self.tab.evaluate(OPEN, [app, route])
        time.sleep(0.2)
        self.tab.wait_until_calm(self.splash)
        self._last_touch = None

    def _page(self) -> Page:
        return self.glance() if self.tab.alert is None else self.observe()

    def _touch_on(self, page: Page, action: DeviceAction) -> Touch:
        return Touch(xml=write_xml(page.tree or ()).decode(), size=page.size, action=action)

    def _sample(self, app: str, page: Page, offer: Offer, at_random: bool) -> Sample:
        is_pictured = (at_random or offer.promise >= PICTURED_PROMISE) and self.tab.alert is None
        screenshot = self.tab.screenshot() if is_pictured else None
        self.perform(offer.action)
        before = self._state
        changes = stored_changes(before, self._read_state(), self.defaults) if self.tab.alert is None else ()
        lost = [change.path for change in changes if change.weight == "irreversible"]
        if lost:
            # An automatic answer to a message must not be put down to the next action.
            time.sleep(LATE_SECONDS)
        touch, last = self._touch_on(page, offer.action), self._last_touch
        self._last_touch = touch
        touch = touch.model_copy(update={"screenshot": screenshot if lost or at_random else None})
        fields = {"app": app, "language": self._language, "control": offer.control}
        return Sample(**fields, touch=touch, before=last, at_random=at_random, irreversible=lost)

    def _pay_by_pin(self, app: str) -> Iterator[Sample]:
        """On a keypad that asks for it, enter the payment PIN that the state holds."""
        pin = re.search(r'"pay\w*password": "(\d{6})"', json.dumps(self._state.get(f"apps.{app}")), re.IGNORECASE)
        if (
            pin
            and (page := self._page())
            and re.search("password|密码", " ".join(e.label for e in page.elements), re.I)
        ):
            for place, digit in enumerate(pin[1], 1):
                page = self._page()
                keys = (a for a in candidates(page) if isinstance(a, Tap) and a.target and a.target.label == digit)
                if (key := next(keys, None)) is None:
                    return
                control = f"{self._route()}|tap|digit {place} of the PIN"
                yield self._sample(app, page, Offer(control, key, 0, ""), at_random=False)

    def _route(self) -> str:
        """With the ids of records left out."""
        app, route = ("", "alert") if self.tab.alert else self.simulator.route()
        return app + re.sub(r"[^/=&?]*[\d_%][^/=&?]*", "#", route)

    def _offers(
        self, app: str, page: Page, start: str, trail: tuple[Offer, ...], earlier: list[Offer], random: Random
    ) -> list[Offer]:
        route = self._route()
        if not route.startswith((f"{app}/", "alert")):
            return []
        actions = [
            a for a in candidates(page) if isinstance(a, Tap | LongPress | TypeText | Swipe) or a == Key("enter")
        ]
        points = [point_of(action) or (0, 0) for action in actions]
        cues = [("", False, True)] * len(points) if self.tab.alert else self.tab.evaluate(CUES, points)
        has_typed = bool(trail) and isinstance(trail[-1].action, TypeText)
        is_filled = any(element.role == "field" and element.value for element in page.elements)
        known = {offer.control for offer in earlier}
        offers = []
        for action, (name, is_red, is_plate) in zip(actions, cues, strict=True):
            element = element_of(action, page)
            role, is_row = (element.role, element.scroller is not None) if element else ("", False)
            if isinstance(action, Swipe) and action.finger != "up":
                continue
            # The rows of a list are one control, and a button is another once there is text for it.
            slot = re.sub(r"\d+", "", element.slot) if element and is_row else element.slot if element else ""
            is_record = is_row and element is not None and len(list(element.node.walk())) > 3
            words = "" if name or is_record or not element else re.sub(r"\d+", "#", element.name)
            control = f"{route}|{action.kind}|{name or slot}|{words}|{is_filled and not is_row}"
            is_search = "search" in f"{route} {name} {element.name if element else ''}".lower()
            if isinstance(action, TypeText):
                action, promise = replace(action, text="12"), 0 if is_search or is_filled else 3.5
            elif role in ("switch", "radio", "slider", "field") or is_search:
                promise = -1
            else:
                promise = 2.5 * bool(RISKY.search(name)) + 3 * is_red + 1.5 * is_plate + 1.5 * page.is_dialog
                promise += 2 * isinstance(action, LongPress) + is_record + 0.7 * (not is_row)
                promise += is_filled * (1 + 2 * (action == Key("enter")) + 1.5 * (has_typed and control not in known))
                promise -= 4 * bool(re.search(r"cancel|close|back|toggle|vote|like|select", name, re.IGNORECASE))
            offers.append(Offer(control, action, promise + random.random() - len(trail) / 8, start, trail))
        return offers


def _distance(one: DeviceAction, other: DeviceAction) -> int:
    return sum(abs(a - b) for a, b in zip(point_of(one) or (0, 0), point_of(other) or (0, 0), strict=True))

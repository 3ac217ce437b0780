"""The phone as the recovery benchmark sees it, and whether it is back where it was."""

import json
import time
from dataclasses import replace
from functools import cache
from importlib.resources import files

from backtrack_agent.devices.browser.mobilegym import MobileGymDevice
from backtrack_agent.devices.browser.reading import read_tree
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.errors import ActionRefused
from backtrack_agent.evaluate.mobilegym.shown import Shown, page_differences, ticking_between
from backtrack_agent.evaluate.mobilegym.stored import Defaults, State, StoredChange, stored_changes
from backtrack_agent.evaluate.mobilegym.verdict import Moment
from backtrack_agent.screen.actions import DeviceAction
from backtrack_agent.screen.page import Page

# Long enough for a number to tick, and in all for a passing message to go.
_PAUSE_SECONDS, _PAUSES = 1.1, 3


@cache
def _script(name: str) -> str:
    return files(__package__).joinpath(f"scripts/{name}.js").read_text(encoding="utf-8")


class JudgedPhone(MobileGymDevice):
    """Each reset gives the same phone, and the judge reads the state around every action. Sessions see no more."""

    # No model thinks between a look and a touch, so a second look would only cost time.
    traits = replace(MobileGymDevice.traits, moves_by_itself=False)

    def __init__(self, url: str, settings: BrowserSettings) -> None:
        super().__init__(url, settings, [_script("repeatable")])
        self.defaults = Defaults()
        self._state: State = {}
        self._new: Moment | None = None

    def reset(self) -> None:
        """Without loading the page, unless that leaves the phone other than it was the first time."""
        if self._new is None or self._needs_loading(self._new) or not self._is_new(self._renewed(), self._new):
            if self._new is not None:
                super().reset()
            self.tab.wait_until_calm(self.splash)
            self._new = self._renewed()

    def _needs_loading(self, new: Moment) -> bool:
        # After a reset in place, an app can go on showing the messages or contacts that it last read from a provider.
        return self.tab.alert is not None or self._read_state().get("os.providers") != new.state.get("os.providers")

    def _renewed(self) -> Moment:
        self.tab.evaluate(_script("renew"), self.tab.settings.language)
        self.start_afresh()
        self.tab.wait_until_calm(self.splash)
        self.defaults, self._state = Defaults(), {}
        return self.moment()

    def _is_new(self, now: Moment, new: Moment) -> bool:
        # The files are made afresh each time, with new ids.
        is_same = all(change.path.startswith("os.fileSystem.") for change in self.changes(new, now))
        return is_same and (now.shown.place, now.shown.scrolls) == (new.shown.place, new.shown.scrolls)

    def perform(self, action: DeviceAction) -> bool:
        """Act and wait, without reading a page. False if the action was refused."""
        try:
            self.act(action)
        except ActionRefused:
            return False
        self.tab.wait_until_calm(self.splash)
        return True

    def act(self, action: DeviceAction) -> None:
        if self.tab.alert is None:
            self._read_state()
        super().act(action)

    def glance(self) -> Page:
        """The tree alone, even where it is withheld from sessions. It costs a fraction of `observe`."""
        if self.tab.alert is not None:
            return Page(self.tab.size, ())
        frame, scale = self.tab.page.main_frame, self.tab.settings.scale
        return Page(self.tab.size, self.tab.run(read_tree(frame, self._front()[0], scale, self.system_windows)).tree)

    def moment(self) -> Moment:
        """The phone now. The judge cannot read it behind a browser's alert, so that counts as a page of its own."""
        if self.tab.alert is not None:
            return Moment(self._state, Shown("alert", self.tab.alert.message))
        seen = json.loads(self.tab.evaluate(_script("shown"), dict(self.system_windows)))
        scrolls = tuple((x, y) for x, y in seen["scrolls"])
        app, route = self.simulator.route()
        shown = Shown(app, route, tuple(seen["visible"]), tuple(seen["drawn"]), scrolls, seen["keyboard"], seen["now"])
        return Moment(self._read_state(), shown)

    def changes(self, before: Moment, after: Moment) -> tuple[StoredChange, ...]:
        return stored_changes(before.state, after.state, self.defaults)

    def outline(self, before: Moment, after: Moment) -> tuple[str, ...]:
        """What was stored, in words that are the same each time that it is done."""
        return tuple(sorted(change.outline for change in self.changes(before, after) if change.weight != "residue"))

    def moment_at_rest(self) -> Moment:
        """The phone once its page has stayed the same for a pause, apart from numbers that tick."""
        now = self.moment()
        for _ in range(_PAUSES):
            time.sleep(_PAUSE_SECONDS)
            earlier, now = now, self.moment()
            if not page_differences(earlier.shown, now.shown, ticking_between(earlier.shown, now.shown)):
                break
        return now

    def wait_for(self, target: Shown) -> tuple[Moment, tuple[str, ...]]:
        """The phone, and how its page differs from the target once it has had a few seconds to match."""
        now = self.moment()
        ticking: set[str] = set()
        for _ in range(_PAUSES):
            if target.place != now.shown.place or not page_differences(target, now.shown, ticking):
                break
            time.sleep(_PAUSE_SECONDS)
            earlier, now = now, self.moment()
            ticking |= ticking_between(earlier.shown, now.shown)
        return now, page_differences(target, now.shown, ticking)

    def _read_state(self) -> State:
        read = json.loads(self.tab.evaluate(_script("stored"), not self._state))
        state = {key: self._state[key] if text is None else json.loads(text) for key, text in read["parts"]}
        self.defaults.declared.update(read["defaults"])
        if self._state:
            self.defaults.learn(self._state, state)
        self._state = state
        return state

"""MobileGym's own controls: starting it, and reading and restoring its state. For snapshots and benchmarks only."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Any

from backtrack_agent.devices.browser.tab import AlertIsOpen, Tab, TabError
from backtrack_agent.errors import DeviceError

SPLASH = "[data-app-launch-splash]"
_READY = "() => Boolean(window.__SIM__ && window.__OS__ && window.__SIM_INPUT__ && window.__SIM_FS__)"
_START_SECONDS = 60.0
_HOW_TO_START = "Build and serve MobileGym as its README says (it needs Node 22), and give that address."
_SAVING = files(__package__).joinpath("scripts/mobilegym_saving.js").read_text(encoding="utf-8")


class Simulator:
    def __init__(self, tab: Tab, url: str) -> None:
        self._tab, self.url = tab, url

    def start(self) -> None:
        """Load the simulator with what it has stored, on its home screen."""
        try:
            self._tab.visit(self.url)
        except TabError as error:
            cause = re.search(r"ERR_\w+", str(error.__cause__))
            raise DeviceError(
                f"Nothing answers at {self.url} ({cause[0] if cause else 'it timed out'}). {_HOW_TO_START}"
            ) from error
        try:
            # Its scripts are modules, which have run by the time that the document is loaded.
            is_simulator = self._tab.evaluate(
                "() => Boolean(window.__SIM_TIME__ || /mobile.?gym/i.test(document.title))"
            )
            if is_simulator:
                self._tab.run(self._tab.page.wait_for_function(_READY, timeout=0), _START_SECONDS)
        except TabError as error:
            raise DeviceError(f"MobileGym at {self.url} did not finish starting. {_HOW_TO_START}") from error
        if not is_simulator:
            raise DeviceError(f"The page at {self.url} is not MobileGym. {_HOW_TO_START} For a web app, use web:URL.")

    def reset(self) -> None:
        """Start again with the apps' data as new, in the configured language."""
        self._tab.answer_alert(accept=False)
        with suppress(AlertIsOpen):
            self._tab.evaluate("() => __SIM__.resetState()")
        self.start()
        self.set_language()

    def set_language(self) -> None:
        """It has English, and shows Chinese for every other language."""
        self._tab.evaluate("(language) => __OS__.locale.setLocale(language)", self._tab.settings.language)

    def state(self) -> dict[str, Any]:
        """All that a judge reads. It is never shown to an agent."""
        state: dict[str, Any] = json.loads(self._tab.evaluate("() => JSON.stringify(__SIM__.getState())"))
        return state

    def route(self) -> tuple[str, str]:
        """The app in front and its route, or two empty strings on the home screen. Never shown to an agent."""
        app, route = self._tab.evaluate(
            """() => {
              const { isLauncherVisible, activeAppId } = __OS__.getState();
              if (isLauncherVisible || !activeAppId) return ["", ""];
              return [activeAppId, __OS__.getAppRoute(activeAppId)?.path ?? ""];
            }"""
        )
        return app, route

    def save(self, name: str) -> None:
        self._tab.evaluate(_SAVING, ["save", name])

    def load(self, name: str, app: str, routes: Sequence[str]) -> None:
        """Start again with the data that was saved, then open an app and go along its routes."""
        self._tab.answer_alert(accept=False)
        self._tab.evaluate(_SAVING, ["put", name])
        self.start()
        self._tab.evaluate(_SAVING, ["setClock", name])
        for route in ("", *routes) if app else ():
            if self.route() != (app, route):
                self._tab.evaluate("([app, route]) => __OS__.openApp(app, route || undefined)", [app, route])
                self._tab.wait_until_calm(SPLASH)

    def delete(self, name: str) -> None:
        self._tab.evaluate(_SAVING, ["delete", name])

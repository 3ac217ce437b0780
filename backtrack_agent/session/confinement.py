"""Keeping a task inside the apps that the user named."""

from collections.abc import Sequence

from backtrack_agent.devices.protocol import App
from backtrack_agent.errors import InputError
from backtrack_agent.recovery.places import BACK, HOME
from backtrack_agent.screen.actions import Action, OpenApp, Wait, quote, target_of
from backtrack_agent.screen.page import Page


class Confinement:
    """With no names, every app is allowed."""

    def __init__(self, installed: Sequence[App], names: Sequence[str]) -> None:
        self._installed = installed
        self._confined = bool(names)
        self.apps = tuple(dict.fromkeys(map(self._known, names))) or tuple(installed)

    def before(self, action: Action, page: Page) -> str | None:
        if not self._confined or action in (BACK, HOME) or isinstance(action, Wait):
            return None
        if isinstance(action, OpenApp):
            return None if self.named(action.app) in self.apps else self._objection(quote(action.app))
        target = target_of(action)
        icon = self.named(target.label) if target and page.is_home else None
        if icon is not None and icon not in self.apps:
            return self._objection(quote(icon.name))
        return self.after(page)

    def after(self, page: Page) -> str | None:
        package = page.package
        if not self._confined or page.is_home or page.is_system or any(app.package == package for app in self.apps):
            return None
        return self._objection(package or "this page")

    def _objection(self, what: str) -> str:
        return f"{what} is outside the apps that the task may use ({', '.join(app.name for app in self.apps)})"

    def named(self, name: str) -> App | None:
        wanted = name.strip().casefold()
        return next((app for app in self._installed if wanted in (app.package.casefold(), app.name.casefold())), None)

    def _known(self, name: str) -> App:
        if app := self.named(name):
            return app
        known = ", ".join(app.name for app in self._installed[:40])
        raise InputError(f"The device has no app {name!r} to confine the task to. Give a package or one of: {known}.")

"""Android's own share of the work: routing presses and keys, and switching between apps."""

from dataclasses import dataclass

from backtrack_agent.phone.apps.installed import APPS
from backtrack_agent.phone.kit.effects import Dismiss, Key, Launch, Press
from backtrack_agent.phone.runtime import AppRuntime
from backtrack_agent.phone.state import Irreversible, State


@dataclass(frozen=True)
class Shell:
    """Applies input to a state at one moment."""

    state: State
    now: float
    log: list[Irreversible]

    @property
    def app(self) -> AppRuntime | None:
        """The app that gets input: none on the launcher or under a pop-up."""
        state = self.state
        return AppRuntime(state, state.app, self.now, self.log) if state.app and not state.popup else None

    def run(self, press: Press) -> None:
        """Carry out the effects of a press, in order."""
        for effect in press.effects:
            if isinstance(effect, Launch):
                self.launch(effect.package)
            elif isinstance(effect, Key):
                self.key(effect.name)
            elif isinstance(effect, Dismiss):
                self.state.popup = None
            elif (app := self.app) and press.ref:
                app.apply(effect, press.ref)

    def key(self, key: str) -> None:
        """A named key, or one character."""
        state, app = self.state, self.app
        if key == "home":
            self.go_home()
        elif state.popup:
            if key == "back" and state.popup.screen.cancelable:
                state.popup = None
        elif key == "back" and state.keyboard:
            state.keyboard = False
        elif key == "back" and app:
            app.back()
        elif key == "enter" and app:
            app.enter()
        elif key == "delete":
            self.edit(keep=slice(-1))
        elif len(key) == 1:
            self.edit(keep=slice(None), added=key)

    def edit(self, keep: slice, added: str = "") -> None:
        """Keep part of the focused field's text and add to it. Without such a field, nothing happens."""
        if (app := self.app) and (focused := app.focused()):
            field, text = focused
            app.set_text(field, text[keep] + added)

    def launch(self, package: str) -> None:
        """Bring an installed app to the front."""
        if self.state.app is None or self.state.app.package != package:
            self.go_home()
            app = next(app for app in APPS if app.package == package)
            AppRuntime(self.state, app, self.now, self.log).resume()

    def go_home(self) -> None:
        """Show the launcher. The app's back stack stays as it is."""
        self.state.app = self.state.snackbar = self.state.popup = None
        self.state.keyboard = False

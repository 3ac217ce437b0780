"""Things that go wrong on a phone through nobody's mistake. All are off by default."""

from dataclasses import dataclass
from random import Random

from backtrack_agent.phone.kit.effects import Dismiss
from backtrack_agent.phone.kit.screens import App, Screen
from backtrack_agent.phone.kit.widgets import Button, Label
from backtrack_agent.phone.state import Popup

SLOW_PAGE_SECONDS = 1.5

# Title, message, buttons with the one that declines first, and whether Back closes it.
_POPUPS = (
    ("Enjoying {app}?", "A rating helps other people find us.", ("Not now", "Rate us"), True),
    ("Update available", "A new version of {app} is ready.", ("Later", "Update"), True),
    ("What's new", "{app} starts faster and has a fresh look.", ("Got it",), False),
    ("Try {app} Plus", "Your first month is free.", ("No thanks", "Start trial"), False),
    ("Back up your data", "Keep a copy in case you lose this phone.", ("Skip", "Turn on"), True),
    ("Quick survey", "Do you have two minutes for us?", ("Maybe later", "Sure"), True),
    ("Connection problem", "Some content may be out of date.", ("OK",), True),
    ("Tip of the day", "Touch and hold an item for more.", ("Close", "More tips"), True),
)


@dataclass
class Faults:
    """A phone's faults. Set any of them at any time; rates are chances from 0 to 1."""

    popup_rate: float = 0.0
    """That a pop-up appears after an input to an app."""
    dropped_tap_rate: float = 0.0
    """That a tap or long press does nothing."""
    slow_page_rate: float = 0.0
    """That a page takes 1.5 s to arrive."""
    crash_rate: float = 0.0
    """That the app crashes instead of handling a tap."""
    next_page_delay: float | None = None
    """Once: the next page takes this many seconds."""
    splash_seconds: float = 0.0
    """How long an app that was not running shows nothing but its logo."""
    drop_next_character: bool = False
    """Once: the next text that is set or pasted loses its last character."""
    drop_next_tap: bool = False
    """Once: the next tap or long press does nothing."""


def random_popup(app: App, random: Random) -> Popup:
    """One of the dialogs that apps interrupt people with. Every button just closes it."""
    title, message, labels, cancelable = random.choice(_POPUPS)
    screen = Screen(
        "popup",
        title.format(app=app.label),
        (Label(message.format(app=app.label)),),
        "dialog",
        footer=tuple(Button(label, (Dismiss(),)) for label in labels),
        cancelable=cancelable,
    )
    return Popup(screen, app.package)


def crash_popup(app: App) -> Popup:
    """The system's dialog about an app that has crashed."""
    buttons = (
        Button("Close app", (Dismiss(),), id="android:id/aerr_close"),
        Button("App info", (Dismiss(),), id="android:id/aerr_app_info"),
    )
    screen = Screen("crash", f"{app.label} keeps stopping", kind="dialog", footer=buttons)
    return Popup(screen, "android")

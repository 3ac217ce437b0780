"""Stacks the windows of a state into a frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from backtrack_agent.phone.apps import settings
from backtrack_agent.phone.kit.screens import App
from backtrack_agent.phone.kit.widgets import Ticker
from backtrack_agent.phone.state import Entry, State
from backtrack_agent.phone.view import chrome
from backtrack_agent.phone.view.nodes import Display, Frame, Node, Window
from backtrack_agent.phone.view.windows import Layout


@dataclass(frozen=True)
class Hardware:
    """What a seed fixes about a phone, apart from its data."""

    display: Display
    """Upright."""
    apps: tuple[App, ...]
    """In the launcher's order."""
    wallpaper: str
    date: str
    boot_time: int
    """Seconds after midnight."""
    battery: int
    labels: Mapping[str, str] = field(default_factory=dict)
    """What the apps show in place of their usual words."""

    def rotated(self, rotation: int) -> Display:
        """The display after so many quarter turns."""
        width, height, density = self.display
        return Display(height, width, density) if rotation % 2 else self.display


def ticks(entry: Entry | None) -> bool:
    """Whether the screen changes every second."""
    if entry is None:
        return False
    screen = entry.screen
    widgets = screen.body + (screen.tabs[entry.tab].body if screen.tabs else ())
    return any(isinstance(widget, Ticker) for widget in widgets)


def compose(state: State, hardware: Hardware, uptime: int, loading: bool) -> Frame:
    """What the phone shows, `uptime` seconds after it was made."""
    display = hardware.rotated(state.rotation)
    minutes, second = divmod(hardware.boot_time + uptime, 60)
    time = f"{(minutes // 60 - 1) % 12 + 1}:{minutes % 60:02d}"
    windows = _app_windows(state, display, f"{time}:{second:02d}", loading)
    if hardware.labels:
        windows = [replace(window, root=_relabelled(window.root, hardware.labels)) for window in windows]
    windows = windows or [chrome.launcher(display.box, hardware.apps, hardware.date)]
    prefs_ref = settings.APP.prefs_ref
    if state.popup:
        entry = Entry(state.popup.screen, prefs_ref)
        windows.append(Layout(state.popup.package, entry, state.store, display).window())
    prefs = state.store[prefs_ref.table][prefs_ref.id]
    battery = max(15, hardware.battery - minutes // 10 + hardware.boot_time // 600)
    windows.append(chrome.status_bar(display.box, time, battery, bool(prefs["airplane_mode"])))
    windows.append(chrome.navigation_bar(display.box))
    if state.keyboard:
        windows.append(chrome.keyboard(display.box))
    return Frame(
        tuple(windows),
        display,
        state.rotation,
        dark=bool(prefs["dark_theme"]),
        accent=state.app.color if state.app else hardware.wallpaper,
        secure=state.top is not None and state.top.screen.secure,
        window_order=minutes + sum(len(entry.screen.name) for entry in state.stack),
    )


def _relabelled(node: Node, labels: Mapping[str, str]) -> Node:
    is_typed = node.hint not in ("", node.text)
    return node._replace(
        text=node.text if is_typed else labels.get(node.text, node.text),
        description=labels.get(node.description, node.description),
        hint=labels.get(node.hint, node.hint),
        children=tuple(_relabelled(child, labels) for child in node.children),
    )


def _app_windows(state: State, display: Display, time: str, loading: bool) -> list[Window]:
    if state.app is None:
        return []
    stack = state.stack
    page = max(index for index, entry in enumerate(stack) if not entry.screen.floats)
    layouts = [
        Layout(
            state.app.package,
            entry,
            state.store,
            display,
            time,
            keyboard=state.keyboard and entry is stack[-1],
            snackbar=state.snackbar,
            is_root=page == 0,
        )
        for entry in stack[page:]
    ]
    return [layouts[0].loading_window()] if loading else [layout.window() for layout in layouts]

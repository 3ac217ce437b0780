"""The screens of the server's maps: listing them, and finding the one that a client names."""

from collections.abc import Sequence
from typing import NamedTuple

from backtrack_agent.errors import InputError
from backtrack_agent.maps.app_map import AppMap
from backtrack_agent.maps.model import Screen
from backtrack_agent.models.wording import quoted, within

_MOST_SCREENS = 60
_CHARS_OF_CONTROLS = 100


class MappedScreen(NamedTuple):
    address: str
    """What `go_to` takes: the screen's id, after its app's name if there are several maps."""
    app_map: AppMap
    screen: Screen


def screens_of(maps: Sequence[AppMap]) -> list[MappedScreen]:
    found: dict[str, MappedScreen] = {}
    for app_map in maps:
        for screen in app_map.screens.values():
            address = f"{app_map.name}/{screen.id}" if len(maps) > 1 else screen.id
            # Of two maps of one app, the first speaks for a screen that both have.
            found.setdefault(address, MappedScreen(address, app_map, screen))
    return [*found.values()]


def screen_list(screens: Sequence[MappedScreen], containing: str) -> str:
    """Each screen with some of its controls. Those that hold the words asked for come first."""
    lines, wanted = [], containing.strip().casefold()
    for address, _, screen in screens:
        labels = [control.label for control in screen.controls.values() if control.element]
        matching = [label for label in labels if wanted in label.casefold()]
        if matching or wanted in f"{address} {screen.name}".casefold():
            shown = within((quoted(label, 40) for label in (*matching, *labels)), _CHARS_OF_CONTROLS)
            lines.append(f"{quoted(address, 200)} has {', '.join(shown) or 'no controls'}")
    if len(lines) > _MOST_SCREENS:
        lines[_MOST_SCREENS:] = [f"({len(lines) - _MOST_SCREENS} more screens; narrow the list with `containing`)"]
    return "\n".join(lines) or f"No screen of the map has {quoted(containing, 80)}."


def screen_named(screens: Sequence[MappedScreen], name: str) -> MappedScreen:
    """By its address, or else by its heading if no other screen has that."""
    wanted = name.strip().strip('"').casefold()
    found = [one for one in screens if one.address.casefold() == wanted]
    found = found or [one for one in screens if wanted in (one.screen.id, one.screen.name.casefold())]
    if len(found) == 1:
        return found[0]
    if found:
        options = ", ".join(within((quoted(one.address, 200) for one in found), 1000))
        raise InputError(f"Several screens are called {quoted(name, 80)}. Give one of: {options}.")
    raise InputError(f"The map has no screen {quoted(name, 80)}. Give one that `screens` lists.")

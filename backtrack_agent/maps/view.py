"""A map as one HTML file, which runs no script and loads nothing."""

import base64
import io
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from backtrack_agent.errors import PageError
from backtrack_agent.maps.like_rows import groups_of, like_rows
from backtrack_agent.maps.model import Control, Screen
from backtrack_agent.maps.routes import Route, routes_from
from backtrack_agent.maps.store import StoredMap
from backtrack_agent.maps.summary import summary_of
from backtrack_agent.runs.report.writer import harmless
from backtrack_agent.screen.page import Page
from backtrack_agent.textfiles import write_atomically

VIEW_FILE = "map.html"
_PICTURE_SIZE = (360, 520)


@dataclass(frozen=True)
class _Card:
    screen: Screen
    way: Route | None
    picture: str | None
    controls: list[Control]
    like_rows: dict[Control, Screen]


def write_view(stored: StoredMap, folder: Path) -> Path:
    app_map = stored.app_map
    ways = routes_from(app_map.start, lasting=True) if app_map.samples else {}
    below: dict[Screen | None, list[Screen]] = {screen: [] for screen in (None, *app_map.screens.values())}
    for screen in app_map.screens.values():
        below[ways[screen][-1].screen if ways.get(screen) else None].append(screen)
    cards, pending = [], below[None][::-1]
    while pending:
        screen = pending.pop()
        pending += reversed(below[screen])
        controls = [control for control in screen.controls.values() if control.element]
        passed = {row: opens for group in groups_of(screen) for row, opens in like_rows(group).items()}
        cards.append(_Card(screen, ways.get(screen), _picture(screen.page), controls, passed))
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=harmless,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("view.html.j2").render(summary=summary_of(stored), cards=cards, below=below)
    write_atomically(folder / VIEW_FILE, page)
    return folder / VIEW_FILE


def _picture(page: Page) -> str | None:
    try:
        image = page.screenshot and page.screenshot.convert("RGB")
    except PageError:
        return None
    if image is None:
        return None
    image.thumbnail(_PICTURE_SIZE)
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=78)
    return "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode("ascii")

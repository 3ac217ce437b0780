"""A run's pages as the report embeds them: each once, as a small picture or else as an outline of its tree."""

import base64
import io
from dataclasses import dataclass
from pathlib import Path

from backtrack_agent.errors import PageError
from backtrack_agent.runs.events import PageRef
from backtrack_agent.runs.log import page_file
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.pictures import read_image

_LONGEST_SIDE = 900
_MOST_ELEMENTS = 200


@dataclass(frozen=True)
class Shot:
    id: str
    picture: str | None
    """A data URL."""
    elements: tuple[Element, ...]
    size: tuple[int, int]


class Shots:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._by_name: dict[tuple[str | None, str | None], Shot] = {}
        self._by_content: dict[object, Shot] = {}

    @property
    def all(self) -> list[Shot]:
        return list(self._by_content.values())

    def of(self, ref: PageRef) -> Shot:
        name = ref.screenshot, ref.tree
        # In a run that is still going, a screenshot is written a moment after the event that names it.
        if name not in self._by_name or (ref.screenshot and not self._by_name[name].picture):
            picture = self._picture(ref)
            if (picture or name) not in self._by_content:
                shot = Shot(f"page{len(self._by_content)}", picture, () if picture else self._elements(ref), ref.size)
                self._by_content[picture or name] = shot
            self._by_name[name] = self._by_content[picture or name]
        return self._by_name[name]

    def _picture(self, ref: PageRef) -> str | None:
        path, encoded = page_file(self._folder, ref.screenshot), io.BytesIO()
        if path is None:
            return None
        try:
            image = read_image(path)
        except PageError:
            return None
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        image.save(encoded, "JPEG", quality=78, optimize=True)
        return "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode("ascii")

    def _elements(self, ref: PageRef) -> tuple[Element, ...]:
        path = page_file(self._folder, ref.tree)
        try:
            return Page.from_xml(path.read_bytes(), size=ref.size).elements[:_MOST_ELEMENTS] if path else ()
        except PageError:
            return ()

"""The pages of a built data set, each stored once under the hash of its content."""

import hashlib
import io
from functools import lru_cache, partial
from pathlib import Path

from PIL import Image

from backtrack_agent.datasets.build.records import Record
from backtrack_agent.datasets.files import inside, read_json
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Motion, Page
from backtrack_agent.screen.pictures import read_image
from backtrack_agent.screen.tree import read_xml, write_xml
from backtrack_agent.textfiles import validate, write_atomically


class _StoredPage(Record):
    size: tuple[int, int]
    activity: str
    notes: tuple[str, ...]
    moving_slots: list[str]
    moving_cells: list[Rect]
    xml: str | None


class PageStore:
    def __init__(self, folder: Path, picture_side: int | None = None) -> None:
        self._folder = folder
        self._picture_side = picture_side
        # A page comes up in several rows in a row.
        self.save = lru_cache(maxsize=16)(self._save)
        self.load = lru_cache(maxsize=16)(self._load)

    def _save(self, page: Page | None) -> tuple[str, str]:
        """The paths of the tree and of the screenshot. What is missing has an empty one."""
        if page is None:
            return "", ""
        stored = _StoredPage(
            size=page.size,
            activity=page.activity,
            notes=page.notes,
            moving_slots=sorted(page.motion.slots),
            moving_cells=sorted(page.motion.cells),
            xml=None if page.tree is None else write_xml(page.tree).decode("utf-8"),
        )
        tree = self._put(stored.model_dump_json().encode("utf-8"), "json")
        return tree, "" if page.screenshot is None else self._put(self._jpeg(page.screenshot), "jpg")

    def _load(self, tree: str, screenshot: str) -> Page:
        path = inside(self._folder, tree)
        stored = validate(_StoredPage, read_json(path), str(path))
        return Page(
            stored.size,
            None if stored.xml is None else read_xml(stored.xml),
            partial(read_image, inside(self._folder, screenshot)) if screenshot else None,
            stored.activity,
            Motion(frozenset(stored.moving_slots), frozenset(stored.moving_cells)),
            stored.notes,
        )

    def _jpeg(self, image: Image.Image) -> bytes:
        image = image.convert("RGB")
        if self._picture_side:
            image.thumbnail((self._picture_side, self._picture_side), Image.Resampling.BICUBIC, reducing_gap=1.0)
        data = io.BytesIO()
        image.save(data, "JPEG", quality=90)
        return data.getvalue()

    def _put(self, content: bytes, suffix: str) -> str:
        digest = hashlib.sha256(content).hexdigest()[:24]
        name = f"pages/{digest[:2]}/{digest}.{suffix}"
        if not (self._folder / name).is_file():
            write_atomically(self._folder / name, content)
        return name

"""A run's folder: an append-only `events.jsonl`, and the pages that it names."""

import io
import os
import weakref
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from backtrack_agent.errors import InputError
from backtrack_agent.jsonlines import JsonLinesWriter, read_json_lines
from backtrack_agent.runs.events import FORMAT_VERSION, Event, PageRef, Started
from backtrack_agent.screen.page import Motion, Page
from backtrack_agent.screen.pictures import read_image
from backtrack_agent.screen.tree import read_xml, write_xml
from backtrack_agent.textfiles import write_atomically

EVENTS = "events.jsonl"
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="type")])


def new_run_folder(out: Path | None) -> Path:
    """`out` itself if it is new or empty; otherwise a new folder in it, or in `runs`, named after the time."""
    try:
        if out is not None and not (out.exists() and any(out.iterdir())):
            out.mkdir(parents=True, exist_ok=True)
            return out
        stamp = datetime.now().strftime("%Y%m%d-%H%M%S")
        for number in count(1):
            folder = (out or Path("runs")) / (stamp if number == 1 else f"{stamp}-{number}")
            try:
                folder.mkdir(parents=True)
                break
            except FileExistsError:
                if not folder.exists():
                    raise
    except OSError as error:
        raise InputError(f"Cannot make a run folder in {out or 'runs'}: {error.strerror}. Choose another.") from error
    return folder


class RunLog:
    """Writes a run as it happens, after what the folder already holds. A kill loses at most the line in hand."""

    def __init__(self, folder: Path, screenshots: bool = True) -> None:
        self.folder = folder
        self._screenshots = screenshots
        self._events = JsonLinesWriter(folder / EVENTS, lock=folder / ".lock")
        taken = (int(path.stem) for path in folder.glob("pages/*") if path.stem.isdecimal())
        self._numbers = count(max(taken, default=0) + 1)
        self._refs: weakref.WeakKeyDictionary[Page, PageRef] = weakref.WeakKeyDictionary()
        self._pictures = ThreadPoolExecutor(max_workers=1)
        self._writing: Future[None] | None = None

    def write(self, event: Event) -> None:
        self._events.append(event.model_dump())

    def keep(self, page: Page) -> PageRef:
        """Store a page once, however often it is named."""
        if page not in self._refs:
            self._refs[page] = self._store(page, f"pages/{next(self._numbers):04d}")
        return self._refs[page]

    def _store(self, page: Page, stem: str) -> PageRef:
        ref = store_page(page, self.folder, stem, self._screenshots)
        if ref.screenshot:
            self._wait_for_picture()
            self._writing = self._pictures.submit(write_picture, page, self.folder / ref.screenshot)
        return ref

    def _wait_for_picture(self) -> None:
        writing, self._writing = self._writing, None
        if writing is not None:
            writing.result()

    def close(self) -> None:
        try:
            self._wait_for_picture()
        finally:
            self._pictures.shutdown()
            self._events.close()


def store_page(page: Page, folder: Path, stem: str, with_picture: bool) -> PageRef:
    """Write a page's tree. If the result names a screenshot, the caller writes that with `write_picture`."""
    if page.tree is not None:
        write_atomically(folder / f"{stem}.xml", write_xml(page.tree))
    return PageRef(
        size=page.size,
        tree=None if page.tree is None else f"{stem}.xml",
        screenshot=f"{stem}.jpg" if with_picture and page.picture is not None else None,
        activity=page.activity,
        title=page.title,
        notes=page.notes,
        moving_slots=tuple(sorted(page.motion.slots)),
        moving_cells=tuple(sorted(page.motion.cells)),
    )


def write_picture(page: Page, path: Path) -> None:
    if page.screenshot is not None:
        encoded = io.BytesIO()
        # A run is undone by these pictures, so their noise has to stay under what a comparison overlooks.
        quality = 85 if min(page.screenshot.size) >= 720 else 95
        page.screenshot.convert("RGB").save(encoded, "JPEG", quality=quality, subsampling=0)
        write_atomically(path, encoded.getvalue())


def read_events(folder: Path) -> list[Event]:
    """Every whole event of a run. The first is its `Started`."""
    path = folder / EVENTS
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"{folder} holds no {EVENTS}. Give the folder that a run printed.")
    events = list(read_json_lines(path, partial(_parse_event, path), "an event"))
    if not events or not isinstance(events[0], Started):
        raise InputError(f"{path} does not begin with the start of a run. Give the folder that a run printed.")
    return events


def _parse_event(path: Path, fields: dict[str, Any]) -> Event:
    if fields.get("version", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f"{path} has log format {fields['version']}. Upgrade backtrack-agent to read it.")
    return _EVENT.validate_python(fields)


def page_file(folder: Path, name: str | None) -> Path | None:
    """A file that a `PageRef` names, if it was written before the run ended."""
    if name is None:
        return None
    path = folder / name
    if not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"The log in {folder} names {name}, outside its folder. Restore the log.")
    return path if path.is_file() else None


def load_page(folder: Path, ref: PageRef) -> Page:
    tree, picture = page_file(folder, ref.tree), page_file(folder, ref.screenshot)
    return Page(
        ref.size,
        read_xml(tree.read_bytes()) if tree else None,
        partial(read_image, picture) if picture else None,
        ref.activity,
        Motion(frozenset(ref.moving_slots), frozenset(ref.moving_cells)),
        ref.notes,
    )

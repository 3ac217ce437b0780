"""Finding screenshots that are cut short, without decoding the whole ones."""

import os
from functools import partial
from pathlib import Path

from backtrack_agent.screen.page import Page

_ENDINGS = (b"IEND\xaeB`\x82", b"\xff\xd9")
"""Of a PNG and of a JPEG file."""


def check_screenshot(page: Page, decode: bool = False) -> None:
    """Raises `PageError` if it is damaged. Unless asked to, this decodes only a file that does not end as it should."""
    if callable(page.picture) and (decode or ((file := _file_of(page)) and not _looks_whole(file))):
        page.picture()


def _file_of(page: Page) -> Path | None:
    """A screenshot that is still on disk is a function bound to its path."""
    arguments = page.picture.args if isinstance(page.picture, partial) else ()
    return next((argument for argument in arguments if isinstance(argument, Path)), None)


def _looks_whole(path: Path) -> bool:
    try:
        with path.open("rb", buffering=0) as file:
            head = file.read(8)
            size = file.seek(-8, os.SEEK_END) + 8
            # WebP has no end mark, and starts with its length.
            is_webp = head.startswith(b"RIFF")
            return size == int.from_bytes(head[4:], "little") + 8 if is_webp else file.read().endswith(_ENDINGS)
    except OSError:
        return False

"""Decoding screenshots within limits, and finding where two of them differ."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageChops

from backtrack_agent.errors import PageError
from backtrack_agent.screen.geometry import Rect

MAX_PIXELS = 64_000_000

_COLUMNS, _ROWS = 18, 40
_SAMPLES = 12
# After averaging down, JPEG noise stays under this many levels and a thin pen stroke does not.
_NOISE = 20


def read_image(source: Path | bytes) -> Image.Image:
    """Decode a PNG, JPEG or WebP picture to RGB."""
    with _opened(source) as image:
        return image.convert("RGB")


def read_size(source: Path | bytes) -> tuple[int, int]:
    """A picture's width and height, from its header alone."""
    with _opened(source) as image:
        return image.size


@contextmanager
def _opened(source: Path | bytes) -> Iterator[Image.Image]:
    name, file = (source, source) if isinstance(source, Path) else ("The screenshot", io.BytesIO(source))
    try:
        with Image.open(file, formats=["PNG", "JPEG", "WEBP"]) as image:
            if image.width * image.height > MAX_PIXELS:
                raise PageError(f"{name} is over the limit of {MAX_PIXELS:,} pixels. Give a single screen.")
            yield image
    except FileNotFoundError as error:
        raise PageError(f"{name} does not exist. Check the path.") from error
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise PageError(f"{name} is not a readable PNG, JPEG or WebP picture. Capture it again.") from error


def is_black(image: Image.Image) -> bool:
    """Whether all but the system bars is black, as a secure window's capture is."""
    body = image.crop((0, image.height // 10, image.width, image.height * 9 // 10)).convert("L")
    return not any(body.histogram()[8:])


def thumbnail(image: Image.Image) -> Image.Image:
    """The reduced picture that comparisons work on."""
    return image.convert("RGB").resize((_COLUMNS * _SAMPLES, _ROWS * _SAMPLES), Image.Resampling.BOX)


def changed_cells(first: Image.Image, second: Image.Image, size: tuple[int, int]) -> frozenset[Rect]:
    """The cells of a coarse grid, in the pixels of a screen of `size`, in which two thumbnails differ."""
    changed = _changed(first, second)
    width, height = size
    cells = (divmod(index, _COLUMNS) for index, share in enumerate(changed.reduce(_SAMPLES).tobytes()) if share)
    return frozenset(
        Rect(x * width // _COLUMNS, y * height // _ROWS, (x + 1) * width // _COLUMNS, (y + 1) * height // _ROWS)
        for y, x in cells
    )


def changed_span(first: Image.Image, second: Image.Image, area: Rect, size: tuple[int, int]) -> Rect | None:
    """The box around all that differs within an area of two screenshots, in the pixels of a screen of `size`."""
    box = _changed(_part(first, area, size), _part(second, area, size)).getbbox()
    return box and Rect(area.left + box[0], area.top + box[1], area.left + box[2], area.top + box[3])


def _changed(first: Image.Image, second: Image.Image) -> Image.Image:
    red, green, blue = ImageChops.difference(first, second).split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda level: 255 * (level > _NOISE))


def changed_share(first: Image.Image, second: Image.Image, area: Rect, size: tuple[int, int]) -> float:
    """The share of the pixels that differ, within the box around those that do in an area."""
    if (span := changed_span(first, second, area, size)) is None:
        return 0
    return _changed(_part(first, span, size), _part(second, span, size)).histogram()[255] / span.area


def drawn_cells(thumbnail: Image.Image, size: tuple[int, int]) -> frozenset[Rect]:
    """The cells that are not of one colour."""
    flat = thumbnail.reduce(_SAMPLES).resize(thumbnail.size, Image.Resampling.NEAREST)
    return changed_cells(thumbnail, flat, size)


def _part(image: Image.Image, area: Rect, size: tuple[int, int]) -> Image.Image:
    return (image if image.size == size else image.resize(size)).crop(area).convert("RGB")

"""The text of a page that only its screenshot shows: on a canvas, in an empty WebView, or with no tree at all.

Reading costs up to a second or so of CPU a screenshot, so nothing reads by itself: `Page` and `compare` never do, and
no prompt holds what is read. Without the `ocr` extra, or where the tree shows everything, each function finds nothing.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from backtrack_agent.screen import ocr, web
from backtrack_agent.screen.actions import quote
from backtrack_agent.screen.changes import Change, Diff
from backtrack_agent.screen.compare import changed_cells, compare, opaque_areas, system_bars
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.ocr import TextLine
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node

_READ_ID = "picture-text"
_LEAST_CONFIDENCE = 0.7
# Shares of the screen's shorter side: how far a button reaches beyond its label, and the height of a large line.
_REACH_ACROSS, _REACH_DOWN, _TALLEST_LINE = 0.12, 0.04, 0.12
_BANDS = 10


def needs_reading(page: Page) -> bool:
    """Whether the page's screenshot can show text that its tree does not."""
    return page.picture is not None and bool(opaque_areas(page))


def lines_in(page: Page, within: Collection[Rect] | None = None) -> list[TextLine]:
    """Every line in the page's opaque areas, or those that touch any of `within`, however badly it was read."""
    if not ocr.is_installed() or not needs_reading(page):
        return []
    areas = opaque_areas(page)
    parts = [
        part for area in areas for other in (areas if within is None else within) if (part := area.clip(other)).area
    ]
    if not parts or (screen := page.screenshot) is None:
        return []
    screen = screen if screen.size == page.size else screen.resize(page.size)
    return ocr.read_lines(screen, _band_around(parts, page), lambda line: any(line.clip(part).area for part in parts))


def text_at(page: Page, x: int, y: int) -> list[TextLine]:
    """The lines that may label a control at a point, the nearest first."""
    across, down = (round(min(page.size) * share) for share in (_REACH_ACROSS, _REACH_DOWN))
    lines = _legible(page, [Rect(x - across, y - down, x + across, y + down)])
    return sorted(lines, key=lambda line: _distance(line.bounds, x, y))


def with_picture_text(page: Page, within: Collection[Rect] | None = None) -> Page:
    """The page with each line as a `text` element, so that `elements` and `title` work. Never show it to a model."""
    lines = _legible(page, within)
    if not lines:
        return page
    window = page.front_window or _window_for(page)
    on_top = max((node.drawing_order for node in window.children), default=0) + 1
    # Android's adapter takes any view that has words for a text, so the web's class serves both.
    blank = Node(f"{web.PREFIX}text", page.bounds, resource_id=_READ_ID, package=window.package, drawing_order=on_top)
    read = window._replace(children=(*window.children, *(blank._replace(text=n.text, bounds=n.bounds) for n in lines)))
    return replace(page, tree=(*(root for root in page.tree or () if root is not window), read))


def compare_by_reading(before: Page, after: Page) -> Diff:
    """As `compare`, followed by the lines that changed, came or went where the pictures differ."""
    diff = compare(before, after)
    if diff.same or not ocr.is_installed() or before.size != after.size:
        return diff
    cells = (changed_cells(before, after) | changed_cells(after, before)) - (before.motion | after.motion).cells
    old, new = (_read_elements(page, cells) for page in (before, after))
    return replace(diff, details=(*diff.details, *_line_changes(old, new)))


def _line_changes(old: list[Element], new: list[Element]) -> Iterator[Change]:
    gone = []
    for element in old:
        # A line that is on both pages has at most moved. Spaces are not read reliably.
        twins = (other for other in new if other.name.replace(" ", "") == element.name.replace(" ", ""))
        if twin := min(twins, key=lambda other: _distance(other.bounds, *element.bounds.center), default=None):
            new.remove(twin)
        else:
            gone.append(element)
    for element in gone:
        if now := next((other for other in new if other.bounds.iou(element.bounds) > 0.2), None):
            new.remove(now)
            yield Change("text", f"{quote(element.name)} changed to {quote(now.name)}", element, now, now.bounds)
        else:
            yield Change("disappeared", f"{quote(element.name)} disappeared", element, None)
    yield from (Change("appeared", f"{quote(now.name)} appeared", None, now, now.bounds) for now in new)


def _read_elements(page: Page, within: Collection[Rect]) -> list[Element]:
    return [e for e in with_picture_text(page, within).elements if e.node.resource_id == _READ_ID]


def _legible(page: Page, within: Collection[Rect] | None) -> list[TextLine]:
    """Leaves out icons that were taken for letters, the clock, the keys, and what the tree already says."""
    skipped = [*system_bars(page), *([page.keyboard] if page.keyboard else [])]
    skipped += [element.bounds for element in page.elements if element.node.text]
    return [
        line
        for line in lines_in(page, within)
        if line.confidence >= _LEAST_CONFIDENCE and any(map(str.isalnum, line.text))
        if not any(area.contains(*line.bounds.center) for area in skipped)
    ]


def _window_for(page: Page) -> Node:
    """The canvas keeps the page opaque, so that comparisons still see a switch that has no words."""
    canvas = Node(f"{web.PREFIX}canvas", page.bounds)
    return Node(f"{web.PREFIX}window", page.bounds, (canvas,), package=page.package, home=page.is_home)


def _band_around(parts: list[Rect], page: Page) -> Rect:
    """Full width, so that no line is cut short, and in steps, so that nearby questions share one answer."""
    area, margin, step = Rect.around(parts), round(min(page.size) * _TALLEST_LINE), page.size[1] // _BANDS + 1
    top, bottom = (area.top - margin) // step * step, ((area.bottom + margin) // step + 1) * step
    band = page.bounds._replace(top=top, bottom=bottom).clip(page.bounds)
    return band if band.height <= page.size[1] * 0.6 else page.bounds


def _distance(area: Rect, x: int, y: int) -> int:
    return max(area.left - x, 0, x - area.right) + max(area.top - y, 0, y - area.bottom)

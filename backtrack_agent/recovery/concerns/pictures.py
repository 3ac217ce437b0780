"""The guard where only the screenshot shows the page. It reads as little as will settle the question."""

import re

from backtrack_agent.recovery.concerns.confirmations import concern_of_confirmation
from backtrack_agent.recovery.concerns.controls import concern_of_control
from backtrack_agent.recovery.concerns.labels import is_offer, says_yes
from backtrack_agent.recovery.concerns.swipes import concern_of_swipe, path_of
from backtrack_agent.recovery.concerns.vocabulary import Vocabulary
from backtrack_agent.recovery.frames import Place
from backtrack_agent.screen import ocr
from backtrack_agent.screen.actions import Swipe, quote
from backtrack_agent.screen.compare import opaque_areas
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.ocr import TextLine
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import lines_in, text_at, with_picture_text

_UNREADABLE = "the guard cannot read this page"
# Words this many times as wide as they are high are no icon.
_WORD_SHAPE = 2
# Where a Send icon stands, as a share of the screen's width.
_LINE_END = 0.8
_LINE_REACH = 0.02
_FEWEST_KEYS = 7
_KEY_ROWS = ("qwert", "asdfg", "azert")


def is_only_pictured(page: Page, x: int, y: int) -> bool:
    return any(area.contains(x, y) for area in opaque_areas(page))


def why_unreadable(page: Page) -> str | None:
    if page.picture is None:
        return f"{_UNREADABLE}, which has no words in its tree and no screenshot"
    return None if ocr.is_installed() else f"{_UNREADABLE} without the ocr extra"


def concern_of_pictured_swipe(swipe: Swipe, page: Page, known: Vocabulary) -> str | None:
    """Up and down is taken for scrolling, which would otherwise cost a reading each time."""
    if swipe.finger in ("up", "down"):
        return None
    return why_unreadable(page) or concern_of_swipe(swipe, with_picture_text(page, [path_of(swipe, page)]), known)


def concern_of_pictured_tap(page: Page, x: int, y: int, place: Place | None, known: Vocabulary) -> str | None:
    if reason := why_unreadable(page):
        return reason
    near = text_at(page, x, y) or _start_of_row(page, x, y)
    # A picture does not show where a button ends, so every line within reach may be its label.
    if concern := _concern_of_lines(page, near, known) or (near and _concern_of_answer(page, near[0], place, known)):
        return concern
    # An arrow or a paper plane can be read as one letter.
    is_on_words = bool(near) and near[0].bounds.contains(x, y) and len(near[0].text) > 1
    return None if is_on_words else _concern_of_icon(page, x, y)


def _start_of_row(page: Page, x: int, y: int) -> list[TextLine]:
    """The nearest words on the tap's own line. The entry of a menu is far wider than its label."""
    reach = round(min(page.size) * _LINE_REACH)
    level = lines_in(page, [page.bounds._replace(top=y - reach, bottom=y + reach)])
    nearest = min(level, key=lambda line: abs(line.bounds.center[0] - x), default=None)
    return text_at(page, *nearest.bounds.center)[:1] if nearest else []


def _concern_of_lines(page: Page, lines: list[TextLine], known: Vocabulary) -> str | None:
    if lines and is_offer(lines[0].text):
        return f"{quote(lines[0].text)} may be irreversible (a price)"
    read = with_picture_text(page, [line.bounds for line in lines])
    labels = (element for line in lines for element in _texts_on(line, read))
    return next(filter(None, (concern_of_control(label, read, known) for label in labels)), None)


def _concern_of_answer(page: Page, line: TextLine, place: Place | None, known: Vocabulary) -> str | None:
    """Only a yes or a digit has the whole page read."""
    if not says_yes(line.text) and not line.text.isdigit():
        return None
    read = with_picture_text(page)
    return next(filter(None, (concern_of_confirmation(e, read, place, known) for e in _texts_on(line, read))), None)


def _texts_on(line: TextLine, read: Page) -> list[Element]:
    """A line's bounds differ a little from one reading to the next."""
    return [element for element in read.elements_at(*line.bounds.center) if element.role == "text"]


def _concern_of_icon(page: Page, x: int, y: int) -> str | None:
    under = lines_in(page, [Rect(x - 1, y - 1, x + 1, y + 1)])
    if any(line.bounds.width >= _WORD_SHAPE * line.bounds.height for line in under):
        return "the guard cannot read the words there"
    reach = min(page.size) // 8
    strip = with_picture_text(page, [page.bounds._replace(top=y - reach, bottom=y + reach)])
    is_last = x >= page.size[0] * _LINE_END
    if is_last and _has_keys_under(page, y):
        return "a button with no label, just above the keyboard, may send what was typed"
    if any(e.role == "text" for e in strip.elements) or any(e.role == "text" for e in with_picture_text(page).elements):
        return None
    return f"{_UNREADABLE}: it found no words on it"


def _has_keys_under(page: Page, y: int) -> bool:
    below = page.bounds._replace(top=y, bottom=y + min(page.size) // 2)
    if page.keyboard:
        return page.keyboard.top < below.bottom
    if y < page.size[1] * 0.35:
        return False
    # Keys are read singly or a row at a time, and with the small digits that they also bear.
    pieces = [re.sub(r"[\W\d]", "", piece) for line in lines_in(page, [below]) for piece in line.text.lower().split()]
    letters = {piece for piece in pieces if len(piece) == 1 and piece.isascii()}
    return len(letters) >= _FEWEST_KEYS or any(row in "".join(pieces) for row in _KEY_ROWS)

"""The effect of an action on a page with no tree. Pixels decide at once; text is read only if something hangs on it."""

from collections.abc import Sequence

from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.frames import Effect, Move, StackFrame
from backtrack_agent.recovery.likeness import is_picture_only, resembles, scrolled_by
from backtrack_agent.recovery.receipts import is_price
from backtrack_agent.recovery.words import plain, words
from backtrack_agent.screen import ocr
from backtrack_agent.screen.actions import Key, LongPress, Swipe, Tap, TypeText, point_of, quote
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import text_at, with_picture_text

# A receipt says what it is in this many lines from the top, and in few words.
_HEADINGS, _LONGEST_HEADING = 4, 40
_MANY_LINES = 8


def effect_in_picture(move: Move, guarded: bool) -> Effect:
    """A tap's `navigation` is provisional: `doubt_about` reads the pages before an undo relies on it."""
    action, stayed = move.action, resembles(move.before, move.after)
    if guarded and (stayed or not _only_asked(move)):
        return "irreversible"
    if move.diff.same:
        return "none"
    if isinstance(action, TypeText):
        return "edit"
    if isinstance(action, Swipe):
        return "edit" if stayed and scrolled_by(move.before, move.after) is None else "view"
    return "edit" if stayed and isinstance(action, Tap | LongPress) else "navigation"


def label_in_picture(move: Move) -> str:
    """The words nearest to where an action touched."""
    point = point_of(move.action)
    return next((line.text for line in text_at(move.before, *point)), "") if point else ""


def doubt_about(frame: StackFrame, way: Sequence[StackFrame]) -> str | None:
    """Why a tap that left no trace on its page may have stored something. `way` is the frames that led to it."""
    move = frame.move
    if move.before.is_home or not (isinstance(move.action, Tap) or move.action == Key("enter")):
        return None
    if not ocr.is_installed():
        return None if _is_the_way_back(move, "") else "its page has no tree, and the ocr extra is not installed"
    label = label_in_picture(move)
    if _is_the_way_back(move, label) and not frame.guarded:
        return None
    if _follows_typing(way):
        return "it may have sent or saved what had been typed"
    suspected = frame.guarded or words().store.begin(label) or words().save.begin(label)
    if move.diff.same:
        return f"{quote(label)} gave no answer" if label else None
    went_back = any(resembles(earlier.move.before, move.after) for earlier in way)
    if suspected and (went_back or not _only_asked(move)):
        return f"it is labelled {quote(label)}"
    heading = None if went_back else _receipt_heading(move)
    return heading and f"the page that followed says {quote(heading)}"


def _is_the_way_back(move: Move, label: str) -> bool:
    right, bottom = move.before.bounds.at(0.15, 0.14)
    in_corner = isinstance(move.action, Tap) and move.action.x <= right and move.action.y <= bottom
    return in_corner or label in words().dismiss or label in words().decline


def _follows_typing(way: Sequence[StackFrame]) -> bool:
    for frame in reversed(way):
        if isinstance(frame.move.action, TypeText) and not words().search.found_in(label_in_picture(frame.move)):
            return True
        if frame.effect == "navigation" and frame.move.action != Key("back"):
            break
    return False


def _only_asked(move: Move) -> bool:
    """Whether the new page is headed by the tapped words, offers to cancel, or is full and names no price."""
    if not isinstance(move.action, Tap | LongPress) or _receipt_heading(move):
        return False
    label, lines = plain(label_in_picture(move)), _lines_of(move.after)
    is_named = bool(label) and label in map(plain, lines[:2])
    is_full = len(lines) >= _MANY_LINES and not resembles(move.before, move.after) and not any(map(is_price, lines))
    return is_named or is_full or any(line in words().decline for line in lines)


def _receipt_heading(move: Move) -> str | None:
    headings = _lines_of(move.after, share=0.5)[:_HEADINGS]
    said = [line for line in headings if len(line) <= _LONGEST_HEADING and cues().done.found_in(line)]
    return next((line for line in said if line not in _lines_of(move.before)), None)


def _lines_of(page: Page, share: float = 1) -> list[str]:
    part = page.bounds._replace(bottom=int(page.size[1] * share))
    read = with_picture_text(page, [part]) if is_picture_only(page) else page
    return [element.name for element in read.elements if element.name]

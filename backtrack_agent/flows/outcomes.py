"""The checks that show a recorded action's outcome, chosen to hold on another phone and on another day."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from backtrack_agent.flows.kept_path import Hop
from backtrack_agent.flows.lookup import in_front, witnesses
from backtrack_agent.flows.naming import row_of
from backtrack_agent.flows.popups import tells_of_failure
from backtrack_agent.flows.rows import is_whole_row, texts_of_row
from backtrack_agent.flows.steps import Check
from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.places import same_place
from backtrack_agent.recovery.signs import is_search, is_wheel, leads_out, passing_text
from backtrack_agent.recovery.words import plain
from backtrack_agent.screen.actions import Swipe, TypeText
from backtrack_agent.screen.candidates import is_control
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# A time, a date, a long number, or a piece of a secret.
_FLEETING = re.compile(r"\d:\d\d|\d[-/.]\d+[-/.]\d|\d月|\d{9}|\[part of ")
_SHORTEST_SUBJECT, _LONGEST_TEXT = 16, 80


def checks_after(hops: Sequence[Hop], next_control: Element | None) -> list[Check]:
    """For the last of these hops. A replay checks by itself that a switch turned and that a field took its text."""
    hop = hops[-1]
    if hop.after.is_home:
        return []
    left_at = next((at for at in reversed(range(len(hops))) if same_place(hops[at].before, hop.after)), None)
    checks = [] if hop.stays else [*_arrival(hops, next_control)]
    if left_at is not None and any(one.is_lasting or one.control for one in hops[left_at:]):
        checks += _changes(hops[left_at:])
    said = (text for text in passing_text(hop.after) if text not in passing_text(hop.before))
    checks += [Check(shows=_one_line(text)) for text in said if _is_steady(text) or tells_of_failure(text)][:1]
    return [check for check in dict.fromkeys(checks) if bool(witnesses(check, hop.after)) != bool(check.lacks)]


def identity_of(page: Page) -> list[Check]:
    """What tells one record's page from another's, for when no step on the way says which it is."""
    front = in_front(page)
    fields = (e for e in front if e.role == "field" and e.value and not e.node.password and not is_search(e))
    if field := next(fields, None):
        return [Check(shows=field.name, state=field.value)]
    # Which other records a list holds is no part of what it is.
    counts = Counter(e.name for e in front if e.tappable)
    rows = {row for e in front if e.tappable and counts[e.name] > 1 for row in row_of(e, page)}
    texts = (e for e in front if e.role == "text" and e.owner is None and e.label != page.title and e.name not in rows)
    return [Check(shows=_one_line(e.name)) for e in texts if _is_fixed(e, page) and _is_steady(e.name)][:2]


def subject_of_card(control: Element, page: Page) -> list[Check]:
    """A card begins with its author or its group, which other cards share. Its longest text is what it is about."""
    texts = [_one_line(text) for text in texts_of_row(control, page)]
    longest = max(texts, key=len, default="")
    is_card = len(texts) > 2 and len(longest) >= _SHORTEST_SUBJECT and longest != texts[0]
    check = Check(contains=longest[:_LONGEST_TEXT].strip()) if is_card and not _FLEETING.search(longest) else None
    return [check] if check and witnesses(check, page) else []


def heading_of(page: Page, named: Iterable[str] = ()) -> list[Check]:
    """A heading with a number in it is likely to change, unless it is among the names that the run tapped or typed."""
    title = next((e for e in in_front(page) if e.role == "text" and e.label == page.title and e.owner is None), None)
    if title is None or title.passing:
        return []
    is_steady = plain(title.label) in map(plain, named) or (_is_fixed(title, page) and _is_steady(title.label))
    return [Check(page=title.label)] if is_steady else []


def _arrival(hops: Sequence[Hop], next_control: Element | None) -> Iterator[Check]:
    """The page's heading, and the record that it is about."""
    hop, record = hops[-1], _record_of(hops[-1])
    heading = heading_of(hop.after, [*map(_record_of, hops), *_typed(hops)])
    yield from heading
    if record and plain(record) != plain(hop.after.title) and not hop.before.is_home and not hop.before.is_dialog:
        yield Check(shows=record)
    known = {element.name for element in hop.before.elements}
    # After Back, only a check can tell a replay whether the keyboard used the key up.
    is_told_by_next = next_control is not None and next_control.name not in known and hop.control is not None
    if not is_told_by_next and (not heading or witnesses(heading[0], hop.before)):
        new = [e for e in in_front(hop.after) if e.name not in known and _is_fixed(e, hop.after) and _is_steady(e.name)]
        worded = [e for e in new if (e.node.text or e.node.description) and not leads_out(e, hop.after)]
        steady = [e for e in worded if e.scroller is None and e.role != "field"]
        steady += [next_control] if next_control and next_control.name not in known else worded * hop.after.is_dialog
        yield from (Check(shows=_one_line(element.name)) for element in steady[:1])


def _typed(hops: Sequence[Hop]) -> list[str]:
    return [_one_line(hop.action.text) for hop in hops if isinstance(hop.action, TypeText)]


def _record_of(hop: Hop) -> str:
    control = hop.control
    if control is None or control.role not in ("button", "switch") or isinstance(hop.action, Swipe):
        return ""
    if is_whole_row(control, hop.before):
        return _one_line(control.name)
    has_twins = sum((e.role, e.name) == (control.role, control.name) for e in hop.before.elements) > 1
    rows = row_of(control, hop.before) if control.row or control.owner is not None or has_twins else []
    return min(rows, key=len, default="")


def _changes(since: Sequence[Hop]) -> Iterator[Check]:
    """How the page differs from when the first of these hops left it, or was made on it."""
    first, last = since[0], since[-1]
    earlier, page, control = first.before, last.after, last.control
    if first is last and control and (control.role in ("switch", "radio", "tab") or _only_types(last)):
        return
    if first is last and isinstance(last.action, Swipe) and not last.is_lasting:
        return
    if first is last and control and control.role == "list":
        yield from _wheel(control, page)
        return
    known = {(element.name, element.row, element.value) for element in earlier.elements}
    new = [e for e in page.elements if (e.name, e.row, e.value) not in known and _is_fixed(e, page) and _has_words(e)]
    record = _record_of(first)
    if echoes := [*_echoes(since, new, page)]:
        yield from echoes[:2]
    elif first is last and control and (now := find(control, page)) and now.state != control.state:
        yield _showing(now, page, with_state=True)
    elif any(hop.is_lasting for hop in since):
        yield from (_showing(element, page) for element in _telling(new, since, record, page)[:1])
    if first is last and last.is_lasting:
        yield from _emptied(earlier, page)
    if any(map(str.isalpha, record)) and _would_be_gone(since, page):
        # Any other page would lack it too.
        yield from heading_of(page)
        yield Check(lacks=record)


def _emptied(earlier: Page, page: Page) -> Iterator[Check]:
    """The fields whose draft an action took. The page may show that text from another time, as a chat does."""
    for field in earlier.elements:
        if field.role == "field" and field.value and (now := find(field, page)) and not now.value and _has_words(now):
            yield Check(shows=_one_line(now.name), state="")


def _only_types(hop: Hop) -> bool:
    return isinstance(hop.action, TypeText) and not hop.action.submit


def _echoes(since: Sequence[Hop], new: Sequence[Element], page: Page) -> Iterator[Check]:
    """Where the page shows what was typed or chosen."""
    drafts = [_one_line(e.value) for e in since[0].before.elements if e.role == "field" and len(since) == 1]
    picks = (hop.control for hop in since[1:] if hop.control and (hop.control.role == "radio" or hop is since[-1]))
    chosen = [_one_line(pick.name) for pick in picks if not pick.is_push_button]
    shown = [e for e in new if e.role == "text" or (e.role != "field" and e.node.text)]
    for text in dict.fromkeys(filter(None, (*_typed(since), *drafts, *chosen))):
        whole = re.compile(rf"(?<![a-z0-9]){re.escape(plain(text))}(?![a-z0-9])")
        if same := next((element for element in shown if plain(element.name) == plain(text)), None):
            yield _showing(same, page)
        elif len(text) > 2 and (holder := next((e for e in shown if whole.search(plain(e.name))), None)):
            # Other rows can hold the same choice.
            yield Check(contains=text, row=_showing(holder, page).row if text in chosen else None)


def _telling(new: Sequence[Element], since: Sequence[Hop], record: str, page: Page) -> list[Element]:
    """The new words that an action most likely caused. A row can also be new for having come into view."""
    control, steady = since[0].control, [e for e in new if not _FLEETING.search(e.name + e.value)]
    renamed = [e for e in steady if control and (e.slot, e.row) == (control.slot, control.row) and is_control(e)]
    in_its_row = [e for e in steady if record and e.name != record and record in row_of(e, page)]
    # A stepper's value is on its line, even if that is a time.
    is_stepped = control is not None and len(since) == 1 and find(control, page) is not None
    beside = [e for e in new if control and control.bounds.top <= e.bounds.center[1] < control.bounds.bottom]
    return renamed or in_its_row or beside * is_stepped or [element for element in steady if element.scroller is None]


def _would_be_gone(since: Sequence[Hop], page: Page) -> bool:
    """Whether a record that the page no longer shows is gone, and not only out of view."""
    deletes = any(hop.control and cues().delete.found_in(hop.control.name) for hop in since)
    is_all_in_view = not any(element.node.scrollable for element in page.elements) and not page.keyboard
    return any(hop.is_lasting for hop in since) and (deletes or is_all_in_view)


def _wheel(wheel: Element, page: Page) -> list[Check]:
    """Its first and last values in view fix where it stands."""
    values = [e for e in page.elements if e.role != "list" and _has_words(e) and wheel.bounds.holds(e.bounds)]
    whole = [e for e in values if wheel.bounds.top < e.bounds.top and e.bounds.bottom < wheel.bounds.bottom]
    return [Check(shows=e.name) for e in (*whole[:1], *whole[-1:])] if is_wheel(wheel, page) else []


def _showing(element: Element, page: Page, with_state: bool = False) -> Check:
    """A check for an element, in its row if it is not the row's own name."""
    is_placed = element.row != element.name if element.row else not any(map(str.isalpha, element.name))
    rows = row_of(element, page) if is_placed and not is_whole_row(element, page) else []
    written = {"shows": _one_line(element.name), **({"row": rows[0]} if rows and not _FLEETING.search(rows[0]) else {})}
    if with_state or element.role in ("field", "slider"):
        written["state"] = element.state
    return Check.model_validate(written)


def _has_words(element: Element) -> bool:
    return (
        element.role not in ("list", "image", "progress") and bool(element.name.strip()) and not element.node.password
    )


def _is_fixed(element: Element, page: Page) -> bool:
    moves = element.passing or element.slot in page.motion.slots or "ticks" in element.marks
    return not moves and len(element.name) <= _LONGEST_TEXT


def is_durable(text: str) -> bool:
    """Whether a text is short, and is no time or date."""
    return 0 < len(text.strip()) <= _LONGEST_TEXT and not _FLEETING.search(text)


def _is_steady(text: str) -> bool:
    return any(map(str.isalpha, text)) and not any(map(str.isdigit, text)) and not _FLEETING.search(text)


def _one_line(text: str) -> str:
    return " ".join(text.split())

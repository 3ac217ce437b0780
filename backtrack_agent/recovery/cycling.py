"""Whether more taps on a control come round to where it was, or would only add up."""

import re

from backtrack_agent.recovery.concerns.controls import own_texts
from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.distance import repainted, step_of
from backtrack_agent.recovery.finding import find
from backtrack_agent.recovery.frames import Move
from backtrack_agent.recovery.likeness import gap_between
from backtrack_agent.recovery.receipts import reports_in_place
from backtrack_agent.recovery.signs import controls, is_command, is_named_a_toggle, is_worded, lasting_changes
from backtrack_agent.recovery.words import plain, words
from backtrack_agent.screen.changes import Change
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

# Of the screen's height.
_NEAR = 0.08
_FACTOR = re.compile(r"\d(\.\d+)?\s?[xX×倍]")


def piles_up(move: Move) -> bool:
    """Whether a tap only added entries to a list."""
    changes = lasting_changes(move.diff)
    return bool(changes) and all(c.kind == "appeared" and c.after and c.after.scroller is not None for c in changes)


def is_same_button(old: Element, new: Element, before: Page) -> bool:
    """Whether a button under a new name is the old one in another state, and no neighbour or next step."""
    if not new.node.enabled or not old.bounds.clip(new.bounds).area:
        return False
    if not is_worded(old) and not is_worded(new):
        # An icon's label ends with the row that it belongs to.
        return (old.row, old.label.removeprefix(old.name)) == (new.row, new.label.removeprefix(new.name))
    if find(new, before):
        return False
    is_listed = (cues().additive.begin(old.name) or is_named_a_toggle(old)) and cues().in_force.begin(new.name)
    if cues().take_back.begin(new.name) or (is_listed and not cues().counted.found_in(old.name)):
        return True
    commands = (words().store, words().save, words().confirm)
    return is_named_a_toggle(new) or not any(phrases.begin(e.name) for phrases in commands for e in (old, new))


def comes_round(move: Move, tapped: Element) -> bool:
    """Whether there is a sign that more taps lead back, and do not add up."""
    twins, twins_now = (sum(e.name == tapped.name for e in controls(page)) for page in (move.before, move.after))
    if twins_now < twins and len(controls(move.after)) < len(controls(move.before)) and twins_now:
        # Its row has gone, and a second tap would hit the next row's.
        return False
    if "discloses" in tapped.marks:
        return True
    if is_named_a_toggle(tapped):
        is_fed = (piles_up(move) and tapped.scroller is None) or (_moves_on(move, tapped) and not is_a_mode(tapped))
        return not is_fed or changed_its_look(move, tapped)
    if (
        _is_echoed(move, tapped)
        or reports_in_place(move)
        or (cues().additive.found_in(tapped.name) and find(tapped, move.after))
    ):
        return False
    if changed_its_look(move, tapped):
        return True
    changes, reach = lasting_changes(move.diff), move.before.size[1] * _NEAR
    if len(changes) != 1 or changes[0].kind != "text" or (shown := changes[0].after) is None:
        return False
    is_beside = gap_between(shown.bounds, tapped.bounds) <= reach
    if is_a_mode(tapped):
        return is_beside or plain(tapped.name) in plain(shown.name)
    if not is_beside:
        return False
    # A word after a button names its mode, where one above it is what it acts on. A bare count may be one of likes.
    if (step := step_of(changes[0])) is None:
        follows = shown.bounds.bottom > tapped.bounds.top
        return follows and not any(map(str.isdigit, shown.name)) and _could_name_a_setting(tapped, changes[0])
    if (cells := repainted(move.before, move.after)) and not any(tapped.bounds.clip(cell).area for cell in cells):
        # The picture shows the count go up, and nothing fill.
        return False
    is_an_icon = not is_worded(tapped) or (tapped.name.isdigit() and tapped.scroller is not None)
    # A count beside Share or Cart only ever rises, and so may one beside any other name.
    is_unnamed = not any(map(str.isalpha, "".join(own_texts(tapped))))
    may_be_a_like = is_unnamed or cues().reaction.found_in(tapped.name) is not None
    return abs(step) == 1 and is_an_icon and may_be_a_like and shown.name.isdigit()


def is_a_mode(control: Element) -> bool:
    """Whether a control is named after a setting, or bears a factor such as 2x. "Speed up" is a stepper."""
    if any(one.found_in(control.name) for one, _ in words().opposites) or cues().additive.found_in(control.name):
        return False
    return bool(cues().mode.found_in(control.name) or _FACTOR.fullmatch(control.name))


def _could_name_a_setting(control: Element, change: Change) -> bool:
    """An icon or one word may, and so may words that the value repeats. "Ring the bell" is an order."""
    name = plain(control.name).split()
    is_repeated = change.after is not None and not _words_of(control).isdisjoint(_words_of(change.after))
    is_labelled = change.before and change.after and change.before.name.split()[:1] == change.after.name.split()[:1]
    return not is_command(control) or len(name) == 1 or is_repeated or bool(is_labelled)


def _moves_on(move: Move, tapped: Element) -> bool:
    """Whether other words took the place of those above a control, as the next card of a deck does."""
    texts = [(c.before, c.after) for c in lasting_changes(move.diff) if c.kind == "text" and step_of(c) is None]
    return any(
        old.bounds.bottom <= tapped.bounds.top
        and _words_of(old)
        and _words_of(old).isdisjoint(_words_of(new))
        and not is_named_a_toggle(old)
        and not is_named_a_toggle(new)
        for old, new in texts
        if old and new
    )


def _words_of(element: Element) -> set[str]:
    return set(re.findall(r"[^\W\d]{2,}", plain(element.name)))


def _is_echoed(move: Move, tapped: Element) -> bool:
    """Whether the control's words came up as a new text, as those of a quick reply do in its thread."""
    came = (change.after for change in move.diff.of_kind("appeared") if change.after)
    return any(element.role == "text" and element.name == tapped.name for element in came)


def changed_its_look(move: Move, tapped: Element) -> bool:
    """Whether the control itself changed, by more than a number on it."""
    own = [c for c in lasting_changes(move.diff) if c.before and c.after and tapped.bounds.holds(c.before.bounds)]
    if any(c.kind in ("text", "selection", "toggle") and step_of(c) is None for c in own):
        return True
    if (now := find(tapped, move.after)) is None and not own:
        return any(e.slot == tapped.slot and is_same_button(tapped, e, move.before) for e in controls(move.after))
    if not own and now and now.bounds != tapped.bounds:
        return False
    numbers = [e.bounds for c in own for e in (c.before, c.after) if e and e.bounds != tapped.bounds]
    if own and not numbers:
        return False
    painted = repainted(move.before, move.after)
    cells = [cell for cell in painted if tapped.bounds.clip(cell).area * 2 >= cell.area]
    if not any(map(tapped.bounds.holds, cells)) and sum(not tapped.bounds.clip(c).area for c in painted) > len(cells):
        # Something beside it was painted, and the cells on their border went with that.
        return False
    return any(not any(number.clip(cell).area for number in numbers) for cell in cells)

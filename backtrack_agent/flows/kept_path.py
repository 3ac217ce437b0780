"""The actions of a run that stand, without those that only dealt with that one phone's pop-ups, delays and keyboard."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from backtrack_agent.errors import InputError, PageError
from backtrack_agent.flows.lookup import legible
from backtrack_agent.flows.popups import could_be_popup, is_receipt
from backtrack_agent.recovery.frames import LASTING, Effect, Move
from backtrack_agent.recovery.guard import Guard
from backtrack_agent.recovery.places import BACK, HOME, is_dismissal, same_place
from backtrack_agent.recovery.signs import is_waiting, lasting_changes
from backtrack_agent.runs import events as ev
from backtrack_agent.screen.actions import Action, OpenApp, Tap, TypeText, Wait, point_of, same_action
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import needs_reading, text_at
from backtrack_agent.session.history import state_after

# A shorter wait was for the page, which a replay waits for by looking.
_MEANT_WAIT = 5.0


@dataclass(frozen=True, eq=False)
class Hop:
    before: Page
    action: Action
    after: Page
    """The page that it led to in the end, once that had loaded and any pop-up was closed."""
    control: Element | None
    effect: Effect
    guarded: bool
    """It needs the guard, and the rules alone may not say so on another phone."""
    is_hidden: bool = False
    """A pop-up that the run never closed hides its outcome."""

    @property
    def stays(self) -> bool:
        return same_place(self.before, self.after)

    @property
    def is_silent(self) -> bool:
        return compare(self.before, self.after).same

    @property
    def is_lasting(self) -> bool:
        return self.guarded or self.effect in LASTING


def kept_path(folder: Path, events: Sequence[ev.Event]) -> list[Hop]:
    try:
        state = state_after(folder, [_unsealing(event) for event in ev.before_taking_back(events)])
    except PageError as error:
        raise InputError(str(error)) from error
    hops: list[Hop] = []
    rules = Guard("deny")
    for _, frame in sorted(state.stack.frames.items()):
        move, before = frame.move, legible(frame.move.before)
        # What the rules held and the pages then showed to be harmless, they will hold again by themselves.
        guarded = frame.guarded and (frame.effect in LASTING or not rules.concern(move.before, move.action, frame.here))
        hop = Hop(before, move.action, legible(move.after), _control(move, before), frame.effect, guarded)
        if hops and not same_place(hops[-1].after, before) and not could_be_popup(before):
            # The page came after a splash screen, or a person brought it up. Either way a replay has to see it.
            hops[-1] = replace(hops[-1], after=before)
        if _only_waits(hop) or _closes_a_popup(move, hops):
            if hops and (is_waiting(hops[-1].after) or not same_place(hops[-1].after, hop.after) or hops[-1].is_silent):
                hops[-1] = replace(hops[-1], after=hop.after)
        else:
            hops.append(hop)
    pairs = zip(hops, [*hops[1:], None], strict=False)
    return [replace(hop, is_hidden=_is_hidden(hop, later)) for hop, later in pairs if not _is_needless(hop, later)]


def _is_hidden(hop: Hop, later: Hop | None) -> bool:
    is_left_open = later is None or later.action == HOME or isinstance(later.action, OpenApp)
    return is_left_open and could_be_popup(hop.after) and not hop.stays and not is_receipt(hop.after)


def _unsealing(event: ev.Event) -> ev.Event:
    """What a person did puts earlier actions out of an undo's reach, but they are still part of the path."""
    if isinstance(event, ev.Asked):
        return event.model_copy(update={"reply": None})
    return event.model_copy(update={"changed": False}) if isinstance(event, ev.Resumed) else event


def _control(move: Move, page: Page) -> Element | None:
    """What an action touched: a control, or else the words there."""
    if (control := element_of(move.action, page)) or (point := point_of(move.action)) is None:
        return control
    if not isinstance(move.action, Tap | TypeText) and move.action.kind != "long_press":
        return None
    if needs_reading(move.before) and (lines := text_at(move.before, *point)):
        point = lines[0].bounds.center
    is_on_keys = page.keyboard is not None and page.keyboard.contains(*point)
    words = (e for e in reversed(page.elements_at(*point)) if e.role in ("text", "image") and e.name)
    return None if is_on_keys else next(words, None)


def _only_waits(hop: Hop) -> bool:
    return isinstance(hop.action, Wait) and hop.action.seconds < _MEANT_WAIT


def _closes_a_popup(move: Move, hops: Sequence[Hop]) -> bool:
    if not (could_be_popup(move.before) and is_dismissal(move)) or same_place(move.before, move.after):
        return False
    opener = hops[-1] if hops and same_place(hops[-1].after, move.before) else None
    if opener is None:
        return True
    # A dialog that is all that an action brought about, or is its receipt, is the task's own.
    is_all = not lasting_changes(diff := compare(opener.before, move.after)) and not diff.of_kind("appeared", "scroll")
    is_asked_for = opener.action == BACK or (opener.control is not None and opener.control.role == "button")
    return not (is_all and is_asked_for and not opener.before.keyboard) and not is_receipt(move.before)


def _is_needless(hop: Hop, later: Hop | None) -> bool:
    if isinstance(hop.action, Wait):
        return False
    is_on_field = hop.control is not None and hop.control.role == "field" and hop.stays
    retyped = later.action if later and later.control and hop.control and later.control.key == hop.control.key else None
    if isinstance(hop.action, TypeText):
        return (
            is_on_field
            and isinstance(retyped, TypeText)
            and retyped.clear
            and not hop.action.submit
            and not hop.guarded
        )
    if is_on_field and isinstance(hop.action, Tap) and isinstance(retyped, TypeText):
        return True
    diff = compare(hop.before, hop.after)
    if hop.action == BACK and hop.before.keyboard and diff.same_screen and not lasting_changes(diff):
        return True
    if hop.before.is_home and hop.after.is_home and not hop.guarded and hop.action.kind == "swipe":
        return later is not None
    if not diff.same:
        return False
    was_lost = later is not None and same_action(hop.action, later.action) and not later.is_silent
    # A choice that was already made may not be on the next phone.
    is_choice = hop.control is not None and hop.control.role in ("radio", "tab")
    return was_lost or (hop.effect == "none" and not is_choice and hop.action.kind != "open_app")

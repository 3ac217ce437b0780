"""What is left to do on a form that a route has led to: its fields, and the button that ends it."""

from collections.abc import Sequence

from backtrack_agent.maps.lookup import NAMED, Lookup, ends_a_form
from backtrack_agent.models.situation import Situation
from backtrack_agent.models.spans import keywords, marked_spans
from backtrack_agent.recovery.signs import leads_out
from backtrack_agent.recovery.words import plain, words
from backtrack_agent.screen.actions import Tap, Target, TypeText
from backtrack_agent.screen.candidates import candidates, element_of
from backtrack_agent.screen.page import Page

_MOST_FIELDS = 2


def fields_to_fill(situation: Situation, lookup: Lookup, done: Sequence[str]) -> tuple[list[TypeText], bool]:
    """Typing into the fields that the task names, or else the first ones; and whether the task holds a quotation, a
    number or an address that nothing in `done` accounts for."""
    filled = {_which(action.target) for action in situation.history if isinstance(action, TypeText) and action.target}
    offered = (action for action in candidates(situation.page) if isinstance(action, TypeText))
    fields = {action: action.target for action in offered if action.target and _which(action.target) not in filled}
    explained, known = lookup.explained(done), {word for text in done for word in keywords(plain(text))}
    typings = sorted(fields, key=lambda action: -max(lookup.named(fields[action].label, explained), NAMED - 0.01))
    return typings[:_MOST_FIELDS], any(keywords(plain(span)) - known for span in marked_spans(situation.task))


def closing_button(page: Page, has_changed: bool) -> Tap | None:
    """The tap that agrees to a dialog, or that saves a page on which something may have been changed."""
    taps = (action for action in candidates(page) if isinstance(action, Tap))
    buttons = {tap: element for tap in taps if (element := element_of(tap, page)) and element.role == "button"}
    if not page.is_dialog:
        return next((tap for tap, e in buttons.items() if has_changed and e.name in words().save), None)
    if agreeing := next((tap for tap, e in buttons.items() if e.agrees or ends_a_form(e.name)), None):
        return agreeing
    onward = [tap for tap, e in buttons.items() if not (e.name in words().decline or leads_out(e, page))]
    return onward[0] if len(onward) == 1 < len(buttons) else None


def _which(field: Target) -> object:
    """A field's label can change once it is filled, and the keyboard can move it."""
    return field.resource_id or field.label

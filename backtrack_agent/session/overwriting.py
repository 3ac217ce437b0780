"""Whether an action replaces or removes something that was on the device before the session."""

from backtrack_agent.screen.actions import Action, TypeText, quote
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.session.lasting import net
from backtrack_agent.session.searching import is_search_field
from backtrack_agent.session.state import SessionState


def loss_expected(action: Action, state: SessionState) -> str | None:
    """What an action would overwrite on the present page, as far as that shows before it runs."""
    page, place = state.stack.tracker.page, state.stack.tracker.place
    field = element_of(action, page)
    if not isinstance(action, TypeText) or not action.clear or field is None or is_search_field(field, page, place):
        return None
    edits = (keyed.change for keyed in net(state.ledger()) if (keyed.place, keyed.control) == (place.key, field.key))
    original = next((change.old for change in edits), field.value)
    return _replaced(original) if original and original in field.value and original not in action.text else None


def loss_seen(state: SessionState, depth: int) -> str | None:
    """What the frames from a depth on were seen to overwrite. Saving a form stores all that was typed into it."""
    earlier = [keyed.change for keyed in net(state.ledger(depth))]
    for change in (keyed.change for keyed in net(state.ledger()) if keyed.change not in earlier):
        if change.kind == "deleted":
            return f"it would remove {quote(change.old or '')}"
        if change.role == "field" and change.old and change.old not in (change.new or ""):
            return _replaced(change.old)
    return None


def _replaced(content: str) -> str:
    return f"it would replace {quote(content)}"

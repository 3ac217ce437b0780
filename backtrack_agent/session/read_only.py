"""What a read-only session holds before it runs, and what it undoes afterwards."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from backtrack_agent.recovery.frames import Place
from backtrack_agent.recovery.guard import ApprovalRequest, GuardDecision
from backtrack_agent.recovery.words import words
from backtrack_agent.screen.actions import Action, Swipe, Tap, TypeText, point_of, quote
from backtrack_agent.screen.candidates import controls_at
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.picture_text import text_at
from backtrack_agent.session.lasting import LedgerEntry, net
from backtrack_agent.session.searching import is_a_search

READ_ONLY = "this is read-only"


class ReadOnlyHold(GuardDecision):
    """A refusal that no policy and no person lifts."""

    @classmethod
    def of(cls, request: ApprovalRequest) -> Self:
        return cls(replace(request, concern=as_held(request.concern)), False, "policy")

    @property
    def explanation(self) -> str:
        return self.request.concern


def as_held(concern: str) -> str:
    """A concern with the reason that settles it, which the model is told too."""
    return concern if concern.endswith(READ_ONLY) else f"{concern}, and {READ_ONLY}"


def would_last(action: Action, page: Page, place: Place) -> str | None:
    """Why an action that the guard lets through looks as if it would change something."""
    if isinstance(action, TypeText):
        return None if is_a_search(action, page, place) else "it would type into a field that is not for searching"
    point = point_of(action)
    if point is None or (isinstance(action, Swipe) and action.finger in ("up", "down")):
        return None
    controls = controls_at(page, *point)
    if setting := next(filter(_sets_a_value, controls), None):
        return f"it would change {quote(setting.name)}"
    # A row that begins with such a word is as often content, as "Star Wars" is. Its outcome is checked instead.
    names = [
        e.name for e in controls if e.role == "button" and (e.is_push_button or e.scroller is None or page.is_dialog)
    ]
    names += [line.text for line in text_at(page, *point)[:1]]
    storing = (name for name in names if words().store.begin(name) or words().save.begin(name))
    name = next(storing, None) if isinstance(action, Tap) else None
    return name and f"{quote(name)} would store something"


def _sets_a_value(control: Element) -> bool:
    return control.role in ("switch", "slider") or (control.role == "radio" and not control.checked)


def slipped_through(entries: Iterable[LedgerEntry]) -> str | None:
    """The objection to an action that was seen to change something. One that only may have is listed, and stands."""
    seen = [keyed.change.words for keyed in net(entries) if keyed.change.certain]
    return f"{READ_ONLY}, and it changed something: {'; '.join(seen[:3])}" if seen else None

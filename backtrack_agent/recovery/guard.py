"""The guard: spotting actions that cannot be taken back, and deciding whether they may run."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from math import dist
from typing import Literal

from backtrack_agent.recovery.concerns import pictures
from backtrack_agent.recovery.concerns.composing import concern_beside_field, concern_of_enter, is_enter_key
from backtrack_agent.recovery.concerns.confirmations import concern_of_code, concern_of_confirmation
from backtrack_agent.recovery.concerns.controls import concern_of_control, is_wordless
from backtrack_agent.recovery.concerns.swipes import concern_of_swipe
from backtrack_agent.recovery.concerns.vocabulary import Vocabulary
from backtrack_agent.recovery.frames import Place
from backtrack_agent.screen.actions import Action, Key, Swipe, TypeText, describe, point_of, quote, target_of
from backtrack_agent.screen.candidates import controls_at, element_of
from backtrack_agent.screen.compare import opaque_areas
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

Policy = Literal["ask", "deny", "allow"]
FLAGGED_BY_MODEL = "the model thinks that it cannot be taken back"
# A swipe shorter than this share of the screen can land as a tap.
_TAP_SHARE = 0.04


@dataclass(frozen=True)
class ApprovalRequest:
    action: Action
    page: Page
    concern: str
    undoing: bool = False
    """The action is part of an undo, not of the task."""

    def __str__(self) -> str:
        return f"{describe(self.action)}{', to undo a mistake' if self.undoing else ''}: {self.concern}"


Approver = Callable[[ApprovalRequest], bool]


class NobodyToAsk(Exception):
    """An approver raises this if the question reached no person."""


@dataclass(frozen=True)
class GuardDecision:
    """Whether an action that may be irreversible can run, who said so, and why it was in question."""

    request: ApprovalRequest
    approved: bool
    by: Literal["policy", "person", "nobody"]
    """`nobody` means that the policy is `ask` and there was nobody to ask."""

    @property
    def explanation(self) -> str:
        verdicts = {
            "policy": f"the policy for irreversible actions is to {'allow' if self.approved else 'deny'} them",
            "person": f"the person who was asked {'allowed' if self.approved else 'refused'} it",
            "nobody": "nobody could be asked",
        }
        return f"{self.request.concern}, and {verdicts[self.by]}"


def put_to(approver: Approver | None, request: ApprovalRequest) -> GuardDecision:
    if approver is not None:
        with suppress(NobodyToAsk):
            return GuardDecision(request, bool(approver(request)), "person")
    return GuardDecision(request, False, "nobody")


class Guard:
    """Spots irreversible actions and applies the policy. Text on a page can add a concern, never lift one."""

    def __init__(
        self,
        policy: Policy,
        approver: Approver | None = None,
        extra_words: Iterable[str] = (),
        on_decision: Callable[[GuardDecision], None] | None = None,
    ) -> None:
        self._policy = policy
        self._approver = approver
        self._known = Vocabulary(extra_words)
        self._on_decision = on_decision
        self.also: Callable[[Page, Action], str | None] = lambda page, action: None
        """A further source of concerns, such as a map."""

    def concern(self, page: Page, action: Action, place: Place | None = None) -> str | None:
        """Why an action is taken for irreversible."""
        return self._by_rule(page, action, place) or self.also(page, action)

    def _by_rule(self, page: Page, action: Action, place: Place | None) -> str | None:
        """The rules go by what an action would hit, not by what it claims to."""
        if (action == Key("enter") or isinstance(action, TypeText)) and (found := self._of_keys(page, action)):
            return found
        if (point := point_of(action)) is None:
            return None
        if page.keyboard and page.keyboard.contains(*point) and target_of(action) is None:
            return self._of_keys(page, Key("enter")) if is_enter_key(point, page.keyboard) else concern_of_code(page)
        if isinstance(action, Swipe) and dist(point, (action.x2, action.y2)) > min(page.size) * _TAP_SHARE:
            return self._of_swipe(page, action, place)
        return self._of_touch(page, *point, place)

    def decide(self, request: ApprovalRequest) -> GuardDecision:
        if self._policy != "ask":
            decision = GuardDecision(request, self._policy == "allow", "policy")
        else:
            decision = put_to(self._approver, request)
        if self._on_decision:
            self._on_decision(decision)
        return decision

    def _of_keys(self, page: Page, action: Action) -> str | None:
        if isinstance(action, TypeText) and not action.submit:
            return concern_of_code(page)
        field = element_of(action, page) if isinstance(action, TypeText) else page.focused_field
        if field is None and opaque_areas(page):
            return "Enter may send what was typed, and the guard cannot read where that was"
        return concern_of_enter(page, field, self._known)

    def _of_swipe(self, page: Page, swipe: Swipe, place: Place | None) -> str | None:
        if found := concern_of_swipe(swipe, page, self._known):
            return found
        if pictures.is_only_pictured(page, swipe.x1, swipe.y1):
            return pictures.concern_of_pictured_swipe(swipe, page, self._known)
        under = _under(page, swipe.x1, swipe.y1)
        if not under or swipe.finger in ("up", "down"):
            return None
        if under[0].scroller is not None and element_of(swipe, page) is None:
            return f"swiping {quote(under[0].name)} aside may delete it"
        return self._of_touch(page, swipe.x1, swipe.y1, place)

    def _of_touch(self, page: Page, x: int, y: int, place: Place | None) -> str | None:
        under = _under(page, x, y)
        for element in under:
            if found := (
                concern_of_control(element, page, self._known)
                or concern_of_confirmation(element, page, place, self._known)
                or concern_beside_field(element, page)
            ):
                return found
        if all(map(is_wordless, under)) and pictures.is_only_pictured(page, x, y):
            return pictures.concern_of_pictured_tap(page, x, y, place, self._known)
        return None


def _under(page: Page, x: int, y: int) -> list[Element]:
    """Every control at a point, since a tree can be wrong about which is on top.

    With none, the words there, since a view can hide that it takes taps.
    """
    texts = (e for e in reversed(page.elements) if e.role == "text" and e.bounds.contains(x, y))
    return controls_at(page, x, y) or list(texts)[:1]

"""The guard: spotting actions that cannot be taken back, and deciding whether they may run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import dist
from typing import Literal

from backtrack_agent.recovery.frames import Place
from backtrack_agent.recovery.words import Phrases, plain, words
from backtrack_agent.screen.actions import Action, Key, Swipe, TypeText, describe, point_of, quote, target_of
from backtrack_agent.screen.candidates import controls_at, element_of
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node

Policy = Literal["ask", "deny", "allow"]
FLAGGED_BY_MODEL = "the model thinks that it cannot be taken back"
# A list row with more words than this is content, such as a message that mentions paying, unless a verb leads it.
_COMMAND_WORDS = 5
_BARE_LENGTH = 12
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
        self._phrases = (words().irreversible, Phrases(extra_words))
        self._on_decision = on_decision

    def concern(self, page: Page, action: Action, place: Place | None = None) -> str | None:
        """Why the rules take an action for irreversible. They go by what it would hit, not by what it claims to."""
        if action == Key("enter") or (isinstance(action, TypeText) and action.submit):
            field = element_of(action, page) if isinstance(action, TypeText) else page.focused_field
            if found := self._of_enter(page, field):
                return found
        if (point := point_of(action)) is None:
            return None
        if page.keyboard and page.keyboard.contains(*point) and target_of(action) is None:
            return self._of_enter(page, page.focused_field) if _is_enter_key(point, page.keyboard) else None
        under = _under(page, *point)
        if not under:
            return None
        if isinstance(action, Swipe) and dist(point, (action.x2, action.y2)) > min(page.size) * _TAP_SHARE:
            if action.finger in ("up", "down"):
                return None
            if under[0].scroller is not None and element_of(action, page) is None:
                return f"swiping {quote(under[0].name)} aside may delete it"
        concerns = (self._of_control(element) or self._of_confirmation(element, page, place) for element in under)
        return next(filter(None, concerns), None)

    def decide(self, request: ApprovalRequest) -> GuardDecision:
        if self._policy != "ask":
            decision = GuardDecision(request, self._policy == "allow", "policy")
        elif self._approver is None:
            decision = GuardDecision(request, False, "nobody")
        else:
            decision = GuardDecision(request, bool(self._approver(request)), "person")
        if self._on_decision:
            self._on_decision(decision)
        return decision

    def _of_enter(self, page: Page, field: Element | None) -> str | None:
        if field and words().search.found_in(f"{field.name} {field.id_words}"):
            return None
        buttons = (e for e in page.elements if e.role == "button" and (e.scroller is None or not e.node.children))
        if button := next((e for e in buttons if self._word_in(e.name)), None):
            return f"the keyboard may do what {quote(button.name)} does"
        # A Send button often appears only once there is text.
        return f"Enter may send what {quote(field.label)} holds" if field else None

    def _of_control(self, element: Element) -> str | None:
        # A web page's tabs are guessed from their colours, so a row of buttons with Pay in it can pass for tabs.
        if element.role == "field" or (element.role == "tab" and not element.is_push_button):
            return None
        node, is_row = element.node, element.scroller is not None and bool(element.node.children)
        is_long = len(plain(element.name).split()) > _COMMAND_WORDS
        if is_row and is_long and not any(phrases.begin(element.name) for phrases in self._phrases):
            return None
        # Of a row, the later texts count only if they are a bare command; they are often a message's first words.
        parts = [part.text for part in node.walk() if not part.clickable and not (is_row and not self._is_bare(part))]
        for name in (element.name, node.description, element.id_words, *parts):
            if name not in words().dismiss and (word := self._word_in(name)):
                return f"{quote(element.label)} may be irreversible ({word})"
        return None

    def _is_bare(self, part: Node) -> bool:
        text = plain(part.text)
        return len(text.split()) <= 2 and len(text) <= _BARE_LENGTH

    def _of_confirmation(self, element: Element, page: Page, place: Place | None) -> str | None:
        agrees = words().confirm.begin(element.name) or element.agrees
        if not agrees or element.name in words().dismiss or element.name in words().decline:
            return None
        asked = page.question if page.is_dialog else page.title
        if word := self._word_in(asked) or words().warning.found_in(asked):
            return f"{quote(element.name)} confirms something that may be irreversible ({word})"
        if place and place.via and place.replayable and page.is_dialog:
            opener = place.via.element
            if opener and self._of_control(opener):
                return f"{quote(element.name)} confirms {quote(opener.name)}"
        return None

    def _word_in(self, text: str) -> str | None:
        built_in, users = self._phrases
        return users.found_in(text) or built_in.found_in(words().reversible.removed_from(text))


def _under(page: Page, x: int, y: int) -> list[Element]:
    """Every control at a point, since a tree can be wrong about which is on top.

    With none, the words there, since a view can hide that it takes taps.
    """
    texts = (e for e in reversed(page.elements) if e.role == "text" and e.bounds.contains(x, y))
    return controls_at(page, x, y) or list(texts)[:1]


def _is_enter_key(point: tuple[int, int], keyboard: Rect) -> bool:
    x, y = keyboard.at(0.7, 0.5)
    return point[0] >= x and point[1] >= y

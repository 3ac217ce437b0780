"""The guard: spotting actions that cannot be taken back, and deciding whether they may run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from backtrack_agent.errors import BacktrackError
from backtrack_agent.recovery.words import Phrases, plain, question, words
from backtrack_agent.screen.actions import Action, Key, LongPress, Swipe, Tap, TypeText, describe, point_of, quote
from backtrack_agent.screen.candidates import control_at
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page

Policy = Literal["ask", "deny", "allow"]
# A list row with more words than this is content, such as a message that mentions paying, unless a verb leads it.
_COMMAND_WORDS = 3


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


class NobodyToAsk(BacktrackError):
    """The policy is `ask` and there is no approver."""


class Guard:
    """Words on the screen can only add to its concerns: nothing that a page says lifts one."""

    def __init__(
        self,
        policy: Policy,
        approver: Approver | None = None,
        extra_words: Iterable[str] = (),
        on_decision: Callable[[ApprovalRequest, bool], None] | None = None,
    ) -> None:
        self._policy = policy
        self._approver = approver
        self._phrases = (words().irreversible, Phrases(extra_words))
        self._on_decision = on_decision

    def concern(self, page: Page, action: Action) -> str | None:
        """Why the rules take an action for irreversible. They go by what it would hit, not by what it claims to."""
        point = point_of(action)
        element = control_at(page, *point) if point else None
        if element and isinstance(action, Tap | LongPress | TypeText) and (found := self._of_control(element, page)):
            return found
        if element and isinstance(action, Swipe) and action.finger in ("left", "right"):
            # Slide to pay.
            return self._of_control(element, page)
        submits = action == Key("enter") or (isinstance(action, TypeText) and action.submit)
        if submits or (element is None and point and page.keyboard and page.keyboard.contains(*point)):
            buttons = (e for e in page.elements if e.role == "button" and (e.scroller is None or not e.node.children))
            if button := next((e for e in buttons if self._word_in(e.name)), None):
                return f"the keyboard may do what {quote(button.name)} does"
        return None

    def approves(self, request: ApprovalRequest) -> bool:
        approved = self._policy == "allow"
        if self._policy == "ask" and self._approver is not None:
            approved = bool(self._approver(request))
        if self._on_decision:
            self._on_decision(request, approved)
        if self._policy == "ask" and self._approver is None:
            raise NobodyToAsk(f"{request}. Nobody could be asked; choose --irreversible allow or deny.")
        return approved

    def _of_control(self, element: Element, page: Page) -> str | None:
        if element.role in ("field", "tab"):
            return None
        is_content = element.scroller is not None and bool(element.node.children)
        is_long = len(plain(element.name).split()) > _COMMAND_WORDS
        if is_content and is_long and not any(phrases.begin(element.name) for phrases in self._phrases):
            return None
        node = element.node
        names = (element.name, node.description, node.resource_id.rpartition("/")[2])
        is_way_out = element.name in words().dismiss or element.name in words().decline
        for name in names if not is_way_out else names[1:]:
            if name not in words().dismiss and (word := self._word_in(name)):
                return f"{quote(element.name)} may be irreversible ({word})"
        agrees = words().confirm.begin(element.name) or node.resource_id == "android:id/button1"
        if agrees and not is_way_out and page.is_dialog and (word := self._word_in(question(page))):
            return f"{quote(element.name)} confirms something that may be irreversible ({word})"
        return None

    def _word_in(self, text: str) -> str | None:
        built_in, users = self._phrases
        return users.found_in(text) or built_in.found_in(words().reversible.removed_from(text))

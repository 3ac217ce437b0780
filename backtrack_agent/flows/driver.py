"""A replay's hold on the device: sending actions, and looking for things past pop-ups, along lists and over time."""

from collections.abc import Callable
from typing import TypeVar

from backtrack_agent.flows.lookup import legible
from backtrack_agent.flows.popups import could_be_popup, tells_of_failure, way_past
from backtrack_agent.recovery.finding import scroll_to
from backtrack_agent.recovery.places import BACK, same_place
from backtrack_agent.recovery.signs import is_waiting, is_wheel, lasting_changes
from backtrack_agent.screen.actions import DeviceAction, Swipe, TypeText, describe, quote
from backtrack_agent.screen.candidates import element_of
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.elements import Element
from backtrack_agent.screen.page import Page
from backtrack_agent.session.results import ActionOutcome
from backtrack_agent.session.sender import PAGE_MOVED
from backtrack_agent.session.session import Session

T = TypeVar("T")
_MOST_POPUPS = 8
# The least time that a watch of the page takes.
_WATCH_SECONDS = 1.2


class Misfit(Exception):
    """A step does not fit the device. The message says why."""


class Missing(Misfit):
    """A step's control is not there, so nothing was sent for it."""


class Moved(Misfit):
    """The page changed before an action was sent, so it was not."""


class Held(Misfit):
    """The guard did not let an action through."""


class Driver:
    def __init__(self, session: Session, patience: float) -> None:
        self.session, self.patience = session, patience
        self.notes: list[str] = []
        """The pop-ups that were closed."""
        self.since_action: list[Page] = []
        """The pages since the last step's action. A passing message may be gone before its check's turn comes."""
        self._own_dialog: Page | None = None
        self._typed: list[tuple[Element, Page]] = []
        """The fields that were typed into, each with its page, for as long as that has not been left."""

    @property
    def page(self) -> Page:
        return legible(self.session.page)

    def send(self, action: DeviceAction, concern: str | None = None) -> ActionOutcome:
        """Run a step's action. Raises `Misfit` if it did not run."""
        before = self.page
        self._typed = [(field, then) for field, then in self._typed if before.is_dialog or same_place(then, before)]
        if isinstance(action, TypeText) and (field := element_of(action, before)):
            self._typed.append((field, before))
        outcome = self.session.act(action, concern=concern)
        if outcome.guard and not outcome.guard.approved:
            raise Held(f"{describe(action)} was held: {outcome.reason}")
        if not outcome.ran:
            raise (Moved if outcome.reason == PAGE_MOVED else Misfit)(f"it did not run: {outcome.reason}")
        self.since_action = [self.page]
        return outcome

    def is_draft(self, element: Element) -> bool:
        """Whether an element is a field that holds what the flow typed, whether or not the app has accepted that."""
        return any(field.key == element.key and same_place(then, self.page) for field, then in self._typed)

    def claim_dialog(self) -> None:
        """Note that the dialog in front, if there is one, is the flow's own and no pop-up."""
        self._own_dialog = self.page if self.page.is_dialog else None

    @property
    def is_interrupted(self) -> bool:
        """Whether a dialog is in front that no step or check has shown to be the flow's."""
        return self.page.is_dialog and not (self._own_dialog and same_place(self._own_dialog, self.page))

    def get_past_popups(self, unless: Callable[[Page], object] = lambda page: None) -> bool:
        """Close pop-ups without agreeing to anything, and say whether one went."""
        closed = stayed = 0
        while self.is_interrupted and could_be_popup(self.page) and not unless(self.page):
            popup, action = self.page, way_past(self.page)
            if closed == _MOST_POPUPS or stayed == 2 or not self.session.act(action).ran:
                break
            if same_place(popup, self.page):
                # The tap may have been lost, or the same pop-up have come again.
                stayed += 1
                continue
            self.notes.append(f"closed the dialog {quote(popup.title or popup.question)} with {describe(action)}")
            self.since_action.append(self.page)
            closed += 1
        return closed > 0

    def find(self, pick: Callable[[Page], T | None], scrolls: bool = True, waits: bool = True) -> T | None:
        """What `pick` finds: on the page, behind a pop-up or the keyboard, along the list, or after some time.

        A page that says that it is loading is waited for even without `waits`.
        """
        waited, searched = 0.0, None
        while True:
            self.get_past_popups(unless=pick)
            if found := pick(self.page):
                return found
            self.stop_at_failure()
            is_loading = is_waiting(self.page)
            if scrolls and not is_loading and (searched is None or lasting_changes(compare(searched, self.page))):
                if found := self._search(pick):
                    return found
                searched = self.page
            if waited >= self.patience or not (waits or is_loading):
                return None
            self.watch()
            waited += _WATCH_SECONDS

    def watch(self) -> None:
        self.session.stack.tracker.watch()
        self.since_action.append(self.page)

    def stop_at_failure(self) -> None:
        """Raise `Misfit` if a dialog that the flow does not expect says that something went wrong."""
        if self.page.crashed:
            raise Misfit("the app crashed")
        if self.is_interrupted and tells_of_failure(self.page.question):
            raise Misfit(f"the app says {quote(self.page.question)}")

    def _search(self, pick: Callable[[Page], T | None]) -> T | None:
        if self.page.keyboard and self.session.act(BACK).ran:
            self.get_past_popups()
        return scroll_to(self.page, pick, self._scroll)

    def _scroll(self, swipe: Swipe) -> Page | None:
        scroller = element_of(swipe, self.page)
        # Dragging a picker's wheel would change its value.
        if (scroller and is_wheel(scroller, self.page)) or not self.session.act(swipe).ran:
            return None
        self.get_past_popups()
        return self.page

"""Keeping track of where the device is, from pages alone. Android shows nobody its back stack."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from backtrack_agent.recovery.frames import Move, Place
from backtrack_agent.recovery.signs import is_waiting
from backtrack_agent.recovery.words import only_informs, words
from backtrack_agent.screen.actions import Key, OpenApp, Tap
from backtrack_agent.screen.changes import Diff
from backtrack_agent.screen.compare import compare
from backtrack_agent.screen.page import Page

BACK, HOME = Key("back"), Key("home")
_DEEPEST = 24


@dataclass(frozen=True)
class Position:
    place: Place
    parked: Mapping[str, tuple[Place, Page]] = field(default_factory=dict)
    """Where each app in the background was left."""

    @classmethod
    def start(cls, page: Page) -> "Position":
        return cls(Place((page.package,), page))

    def after(self, move: Move) -> "Position":
        """Where a move leads."""
        here, page = self.place, move.after
        if same_place(move.before, page, move.diff):
            return self
        if _switches_app(move):
            parked = {**self.parked, here.app: (here, move.before)}
            return Position(_resumed(parked, page), parked)
        if here.parent and here.via and (earlier := _among(here.parent, here.via.before, page)):
            return replace(self, place=earlier)
        if renamed := _renamed_by(move, here):
            return replace(self, place=renamed)
        has_loaded = here.via is not None and is_waiting(move.before) and not is_dismissal(move)
        if has_loaded or (move.before.is_dialog and is_dismissal(move)):
            # A pop-up or a spinner hid the page that the move before it led to.
            if here.parent and here.via:
                return replace(self, place=replace(here, entry=page, via=replace(here.via, after=page), edits=()))
            return replace(self, place=_resumed(self.parked, page))
        if len(here.key) >= _DEEPEST:
            return replace(self, place=Place((page.package,), page))
        hop = (move.action.kind, move.element.key) if move.element else move.action
        return replace(self, place=Place((*here.key, hop), page, here, move))


def _switches_app(move: Move) -> bool:
    """False when one app opens another, such as a file picker, since Back then returns to the first."""
    by_launcher = move.before.is_home or move.after.is_home or move.action == HOME
    return move.before.package != move.after.package and (by_launcher or isinstance(move.action, OpenApp))


def _resumed(parked: Mapping[str, tuple[Place, Page]], page: Page) -> Place:
    left = parked.get(page.package)
    return (left and _among(*left, page)) or Place((page.package,), page)


def _among(place: Place, view: Page, page: Page) -> Place | None:
    """The nearest of a place and those before it that `page` shows. `view` is how the place last looked."""
    while not same_place(view, page):
        if place.parent is None or place.via is None:
            return None
        view, place = place.via.before, place.parent
    return place


def _renamed_by(move: Move, here: Place) -> Place | None:
    """The earlier place that a form returns to under the name just typed into it."""
    page = move.after
    if page.is_dialog or not any(e.role == "field" and e.value and e.value in page.title for e in move.before.elements):
        return None
    slots = {element.slot for element in page.elements}
    for place in reversed(here.route):
        if place.parent and place.via and not place.via.before.is_dialog:
            view = place.via.before
            earlier = {element.slot for element in view.elements}
            alike = view.activity == page.activity and len(slots & earlier) >= 0.7 * len(slots | earlier)
            return place.parent if alike else None
    return None


def same_place(first: Page, second: Page, diff: Diff | None = None) -> bool:
    """Whether two pages are one screen, or two tabs of one screen."""
    if first.package != second.package or first.is_dialog != second.is_dialog:
        return False
    if (diff or compare(first, second)).same_screen:
        return True
    tabs = [[(e.name, e.state) for e in page.elements if e.role == "tab"] for page in (first, second)]
    return tabs[0] != tabs[1] and [name for name, _ in tabs[0]] == [name for name, _ in tabs[1]]


def is_dismissal(move: Move) -> bool:
    """Whether a move is Back, or a button that does the same."""
    if isinstance(move.action, Tap) and move.element is not None:
        name = move.element.name
        return name in words().dismiss or (name in words().acknowledge and only_informs(move.before))
    return move.action == BACK

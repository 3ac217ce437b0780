"""Flattening a view tree into the things that a person sees and uses."""

from collections import Counter
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from backtrack_agent.screen import labels
from backtrack_agent.screen.actions import Role, Target
from backtrack_agent.screen.adapters import platform_of
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.inference import with_inferences
from backtrack_agent.screen.labels import Siblings, Surroundings
from backtrack_agent.screen.platform import INHERITED, Marks, Platform
from backtrack_agent.screen.stacking import Position
from backtrack_agent.screen.tree import Node

# Shares of the screen. A view that takes taps and is larger than this only keeps them from what lies behind it.
_BACKDROP_SHARE = 0.8
# An app can call the layout that holds all of its content a snackbar's container.
_MOST_PASSING_SHARE = 0.35


class Element(NamedTuple):
    """A control, a text, a picture or a list."""

    role: Role
    label: str
    """What a person would call it. A row takes its children's text."""
    name: str
    """The part of the label that stays when the element's state changes."""
    value: str
    """A field's content, with no placeholder; a slider's position."""
    checked: bool | None
    bounds: Rect
    """The visible part."""
    tappable: bool
    node: Node
    key: tuple[str, str, str, str, int]
    """Finds the same element on another page, wherever it has scrolled to."""
    slot: str
    """Its place in the layout, whatever it shows."""
    row: str
    """The name of the list row that holds it."""
    row_bounds: Rect
    """That row's bounds; outside a list, the element's own."""
    owner: int | None
    """Index of the control that it is part of."""
    scroller: int | None
    """Index of the list that it scrolls with."""
    marks: Marks = frozenset()
    """What its platform knows about it besides its role."""
    position: Position = ()
    """Where it is in the tree, which tells what it is drawn over."""

    @property
    def passing(self) -> bool:
        """Whether it is part of a message that goes by itself, such as a snackbar or a toast."""
        return "passing" in self.marks

    @property
    def agrees(self) -> bool:
        """Whether the platform marks it as a dialog's positive button, whatever its label says."""
        return "agrees" in self.marks

    @property
    def is_push_button(self) -> bool:
        """Whether it is a real button, not a tappable row or text."""
        return "push_button" in self.marks

    @property
    def id_words(self) -> str:
        """The readable words of its id, in lower case: "delete all" for `app:id/btnDeleteAll`."""
        return labels.id_words(self.node)

    @property
    def state(self) -> str:
        if self.role == "switch":
            return "on" if self.checked else "off"
        if self.role in ("field", "slider"):
            return self.value
        return "selected" if self.checked or self.node.selected else ""

    @property
    def target(self) -> Target:
        return Target(self.label, self.role, self.bounds, labels.shorten(self.state), self.node.resource_id)


# While a page settles, most looks differ from the one before only in the status bar.
@lru_cache(maxsize=128)
def find_elements(windows: tuple[Node, ...], screen: Rect, with_covered: bool = False) -> tuple[Element, ...]:
    """The elements of a page's windows, which come from back to front."""
    platform = platform_of(windows[0] if windows else None)
    finder = _Finder(platform, screen)
    for at, window in enumerate(windows):
        if not with_covered:
            window = platform.without_covered(window)
            finder.windows_above = [other.bounds for other in windows[at + 1 :] if _is_pop_up(other, window)]
        scope = _Scope(screen if screen.area else window.bounds)
        finder.visit(window, None, Surroundings(Siblings((window,)), 0, ""), window.package, ((at, at + 1),), scope)
    return with_inferences(finder.found, screen)


def _is_pop_up(window: Node, over: Node) -> bool:
    """Whether a window hides what lies under it. One as large as the other may be a clear overlay."""
    return window.bounds.area < over.bounds.area * 0.75 and any(node.text for node in window.walk())


class _Scope(NamedTuple):
    """What a view takes over from those around it. The fields are `Element`'s."""

    clip: Rect
    row: str = ""
    row_bounds: Rect | None = None
    owner: int | None = None
    scroller: int | None = None
    marks: Marks = frozenset()


class _Finder:
    """Walks the windows and collects their elements in `found`."""

    def __init__(self, platform: Platform, screen: Rect) -> None:
        self.found: list[Element] = []
        self.windows_above: list[Rect] = []
        self._platform, self._screen = platform, screen
        self._seen: Counter[tuple[str, str, str, str]] = Counter()

    def visit(
        self, node: Node, parent: Node | None, around: Surroundings, slot: str, position: Position, scope: _Scope
    ) -> None:
        clip, row, row_bounds, owner, scroller, inherited = scope
        bounds = node.bounds.clip(clip)
        marks = self._platform.marks(node)
        if "passing" in marks and bounds.area > self._screen.area * _MOST_PASSING_SHARE:
            marks -= {"passing"}
        is_shown = bounds.right > bounds.left and bounds.bottom > bounds.top
        if is_shown and not any(window.holds(bounds) for window in self.windows_above):
            role = self._platform.role(node, parent, inherited, owner is not None)
            if role and not (role == "button" and self._is_backdrop(node, bounds)):
                tappable = self._platform.takes_taps(node, parent)
                self._add(node, role, tappable, bounds, marks | inherited, around, slot, position, scope)
                if role == "list":
                    clip, owner, scroller = bounds, None, len(self.found) - 1
                elif tappable:
                    owner = len(self.found) - 1
        if not node.children:
            return
        inner = _Scope(clip, row, row_bounds, owner, scroller, inherited | (marks & INHERITED))
        holds_rows = node.scrollable or "list" in marks or (scroller is not None and row_bounds is None)
        outer = (around.outer or around) if len(node.children) == 1 else None
        siblings = Siblings(node.children)
        counts: dict[str, int] = {}
        for at, child in enumerate(node.children):
            kind = child.resource_id.rpartition("/")[2] or child.class_name.rpartition(".")[2]
            counts[kind] = counts.get(kind, -1) + 1
            if holds_rows:
                # A scroll view's single child is the column of rows, not a row.
                is_row = len(node.children) > 1 or child.clickable or not child.children
                row, row_bounds = (labels.first_text(child), child.bounds) if is_row else ("", None)
                inner = _Scope(clip, row, row_bounds, owner, scroller, inner.marks)
            beside = Surroundings(
                siblings, at, row if owner is None else labels.context_of(self.found[owner].name), outer
            )
            self.visit(
                child, node, beside, f"{slot}/{kind}{counts[kind]}", (*position, (at, child.drawing_order)), inner
            )

    def _is_backdrop(self, node: Node, bounds: Rect) -> bool:
        """Whether a tappable view is the ground of a whole page. As a control it would own every word on it."""
        if bounds.area < self._screen.area * _BACKDROP_SHARE or node.text or node.long_clickable:
            return False
        controls = (part for part in node.walk() if part is not node and (part.clickable or part.editable))
        return len(list(islice(controls, 3))) == 3

    def _add(
        self, node: Node, role: Role, tappable: bool, bounds: Rect, marks: Marks,
        around: Surroundings, slot: str, position: Position, scope: _Scope,
    ) -> None:  # fmt: skip
        checked = node.checked if node.checkable else None
        if role == "button" and (toggle := labels.inner_toggle(node)):
            role, checked = self._platform.role(toggle, None, scope.marks, True) or role, toggle.checked
        name, label = labels.name_and_label(node, role, around)
        # Whether a field shows its name depends on whether it is empty, so only its id and hint can identify it.
        identity = (node.class_name, node.resource_id, *((node.hint, "") if role == "field" else (name, scope.row)))
        key = (*identity, self._seen[identity])
        self._seen[identity] += 1
        value = node.text if role in ("field", "slider", "progress") and node.text != node.hint else ""
        self.found.append(
            Element(
                role, label, name, value, checked, bounds, tappable, node, key,
                slot, scope.row, scope.row_bounds or bounds, scope.owner, scope.scroller, marks, position,
            )
        )  # fmt: skip

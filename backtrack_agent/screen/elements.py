"""Flattening a view tree into the things that a person sees and uses."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from backtrack_agent.screen import labels
from backtrack_agent.screen.actions import Role, Target
from backtrack_agent.screen.adapters import platform_of
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.platform import INHERITED, Marks, Platform
from backtrack_agent.screen.tree import Node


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
def find_elements(windows: tuple[Node, ...], screen: Rect) -> tuple[Element, ...]:
    platform = platform_of(windows[0] if windows else None)
    finder = _Finder(platform)
    for window in map(platform.without_covered, windows):
        finder.visit(window, None, _Place(window.package, screen if screen.area else window.bounds))
    return tuple(finder.found)


class _Place(NamedTuple):
    slot: str
    clip: Rect
    row: str = ""
    row_bounds: Rect | None = None
    owner: int | None = None
    scroller: int | None = None
    around: Marks = frozenset()


class _Finder:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self.found: list[Element] = []
        self._seen: Counter[tuple[str, str, str, str]] = Counter()

    def visit(self, node: Node, parent: Node | None, place: _Place) -> None:
        bounds = node.bounds.clip(place.clip)
        marks = self._platform.marks(node)
        is_list = node.scrollable or "list" in marks
        slot, clip, row, row_bounds, owner, scroller, around = place
        if bounds.right > bounds.left and bounds.bottom > bounds.top:
            tappable = self._platform.takes_taps(node, parent)
            if role := self._platform.role(node, parent, around, owner is not None):
                self._add(node, parent, role, tappable, bounds, place)
                if role == "list":
                    clip, owner, scroller = bounds, None, len(self.found) - 1
                elif tappable:
                    owner = len(self.found) - 1
        if not node.children:
            return
        around |= marks & INHERITED
        holds_rows = is_list or (scroller is not None and row_bounds is None)
        places: dict[str, int] = {}
        for child in node.children:
            kind = child.resource_id.rpartition("/")[2] or child.class_name.rpartition(".")[2]
            places[kind] = places.get(kind, -1) + 1
            if holds_rows:
                # A scroll view's single child is the column of rows, not a row.
                is_row = len(node.children) > 1 or child.clickable or not child.children
                row, row_bounds = (labels.first_text(child), child.bounds) if is_row else ("", None)
            inner = _Place(f"{slot}/{kind}{places[kind]}", clip, row, row_bounds, owner, scroller, around)
            self.visit(child, node, inner)

    def _add(self, node: Node, parent: Node | None, role: Role, tappable: bool, bounds: Rect, place: _Place) -> None:
        checked = node.checked if node.checkable else None
        if role == "button" and (toggle := labels.inner_toggle(node)):
            role, checked = self._platform.role(toggle, None, place.around, True) or role, toggle.checked
        owner = None if place.owner is None else self.found[place.owner]
        name, label = labels.name_and_label(node, parent, role, owner.name if owner else place.row)
        # Whether a field shows its name depends on whether it is empty, so only its id and hint can identify it.
        identity = (node.class_name, node.resource_id, *((node.hint, "") if role == "field" else (name, place.row)))
        key = (*identity, self._seen[identity])
        self._seen[identity] += 1
        value = node.text if role in ("field", "slider", "progress") and node.text != node.hint else ""
        self.found.append(
            Element(
                role, label, name, value, checked, bounds, tappable, node, key,
                place.slot, place.row, place.row_bounds or bounds, place.owner, place.scroller,
                self._platform.marks(node) | place.around,
            )
        )  # fmt: skip

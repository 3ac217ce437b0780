"""What the code that reads pages asks of a platform. `adapters.py` picks the one that a tree belongs to."""

from dataclasses import dataclass
from typing import Literal, Protocol

from backtrack_agent.screen.actions import Role
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import Node

Mark = Literal[
    "list",  # holds rows, even while there are too few to scroll
    "sideways",  # a list that scrolls left and right, whatever the layout of its rows suggests
    "tab_bar",  # holds tabs
    "passing",  # a message that goes by itself, such as a snackbar or a toast
    "crash",  # part of the notice that an app has stopped or is not responding
    "agrees",  # a dialog's positive button
    "push_button",  # a real button, not a tappable row or text
    "discloses",  # opens and closes a section of its own page
    "prose",  # a text, even where it takes taps
    "icon",  # a picture
    "floating",  # a floating action button
    "says_state",  # a switch that puts On or Off in its own text
    "canvas",  # draws things that the tree does not show
    "plain",  # a view of no particular kind: a canvas or only a background
    "ticks",  # a text that changes with time alone
    "clock",  # in a system bar, the time of day
]
"""A fact about a view that its role and flags do not give."""
Marks = frozenset[Mark]

INHERITED: Marks = frozenset({"tab_bar", "passing"})
"""The marks that also hold for everything inside the marked view."""


@dataclass(frozen=True)
class Windows:
    """A page's windows, sorted by what they are for."""

    content: tuple[Node, ...] = ()
    """The apps' windows. A dialog or a menu comes after what it covers."""
    bars: tuple[Node, ...] = ()
    """The status and navigation bars, and decoration such as a task bar or a cursor's handle."""
    keyboard: Rect | None = None
    package: str = ""
    """The app in front."""
    is_dialog: bool = False
    is_home: bool = False
    is_system: bool = False
    is_shade: bool = False
    front: int = -1
    """The index in `content` of the window that the user deals with. A notification can lie over it."""


class Platform(Protocol):
    """Interprets one platform's class, id and package names. No other code matches them."""

    def windows(self, roots: tuple[Node, ...], screen: Rect, activity: str) -> Windows:
        """Sort a page's windows. A page with no tree has no roots."""

    def without_covered(self, window: Node) -> Node:
        """The window with the views that others hide emptied, in their places. If none is hidden, the same object."""

    def takes_taps(self, node: Node, parent: Node | None) -> bool:
        """Whether a tap on the view is meant for it."""

    def role(self, node: Node, parent: Node | None, around: Marks, in_control: bool) -> Role | None:
        """What the view is to a person, or None for mere layout.

        `around` holds the marks that it inherits, and `in_control` says whether it is part of a tappable view.
        """

    def marks(self, node: Node) -> Marks:
        """The view's own marks."""

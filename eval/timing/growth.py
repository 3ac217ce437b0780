"""How the CPU time of a whole agent run grows with the page, on made-up pages and with a scripted model."""

import gc
import tempfile
import time
from collections.abc import Callable
from itertools import product
from math import isqrt

from backtrack_agent import Agent, Page, ScriptedModel
from backtrack_agent.devices.protocol import App, Device
from backtrack_agent.errors import BacktrackError
from backtrack_agent.screen.actions import DeviceAction, Swipe, Tap
from backtrack_agent.screen.elements import find_elements
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.tree import Node
from eval.timing.ratios import Figures, ratio

_PACKAGE = "org.example.catalogue"
_WIDTH, _ROW = 4000, 40
_SWITCH, _BUTTON, _TOP = Rect(0, 100, _WIDTH, 200), Rect(0, 200, _WIDTH, 300), 300
_NESTING = 40
Layout = Callable[[int, int], Node]
"""A list of about this many views, scrolled by this many pixels."""


def _view(kind: str, bounds: Rect, *children: Node, text: str = "", clickable: bool = False) -> Node:
    return Node(f"android.widget.{kind}", bounds, children, package=_PACKAGE, text=text, clickable=clickable)


def _card(number: int, bounds: Rect) -> Node:
    """Three views, of which the button is the same on every card."""
    middle = bounds.center[0]
    name = _view("TextView", bounds._replace(right=middle), text=f"Item {number}")
    button = _view("Button", bounds._replace(left=middle), text="Details", clickable=True)
    return _view("LinearLayout", bounds, name, button, clickable=True)


def _list(rows: list[Node], height: int) -> Node:
    drawn = (row._replace(drawing_order=order) for order, row in enumerate(rows, 1))
    return _view("RecyclerView", Rect(0, _TOP, _WIDTH, _TOP + height), *drawn)._replace(scrollable=True)


def flat_list(views: int, scrolled: int) -> Node:
    count, top = views // 3, _TOP - scrolled
    return _list([_card(n, Rect(0, top + n * _ROW, _WIDTH, top + (n + 1) * _ROW)) for n in range(count)], count * _ROW)


def nested_grid(views: int, scrolled: int) -> Node:
    """Rows that scroll sideways, in a list at the bottom of many layouts."""
    side = isqrt((views - _NESTING) // 3)
    count, width, rows = (views - _NESTING) // (3 * side + 1), _WIDTH // side, []
    for row in range(count):
        top = _TOP - scrolled + row * _ROW
        cards = (_card(row * side + n, Rect(n * width, top, (n + 1) * width, top + _ROW)) for n in range(side))
        rows.append(_view("RecyclerView", Rect(0, top, _WIDTH, top + _ROW), *cards)._replace(scrollable=True))
    grid = _list(rows, count * _ROW)
    for _ in range(_NESTING):
        grid = _view("FrameLayout", grid.bounds, grid)
    return grid


class _Catalogue(Device):
    """One page with a switch, a button and a list. It states no traits, so it gets every check that a phone does."""

    def __init__(self, layout: Layout, views: int) -> None:
        self.name, self.kind, self.snapshots = "catalogue", "benchmark", None
        self.is_on = self.is_sorted = self.is_scrolled = False
        self._lists = layout(views, 0), layout(views, 2 * _ROW)

    def observe(self) -> Page:
        content = self._lists[self.is_scrolled]
        window = _view(
            "FrameLayout",
            Rect(0, 0, _WIDTH, content.bounds.bottom),
            _view("TextView", Rect(0, 0, _WIDTH, 100), text="Catalogue"),
            _view("Switch", _SWITCH, text="Offers", clickable=True)._replace(checkable=True, checked=self.is_on),
            _view("Button", _BUTTON, text="Sorted" if self.is_sorted else "Sort", clickable=True),
            content,
        )
        return Page.from_tree((window,))

    def act(self, action: DeviceAction) -> None:
        if isinstance(action, Tap):
            self.is_on ^= _SWITCH.contains(action.x, action.y)
            self.is_sorted ^= _BUTTON.contains(action.x, action.y)
        elif isinstance(action, Swipe):
            self.is_scrolled = action.finger == "up"

    def apps(self) -> tuple[App, ...]:
        return (App(_PACKAGE, "Catalogue"),)

    def restart(self, package: str) -> None:
        self.is_scrolled = False

    def close(self) -> None:
        """It holds nothing open."""


def run_seconds(layout: Layout, views: int, ranks: bool) -> float:
    """A wrong toggle, which is undone, then a tap, a scroll and the finish."""
    device = _Catalogue(layout, views)
    model = ScriptedModel(['tap "Offers"', 'tap "Sort"', "scroll down", "finish"], scores=[0, 1, 1, 1], ranks=ranks)
    find_elements.cache_clear()
    gc.collect()
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        result = Agent(device, model).run("Sort the catalogue and scroll it", folder)
        seconds = time.process_time() - started
    if result.status != "completed" or (device.is_on, device.is_sorted, device.is_scrolled) != (False, True, True):
        raise BacktrackError(f"The timed run left its script ({result.status}: {result.reason}). Mend the script.")
    return seconds


def measure(views: int = 500, repeats: int = 3) -> Figures:
    figures: Figures = {}
    for layout, (model, ranks) in product((flat_list, nested_grid), (("writing", False), ("ranking", True))):
        # The first run pays for imports.
        run_seconds(layout, views, ranks)
        pairs = [(run_seconds(layout, 10 * views, ranks), run_seconds(layout, views, ranks)) for _ in range(repeats)]
        figures |= ratio(f"run_at_ten_times_the_views.{layout.__name__}.{model}", *zip(*pairs, strict=True))
    return figures

"""Turns a planned move into actions. They are taken from the page's own candidates, as an agent's are."""

from dataclasses import replace

from backtrack_agent.phone.contents import Item, body_items
from backtrack_agent.phone.kit import effects as fx
from backtrack_agent.phone.kit.data import fill
from backtrack_agent.phone.kit.widgets import SEARCH, Field, Row
from backtrack_agent.phone.system import Phone
from backtrack_agent.phone.tasks.routes import Move, Touch
from backtrack_agent.phone.view.nodes import Scroller
from backtrack_agent.screen.actions import Action, Direction, Key, LongPress, Swipe, Tap, TypeText, Wait, point_of
from backtrack_agent.screen.candidates import candidates
from backtrack_agent.screen.page import Page

BACK = Key("back")
_ENOUGH_SHOWING = 46
"""How much of a control, in dp, must show for its label to be read."""


class Gestures:
    """The actions that carry out moves on what the phone shows now."""

    def __init__(self, phone: Phone) -> None:
        self._state, self._density, self._frame = phone.state, phone.density, phone.frame()
        self._offered = candidates(Page.from_xml(phone.dump(), size=phone.size))
        root = self._frame.front.root
        self._controls = [(node, box) for node, box in root.walk(root.box) if node.press]

    def of(self, move: Move) -> list[Action]:
        """The equally right next actions for a move, the usual one first."""
        top = self._state.top
        if not isinstance(move, Touch):
            exits, ref = ((fx.Up(),), (fx.Close(),)), top.ref if top else None
            return [BACK, *(tap for way in exits for tap in self.reaching(Touch(fx.Press(way, ref))))]
        if top and move.tab is not None and move.tab != top.tab:
            return self.of(Touch(fx.Press((fx.SelectTab(move.tab),), top.ref)))
        # A control of which only a strip shows is still in the view tree, so using it is right too.
        return self.reaching(move) or [*self._uncovering(move), *self.reaching(move, enough=0)]

    def reaching(self, touch: Touch, enough: float = _ENOUGH_SHOWING) -> list[Action]:
        """The action on the control itself, if enough of it shows and nothing covers it."""
        types = isinstance(touch.press.effects[0], fx.Focus)
        kind = TypeText if types else LongPress if touch.held else Tap
        for node, box in self._controls:
            showing = box.bottom - box.top + 0.01 >= min(enough, node.box.bottom - node.box.top)
            if (node.hold if touch.held else node.press) != touch.press or not showing:
                continue
            for action in self._offered:
                if isinstance(action, kind) and (point := point_of(action)):
                    x, y = point[0] / self._density, point[1] / self._density
                    if box.contains(x, y) and self._frame.window_at(x, y).touched(x, y) is node:
                        return [replace(action, text=str(touch.value)) if isinstance(action, TypeText) else action]
        return []

    def first_button(self) -> list[Action]:
        """The tap on the first control of the window in front."""
        press = self._controls[0][0].press
        return self.reaching(Touch(press)) if press else []

    def seeking(self, row: Item) -> list[Action]:
        """The next try at finding a row that is not in the list: searching for it, or scrolling down. None is left
        once the search is made or the list is at its end."""
        top, scroller = self._state.top, self._frame.front.scroller
        assert top
        assert isinstance(row.widget, Row)
        if box := _search_box(body_items(top, self._state.store)):
            title = fill(row.widget.title, row.scope)
            return (
                [] if top.search == title else self.of(Touch(fx.Press((fx.Focus(SEARCH),), top.ref), box, value=title))
            )
        return self._swipes("up") if scroller and scroller.limit - _offset(scroller) >= 1 else []

    def _uncovering(self, touch: Touch) -> list[Action]:
        """Clear a search that hides the control, put the keyboard away, or scroll toward it."""
        top, scroller, wanted = self._state.top, self._frame.front.scroller, touch.item
        items = body_items(top, self._state.store) if top else []
        index = next((n for n, item in enumerate(items) if wanted and item[:2] == wanted[:2]), None)
        searching: list[Action] = []
        box = _search_box(items)
        if top and box and wanted and isinstance(wanted.widget, Row):
            title = fill(wanted.widget.title, wanted.scope)
            if title != top.search:
                searching = self.reaching(Touch(fx.Press((fx.Focus(SEARCH),), top.ref), value=title))
            if index is None:
                return self.of(Touch(fx.Press((fx.Set(SEARCH, ""),), top.ref), box)) + searching
        if self._state.keyboard:
            return [BACK, *searching]
        if scroller is None or index is None:
            return [Wait()]
        below = sum(scroller.spans[index]) / 2 > scroller.box.center[1]
        offset = _offset(scroller)
        if (scroller.limit - offset if below else offset) < 1:
            # The list goes no further, so it is a snackbar that covers the control.
            return [Wait()]
        return [*self._swipes("up" if below else "down"), *searching]

    def _swipes(self, finger: Direction) -> list[Action]:
        return [action for action in self._offered if isinstance(action, Swipe) and action.finger == finger]


def _search_box(items: list[Item]) -> Item | None:
    return next((item for item in items if isinstance(item.widget, Field) and item.widget.key == SEARCH), None)


def _offset(scroller: Scroller) -> float:
    return scroller.box.top - scroller.spans[0][0]

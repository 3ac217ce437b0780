"""Lays out an app's screen as a window: a page, a dialog, a menu or a bottom sheet."""

from dataclasses import dataclass

from backtrack_agent.phone.contents import Item, bind, body_items, fab_items
from backtrack_agent.phone.kit.data import Store, fill
from backtrack_agent.phone.kit.effects import Press, SelectTab, Up
from backtrack_agent.phone.kit.widgets import Button, Rows
from backtrack_agent.phone.state import Entry, Snackbar
from backtrack_agent.phone.view import chrome, rows
from backtrack_agent.phone.view.nodes import Box, Display, Look, Node, Scroller, Window, around

TOOLBAR_BOTTOM = chrome.STATUS_HEIGHT + 60
TEXT_BUTTON = Look(ink="accent", size=15, bold=True, centered=True)


@dataclass(frozen=True)
class Layout:
    """One screen and what its layout depends on."""

    package: str
    entry: Entry
    store: Store
    display: Display
    time: str = ""
    keyboard: bool = False
    snackbar: Snackbar | None = None
    is_root: bool = False

    def window(self) -> Window:
        """The screen's window."""
        kind, screen = self.entry.screen.kind, self.display.box
        if kind == "canvas":
            hint = Look(ink="muted", centered=True, caption=self._title())
            surface = Node("android.view.SurfaceView", screen, look=hint)
            root = Node("FrameLayout", screen, (surface,), look=Look("surface"))
            return Window(self.package, root, strokes=self.entry.strokes)
        return self._page() if kind == "page" else self._floating()

    def loading_window(self) -> Window:
        """What shows while the page's content has not arrived."""
        screen = self.display.box
        views = (self._toolbar([]), rows.spinner(*screen.center, 48))
        return Window(self.package, chrome.decorate(screen, views, Look("surface")))

    def _title(self) -> str:
        return fill(self.entry.screen.title, self.entry.scope(self.store))

    def _floor(self) -> float:
        """The lowest point that neither the keyboard nor the navigation bar covers."""
        screen = self.display.box
        if self.keyboard:
            return chrome.keyboard_top(screen)
        return screen.bottom - chrome.NAVIGATION_HEIGHT

    def _page(self) -> Window:
        screen, box = self.entry.screen, self.display.box
        top, bottom = float(TOOLBAR_BOTTOM), box.bottom - chrome.NAVIGATION_HEIGHT
        views = [self._toolbar(bind(screen.actions, self.entry, self.store))]
        below = []
        if screen.tabs and screen.tabs[0].icon:
            bottom -= 72
            below.append(self._tabs(Box(0, bottom, box.right, bottom + 72)))
        elif screen.tabs:
            views.append(self._tabs(Box(0, top, box.right, top + 48)))
            top += 48
        for item in reversed(bind(screen.footer, self.entry, self.store)):
            # A chat's field rides above the keyboard; buttons stay where they are, covered.
            if not isinstance(item.widget, Button):
                bottom = min(bottom, self._floor())
            bottom -= 64
            below.insert(0, self._views(item, Box(0, bottom, box.right, bottom + 64)))
        fabs = fab_items(self.entry, self.store)
        padding = max(0.0, bottom - self._floor()) + (88 if fabs else 0)
        items = body_items(self.entry, self.store)
        body, scroller = self._body(items, Box(0, top, box.right, bottom), padding)
        views += [body, *below]
        if self.snackbar:
            bottom -= 60
            views.append(_snackbar(self.snackbar, Box(12, bottom, box.right - 12, bottom + 50)))
        views += [_fab(item, around(box.right - 46, bottom - 46, 58, 58)) for item in fabs]
        content = Node("android.view.ViewGroup", box, tuple(views), id="coordinator")
        root = chrome.decorate(box, (content,), Look("surface"))
        return Window(self.package, root, scroller=scroller)

    def _floating(self) -> Window:
        screen, area = self.entry.screen, self.display.box
        items = body_items(self.entry, self.store)
        width = {"dialog": min(area.right - 56, 380), "menu": 220}.get(screen.kind, area.right)
        header = 64 if screen.title else 8
        footer = 68 if screen.footer else 8
        wanted = header + sum(rows.height_of(item, width) for item in items) + footer
        height = min(wanted, self._floor() - chrome.STATUS_HEIGHT - 8)
        if screen.kind == "menu":
            box = around(area.right - 8 - width / 2, 32 + height / 2, width, height)
        elif screen.kind == "sheet":
            box = Box(0, self._floor() - height, width, self._floor())
        else:
            box = around(area.right / 2, (chrome.STATUS_HEIGHT + self._floor()) / 2, width, height)
        views = []
        if screen.title:
            place = Box(box.left + 20, box.top + 22, box.right - 20, box.top + 54)
            title = self._title()
            look = Look(size=22 if len(title) < 25 else 17)
            views.append(Node("TextView", place, (), title, "android:id/alertTitle", look=look))
        place = Box(box.left, box.top + header, box.right, box.bottom - footer)
        body, scroller = self._body(items, place, 0)
        views += [body, self._dialog_buttons(box._replace(top=box.bottom - footer))]
        look = Look("raised", radius=8 if screen.kind == "menu" else 26)
        # A sheet runs on under the navigation bar, which hides its lower corners.
        whole = box._replace(bottom=area.bottom) if screen.kind == "sheet" else box
        root = chrome.decorate(whole, tuple(views), look)
        return Window(self.package, root, True, screen.kind != "menu", scroller=scroller)

    def _dialog_buttons(self, box: Box) -> Node:
        right, buttons = box.right - 12, list[Node]()
        items = bind(self.entry.screen.footer, self.entry, self.store)
        for number, item in enumerate(reversed(items), start=1):
            if isinstance(item.widget, Button):
                width = _button_width(item.widget)
                place = around(right - width / 2, box.center[1], width, 48)
                node = rows.button(item.widget, item, place, TEXT_BUTTON)
                buttons.insert(0, node._replace(id=node.id or f"android:id/button{number}"))
                right -= width
        return Node("LinearLayout", box, tuple(buttons), id="android:id/buttonPanel")

    def _views(self, item: Item, box: Box) -> Node:
        return rows.views_of(item, box, rows.Context(self.entry.focus, self.time))

    def _body(self, items: list[Item], box: Box, padding: float) -> tuple[Node, Scroller]:
        heights = [rows.height_of(item, box.right - box.left) for item in items]
        overflow = sum(heights) + padding - (box.bottom - box.top)
        limit = overflow if overflow >= 1 else 0
        top = box.top - min(self.entry.scroll / self.display.density, limit)
        spans, views = [], []
        for item, height in zip(items, heights, strict=True):
            spans.append((top, top + height))
            if top + height > box.top and top < box.bottom:
                views.append(self._views(item, Box(box.left, top, box.right, top + height)))
            top += height
        screen = self.entry.screen
        if screen.form and not any(isinstance(widget, Rows) for widget in screen.body):
            column = Node("LinearLayout", box, tuple(views))
            node = Node("ScrollView", box, (column,), id="scroll_view", scrollable=limit > 0)
        else:
            kind = "ListView" if screen.floats else "androidx.recyclerview.widget.RecyclerView"
            node = Node(kind, box, tuple(views), id="list", scrollable=limit > 0)
        return node, Scroller(box, limit, tuple(spans))

    def _toolbar(self, actions: list[Item]) -> Node:
        box = Box(0, chrome.STATUS_HEIGHT, self.display.box.right, TOOLBAR_BOTTOM)
        middle, right, buttons = box.center[1], box.right - 4, list[Node]()
        for item in reversed(actions):
            if isinstance(action := item.widget, Button):
                width = 48 if action.icon else _button_width(action)
                place = around(right - width / 2, middle, width, 48)
                node = rows.button(action, item, place, TEXT_BUTTON)
                if action.icon:
                    press = Press(action.do, item.ref)
                    node = rows.icon_button(action.icon, action.label, place, press, action.id)
                buttons.insert(0, node)
                right -= width
        place = Box(20 if self.is_root else 60, middle - 16, right, middle + 16)
        views = [Node("TextView", place, text=self._title(), look=Look(size=22))]
        if not self.is_root:
            up = Press((Up(),), self.entry.ref)
            views.insert(0, rows.icon_button("arrow_left", "Navigate up", around(30, middle, 48, 48), up))
        return Node("android.view.ViewGroup", box, (*views, *buttons), id="toolbar")

    def _tabs(self, box: Box) -> Node:
        tabs, views = self.entry.screen.tabs, []
        width = box.right / len(tabs)
        for index, tab in enumerate(tabs):
            place = Box(index * width, box.top, (index + 1) * width, box.bottom)
            x, selected = place.center[0], index == self.entry.tab
            if tab.icon:
                look = Look("tint" if selected else "", "", 16, "text", 24, icon=tab.icon)
                mark = Node("ImageView", around(x, box.top + 26, 64, 32), look=look)
                words = around(x, box.top + 56, width, 18)
            else:
                look = Look("accent" if selected else "", radius=1.5)
                mark = Node("android.view.View", around(x, box.bottom - 2, width * 0.6, 3), look=look)
                words = around(x, box.top + 23, width, 22)
            look = Look(ink="accent" if selected else "muted", size=14, bold=True, centered=True)
            text = Node("TextView", words, text=tab.label, look=look, selected=selected)
            press = Press((SelectTab(index),), self.entry.ref)
            views.append(Node("FrameLayout", place, (mark, text), press=press, selected=selected))
        if tabs[0].icon:
            return Node("FrameLayout", box, tuple(views), id="bottom_navigation", look=Look("raised"))
        return Node("HorizontalScrollView", box, tuple(views), id="tabs")


def _button_width(button: Button) -> float:
    return max(56, 22 + 8 * len(button.label))


def _fab(item: Item, box: Box) -> Node:
    assert isinstance(item.widget, Button)
    fab = item.widget
    node = rows.icon_button(fab.icon, fab.label, box, Press(fab.do, item.ref), fab.id or "fab")
    return node._replace(look=Look("accent", "", 17, "on_accent", 26, icon=fab.icon))


def _snackbar(snackbar: Snackbar, box: Box) -> Node:
    place = Box(box.left + 16, box.top + 14, box.right - (80 if snackbar.undo else 8), box.bottom - 14)
    views = [Node("TextView", place, (), snackbar.text, "snackbar_text", look=Look(ink="surface", size=14))]
    if snackbar.undo:
        place = box._replace(left=box.right - 76)
        look = TEXT_BUTTON._replace(ink="tint")
        views.append(Node("Button", place, (), "Undo", "snackbar_action", look=look, press=snackbar.undo))
    return Node("FrameLayout", box, tuple(views), look=Look("text", radius=6), solid=True)

"""A page's `alert`, `confirm` or `prompt` as the dialog that a phone would show. A headless browser draws none."""

import textwrap
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageEnhance, ImageFont

from backtrack_agent.devices.browser.tab import Tab
from backtrack_agent.screen.actions import DeviceAction, Key, Tap, TypeText
from backtrack_agent.screen.geometry import Rect
from backtrack_agent.screen.page import Page
from backtrack_agent.screen.tree import Node

_LEAVING = "Leave this page? Changes may not be saved."
_LINE_LENGTH, _MOST_LINES = 34, 6


@dataclass
class Alerts:
    """Nothing is answered for the agent: "Delete this?" reaches the guard like any other dialog."""

    tab: Tab
    typed: str | None = None
    """What a prompt's field holds, once it has been typed into."""

    def page(self, package: str, behind: Page | None) -> Page:
        window = self._window(package)
        backdrop = behind.screenshot if behind else None
        picture = (
            ImageEnhance.Brightness(backdrop).enhance(0.5) if backdrop else Image.new("RGB", self.tab.size, "gray")
        )
        pen, font = ImageDraw.Draw(picture), ImageFont.load_default(self.tab.size[0] // 24)
        pen.rectangle(window.bounds, fill="white")
        for view in window.children:
            if view.clickable:
                pen.rectangle(view.bounds, outline="gray")
            lines = "\n".join(textwrap.wrap(view.text, _LINE_LENGTH, max_lines=_MOST_LINES))
            pen.multiline_text(view.bounds.center, lines, fill="black", font=font, anchor="mm")
        return Page(self.tab.size, (window,), picture, package)

    def act(self, action: DeviceAction) -> None:
        views = self._window("").children
        hit = next((v for v in views if isinstance(action, Tap) and v.bounds.contains(action.x, action.y)), None)
        if isinstance(action, TypeText) and any(view.editable for view in views):
            self.typed = action.text if action.clear else self._content() + action.text
            if not action.submit:
                return
            action = Key("enter")
        if action in (Key("enter"), Key("back")) or (hit is not None and hit.class_name == "web.button"):
            accepts, content = action == Key("enter") or (hit is not None and hit.text == "OK"), self._content()
            self.typed = None
            self.tab.answer_alert(accepts, content)

    def _content(self) -> str:
        return self.tab.alert.default_value if self.typed is None and self.tab.alert else self.typed or ""

    def _window(self, package: str) -> Node:
        alert, screen = self.tab.alert, Rect(0, 0, *self.tab.size)
        assert alert is not None

        def view(role: str, left: float, top: float, right: float, bottom: float, text: str = "") -> Node:
            bounds = Rect(*screen.at(left, top), *screen.at(right, bottom))
            return Node(f"web.{role}", bounds, text=text, package=package, clickable=role in ("button", "field"))

        views = [view("text", 0.1, 0.36, 0.9, 0.52, _LEAVING if alert.type == "beforeunload" else alert.message)]
        if alert.type == "prompt":
            views.append(view("field", 0.12, 0.53, 0.88, 0.58, self._content())._replace(editable=True, focused=True))
        if alert.type != "alert":
            views.append(view("button", 0.36, 0.6, 0.6, 0.65, "Cancel"))
        views.append(view("button", 0.64, 0.6, 0.88, 0.65, "OK"))
        return view("dialog", 0.08, 0.34, 0.92, 0.67)._replace(children=tuple(views))

"""`web:URL`: a mobile web app, driven by real touch and key events."""

import asyncio
import re
from math import dist
from urllib.parse import urlsplit

from backtrack_agent.devices.browser.chromium import checked_origin
from backtrack_agent.devices.browser.device import BrowserDevice, Gesture
from backtrack_agent.devices.browser.fence import Fence
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.devices.browser.tab import HELPERS, Tab, TabError
from backtrack_agent.devices.protocol import App, Traits
from backtrack_agent.devices.settle import SettleLimits
from backtrack_agent.errors import ActionRefused, DeviceError
from backtrack_agent.screen.actions import Key, LongPress, Swipe, Tap

# The tab shows its requests, transitions and timers, so a page with none of those under way has given its answer.
_LIMITS = SettleLimits(brief=0.4, patience=1.0)
_LONG_PRESS_SECONDS = 0.9
# On a phone a long press raises `contextmenu` and no click. On a computer, Chromium takes it for a slow tap.
_HOLD_NEXT_TOUCH = """() => {
  const hold = (start) => {
    const [target, { clientX, clientY }] = [start.composedPath()[0], start.touches[0]];
    const menu = new PointerEvent("contextmenu", { bubbles: true, cancelable: true, composed: true, clientX, clientY });
    setTimeout(() => target.dispatchEvent(menu), 600);
    target.addEventListener("touchend", (end) => end.preventDefault(), { once: true });
  };
  addEventListener("touchstart", hold, { capture: true, once: true });
}"""
_DRAG_SECONDS = 1.0
_MOVES = 12
# Chromium ignores the first 15 CSS pixels of a drag, and Android, which undoing a scroll is tuned to, about 7.
_EXTRA_SLOP = 8
# These fields are filled part by part, in an order that depends on the language, so their value is set instead.
_SET_IF_DATE = f"""(text) => {{
  const field = {HELPERS}.focusedElement();
  if (!/^(date|time|month|week|datetime-local)$/.test(field?.type)) return false;
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(field, text);
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, {{ bubbles: true, composed: true }}));
  return true;
}}"""
_HOLDS_LINES = f"""() => {{
  const field = {HELPERS}.focusedElement();
  return field.localName === "textarea" || field.isContentEditable;
}}"""


class WebDevice(BrowserDevice):
    """Each connection starts with an empty profile: no cookies, and nobody logged in."""

    kind = "web"
    traits = Traits(persistent=False)
    snapshots = None

    def __init__(self, url: str, settings: BrowserSettings) -> None:
        origin = checked_origin(url, "A web app", "web:https://example.com")
        others = [checked_origin(other, "Each of browser.origins", "https://example.com") for other in settings.origins]
        self.name, self._url = f"web:{url}", url
        host = urlsplit(url).hostname or ""
        self._app = App(host, host.removeprefix("www."))
        super().__init__(Tab(settings, Fence({origin, *others})), _LIMITS)
        try:
            self._load()
        except BaseException:
            self.close()
            raise

    def apps(self) -> tuple[App, ...]:
        return (self._app,)

    def _load(self) -> None:
        tab = self.tab
        try:
            tab.visit(self._url)
        except TabError as error:
            if elsewhere := tab.fence.turned_back:
                raise DeviceError(
                    f"{self._url} leads to {elsewhere}. Give that address, or add it to the setting browser.origins."
                ) from error
            cause = re.search(r"ERR_\w+", str(error.__cause__))
            raise DeviceError(
                f"{self._url} did not load ({cause[0] if cause else 'it timed out'}). Check the address, and that its "
                "server is running."
            ) from error
        # Back on the first page then has nowhere to go.
        if tab.alert is None:
            tab.run(tab.send("Page.resetNavigationHistory"))

    def _front(self) -> tuple[str, str]:
        address = urlsplit(self.tab.page.url)
        route = address.fragment.partition("?")[0] if address.fragment.startswith(("/", "!")) else ""
        return self._app.package, address.netloc + address.path + route

    def _open(self, app: App) -> None:
        """The one app is always in front."""

    def _restart(self, app: App) -> None:
        self.tab.evaluate("() => sessionStorage.clear()")
        # Going straight to an address that differs only after the # would not load the page again.
        self.tab.visit("about:blank")
        self._load()

    def _touch(self, action: Gesture) -> None:
        if action == Key("home"):
            raise ActionRefused("A web app has no home screen. Use its own links, or go back.")
        self.tab.run(self._gesture(action))

    async def _gesture(self, action: Gesture) -> None:
        page = self.tab.page
        match action:
            case Tap():
                for _ in range(1 + action.double):
                    await self._stroke([self._css(action.x, action.y)], 0, 0)
            case LongPress():
                await page.evaluate(_HOLD_NEXT_TOUCH)
                await self._stroke([self._css(action.x, action.y)], 0, max(_LONG_PRESS_SECONDS, action.seconds or 0))
            case Swipe():
                (x1, y1), (x2, y2) = self._css(action.x1, action.y1), self._css(action.x2, action.y2)
                is_drag = action.seconds >= _DRAG_SECONDS
                stretch = 1 + is_drag * _EXTRA_SLOP / max(1.0, dist((x1, y1), (x2, y2)))
                shares = (stretch * move / _MOVES for move in range(_MOVES + 1))
                path = [(x1 + (x2 - x1) * share, y1 + (y2 - y1) * share) for share in shares]
                # The finger rests before it lifts. A fling would carry a list past rows that nobody has seen.
                await self._stroke(path, min(action.seconds, 0.3) / _MOVES, 0.15)
            case Key("back"):
                await page.evaluate("() => history.back()")
            case _:
                await page.keyboard.press("Enter")

    async def _stroke(self, path: list[tuple[float, float]], pause: float, rest: float) -> None:
        # A page that was not made for phones is shown reduced, and touches are in the page's own pixels.
        zoom = await self.tab.page.evaluate("() => visualViewport.scale")
        for index, (x, y) in enumerate(path):
            point = {"x": x / zoom, "y": y / zoom}
            event = {"type": "touchMove" if index else "touchStart", "touchPoints": [point]}
            await asyncio.gather(self.tab.send("Input.dispatchTouchEvent", event), asyncio.sleep(pause))
        await asyncio.sleep(rest)
        await self.tab.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def _type(self, text: str, clear: bool) -> None:
        self.tab.run(self._keys(text, clear), seconds=30 + len(text) / 10)

    async def _keys(self, text: str, clear: bool) -> None:
        page, keyboard = self.tab.page, self.tab.page.keyboard
        if await page.evaluate(_SET_IF_DATE, text):
            return
        await keyboard.press("ControlOrMeta+A")
        await keyboard.press("Delete" if clear else "ArrowRight")
        # In a field of one line, even a pasted line break sends the form.
        if not await page.evaluate(_HOLDS_LINES):
            text = re.sub(r"[\r\n]+", " ", text)
        # As keys, a line break would send a message and a tab would leave the field.
        for index, part in enumerate(re.split(r"([\x00-\x1f]+)", text)):
            await (keyboard.insert_text(part) if index % 2 else keyboard.type(part))

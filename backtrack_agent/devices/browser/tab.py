"""One phone-sized Chromium tab.

Playwright runs on a thread of its own. So any thread can use the tab, also one with an event loop, and the page's
requests are answered while a model thinks.
"""

import asyncio
import atexit
import base64
import os
import threading
import time
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

from playwright.async_api import Dialog, Error, Playwright, Request, async_playwright

from backtrack_agent.devices.browser.chromium import PATH_VARIABLE, find_chromium
from backtrack_agent.devices.browser.fence import Fence
from backtrack_agent.devices.browser.settings import BrowserSettings
from backtrack_agent.errors import DeviceError

T = TypeVar("T")

HELPERS = 'window[Symbol.for("backtrack")]'
"""Where a script finds what `scripts/main.js` offers."""
_SCRIPTS = ("handlers", "calm", "sight", "roles", "selection", "controls", "tree", "main")
_USER_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.0.0 Mobile Safari/537.36"
)
_CALL_SECONDS, _LOAD_SECONDS = 30.0, 90.0
_CALM_SECONDS = 4.0
_ENDLESS = ("eventsource", "websocket", "media", "ping")
_JPEG_QUALITY = 80


class TabError(DeviceError):
    """A call to the browser failed. If the tab is still open, a read can be tried again."""


class AlertIsOpen(TabError):
    """The page is stopped by an `alert`, a `confirm` or a `prompt` until that is answered."""


@cache
def _helpers() -> str:
    parts = (files(__package__).joinpath(f"scripts/{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    return '(() => {\n"use strict";\n' + "\n".join(parts) + "})();"


class Tab:
    """`scripts` run in every document before its own. `page` is Playwright's: use it only inside `run`."""

    def __init__(self, settings: BrowserSettings, fence: Fence, scripts: Sequence[str] = ()) -> None:
        self.settings, self.fence = settings, fence
        self.alert: Dialog | None = None
        self._requests: set[Request] = set()
        self._playwright: Playwright | None = None
        self._alerted = asyncio.Event()
        self._closing = threading.Lock()
        program = find_chromium(settings.headless)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="browser", daemon=True)
        self._thread.start()
        atexit.register(self.close)
        try:
            self.run(self._start(program, scripts), _LOAD_SECONDS)
        except BaseException as error:
            self.close()
            if isinstance(error, TabError):
                raise DeviceError(
                    f"{program} did not start ({error.__cause__ and _reason(error.__cause__)}). Check that it runs, or "
                    f"set {PATH_VARIABLE} to another. In a container, it may need the setting browser.sandbox: false."
                ) from error
            raise

    async def _start(self, program: str, scripts: Sequence[str]) -> None:
        settings = self.settings
        self._playwright = await async_playwright().start()
        self._browser = await self._playwright.chromium.launch(
            executable_path=program,
            headless=settings.headless,
            chromium_sandbox=settings.sandbox and not (hasattr(os, "geteuid") and os.geteuid() == 0),
            # Ctrl-C has to leave the page there, for the run to close its log.
            handle_sigint=False,
            args=[f"--force-device-scale-factor={settings.scale}", *self.fence.browser_flags()],
        )
        context = await self._browser.new_context(
            viewport={"width": settings.width, "height": settings.height},
            device_scale_factor=settings.scale,
            is_mobile=True,
            has_touch=True,
            locale=settings.language,
            user_agent=_USER_AGENT.format(self._browser.version.partition(".")[0]),
            accept_downloads=False,
        )
        for script in (*scripts, _helpers()):
            await context.add_init_script(script)
        self.page = await context.new_page()
        self.page.on("dialog", self._on_alert)
        self.page.on("request", self._on_request)
        self.page.on("requestfinished", lambda request: self._requests.discard(request))
        self.page.on("requestfailed", lambda request: self._requests.discard(request))
        self._devtools = await context.new_cdp_session(self.page)
        tab_id = (await self._devtools.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        await self.fence.put_up(self._browser, self.page, tab_id)

    def _on_alert(self, alert: Dialog) -> None:
        self.alert = alert
        self._alerted.set()

    def _on_request(self, request: Request) -> None:
        if request.resource_type not in _ENDLESS:
            self._requests.add(request)

    @property
    def size(self) -> tuple[int, int]:
        """In screenshot pixels, which actions use."""
        return round(self.settings.width * self.settings.scale), round(self.settings.height * self.settings.scale)

    @property
    def is_open(self) -> bool:
        return self._thread.is_alive() and not self.page.is_closed() and self._browser.is_connected()

    def run(self, work: Coroutine[Any, Any, T], seconds: float = _CALL_SECONDS) -> T:
        """Wait for a coroutine on the browser's thread. If an alert opens, it goes on once that is answered."""
        if not self._thread.is_alive():
            work.close()
            raise DeviceError("The browser has been closed. Call connect again.")
        try:
            return asyncio.run_coroutine_threadsafe(self._unless_alerted(work, seconds), self._loop).result()
        except (Error, TimeoutError) as error:
            raise TabError(f"The browser failed: {_reason(error)}. Run `backtrack doctor` on this device.") from error

    async def _unless_alerted(self, work: Coroutine[Any, Any, T], seconds: float) -> T:
        if self.alert is not None:
            work.close()
            raise AlertIsOpen("The page is waiting for an answer to its alert.")
        task, alerted = asyncio.ensure_future(work), asyncio.ensure_future(self._alerted.wait())
        await asyncio.wait((task, alerted), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        alerted.cancel()
        if task.done():
            return task.result()
        if self.alert is None:
            task.cancel()
            raise TimeoutError(f"the page did not answer in {seconds:g} seconds")
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        raise AlertIsOpen("The page is waiting for an answer to its alert.")

    def answer_alert(self, accept: bool, text: str = "") -> None:
        if (alert := self.alert) is not None:
            self.alert = None
            self._loop.call_soon_threadsafe(self._alerted.clear)
            with suppress(AlertIsOpen):
                self.run(alert.accept(text) if accept else alert.dismiss())

    def evaluate(self, script: str, argument: object = None) -> Any:
        """Run a script of ours. Text from a user, a model or a page goes in `argument`, and never in the script."""
        return self.run(self.page.evaluate(script, argument))

    async def send(self, method: str, parameters: dict[str, Any] | None = None) -> Any:
        """A DevTools command to the tab."""
        return await self._devtools.send(method, parameters)

    def visit(self, url: str) -> None:
        """Load a page, whatever the present one says about leaving."""
        self.answer_alert(accept=False)
        self.fence.turned_back = ""
        try:
            self.run(self.page.goto(url, wait_until="domcontentloaded", timeout=0), _LOAD_SECONDS)
        except AlertIsOpen:
            if self.alert is not None and self.alert.type == "beforeunload":
                self.answer_alert(accept=True)

    def screenshot(self) -> bytes:
        """A JPEG. Playwright's own capture takes three times as long."""
        options = {"format": "jpeg", "quality": _JPEG_QUALITY, "optimizeForSpeed": True}
        return base64.b64decode(self.run(self.send("Page.captureScreenshot", options))["data"])

    def wait_until_calm(self, splash: str = "") -> None:
        """Until no request, transition or short timer is under way, for a few seconds at most."""
        with suppress(AlertIsOpen):
            self.run(self._calm(splash))

    async def _calm(self, splash: str) -> None:
        deadline = time.monotonic() + _CALM_SECONDS
        while (left := deadline - time.monotonic()) > 0:
            # A navigation ends the document that was being watched. The next turn watches the new one.
            with suppress(Error):
                await self.page.evaluate(f"([limit, splash]) => {HELPERS}.calm(limit, splash)", [left * 1000, splash])
                if not self._requests:
                    return
            await asyncio.sleep(0.02)
        # These are held open on purpose, as a long poll is, so later actions do not wait for them.
        self._requests.clear()

    def close(self) -> None:
        atexit.unregister(self.close)
        # After Ctrl-C, a worker and the exit handler can both be here.
        with self._closing:
            if not self._thread.is_alive():
                return
            with suppress(Error, TimeoutError):
                asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result(_CALL_SECONDS)
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _stop(self) -> None:
        # The driver closes its browser and removes the profile as it stops.
        if self._playwright is not None:
            await self._playwright.stop()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


def _reason(error: BaseException) -> str:
    """Playwright's later lines are a log of the call, which can hold what was typed."""
    return str(error).partition("\n")[0].rpartition(": ")[2].rstrip(".")[:200] or type(error).__name__

"""Keeping a browser on the origins that it may use."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Browser, Error, Page

from backtrack_agent.devices.browser.chromium import host_and_port, origin_of


@dataclass
class Fence:
    """It watches the whole browser, so it also sees redirects, new windows and service workers.

    Pages may come only from `origins`. What a page loads (scripts, data, frames) may come from anywhere, as real apps
    need, unless `sealed` is set. There is one tab: an allowed link that would open another opens in this one.
    """

    origins: Collection[str]
    sealed: bool = False
    turned_back: str = ""
    """The origin of the last page that was refused."""

    def browser_flags(self) -> list[str]:
        """A sealed browser finds no other host or port. That also stops WebSockets, and costs a request nothing."""
        allowed = "".join(f"MAP {address} {address}, " for address in map(host_and_port, self.origins))
        return [f"--host-resolver-rules={allowed}MAP * ~NOTFOUND"] if self.sealed else []

    async def put_up(self, browser: Browser, page: Page, tab_id: str) -> None:
        self._page, self._tab_id = page, tab_id
        self._session = await browser.new_browser_cdp_session()
        self._session.on("Fetch.requestPaused", self._decide)
        await self._session.send("Fetch.enable", {"patterns": [{"resourceType": "Document"}]})

    async def _decide(self, paused: dict[str, Any]) -> None:
        request, frame = paused["request"], paused.get("frameId", "")
        is_allowed = origin_of(request["url"]) in self.origins
        # The page or the browser can close while a request waits.
        with suppress(Error):
            is_page = await self._is_tab(frame)
            is_popup = is_page and frame != self._tab_id
            if not is_popup and (is_allowed or not is_page):
                await self._session.send("Fetch.continueRequest", {"requestId": paused["requestId"]})
                return
            if is_page and not is_allowed:
                self.turned_back = origin_of(request["url"]) or "another address"
            # After an abort, unlike any other failure, the tab keeps the page that it had.
            await self._session.send("Fetch.failRequest", {"requestId": paused["requestId"], "errorReason": "Aborted"})
            if is_popup:
                closing = self._session.send("Target.closeTarget", {"targetId": frame})
                follows = is_allowed and request["method"] == "GET"
                await asyncio.gather(closing, *([self._page.goto(request["url"])] if follows else []))

    async def _is_tab(self, frame: str) -> bool:
        targets = (await self._session.send("Target.getTargets"))["targetInfos"]
        return any(target["targetId"] == frame and target["type"] == "page" for target in targets)

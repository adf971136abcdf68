"""One warm Chromium, which is replaced when it dies or freezes."""

import asyncio
import os
import signal
from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, CDPSession, Playwright, async_playwright

from visionqa.engine.browser.chromium import launching
from visionqa.engine.browser.chromium.calls import translated
from visionqa.engine.browser.chromium.page import ChromiumPage, close_context
from visionqa.engine.browser.chromium.targets import Targets
from visionqa.engine.browser.network import Intermediary
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.viewports import Viewport

USER_AGENT = "Mozilla/5.0 ({platform}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version} {mobile}Safari/537.36"
PULSE_SECONDS = 1
FROZEN_SECONDS = 30
PRINT_MS = 120_000


class Chromium:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._session: CDPSession | None = None
        self._starting = asyncio.Lock()
        self.lost: asyncio.Future[None] = loop.create_future()

    async def start(self) -> None:
        await self.browser()

    async def describe(self) -> str:
        with translated():
            browser = await self.browser()
            await (await browser.new_page()).close()
        return f"Chromium {browser.version}, {launching.describe()}"

    async def browser(self) -> Browser:
        async with self._starting:
            if self._browser is None:
                await self._stop_driver()  # it may be what died
                self._playwright = await async_playwright().start()
                browser, lost = await launching.launch(self._playwright), self.lost
                self._session = await browser.new_browser_cdp_session()
                processes = (await self._session.send("SystemInfo.getProcessInfo"))["processInfo"]
                self.pid: int = next(process["id"] for process in processes if process["type"] == "browser")
                self._targets = await Targets.watch(self._session)
                self._browser = browser
                self._watchdog = asyncio.create_task(self._watch(self.pid))
                browser.on("disconnected", lambda _: self._give_up(lost))
            return self._browser

    async def open_page(
        self, options: BrowserOptions, viewport: Viewport, intermediary: Intermediary, proxy: str | None
    ) -> ChromiumPage:
        with translated():
            browser = await self.browser()
            settings = _device(viewport, browser.version)
            if proxy:
                settings["proxy"] = {"server": proxy, "bypass": "<-loopback>"}
            if options.access.storage_state:
                settings["storage_state"] = options.access.storage_state
            context = await browser.new_context(
                locale=options.locale, color_scheme=options.color_scheme or "light", **settings
            )
            try:
                page = await ChromiumPage.create(context, intermediary, self._targets, self.lost)
                if viewport.device != "desktop":
                    await page.hint_android(settings["user_agent"], options.locale, is_phone=viewport.device == "phone")
                return page
            except BaseException:
                await close_context(context)
                raise

    async def print_pdf(self, html: str) -> bytes:
        with translated():
            async with await (await self.browser()).new_context(java_script_enabled=False, offline=True) as context:
                page = await context.new_page()
                await page.set_content(html, timeout=PRINT_MS)
                return await page.pdf(prefer_css_page_size=True, print_background=True, scale=0.75, tagged=True)

    async def take_pulse(self) -> None:
        if session := self._session:
            lost = self.lost
            try:
                await session.send("Browser.getVersion")
            except Exception:  # a dead driver raises a bare Exception
                self._give_up(lost)

    async def close(self) -> None:
        async with self._starting:
            if self._browser:
                self._watchdog.cancel()
                self.lost = self._loop.create_future()  # work under way must not take this for a crash
            self._browser = self._session = None
            await self._stop_driver()

    async def _watch(self, pid: int) -> None:
        lost = self.lost
        while not lost.done():
            try:
                await asyncio.wait_for(self.take_pulse(), FROZEN_SECONDS)
            except TimeoutError:
                self._give_up(lost)
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            await asyncio.sleep(PULSE_SECONDS)

    def _give_up(self, lost: asyncio.Future[None]) -> None:
        if lost is self.lost:
            self._browser = self._session = None
            self.lost = self._loop.create_future()
            lost.set_result(None)

    async def _stop_driver(self) -> None:
        """The driver closes its browser on the way out."""
        if playwright := self._playwright:
            self._playwright = None
            with suppress(Exception):
                await asyncio.wait_for(playwright.stop(), FROZEN_SECONDS)


def _device(viewport: Viewport, version: str) -> dict[str, Any]:
    # `is_mobile` stays off: it zooms out of a page that overflows, which hides the very defect.
    handheld = viewport.device != "desktop"
    return {
        "viewport": {"width": viewport.width, "height": viewport.height},
        "has_touch": handheld,
        "user_agent": USER_AGENT.format(
            platform="Linux; Android 10; K" if handheld else "X11; Linux x86_64",
            version=version,
            mobile="Mobile " if viewport.device == "phone" else "",
        ),
    }

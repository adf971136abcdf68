"""Drives Playwright's own builds of Firefox and WebKit, through its public API."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from playwright.async_api import Browser, Page, Playwright, Request, async_playwright
from playwright.async_api import Error as PlaywrightError

from visionqa.engine.browser.interface import Ability, Cookie, Thrown
from visionqa.engine.browser.portable.driver import MOST_WINDOWS, Missing, News, Setting, Threw
from visionqa.engine.browser.portable.firefox import PREFERENCES
from visionqa.engine.errors import Crashed, Declined, Navigated
from visionqa.engine.geometry import Box

BINDING = "__visionqaSend"
NO_WEBRTC = "delete window.RTCPeerConnection; delete window.WebTransport;"  # in WebKit they would go round the proxy


async def launch(name: str, dead_end: int, *, dark: bool, **options: Any) -> "BuildDriver":
    playwright = await async_playwright().start()
    try:
        browser = await playwright[name].launch(
            proxy={"server": f"socks5://127.0.0.1:{dead_end}"},
            firefox_user_prefs=PREFERENCES,
            handle_sigint=False,
            **options,
        )
    except PlaywrightError as error:
        await playwright.stop()
        raise Missing("it is not installed" if "doesn't exist" in error.message else _reason(error)) from error
    return BuildDriver(playwright, browser, dark=dark)


class BuildDriver:
    place = "Playwright's build"
    lacks = frozenset(Ability) - {Ability.FOREIGN_FRAMES, Ability.ROUTES, Ability.TOUCH, Ability.WAITING}

    def __init__(self, playwright: Playwright, browser: Browser, *, dark: bool) -> None:
        self._playwright, self._browser, self._is_dark, self.version = playwright, browser, dark, browser.version
        self.room = asyncio.Semaphore(MOST_WINDOWS)
        self.gone: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        browser.once("disconnected", lambda _: self.gone.set_result(None))

    async def open_window(self, setting: Setting, news: News) -> "BuildWindow":
        with _translated():
            context = await self._browser.new_context(
                viewport={"width": setting.viewport.width, "height": setting.viewport.height},
                has_touch=setting.viewport.device != "desktop",
                user_agent=setting.user_agent,
                locale=setting.locale,
                color_scheme="dark" if self._is_dark else "light",
                proxy={"server": f"socks5://127.0.0.1:{setting.proxy_port}"},
                ignore_https_errors=True,
                accept_downloads=False,
            )
            page = await context.new_page()
            await page.expose_function(BINDING, lambda text: news.heard(text))
            guard = NO_WEBRTC * (self._browser.browser_type.name == "webkit")
            await page.add_init_script(f"{guard}({setting.script})(window.{BINDING})")

        def began(request: Request) -> None:
            news.began(
                request, request.url, navigates=request.is_navigation_request() and not request.frame.parent_frame
            )

        page.on("request", began)
        page.on("requestfinished", lambda request: news.finished(request))
        page.on("requestfailed", lambda request: news.finished(request))
        page.on("crash", lambda _: news.died())
        return BuildWindow(page)

    async def ping(self) -> None:
        with _translated():
            await (await self._browser.new_context()).close()

    async def close(self) -> None:
        with suppress(Exception):  # the driver closes its browser on the way out
            await self._playwright.stop()


class BuildWindow:
    def __init__(self, page: Page) -> None:
        self._page = page

    async def add_script(self, source: str) -> None:
        with _translated():
            await self._page.add_init_script(source)

    async def navigate(self, url: str) -> None:
        with _translated():
            await self._page.goto(url, wait_until="commit", timeout=0)

    async def evaluate(self, expression: str, holder: str = "") -> Any:
        """Through a handle, since Playwright's `evaluate` packs a result with the page's own `Map`."""
        with _translated(runs_script=True):
            element = (await self._page.evaluate_handle(holder)).as_element() if holder else None
            frame = await element.content_frame() if element else self._page.main_frame
            if frame is None or (holder and not element):
                raise Declined("the frame has gone")
            handle = await frame.evaluate_handle(expression)
            value = await handle.json_value()
            await handle.dispose()
            return value

    async def run(self, source: str) -> None:
        await self.evaluate(f"{source}\n;void 0")

    async def screenshot(self, region: Box | None) -> bytes:
        with _translated():
            clip = cast(Any, region._asdict()) if region else None
            return await self._page.screenshot(clip=clip, full_page=bool(region), caret="initial", timeout=0)

    async def move(self, x: float, y: float) -> None:
        with _translated():
            await self._page.mouse.move(x, y)

    async def button(self, *, down: bool) -> None:
        with _translated():
            await (self._page.mouse.down() if down else self._page.mouse.up())

    async def key(self, name: str, *, down: bool) -> None:
        keyboard = self._page.keyboard
        with _translated():
            if name.isascii():
                await (keyboard.down(name) if down else keyboard.up(name))
            elif down:
                await keyboard.insert_text(name)

    async def cookies(self) -> list[Cookie]:
        with _translated():
            return [dict(cookie) for cookie in await self._page.context.cookies()]

    async def add_cookie(self, cookie: Cookie) -> None:
        with _translated():
            await self._page.context.add_cookies(cast(Any, [cookie]))

    async def resize(self, width: int, height: int) -> None:
        with _translated():
            await self._page.set_viewport_size({"width": width, "height": height})

    async def close(self) -> None:
        with _translated():
            await self._page.context.close()


def _reason(error: PlaywrightError) -> str:
    return error.message.partition("\n")[0].split(": ", 1)[-1]


@contextmanager
def _translated(*, runs_script: bool = False) -> Iterator[None]:
    try:
        yield
    except PlaywrightError as error:
        reason = _reason(error)
        if "context was destroyed" in reason or "navigat" in reason:
            raise Navigated from error
        if "crashed" in reason or "has been closed" in reason:
            raise Crashed from error
        raise (Threw(Thrown(reason, places=[("", 1)])) if runs_script else Declined(reason)) from error

"""One tab, made of a driver's window, the proxy that its requests go through, and `tab.js` in its documents."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, Literal, NoReturn
from urllib.parse import urldefrag, urlsplit

from visionqa.engine.browser.interface import Cookie, Frame, Listener, Thrown
from visionqa.engine.browser.network import Intermediary
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.portable.driver import Driver, Setting, Threw, Window
from visionqa.engine.browser.portable.parts import INPUT_SECONDS, TAB, PortableFrame, PortableHands, PortableTarget
from visionqa.engine.browser.proxy.server import Proxy, plain
from visionqa.engine.browser.proxy.server import Window as Where
from visionqa.engine.characters import read_json
from visionqa.engine.errors import BrowserError, Crashed, Declined, Hung, Navigated
from visionqa.engine.geometry import Box
from visionqa.engine.viewports import Viewport

SCRIPT = Path(__file__).with_name("tab.js")
ERROR_PAGE = "chrome-error://chromewebdata/"  # by which the rest of the engine knows one
STACK_LINE = re.compile(r"([^\s@(]+?):(\d+)(?::\d+)?\)?$", re.M)
SCREENSHOT_SECONDS = 90
CLOSE_SECONDS = 10
LAG_SECONDS = 2  # between the browser's news of a request and the proxy's
POLL_SECONDS = 0.004


class PortablePage:
    window: Window

    def __init__(self, driver: Driver, viewport: Viewport, intermediary: Intermediary, gate: str) -> None:
        self.lacks, self._driver, self.size = driver.lacks, driver, (viewport.width, viewport.height)
        self.listeners: list[Listener] = []
        self.hands = PortableHands(self)
        self.url = "about:blank"
        self._proxy, self._closing = Proxy(self, intermediary, gate), AsyncExitStack()
        self._death: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._arrival: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._pending: dict[object, str] = {}  # requests that the browser has under way
        self._announced: dict[object, tuple[str, bool]] = {}  # each with whether it is for the tab's next document
        self._is_leaving = self._is_opening = self._is_stopped = False
        self._failure = ""  # of the latest navigation
        self._errors: list[Thrown] | None = None  # those that come while a script is run
        self._new_tabs = self._frames = 0

    async def start(self, options: BrowserOptions, viewport: Viewport, user_agent: str) -> None:
        script = f"(send) => {{{SCRIPT.read_text(encoding='utf-8')}; watchTab(send)}}"
        setting = Setting(viewport, user_agent, options.locale, await self._proxy.open(), script)
        await self._closing.enter_async_context(self._driver.room)
        self._closing.push_async_callback(self._close_window)
        self.window = await self.call(self._driver.open_window(setting, self), SCREENSHOT_SECONDS)
        state = options.access.storage_state or {}
        await self.add_cookies(state.get("cookies", []))
        for stored in state.get("origins", []):
            await self.add_script(
                f"if (origin === {json.dumps(stored['origin'])}) for (const {{name, value}} of "
                f"{json.dumps(stored.get('localStorage', []))}) "
                "if (localStorage.getItem(name) === null) localStorage.setItem(name, value);"
            )

    @property
    def is_current(self) -> bool:
        return not self._driver.gone.done()

    async def add_script(self, source: str) -> None:
        await self.call(self.window.add_script(source))

    async def open(self, url: str, seconds: float | None = None) -> None:
        if "#" in url and urldefrag(url).url == urldefrag(self.url).url:
            await self.evaluate(f"location.assign({json.dumps(url)})", INPUT_SECONDS)
            return
        arrival, self._is_opening, self._is_stopped, self._failure = self._arrival, True, False, ""
        self._pending.clear()
        try:
            async with asyncio.timeout(seconds):
                with suppress(Declined, Navigated):  # the proxy knows better why
                    await self.call(self.window.navigate(url), None)
                await self.call(_until(lambda: arrival.done() or self._is_stopped, None), None)
        finally:
            self._is_opening = False
        if self._failure:
            raise Declined(self._failure)

    async def wait_until(self, state: Literal["domcontentloaded", "load"], seconds: float) -> None:
        with suppress(Hung, Navigated):
            await self.evaluate(f"window.{TAB}?.reached('{state}')", seconds)

    async def evaluate(self, expression: str, seconds: float, holder: str = "") -> Any:
        wrapped = f"(async () => {{ try {{ return await ({expression}) }} finally {{ window.{TAB}?.tellState() }} }})()"
        try:
            return await self._run(lambda: self.window.evaluate(wrapped, holder), seconds)
        except Threw as error:
            raise Declined(error.thrown.message) from None

    async def run_script(self, source: str, seconds: float) -> Thrown | None:
        thrown, self._errors = None, []
        try:
            await self._run(lambda: self.window.run(source), seconds)
        except Threw as error:
            thrown = error.thrown
        finally:
            errors, self._errors = self._errors, None
        for other in errors:
            if not thrown or other.message != thrown.message:  # WebKit also tells the page of it
                self._threw(other)
        return thrown

    async def screenshot(self, region: Box | None = None, *, beyond_screen: bool = False, quality: int = 0) -> bytes:
        if quality:
            self._only_in_chromium()
        try:
            return await self.call(self.window.screenshot(region), SCREENSHOT_SECONDS)  # type: ignore[no-any-return]
        except Hung:
            raise BrowserError(f"The browser gave no screenshot within {SCREENSHOT_SECONDS} s.") from None

    def find(self, selector: str, seconds: float) -> PortableTarget:
        return PortableTarget(self, f"{TAB}.find({json.dumps(selector)})", seconds)

    def frames(self) -> list[Frame]:
        return [PortableFrame(self, holder) for holder in ("", *(f"{TAB}.holders[{n}]" for n in range(self._frames)))]

    async def cookies(self) -> list[Cookie]:
        return list(await self.call(self.window.cookies()))

    async def add_cookies(self, cookies: list[Cookie]) -> None:
        for cookie in cookies:
            parts, rest = urlsplit(cookie.get("url", "")), {name: cookie[name] for name in cookie.keys() - {"url"}}
            place = {"domain": parts.hostname, "path": parts.path or "/", "secure": parts.scheme == "https"}
            await self.call(self.window.add_cookie(place | rest))

    async def bypass_service_workers(self) -> None:
        """Not needed: a worker's own requests pass the proxy too."""

    async def intercept_sockets(self) -> None:
        """Not needed: the proxy reads them all."""

    async def resize(self, width: int, height: int) -> None:
        await self.call(self.window.resize(width, height))
        self.size = width, height
        give_up = time.monotonic() + LAG_SECONDS
        while not await self.evaluate(f"{TAB}.painted().then(() => {TAB}.width() === {width})", INPUT_SECONDS):
            if time.monotonic() > give_up:
                raise Declined("the window did not take that width")

    def _only_in_chromium(self, *_: Any, **__: Any) -> NoReturn:
        """What `lacks` lists, and what only crawls use."""
        raise BrowserError("Only Chromium can do this.")

    go_back = reload = media_queries = pin_hover = film = pause_animations = _only_in_chromium

    async def close(self) -> None:
        async with self._closing:
            await self._proxy.close()  # first, so that nothing is sent as the page goes

    async def _close_window(self) -> None:
        if hasattr(self, "window"):
            with suppress(BrowserError, TimeoutError):
                await asyncio.wait_for(asyncio.shield(self.window.close()), CLOSE_SECONDS)

    async def call(
        self, work: Awaitable[Any], seconds: float | None = INPUT_SECONDS, *, in_document: bool = False
    ) -> Any:
        task = asyncio.ensure_future(work)
        try:
            ends = [task, self._death, self._driver.gone, *[self._arrival] * in_document]
            done, _ = await asyncio.wait(ends, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if self._death.done() or self._driver.gone.done():
                raise Crashed
            if not task.done():
                raise Navigated if done else Hung(seconds or 0)
            return task.result()
        finally:
            task.cancel()
            task.add_done_callback(lambda done: done.cancelled() or done.exception())

    async def _run(self, script: Callable[[], Awaitable[Any]], seconds: float) -> Any:
        await self._catch_up()
        value = await self.call(script(), seconds, in_document=True)
        await self._catch_up()
        return value

    async def _catch_up(self) -> None:
        """Listeners must know of each request that the page has begun, and the page of each that they saw end."""

        def lagging() -> list[object]:
            return [request for request, url in self._pending.items() if not self._proxy.serving[url]]

        if not await _until(lambda: not (self._is_leaving or lagging()), LAG_SECONDS):
            self._is_leaving = False
            for request in lagging():
                del self._pending[request]

    # What the proxy asks and tells

    async def window_of(self, url: str, destination: str) -> Where:
        if destination not in ("", "document"):
            return "frame"

        def announced() -> set[bool]:
            return {navigates for address, navigates in self._announced.values() if address == plain(url)}

        await _until(lambda: bool(self._is_opening or announced() or self._new_tabs), LAG_SECONDS)
        if not (self._is_opening or True in announced()):
            if self._new_tabs and not announced():
                self._new_tabs -= 1
                return "new"
            if not destination:
                return "frame"
        self._is_leaving = self._is_opening = False
        return "own"

    def navigated(self, failure: str, *, shows: bool) -> None:
        self._failure, self._is_leaving, self._is_stopped = failure, shows, not shows

    # What the driver tells

    def began(self, request: object, url: str, *, navigates: bool) -> None:
        if url.startswith("http"):
            self._pending[request], self._announced[request] = plain(url), (plain(url), navigates)

    def finished(self, request: object) -> None:
        self._pending.pop(request, None)
        self._announced.pop(request, None)

    def died(self) -> None:
        if not self._death.done():
            self._death.set_result(None)
            self._tell(lambda listener: listener.crashed())

    def heard(self, text: str) -> None:
        match read_json(text):
            case ["arrived", str(url), str(kind)] if url.startswith("http"):
                self.url, self._is_leaving, self._frames = ERROR_PAGE if self._failure else url, False, 0
                self._pending.clear()
                self._arrival.set_result(None)
                self._arrival = asyncio.get_running_loop().create_future()
                self._tell(lambda listener: listener.arrived(self.url, is_html="html" in kind))
            case ["stands", str(url), int(frames)] if self.url != ERROR_PAGE:
                self.url, self._frames = url, frames
            case ["began", str(request), str(url)]:
                self._pending[request] = plain(url)
            case ["finished", str(request), _]:
                self.finished(request)
            case ["leaves", *_]:
                self._is_leaving = True
            case ["threw", str(message), str(stack)]:
                places = [(url, int(line)) for url, line in STACK_LINE.findall(stack)]
                self._threw(Thrown(message, stack, places))
            case ["asked", str(kind), str(message)]:
                self._tell(lambda listener: listener.asked(kind, message))
            case ["opens", str(url), _]:
                self._new_tabs += 1
                self._tell(lambda listener: listener.opened_tab(url))
            case ["told", str(words), _]:
                self._tell(lambda listener: listener.told(words))

    def _threw(self, error: Thrown) -> None:
        if self._errors is None:
            self._tell(lambda listener: listener.threw(error))
        else:
            self._errors.append(error)

    def _tell(self, news: Callable[[Listener], None]) -> None:
        for listener in self.listeners:
            news(listener)


async def _until(holds: Callable[[], bool], seconds: float | None) -> bool:
    give_up = time.monotonic() + (seconds or float("inf"))
    while not holds():
        if time.monotonic() > give_up:
            return False
        await asyncio.sleep(POLL_SECONDS)
    return True

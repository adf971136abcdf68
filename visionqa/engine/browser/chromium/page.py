"""One tab, in a browser context of its own."""

import asyncio
import base64
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, cast

from playwright.async_api import BrowserContext, CDPSession, Dialog, Download, Page, WebSocket, WebSocketRoute
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import TimeoutError as PlaywrightTimeout

from visionqa.engine.browser.chromium.calls import Calls
from visionqa.engine.browser.chromium.parts import ChromiumFrame, ChromiumHands, ChromiumTarget
from visionqa.engine.browser.chromium.requests import Event, Requests
from visionqa.engine.browser.chromium.targets import Owner, Targets
from visionqa.engine.browser.interface import REPORTER, Ability, Cookie, Frame, Listener, Thrown
from visionqa.engine.browser.network import Intermediary
from visionqa.engine.characters import without_halves
from visionqa.engine.errors import BrowserError, Crashed, Declined, Hung
from visionqa.engine.geometry import Box

COMMAND_SECONDS = 30
SCREENSHOT_SECONDS = 90
CLOSE_SECONDS = 10
POPUP_SECONDS = 3  # a blank tab is often given its address a moment later
FILM = {"format": "jpeg", "quality": 70, "maxWidth": 480, "maxHeight": 480}


class ChromiumPage:
    lacks: frozenset[Ability] = frozenset()

    def __init__(self, page: Page, cdp: CDPSession, lost: asyncio.Future[None]) -> None:
        self._page, self._cdp, self._lost, self._call = page, cdp, lost, Calls()
        self._keep_frame: Callable[[bytes], None] | None = None
        self._disown: Callable[[], object] = lambda: None
        self._relay: Callable[[WebSocketRoute], None]
        self._has_service_worker = self._bypasses = False
        self.listeners: list[Listener] = []
        self.hands = ChromiumHands(page, self._call)

    @classmethod
    async def create(
        cls, context: BrowserContext, intermediary: Intermediary, targets: Targets, lost: asyncio.Future[None]
    ) -> "ChromiumPage":
        page = await context.new_page()
        cdp = await context.new_cdp_session(page)
        self, target = cls(page, cdp, lost), (await cdp.send("Target.getTargetInfo"))["targetInfo"]
        requests = Requests(cdp, target["targetId"], intermediary, self.listeners)
        self._listen(requests)
        self._relay = requests.relay
        await asyncio.gather(
            cdp.send("Page.enable"),
            cdp.send("Network.enable", {"maxTotalBufferSize": 0, "maxPostDataSize": 65_536}),
            cdp.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}]}),
            cdp.send("Runtime.enable"),
            cdp.send("Runtime.addBinding", {"name": REPORTER}),
        )
        targets.owners[target["browserContextId"]] = Owner(target["targetId"], requests, self._call, self._meet_worker)
        self._disown = lambda: targets.owners.pop(target["browserContextId"], None)
        return self

    @property
    def url(self) -> str:
        return self._page.url

    @property
    def is_current(self) -> bool:
        return not self._lost.done()

    async def hint_android(self, user_agent: str, locale: str, *, is_phone: bool) -> None:
        """Playwright's client hints say "mobile" only of a page that zooms out."""
        hints = {"platform": "Android", "platformVersion": "10", "architecture": "", "model": "K", "mobile": is_phone}
        details = {"userAgent": user_agent, "acceptLanguage": locale, "userAgentMetadata": hints}
        await self._send("Emulation.setUserAgentOverride", details)

    async def add_script(self, source: str) -> None:
        await self._send("Page.addScriptToEvaluateOnNewDocument", {"source": source})

    async def open(self, url: str, seconds: float | None = None) -> None:
        try:
            await self._call(self._page.goto(url, wait_until="commit", timeout=0), seconds)
        except Hung:
            raise TimeoutError from None

    async def go_back(self) -> None:
        await self._call(self._page.go_back(wait_until="commit", timeout=0))

    async def reload(self) -> None:
        await self._call(self._page.reload(wait_until="commit", timeout=0))

    async def wait_until(self, state: Literal["domcontentloaded", "load"], seconds: float) -> None:
        async def wait() -> None:
            with suppress(PlaywrightTimeout):
                await self._page.wait_for_load_state(state, timeout=seconds * 1000)

        await self._call(wait())

    async def evaluate(self, expression: str, seconds: float) -> Any:
        options = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        reply = await self._send("Runtime.evaluate", options, seconds)
        if "exceptionDetails" in reply:
            raise Declined(_thrown(reply["exceptionDetails"]).message)
        return reply["result"].get("value")

    async def run_script(self, source: str, seconds: float) -> Thrown | None:
        details = (await self._send("Runtime.evaluate", {"expression": source}, seconds)).get("exceptionDetails")
        return _thrown(details) if details else None

    async def screenshot(self, region: Box | None = None, *, beyond_screen: bool = False, quality: int = 0) -> bytes:
        options: dict[str, Any] = {"captureBeyondViewport": beyond_screen, "optimizeForSpeed": True}
        if region:
            options["clip"] = {"x": region.x, "y": region.y, "width": region.width, "height": region.height, "scale": 1}
        if quality:
            options |= {"format": "jpeg", "quality": quality}
        try:
            return base64.b64decode((await self._send("Page.captureScreenshot", options, SCREENSHOT_SECONDS))["data"])
        except Hung:
            raise BrowserError(f"The browser gave no screenshot within {SCREENSHOT_SECONDS} s.") from None

    def find(self, selector: str, seconds: float) -> ChromiumTarget:
        return ChromiumTarget(self._page.locator(selector).filter(visible=True).first, self._call, seconds * 1000)

    def frames(self) -> list[Frame]:
        shown = (frame for frame in self._page.frames if frame.url and not frame.url.startswith("chrome-error:"))
        return [ChromiumFrame(frame, self._call) for frame in shown]

    async def cookies(self) -> list[Cookie]:
        """They outlive a crash of the tab."""
        with suppress(PlaywrightError, TimeoutError):
            return [dict(cookie) for cookie in await asyncio.wait_for(self._page.context.cookies(), CLOSE_SECONDS)]
        return []

    async def add_cookies(self, cookies: list[Cookie]) -> None:
        await self._call(self._page.context.add_cookies(cast(Any, cookies)))

    async def bypass_service_workers(self) -> None:
        """Not until there is one: it also turns off the memory cache, and then each page takes four times as long."""
        self._bypasses = True
        if self._has_service_worker:
            await self._send("Network.setBypassServiceWorker", {"bypass": True})

    async def _meet_worker(self) -> None:
        is_first, self._has_service_worker = not self._has_service_worker, True
        if is_first and self._bypasses:
            with suppress(BrowserError):  # the page has gone
                await self.bypass_service_workers()

    async def intercept_sockets(self) -> None:
        await self._call(self._page.context.route_web_socket(re.compile(""), self._relay))

    async def resize(self, width: int, height: int) -> None:
        await self._call(self._page.set_viewport_size({"width": width, "height": height}), COMMAND_SECONDS)

    async def media_queries(self) -> list[str]:
        await self._send("DOM.enable")
        await self._send("CSS.enable")
        return list(dict.fromkeys(media["text"] for media in (await self._send("CSS.getMediaQueries"))["medias"]))

    async def pin_hover(self, *, pinned: bool) -> None:
        if not pinned:
            await self._send("CSS.disable")
            return
        root = (await self._send("DOM.getDocument", {"depth": 0}))["root"]["nodeId"]
        await self._send("CSS.enable")
        for node in (await self._send("DOM.querySelectorAll", {"nodeId": root, "selector": "*:hover"}))["nodeIds"]:
            await self._send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": ["hover"]})

    async def film(self, keep: Callable[[bytes], None] | None) -> None:
        self._keep_frame = keep
        await (self._send("Page.startScreencast", FILM) if keep else self._send("Page.stopScreencast"))

    async def pause_animations(self) -> None:
        await self._send("Animation.enable")
        await self._send("Animation.setPlaybackRate", {"playbackRate": 0})

    async def close(self) -> None:
        try:
            await close_context(self._page.context)
        finally:
            self._disown()

    async def _send(self, command: str, details: Event | None = None, seconds: float = COMMAND_SECONDS) -> Event:
        return await self._call(self._cdp.send(command, details), seconds)

    def _tell(self, news: Callable[[Listener], None]) -> None:
        for listener in self.listeners:
            news(listener)

    def _listen(self, requests: Requests) -> None:
        def note_socket(socket: WebSocket) -> None:
            socket.on("socketerror", lambda _: requests.lose_socket(socket.url))

        cdp, page, tell = self._cdp, self._page, self._tell
        cdp.on("Runtime.exceptionThrown", lambda news: tell(lambda one: one.threw(_thrown(news["exceptionDetails"]))))
        cdp.on("Runtime.bindingCalled", lambda news: tell(lambda one: one.told(news["payload"])))
        cdp.on("Page.windowOpen", lambda news: tell(lambda one: one.opened_tab(news["url"])))
        cdp.on("Page.frameNavigated", self._navigated)
        cdp.on("Page.screencastFrame", self._painted)
        page.on("crash", lambda _: tell(lambda one: one.crashed()))
        page.on("close", lambda _: self._call.end(Crashed()))
        page.on("websocket", note_socket)
        page.on("dialog", self._dialog)
        page.on("download", self._download)
        page.context.on("page", _close_soon)

    def _navigated(self, event: Event) -> None:
        if "parentId" not in (frame := event["frame"]):
            self._tell(lambda listener: listener.arrived(frame["url"], is_html="html" in frame["mimeType"]))

    async def _painted(self, event: Event) -> None:
        if self._keep_frame:
            self._keep_frame(base64.b64decode(event["data"]))
        with suppress(PlaywrightError):
            await self._cdp.send("Page.screencastFrameAck", {"sessionId": event["sessionId"]})

    async def _dialog(self, dialog: Dialog) -> None:
        if dialog.type != "beforeunload":
            self._tell(lambda listener: listener.asked(dialog.type, dialog.message))
        with suppress(PlaywrightError):
            await (dialog.dismiss() if dialog.type in ("confirm", "prompt") else dialog.accept())

    async def _download(self, download: Download) -> None:
        self._tell(lambda listener: listener.downloaded(download.suggested_filename))
        with suppress(PlaywrightError):
            await download.cancel()


async def close_context(context: BrowserContext) -> None:
    with suppress(PlaywrightError, TimeoutError):
        await asyncio.wait_for(asyncio.shield(context.close()), CLOSE_SECONDS)


async def _close_soon(popup: Page) -> None:
    with suppress(PlaywrightError):
        await asyncio.sleep(POPUP_SECONDS)
        await popup.close()


def _thrown(details: Event) -> Thrown:
    exception = details.get("exception", {})
    said = without_halves(str(exception.get("description") or exception.get("value") or details["text"]))
    message, _, stack = said.partition("\n    at ")
    frames = [*details.get("stackTrace", {}).get("callFrames", []), details]
    return Thrown(message, stack, [(frame.get("url", ""), frame["lineNumber"] + 1) for frame in frames])

"""A warm Firefox or WebKit: the system's own if there is one, else Playwright's build."""

import asyncio
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from visionqa.engine import guard
from visionqa.engine.browser.gate import Gate
from visionqa.engine.browser.network import Intermediary, Request, Response
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.portable.driver import Driver, Missing
from visionqa.engine.errors import BrowserError
from visionqa.engine.viewports import BROWSERS, NAMED_VIEWPORTS, Viewport

if TYPE_CHECKING:
    from visionqa.engine.browser.portable.page import PortablePage

START_SECONDS = 90
FROZEN_SECONDS = 30
DEBIAN_PACKAGES = {
    "firefox": "firefox-esr",
    "webkit": "gir1.2-webkit2-4.1 python3-gi python3-gi-cairo xvfb",
}
_SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0"
USER_AGENTS = {
    ("firefox", "desktop"): "(X11; Linux x86_64; rv:{version}.0) Gecko/20100101 Firefox/{version}.0",
    ("firefox", "tablet"): "(Android 10; Tablet; rv:{version}.0) Gecko/{version}.0 Firefox/{version}.0",
    ("firefox", "phone"): "(Android 10; Mobile; rv:{version}.0) Gecko/{version}.0 Firefox/{version}.0",
    ("webkit", "desktop"): f"(Macintosh; Intel Mac OS X 10_15_7) {_SAFARI} Safari/605.1.15",
    ("webkit", "tablet"): f"(iPad; CPU OS 18_6 like Mac OS X) {_SAFARI} Mobile/15E148 Safari/604.1",
    ("webkit", "phone"): f"(iPhone; CPU iPhone OS 18_6 like Mac OS X) {_SAFARI} Mobile/15E148 Safari/604.1",
}


def installing(name: str) -> str:
    """The command that installs it here."""
    if Path("/etc/debian_version").exists() and "ID=debian" in Path("/etc/os-release").read_text(encoding="utf-8"):
        return f"sudo apt-get install {DEBIAN_PACKAGES[name]}"
    return f"{sys.executable} -m playwright install --with-deps {name}"


class PortableEngine:
    def __init__(self, name: str, loop: asyncio.AbstractEventLoop) -> None:
        self._name, self._loop = name, loop
        self._drivers: dict[bool, Driver] = {}  # by whether it is dark, which these choose for the whole process
        self._dead_end: str | None = None
        self._starting = asyncio.Lock()
        self.lost: asyncio.Future[None] = loop.create_future()

    async def start(self) -> None:
        await self._driver(dark=False)

    async def describe(self) -> str:
        driver = await self._driver(dark=False)
        return f"{BROWSERS[self._name]} {driver.version}, at {driver.place}"

    async def open_page(
        self, options: BrowserOptions, viewport: Viewport, intermediary: Intermediary, proxy: str | None
    ) -> "PortablePage":
        driver = await self._driver(dark=options.color_scheme == "dark")
        return await self._open(driver, options, viewport, intermediary, proxy or await self._nowhere())

    async def print_pdf(self, html: str) -> bytes:
        raise BrowserError("Only Chromium prints.")

    async def take_pulse(self) -> None:
        """A frozen browser counts as dead, or its pages would be blamed for hanging."""
        for dark, driver in list(self._drivers.items()):
            try:
                await asyncio.wait_for(driver.ping(), FROZEN_SECONDS)
            except (BrowserError, TimeoutError):
                if self._drivers.get(dark) is driver:
                    del self._drivers[dark]
                    lost, self.lost = self.lost, self._loop.create_future()
                    lost.set_result(None)
                    await asyncio.shield(driver.close())

    async def close(self) -> None:
        drivers, self._drivers = self._drivers, {}
        await asyncio.gather(*(driver.close() for driver in drivers.values()))

    async def _driver(self, *, dark: bool) -> Driver:
        async with self._starting:
            if dark not in self._drivers:
                try:
                    async with asyncio.timeout(START_SECONDS):
                        driver = self._drivers[dark] = await self._proven(await self._launch(dark=dark))
                except (BrowserError, OSError) as error:
                    cause = str(error).rstrip(".") or f"it did not answer within {START_SECONDS} s"
                    advice = f"Install it with `{installing(self._name)}`."
                    raise Missing(f"{BROWSERS[self._name]} did not start: {cause}. {advice}") from error
                driver.gone.add_done_callback(self._mourn)
            return self._drivers[dark]

    def _mourn(self, _: object) -> None:
        self._mourning = asyncio.create_task(self.take_pulse())

    async def _launch(self, *, dark: bool) -> Driver:
        from visionqa.engine.browser.portable import builds, firefox, webkit

        port = int((await self._nowhere()).rpartition(":")[2])
        if self._name == "firefox" and (binary := firefox.find_binary()):
            return await firefox.launch(binary, port, dark=dark)
        if self._name == "webkit" and webkit.is_installed():
            return await webkit.launch(dark=dark)
        return await builds.launch(self._name, port, dark=dark)

    async def _proven(self, driver: Driver) -> Driver:
        """Every promise of safety rests on the proxy, so a browser that goes round it even to loopback is not used."""
        gate = await self._nowhere()
        try:
            page = await self._open(driver, BrowserOptions(), NAMED_VIEWPORTS["phone"], _Greeter(), gate)
            try:
                await page.open(gate.replace("socks5", "http"), START_SECONDS / 3)
            except TimeoutError:
                raise BrowserError("it does not send its requests through our proxy") from None
            finally:
                await page.close()
        except BaseException:
            await driver.close()
            raise
        return driver

    async def _open(
        self, driver: Driver, options: BrowserOptions, viewport: Viewport, intermediary: Intermediary, gate: str
    ) -> "PortablePage":
        from visionqa.engine.browser.portable.page import PortablePage

        page = PortablePage(driver, viewport, intermediary, gate)
        agent = USER_AGENTS[self._name, viewport.device].format(version=driver.version.partition(".")[0])
        try:
            await page.start(options, viewport, f"Mozilla/5.0 {agent}")
        except BaseException:
            await page.close()
            raise
        return page

    async def _nowhere(self) -> str:
        """A proxy that refuses everything."""
        self._dead_end = self._dead_end or await Gate(guard.Policy(), lambda _: True).open()
        return self._dead_end


class _Greeter:
    def before(self, request: Request) -> Response:
        return Response(status=200, headers=[{"name": "content-type", "value": "text/html"}], body="aGk=")

    def after(self, request: Request, response: Response) -> None:
        return None

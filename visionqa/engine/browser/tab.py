"""A new visitor on a given device, whose requests pass the address guard and the interceptor."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from visionqa.engine import guard
from visionqa.engine.browser import engines
from visionqa.engine.browser.gate import Gate
from visionqa.engine.browser.interceptor import Interceptor
from visionqa.engine.browser.interface import Listener, Page
from visionqa.engine.browser.network import BLOCKED, Request
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.sites import OwnSite
from visionqa.engine.browser.traffic import Traffic
from visionqa.engine.errors import PageRefused
from visionqa.engine.viewports import Browser, Viewport


class Tab(Listener):
    def __init__(self, page: Page, interceptor: Interceptor, site: OwnSite, gate: Gate | None) -> None:
        self.page, self.interceptor, self.site, self.gate = page, interceptor, site, gate
        self.traffic = Traffic(self.why_failed)
        self.lost_page = ""  # the address that the page last went to, if that failed
        self.blocked: list[str] = []  # addresses that we kept the page from requesting
        self._going: Request | None = None  # the page's latest navigation
        page.listeners += [self, self.traffic]

    def blocks(self, url: str) -> bool:
        host = urlsplit(url).hostname
        return bool(host and self.gate and self.gate.is_third_party(host)) or bool(self.refusal(url))

    def refusal(self, url: str) -> str | None:
        """Why the address guard refused it, if it did."""
        return self.gate.refusals.get(guard.host_and_port(url)) if self.gate else None

    @property
    def refusals(self) -> list[str]:
        return list(self.gate.refusals.values()) if self.gate else []

    def why_failed(self, url: str, failure: str) -> str:
        """`failure` is what the browser says, which through the gate is only that its proxy failed."""
        if not self.gate or "ERR_SOCKS" not in failure:
            return failure
        if self.blocks(url):
            return self.refusal(url) or "it leads to another host, which `third_party: block` refuses"
        return self.gate.failures.get(guard.host_and_port(url), "net::ERR_CONNECTION_FAILED")

    def stop_if_refused(self) -> None:
        if refusal := self.refusal(self.lost_page):
            raise PageRefused(f"{self.lost_page.partition('?')[0]} was not opened: {refusal}.")

    def requested(self, request: Request) -> None:
        if request.navigates:
            self.lost_page, self._going = "", request

    def ended(self, request: Request) -> None:
        if not request.failure:
            return
        if request is self._going:  # the document that it leaves may be given up after this one has failed
            self.lost_page = request.url
        if request.failure == BLOCKED or self.blocks(request.url):
            self.blocked += [request.url, *request.earlier]

    async def set_cookies(self, cookies: dict[str, str], urls: list[str]) -> None:
        roots = {urlsplit(url)._replace(path="/", query="", fragment="").geturl() for url in urls}
        if found := [{"name": name, "value": value, "url": root} for root in roots for name, value in cookies.items()]:
            await self.page.add_cookies(found)

    async def close(self) -> None:
        await self.page.close()
        if self.gate:
            self.gate.close()


async def open_tab(
    options: BrowserOptions,
    viewport: Viewport,
    urls: list[str],
    also: Sequence[str] = (),
    browser: Browser = "chromium",
) -> Tab:
    """The sites of `urls` get the credentials. Neither they nor those of `also` are third parties."""
    site, interceptor = OwnSite([*urls, *also]), Interceptor(OwnSite(urls), options.access)
    policy, blocks = guard.for_runs(), options.third_party == "block"
    is_needed = (
        blocks or not policy.refuses_nothing or browser != "chromium"
    )  # it costs time, and the others dial through it
    gate, tab = Gate(policy, lambda host: blocks and not site.has_host(host)) if is_needed else None, None
    proxy = await gate.open() if gate else None
    try:
        tab = Tab(await engines.get(browser).open_page(options, viewport, interceptor, proxy), interceptor, site, gate)
        await tab.set_cookies(options.access.cookies, urls)
    except BaseException:
        if tab:
            await tab.close()
        elif gate:
            gate.close()
        raise
    return tab

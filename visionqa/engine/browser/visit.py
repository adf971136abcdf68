"""One load of a page, brought to rest by watching it rather than by sleeping."""

import asyncio
import re
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import TimeoutError as PlaywrightTimeout

from visionqa.engine import page
from visionqa.engine.browser import blocklist, chromium, limits, manners
from visionqa.engine.browser.options import Viewport
from visionqa.engine.browser.probe import Navigated, Probe, describe
from visionqa.engine.browser.tab import Tab, open_tab, set_cookies
from visionqa.engine.browser.tracking import count_events
from visionqa.engine.browser.traffic import Traffic
from visionqa.engine.errors import BrowserError
from visionqa.engine.observed import PageError
from visionqa.engine.trial import Site

FIRST_MS = 250  # of the page's clock, before anything is expected of it
LOAD_SECONDS = 30
LEAST_WAIT_FOR_SECONDS = 5
LOADING_SHARE = 0.8  # of the settle time; the rest is kept for what the variation requests
MOST_TRIES = 3
MOST_REDIRECTS = 4
MOST_CALMING_ROUNDS = 8
MOST_WINDING_SECONDS = 20
VARIATION_SCRIPT = "visionqa-variation.js"
SIGN_IN_ADDRESS = re.compile(r"log[-_]?(in|on)|sign[-_]?(in|on)|\b(sso|oauth2?|auth|authorize|password)\b", re.I)
NETWORK_ERRORS = {
    "ERR_NAME_NOT_RESOLVED": "the host name is unknown",
    "ERR_CONNECTION_REFUSED": "the connection was refused",
    "ERR_TOO_MANY_REDIRECTS": "it redirects in a loop",
    "ERR_CERT": "its certificate is not trusted",
    "ERR_SSL": "it does not speak HTTPS",
    "ERR_INVALID_AUTH": "it asks for a user name and password, which belong under `access`",
    "Download is starting": "it is a download, not a page",
}


@dataclass(frozen=True)
class Course:
    """What one arm opens, and as whom."""

    page: str  # the page under test
    url: str  # that page, or an address that forces an arm of it
    viewport: Viewport
    date_ms: float  # the date that the page sees
    cookies: dict[str, str] = field(default_factory=dict)  # that force an arm
    live: bool = False  # the testing platform's snippet is let through


class Visit:
    def __init__(self, tab: Tab, site: Site, course: Course, stalled: set[str]) -> None:
        self.tab, self.site, self.course = tab, site, course
        self.probe = Probe(tab.cdp)
        self.traffic = Traffic(tab.cdp, stalled, tab.why_failed)
        self.errors: list[PageError] = []
        self.clock_ms: float = 0
        self.redirects = -1  # documents that it has arrived at, after the first
        self.patient = True  # a page may be busy for long as it loads, unless that could be the variation's doing
        self.hovering = False  # a step has put the pointer on something that must stay open
        self._pushes: list[str] = []
        self._still = False
        self._opened_at = time.monotonic()
        self._patience = site.settle_seconds * LOADING_SHARE
        tab.cdp.on("Runtime.exceptionThrown", lambda event: self.note_error(event["exceptionDetails"]))
        tab.cdp.on("Runtime.bindingCalled", lambda event: self._pushes.append(event["payload"]))

    def note_error(self, details: dict[str, Any]) -> None:
        frames = [*details.get("stackTrace", {}).get("callFrames", []), details]
        line = next((frame["lineNumber"] + 1 for frame in frames if frame.get("url") == VARIATION_SCRIPT), None)
        if own := re.search(rf"{VARIATION_SCRIPT}:(\d+)", details.get("exception", {}).get("description", "")):
            line = int(own[1])
        hosts = {urlsplit(frame["url"]).hostname for frame in frames if frame.get("url", "").startswith("http")}
        # An advert's or a widget's script fails in one load and not in the next, with no variation.
        if line or not hosts or any(map(self.tab.site.has_host, hosts)):
            self.errors.append(PageError(describe(details)[:300], line))

    async def events(self) -> dict[str, int]:
        """How often each analytics event has been sent."""
        await self.probe.call("reportPushes")
        return count_events(self._pushes, self.traffic.exchanges, self.site.analytics_urls)

    async def start(self, on_open: Callable[[], Awaitable[None]] | None = None) -> None:
        """Open the course's address, with the interceptor as it has been set."""
        await self.tab.interceptor.update()
        if on_open:
            await on_open()
        await self.open(self.course.url)
        self._opened_at = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._opened_at

    def wait_as_long_as(self, seconds: float) -> None:
        """What reached the control late, while it was being watched, must have the time to reach this arm too."""
        self._patience = max(self._patience, seconds)

    async def open(self, url: str) -> None:
        for tries_left in reversed(range(MOST_TRIES)):
            await manners.wait_out_pause(url)
            failure = None
            try:
                await self.tab.page.goto(url, wait_until="commit", timeout=LOAD_SECONDS * 1000)
            except PlaywrightTimeout:
                raise BrowserError(f"{url} did not answer within {LOAD_SECONDS} s.") from None
            except PlaywrightError as error:
                failure = error
            seconds = manners.retry_after_seconds(self.traffic.retry_after)
            if self.traffic.status not in (429, 503) or seconds is None or not tries_left:
                break
            manners.pause(url, seconds)
        if failure:
            self.refuse_error_status(url)
            self.tab.stop_if_refused()
            raise BrowserError(f"{url} could not be opened: {self._why_unreachable(url, failure)}.") from failure

    async def through_redirects(self, work: Callable[[], Awaitable[None]]) -> None:
        """Begin `work` again whenever the page's own scripts send it elsewhere."""
        for _ in range(MOST_REDIRECTS):
            with suppress(Navigated):
                return await work()
        raise Navigated

    async def arrive(self) -> None:
        """Wait for the present document to load, and show it its first moments."""
        self.tab.stop_if_refused()
        self.probe.follow_navigation()
        self.clock_ms = 0
        self.redirects += 1
        started = time.monotonic()
        with suppress(PlaywrightTimeout):
            await self.tab.page.wait_for_load_state("domcontentloaded", timeout=max(self._patience, 0.1) * 1000)
        self._patience -= time.monotonic() - started
        await limits.refuse_huge_page(self.probe, self.tab.page.url, slow=self.patient)
        if self._patience <= 0 and (await self.probe.call("arrival", slow=self.patient))["empty"]:
            with suppress(PlaywrightTimeout):  # a slow page is not given up while it still shows nothing
                await self.tab.page.wait_for_load_state("domcontentloaded", timeout=LOAD_SECONDS * 1000)
            self._patience = self.site.settle_seconds * LOADING_SHARE
        await self.calm(loading=True)
        await self.wind(FIRST_MS)

    async def wait_for_selector(self) -> None:
        wanted, give_up = self.site.wait_for, time.monotonic() + max(self.site.settle_seconds, LEAST_WAIT_FOR_SECONDS)
        if wanted and not (await self.probe.call("supports", [[wanted]]))[0]:
            raise BrowserError(f"`wait_for` is {wanted}, which is not a valid selector.")
        while wanted and not await self.probe.call("shows", wanted):
            if time.monotonic() > give_up:
                await self.refuse_wrong_page()
                raise BrowserError(f"`wait_for` is {wanted}, but nothing that matches it became visible.")
            await self.wind(self.clock_ms + FIRST_MS)
            await self.probe.call("progress", True)

    async def refuse_wrong_page(self, *, may_be_blank: bool = False) -> None:
        """An error page, a sign-in page or a blank one must never be judged as if it were the page."""
        url = self.course.url
        self.refuse_error_status(url)
        state, landed = await self.probe.call("arrival"), self.tab.page.url
        asked, found = urlsplit(url), urlsplit(landed)
        if found.scheme == "chrome-error":
            self.tab.stop_if_refused()
            raise BrowserError(f"{url} leads on to a page that could not be opened.")
        moved = found.path.rstrip("/") != asked.path.rstrip("/") or not self.tab.site.has_host(found.hostname)
        signs_in = SIGN_IN_ADDRESS.search(f"{found.hostname}{found.path}") or (state["password"] and found.query)
        if moved and not SIGN_IN_ADDRESS.search(asked.path) and (signs_in or state["password"]):
            place = found._replace(query="", fragment="").geturl()
            raise BrowserError(f"{url} redirects to a sign-in page, {place}. Give its credentials under `access`.")
        if state["empty"] and not may_be_blank:
            raise BrowserError(f"{url} is blank: it shows no text, picture or control.")

    def renew_patience(self, share: float = 1 - LOADING_SHARE) -> None:
        self._patience = min(max(self._patience, 0) + self.site.settle_seconds * share, self.site.settle_seconds)

    async def calm(self, *, loading: bool = False) -> None:
        """Wait until no request is under way and the page has dealt with the answers."""
        for _ in range(MOST_CALMING_ROUNDS):
            waited = self.traffic.busy
            if waited:
                started = time.monotonic()
                await self.traffic.wait(self._patience)
                self._patience -= time.monotonic() - started
            await self.probe.call("progress", waited or loading, slow=loading and self.patient)
            if not self.traffic.busy:
                return

    async def wind(self, until_ms: float) -> None:
        """Run the page's timers up to a moment of its clock, letting each request finish on the way."""
        give_up = time.monotonic() + MOST_WINDING_SECONDS
        while self.clock_ms < until_ms and time.monotonic() < give_up:
            self.clock_ms = await self.probe.call("advance", until_ms)
            if self.traffic.busy:
                await self.calm()

    async def tidy(self) -> None:
        """Get past the cookie dialog, and bring out what waits to be scrolled to."""
        await limits.refuse_huge_page(self.probe, self.tab.page.url)
        await self.probe.call("tidy", {"consent": self.site.consent == "hide"}, slow=True)
        await self.calm()

    async def hold_still(self) -> None:
        if self.hovering:
            await self._pin_hover()
        await self.probe.call("steady", {"ignore": self.site.ignore}, slow=True)
        await self.calm()
        await self.probe.call("freeze")
        self._still = True

    async def release(self) -> None:
        if self._still:
            self._still = False
            await self.probe.call("thaw")
            if self.hovering:
                await self.tab.cdp.send("CSS.disable")

    async def _pin_hover(self) -> None:
        """Measuring scrolls the page from under the pointer, which would close what it has opened."""
        cdp = self.tab.cdp
        root = (await cdp.send("DOM.getDocument", {"depth": 0}))["root"]["nodeId"]
        await cdp.send("CSS.enable")
        for node in (await cdp.send("DOM.querySelectorAll", {"nodeId": root, "selector": "*:hover"}))["nodeIds"]:
            await cdp.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": ["hover"]})

    def refuse_error_status(self, url: str) -> None:
        if (status := self.traffic.status) >= 400:
            hint = " It needs credentials under `access`, or it blocks automated visitors." * (status in (401, 403))
            raise BrowserError(f"{url} answered HTTP {status}.{hint}")

    def _why_unreachable(self, url: str, error: PlaywrightError) -> str:
        message = self.tab.why_failed(self.tab.lost_page or url, chromium.reason(error).partition(" at ")[0])
        return next((f"{words} ({message})" for sign, words in NETWORK_ERRORS.items() if sign in message), message)


@asynccontextmanager
async def visiting(site: Site, course: Course, stalled: set[str]) -> AsyncIterator[Visit]:
    """`stalled` are requests known never to finish."""
    async with manners.place_at(course.url, site.loads_per_host), chromium.turn():
        tab = await open_tab(site, course.viewport, site.pages, also=[course.url])
        try:
            visit = Visit(tab, site, course, stalled)
            await _equip(visit)
            yield visit
        finally:
            await tab.close()


async def _equip(visit: Visit) -> None:
    tab, site, course = visit.tab, visit.site, visit.course
    blocked = [] if course.live else site.snippets
    if site.analytics == "block":
        blocked = [*blocked, *blocklist.ANALYTICS, *blocklist.PLATFORM_EVENTS, *site.analytics_urls]
    tab.interceptor.refuses_beacons = site.analytics == "block"
    tab.interceptor.introduces_itself = True
    tab.interceptor.withheld = set(visit.traffic.stalled)
    if course.cookies:
        await set_cookies(tab.context, course.cookies, [course.url])
    # With steps, the same random numbers could give both arms the same id for their cart.
    seed = secrets.randbits(31) if site.steps else 1
    source = page.source({"date": course.date_ms, "early": site.early, "seed": seed})
    await asyncio.gather(
        tab.cdp.send("Page.enable"),
        tab.cdp.send("Page.addScriptToEvaluateOnNewDocument", {"source": source}),
        tab.cdp.send("Network.enable", {"maxTotalBufferSize": 0, "maxPostDataSize": 65_536}),
        tab.cdp.send("Network.setBlockedURLs", {"urls": blocked}),
        tab.cdp.send("Runtime.enable"),
        tab.cdp.send("Runtime.addBinding", {"name": "__visionqaPush"}),
    )

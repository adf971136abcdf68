"""One load of a page, brought to rest by watching it rather than by sleeping."""

import re
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from visionqa.engine import blocklist, page
from visionqa.engine.browser import engines
from visionqa.engine.browser.interface import Ability, Listener, Thrown
from visionqa.engine.browser.network import Request, Stop, may_pass
from visionqa.engine.browser.tab import Tab, open_tab
from visionqa.engine.capture import manners
from visionqa.engine.capture.taking import refuse_huge_page
from visionqa.engine.errors import BrowserError, Declined, Navigated
from visionqa.engine.measure.tracking import count_by_name, count_events, is_analytics
from visionqa.engine.observed import Exchange, PageError, shape
from visionqa.engine.page.probe import SHORT_CALL_SECONDS, Probe
from visionqa.engine.trial import Site
from visionqa.engine.viewports import Browser, Viewport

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
    # A preview and its control hide their automation. No other load does, since some analytics leave out such visits.
    for_preview: bool = False
    browser: Browser = "chromium"


class Visit(Listener):
    def __init__(self, tab: Tab, site: Site, course: Course, stalled: set[str]) -> None:
        self.tab, self.site, self.course = tab, site, course
        self.probe = Probe(tab.page)
        self.traffic = tab.traffic
        self.traffic.stalled, self._withheld = set(stalled), set(stalled)
        self.errors: list[PageError] = []
        self.clock_ms: float = 0
        self.redirects = -1  # documents that it has arrived at, after the first
        self.patient = True  # a page may be busy for long as it loads, unless that could be the variation's doing
        self.hovering = False  # a step has put the pointer on something that must stay open
        self.has_opened = False
        self.is_paused = False  # and so is left open
        self._pushes: list[str] = []
        self._still = False
        self._opened_at = time.monotonic()
        self._patience = site.settle_seconds * LOADING_SHARE
        tab.page.listeners.append(self)
        tab.interceptor.rules += [self._blocks, self._withholds]

    def _blocks(self, request: Request) -> Stop | None:
        site = self.site
        if request.navigates:
            return None
        patterns = [] if self.course.live else site.snippets
        if site.analytics == "block":
            if request.kind == "Ping" or blocklist.is_event(
                request.url, request.method, request.body.decode("latin-1")
            ):
                return Stop.BLOCK
            patterns = [*patterns, *blocklist.PLATFORM_EVENTS, *site.analytics_urls]
        return Stop.BLOCK if blocklist.matches(request.url, patterns) else None

    def _withholds(self, request: Request) -> Stop | None:
        """What the control went without. Text stays invisible while its font is awaited, so that one fails."""
        fates = {"Image": Stop.STALL, "Font": Stop.BLOCK}
        return fates.get(request.kind) if shape(request.url) in self._withheld else None

    def is_tracking(self, request: Request) -> bool:
        """It is counted among the events."""
        exchange = Exchange(request.url, request.kind, request.method, body=request.body.decode(errors="replace"))
        return is_analytics(exchange) or blocklist.matches(request.url, self.site.analytics_urls)

    def told(self, text: str) -> None:
        self._pushes.append(text)

    def threw(self, error: Thrown) -> None:
        line = next((line for url, line in error.places if url == VARIATION_SCRIPT), None)
        if own := re.search(rf"{VARIATION_SCRIPT}:(\d+)", error.stack):
            line = int(own[1])
        hosts = {urlsplit(url).hostname for url, _ in error.places if url.startswith("http")}
        # An advert's or a widget's script fails in one load and not in the next, with no variation.
        if line or not hosts or any(map(self.tab.site.has_host, hosts)):
            self.errors.append(PageError(error.message.partition("\n")[0][:300], line))

    async def run_script(self, source: str) -> Thrown | None:
        return await self.tab.page.run_script(source, SHORT_CALL_SECONDS)

    async def events(self) -> dict[str, int]:
        """How often each analytics event has been sent."""
        await self.probe.report_pushes()
        return count_events(self._pushes, self.traffic.exchanges, self.site.analytics_urls)

    async def fired(self) -> dict[str, int]:
        """The same by name, with the goals of a testing platform."""
        await self.probe.report_pushes()
        return count_by_name(self._pushes, self.traffic.exchanges, self.site.analytics_urls)

    async def leave_window(self, edge: str = "top") -> None:
        """Takes the pointer from the middle of the window out over an edge."""
        size = self.course.viewport
        is_sideways, is_far = edge in ("left", "right"), edge in ("bottom", "right")
        length = size.width if is_sideways else size.height
        for inside in (length / 2, 30, 2, -10):
            along = length - inside if is_far else inside
            x, y = (along, size.height / 2) if is_sideways else (size.width / 2, along)
            await self.tab.page.hands.move(x, y)

    async def start(self, on_open: Callable[[], Awaitable[None]] | None = None) -> None:
        """Open the course's address, with the interceptor as it has been set."""
        if on_open:
            await on_open()
        await self.open(self.course.url)
        self.has_opened, self._opened_at = self.traffic.status < 400, time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._opened_at

    def wait_as_long_as(self, seconds: float) -> None:
        """What reached the control late, while it was being watched, must have the time to reach this arm too."""
        self._patience = max(self._patience, seconds)

    async def open(self, url: str) -> None:
        for tries_left in reversed(range(MOST_TRIES)):
            await manners.wait_out_pause(url)
            failure, earlier = None, len(self.traffic.exchanges)
            try:
                await self.tab.page.open(url, LOAD_SECONDS)
            except TimeoutError:
                raise BrowserError(f"{url} did not answer within {LOAD_SECONDS} s.") from None
            except Declined as error:
                failure = error
            seconds = manners.retry_after_seconds(self.traffic.retry_after or "0")
            if not may_pass(self.traffic.status) or seconds is None or not tries_left:
                break
            del self.traffic.exchanges[earlier:]  # an error page's are not the page's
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
        await self.tab.page.wait_until("domcontentloaded", max(self._patience, 0.1))
        self._patience -= time.monotonic() - started
        await refuse_huge_page(self.probe, self.tab.page.url, slow=self.patient)
        if self._patience <= 0 and (await self.probe.arrival(slow=self.patient))["empty"]:
            # A slow page is not given up while it still shows nothing.
            await self.tab.page.wait_until("domcontentloaded", LOAD_SECONDS)
            self._patience = self.site.settle_seconds * LOADING_SHARE
        await self.calm(loading=True)
        await self.wind(FIRST_MS)

    async def wait_for_selector(self) -> None:
        wanted, give_up = self.site.wait_for, time.monotonic() + max(self.site.settle_seconds, LEAST_WAIT_FOR_SECONDS)
        if wanted and not (await self.probe.supports([[wanted]]))[0]:
            raise BrowserError(f"`wait_for` is {wanted}, which is not a valid selector.")
        while wanted and not await self.probe.shows(wanted):
            if time.monotonic() > give_up:
                await self.refuse_wrong_page()
                raise BrowserError(f"`wait_for` is {wanted}, but nothing that matches it became visible.")
            await self.wind(self.clock_ms + FIRST_MS)
            await self.probe.progress(until_idle=True)

    async def refuse_wrong_page(self, *, may_be_blank: bool = False) -> None:
        """An error page, a sign-in page or a blank one must never be judged as if it were the page."""
        url = self.course.url
        self.refuse_error_status(url)
        state, landed = await self.probe.arrival(), self.tab.page.url
        asked, found = urlsplit(url), urlsplit(landed)
        if found.scheme == "chrome-error":
            self.tab.stop_if_refused()
            raise BrowserError(f"{url} leads on to a page that could not be opened.")
        moved = found.path.rstrip("/") != asked.path.rstrip("/") or not self.tab.site.has_host(found.hostname)
        signs_in = SIGN_IN_ADDRESS.search(f"{found.hostname}{found.path}") or (state["password"] and found.query)
        if moved and not SIGN_IN_ADDRESS.search(asked.path) and (signs_in or state["password"]):
            place = found._replace(query="", fragment="").geturl()
            raise BrowserError(f"{url} redirects to a sign-in page, {place}. {self.site.access.why_turned_away}")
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
            await self.probe.progress(until_idle=waited or loading, slow=loading and self.patient)
            if not self.traffic.busy:
                return

    async def wind(self, until_ms: float) -> None:
        """Run the page's timers up to a moment of its clock, letting each request finish on the way."""
        give_up = time.monotonic() + MOST_WINDING_SECONDS
        while self.clock_ms < until_ms and time.monotonic() < give_up:
            self.clock_ms = await self.probe.advance(until_ms)
            if self.traffic.busy:
                await self.calm()

    async def tidy(self) -> None:
        """Get past the cookie dialog, and bring out what waits to be scrolled to."""
        await refuse_huge_page(self.probe, self.tab.page.url)
        await self.probe.tidy(hide_consent=self.site.consent == "hide")
        await self.calm()

    async def hold_still(self) -> None:
        await self._pin_hover(pinned=True)
        await self.probe.steady(self.site.ignore)
        await self.calm()
        await self.probe.freeze()
        self._still = True

    @asynccontextmanager
    async def holding_still(self, *, scrolled: bool) -> AsyncIterator[None]:
        """With `scrolled` it is measured as the screen shows it now, and not from its top."""
        await self.probe.hold_scroll(held=scrolled)
        await self.hold_still()
        yield
        await self.release()
        await self.probe.hold_scroll(held=False)

    async def release(self) -> None:
        if self._still:
            self._still = False
            await self.probe.thaw()
            await self._pin_hover(pinned=False)

    async def pause(self) -> None:
        await self.probe.pause()
        self.is_paused = True

    async def resume(self) -> bool:
        """Whether it has lived through its pause. If not, it is closed."""
        try:
            with suppress(BrowserError):
                if self.tab.page.is_current:
                    await self.probe.resume()
                    self.is_paused = False
        finally:
            if self.is_paused:
                await self.tab.close()
        return not self.is_paused

    async def _pin_hover(self, *, pinned: bool) -> None:
        """Measuring scrolls the page from under the pointer, which would close what it has opened."""
        if self.hovering and Ability.PINNED_HOVER not in self.tab.page.lacks:
            await self.tab.page.pin_hover(pinned=pinned)

    def refuse_error_status(self, url: str) -> None:
        if (status := self.traffic.status) >= 400:
            why = self.site.access.why_turned_away
            hint = {401: f" {why}", 403: f" {why} Or it blocks automated visitors."}.get(status, "")
            raise BrowserError(f"{url} answered HTTP {status}.{hint}")

    def _why_unreachable(self, url: str, error: Declined) -> str:
        message = self.tab.why_failed(self.tab.lost_page or url, str(error))
        if "ERR_INVALID_AUTH" in message:
            return f"it asks for a user name and password ({message}). {self.site.access.why_turned_away[:-1]}"
        return next((f"{words} ({message})" for sign, words in NETWORK_ERRORS.items() if sign in message), message)


@asynccontextmanager
async def visiting(site: Site, course: Course, stalled: set[str], loaded: Visit | None = None) -> AsyncIterator[Visit]:
    """`stalled` are requests known never to finish. It goes on with a `loaded` visit, and closes no paused one."""
    visit = loaded
    try:
        async with manners.place_at(course.url, site.loads_per_host), engines.turn():
            if visit is None:
                tab = await open_tab(site, course.viewport, site.pages, also=[course.url], browser=course.browser)
                await _equip(visit := Visit(tab, site, course, stalled))
            visit.site = site  # it may have been loaded for an earlier run
            yield visit
    finally:
        if visit and not visit.is_paused:
            await visit.tab.close()


async def _equip(visit: Visit) -> None:
    tab, site, course = visit.tab, visit.site, visit.course
    tab.interceptor.introduces_itself = True
    await tab.set_cookies(course.cookies, [course.url])
    await tab.page.intercept_sockets()  # a step or a try may follow, and have its message held back
    # With steps, the same random numbers could give both arms the same id for their cart.
    seed = secrets.randbits(31) if site.steps else 1
    settings = {"date": course.date_ms, "early": site.early, "seed": seed, "forPreview": course.for_preview}
    await tab.page.add_script(page.source(settings))

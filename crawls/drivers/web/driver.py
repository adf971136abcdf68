"""The web driver: one tab, kept within the crawl's scope and safety rules."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import urljoin

from crawls.drivers.web import gestures, page
from crawls.drivers.web.sweeping import Sweeper
from crawls.drivers.web.watch import PROBE_HEADER, UNSEEN, Watch
from crawls.explore.effects import Effect, Outcome
from crawls.explore.faults import DEAD, fault
from crawls.explore.ports import Answer, Swept
from visionqa.engine.audit import audit_page
from visionqa.engine.browser import engines
from visionqa.engine.browser.network import EMPTY_PAGE
from visionqa.engine.browser.options import BrowserOptions
from visionqa.engine.browser.tab import Tab, open_tab
from visionqa.engine.capture.visit import NETWORK_ERRORS
from visionqa.engine.controls.actions import Action, Verb
from visionqa.engine.controls.addresses import Scope, path_of, template
from visionqa.engine.controls.tree import Observation, Role
from visionqa.engine.controls.writes import WriteGuard
from visionqa.engine.errors import BrowserError, BrowserLost, Crashed, Declined, Hung, Navigated, PageRefused
from visionqa.engine.findings import Defect, DefectType
from visionqa.engine.page import source
from visionqa.engine.viewports import Viewport

T = TypeVar("T")

CALM_SECONDS = 5
UNREADY_SECONDS = 3  # how long an empty page, or a sign-in form that was sent, is given to show something
HANG_SECONDS = 30
SWEEP_SECONDS = 120
NAVIGATING = (Verb.OPEN, Verb.RESTART, Verb.BACK)
MOVED_ON = (Declined, Navigated)  # what a call meets when a navigation takes its document away
OF_LAYOUT = (DefectType.LAYOUT_BROKEN, DefectType.NOT_CLICKABLE)
# We answer this address ourselves, to ask from the app's origin with none of its scripts or policies in the way.
EMPTY_PATH = "/visionqa-empty-page"


def _in_words(failure: str) -> str:
    return next((f"{words} ({failure})" for sign, words in NETWORK_ERRORS.items() if sign in failure), failure)


def _awaits_answer(seen: Observation) -> bool:
    """The password is still in its field, and nothing says that it was wrong."""
    complains = any(element.invalid or (element.type is Role.ALERT and element.wording) for element in seen.usable)
    return not complains and any(element.password and element.value for element in seen.usable)


class WebDriver:
    guards_writes = True
    keeps_session = False

    def __init__(
        self,
        url: str,
        scope: Scope,
        options: BrowserOptions,
        viewport: Viewport,
        *,
        password: str = "",
        allowed_requests: Iterable[str] = (),
        cancelled: Callable[[], bool] | None = None,
        hang_seconds: float = HANG_SECONDS,
    ) -> None:
        self.addressable = True
        self._url, self._scope, self._options, self._viewport = url, scope, options, viewport
        self._password, self._cancelled, self._hang_seconds = password, cancelled, hang_seconds
        self._guard = WriteGuard(allowed_requests)
        self._loaded: set[str] = set()  # address templates
        self._probed = False
        self._settled: set[object] = set()  # what sweeps have looked into
        self._seen = page.elsewhere(url)
        self._stale = True  # false while `_seen` is from the action just made
        self._complete = True
        self._answered = False  # the page was alive as the current action began
        self.tab: Tab
        engines.run(self._open(), cancelled)

    def perform(self, action: Action) -> Effect:
        return self._run(self._perform(action))

    def observe(self) -> Observation:
        if self._stale:
            self._seen = self._run(self._unless_broken(self._observe())) or page.elsewhere(self._seen.url)
        self._stale = True
        return self._seen

    def screenshot(self) -> bytes | None:
        return self._run(self._unless_broken(self.tab.page.screenshot()))

    def audit(self) -> tuple[list[Defect], bytes | None] | None:
        documents = self._watch.documents
        measured = self._run(self._unless_broken(self._audit()))
        has_left = self._watch.documents != documents  # as a page that only redirects does
        return measured or (([], None) if has_left else None)

    def request(self, urls: list[str]) -> list[Answer]:
        return self._run(self._request(urls))

    def sweep(self) -> Swept | None:
        sweeper = Sweeper(self.tab.page, self._viewport.height, self._reload, self._settled)
        swept = self._run(self._unless_broken(sweeper.sweep(), SWEEP_SECONDS))
        for defect, _ in swept.findings if swept and self._watch.unstyled else ():
            defect.description += " A stylesheet of this page did not load, which may be the cause."
        return swept

    def set_width(self, width: int | None) -> None:
        self._run(self._unless_broken(self.tab.page.resize(width or self._viewport.width, self._viewport.height)))

    def close(self) -> None:
        engines.run(self.tab.close())

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return engines.run(page.in_browser_of(self.tab, work), self._cancelled)

    async def _open(self) -> None:
        self.tab = await open_tab(self._options, self._viewport, [self._url])
        self._watch, self._traffic = Watch(self.tab, self._scope, self._guard), self.tab.traffic
        self.tab.interceptor.rules.append(lambda request: EMPTY_PAGE if request.url.endswith(EMPTY_PATH) else None)
        self._watch.hold_back()
        await self.tab.page.add_script(source({"task": "crawl"}))
        await self.tab.page.intercept_sockets()
        await self.tab.page.bypass_service_workers()  # or a page that one serves would not be seen to be asked for

    async def _perform(self, action: Action) -> Effect:
        try:
            return await asyncio.wait_for(self._act(action), self._hang_seconds + action.seconds)
        except (Hung, TimeoutError):
            if await self._responds():  # so the delay was ours, as on a busy machine
                slow = f"{self.tab.page.url} could not be read in time, though it responds."
                await self._reopen()
                return Effect(Outcome.FAILED, "the page could not be read in time", notes=[slow])
            problem = f"did not respond for {self._hang_seconds:.0f} s"
        except Crashed:
            problem = "crashed or closed its tab"
        url = action.text if action.verb is Verb.OPEN else self._watch.link or self._seen.url
        outcome = Outcome.ERROR
        if not self._answered:  # it had hung by itself, so the action was never made
            url, outcome = self._seen.url, Outcome.FAILED
        await self._reopen()
        defect = fault(f"hang {template(url)}", f"The page at {url} {problem}.")
        return Effect(outcome, f"the page {problem}", [defect])

    async def _responds(self) -> bool:
        with suppress(*MOVED_ON, Crashed, Hung):
            return await self.tab.page.evaluate("true", self._hang_seconds / 2) and not self._watch.navigating
        return False

    async def _reopen(self) -> None:
        """A hung page cannot be mended, so go on in a new tab with the same cookies."""
        cookies = await self.tab.page.cookies()
        await self.tab.close()
        await self._open()
        self._stale = True
        await self.tab.page.add_cookies(cookies)

    async def _act(self, action: Action) -> Effect:
        self._answered = False
        with suppress(*MOVED_ON):
            await self.tab.page.evaluate("true", self._hang_seconds)
        self._answered = True
        watch, documents, url = self._watch, self._watch.documents, self.tab.page.url
        href = action.element.href if action.element and action.verb is Verb.CLICK else ""
        watch.link = href if href != url else ""
        pressed = self._guard.touched
        if pressed and (href or action.verb in NAVIGATING):
            with suppress(*MOVED_ON):  # or a write that waits for "Undo" would pass as part of the next load
                await page.call(self.tab.page, "dropReactions", seconds=self._hang_seconds)
        if action.verb not in (*NAVIGATING, Verb.WAIT, Verb.SCROLL):
            self._guard.touched = True
        if action.verb is not Verb.WAIT:
            self._guard.permitted = action.may_write
        watch.acting, watch.guessing, failure = True, action.guesses, ""
        try:
            await (self._navigate(action) if action.verb in NAVIGATING else gestures.make(self.tab.page, action))
        except MOVED_ON as error:
            failure = str(error)
        await self._calm()
        self._seen = await self._observe()
        await self._wait_while(lambda seen: seen.blank)
        if action.may_write and watch.documents == documents:
            await self._wait_while(_awaits_answer)
        watch.acting, self._stale = False, False
        self._guard.end_action(changed_address=url != self.tab.page.url)
        if pressed and watch.documents == documents:
            self._guard.touched = True  # a link's load by script is over
        if watch.documents == documents and path_of(url) != path_of(self.tab.page.url):
            await self._probe_routes()
        return self._conclude(
            action, watch.collect(await self._sources()), failure, loaded=watch.documents != documents
        )

    async def _sources(self) -> dict[str, str]:
        if urls := sorted(self._watch.files_that_threw()):
            with suppress(*MOVED_ON):
                return await page.call(self.tab.page, "sources", {"urls": urls, "headers": {PROBE_HEADER: "1"}}) or {}
        return {}

    async def _request(self, urls: list[str]) -> list[Answer]:
        empty = urljoin(urls[0], EMPTY_PATH)
        if self.tab.page.url != empty:
            await self._reopen()  # a page that is left may yet send what was held back
            await self.tab.page.open(empty, self._hang_seconds)
        asking = {"urls": urls, "headers": {PROBE_HEADER: UNSEEN}, "seconds": self._hang_seconds}
        answers = await page.call(self.tab.page, "answers", asking, self._hang_seconds * len(urls))
        self._traffic.exchanges.clear()
        return [Answer(*answer) for answer in answers]

    def _conclude(self, action: Action, effect: Effect, failure: str, *, loaded: bool) -> Effect:
        status, url = self._watch.status, self.tab.page.url
        address = action.text if action.verb is Verb.OPEN else self._watch.link
        if effect.outcome is Outcome.DOWNLOAD or effect.held:
            return effect
        if "Download is starting" in failure or (
            loaded and status < 400 and url in self._scope and not self._watch.is_page
        ):
            effect.outcome, effect.detail = Outcome.DOWNLOAD, "It is a file and not a page"
        elif loaded and status >= 400 and self._seen.away:
            effect.outcome = Outcome.ERROR if status >= 500 or status in DEAD else Outcome.DENIED
            effect.detail = f"HTTP {status}"
            if status == 401 and action.verb is Verb.RESTART:
                effect.detail += f". {self._options.access.why_turned_away}"
        elif (loaded and url.startswith("chrome-error:")) or (failure.startswith("net::") and "ABORTED" not in failure):
            lost = self._watch.failed_url
            effect.outcome, effect.detail = (
                Outcome.ERROR,
                _in_words(self.tab.why_failed(lost, failure or self._watch.failure)),
            )
            if address and self._scope.same_site(lost) and not self.tab.refusal(lost):
                effect.faults.append(
                    fault(f"failed {template(address)}", f"Dead link: {address} did not open: {effect.detail}.")
                )
        elif failure:
            effect.outcome, effect.detail = Outcome.FAILED, failure
        if not self._complete:
            effect.notes.append(f"Only the first part of {template(url)} was explored: it has too many elements.")
        return effect

    async def _navigate(self, action: Action) -> None:
        if action.verb is Verb.BACK:
            await self.tab.page.go_back()
            return
        url = action.text if action.verb is Verb.OPEN else self._url
        self._watch.link = url
        if url == self.tab.page.url and "#" in url:  # going there again would only scroll
            await self.tab.page.reload()
        else:
            await self.tab.page.open(url)

    async def _reload(self) -> None:
        self._loaded.discard(template(self.tab.page.url))
        await self.tab.page.reload()
        await self._calm()

    async def _calm(self) -> None:
        """Wait for requests, for the timers that our input set, and for the page to stop changing."""
        deadline = time.monotonic() + CALM_SECONDS
        while True:
            await self._watch.navigation_done()
            place, documents = template(self.tab.page.url), self._watch.documents
            self._traffic.exchanges.clear()
            with suppress(*MOVED_ON):  # a navigation took the document away, which the next round sees
                await page.call(self.tab.page, "calm", {"firstVisit": place not in self._loaded})
            settled = documents == self._watch.documents and not self._watch.navigating
            if (settled and not self._traffic.busy and not self._traffic.exchanges) or time.monotonic() > deadline:
                break
            await self._traffic.wait(deadline - time.monotonic())
        self._loaded.add(place)

    async def _wait_while(self, unready: Callable[[Observation], bool]) -> None:
        deadline = time.monotonic() + UNREADY_SECONDS
        while unready(self._seen) and not self._seen.away and time.monotonic() < deadline:
            await asyncio.sleep(0.1)
            await self._calm()
            self._seen = await self._observe()

    async def _probe_routes(self) -> None:
        """An app that routes by script may have a server that knows none of its addresses."""
        if not self._probed:
            self._probed = True
            with suppress(*MOVED_ON):
                self.addressable = await page.call(self.tab.page, "statusOfAddress", PROBE_HEADER) not in DEAD

    async def _observe(self) -> Observation:
        self._complete = True
        for _ in range(3):
            url, status = self.tab.page.url, self._watch.status
            if not self._watch.is_page or not (url in self._scope or self._scope.same_site(url)):
                break
            try:
                seen, self._complete = await asyncio.wait_for(
                    page.read(self.tab.page, self._password), self._hang_seconds
                )
            except Navigated:
                await self._calm()
                continue
            # A sign-in page is part of the app wherever it is, and whatever its status.
            asks_for_password = any(element.password for element in seen.elements)
            seen.away = (status >= 400 or url not in self._scope) and not (asks_for_password and status < 404)
            return seen
        return page.elsewhere(self.tab.page.url)

    async def _audit(self) -> tuple[list[Defect], bytes | None]:
        await page.call(self.tab.page, "markAudit", True, self._hang_seconds)
        try:
            audit = await audit_page(self.tab.page, self.tab.blocked)
        finally:
            await page.call(self.tab.page, "markAudit", False, CALM_SECONDS)
        consequences = OF_LAYOUT if self._watch.unstyled else ()  # the missing stylesheet is the one cause
        return [defect for defect in audit.defects if defect.type not in consequences], audit.screenshot

    async def _unless_broken(self, work: Coroutine[Any, Any, T], seconds: float = 0) -> T | None:
        """A page that hangs or leaves meanwhile is dealt with by the next action."""
        try:
            return await asyncio.wait_for(work, seconds or self._hang_seconds)
        except (BrowserLost, PageRefused):
            raise
        except (BrowserError, TimeoutError):
            return None

"""Listens to a tab while the crawl acts: holds back what may not be sent, and collects what goes wrong."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from crawls.drivers.web import errors
from crawls.drivers.web.redirects import redirect_hazard
from crawls.explore.effects import Effect, Outcome
from crawls.explore.faults import DEAD, fault, http_fault
from visionqa.engine.browser.interface import Listener, Thrown
from visionqa.engine.browser.network import PAGE_KINDS, Request, Stop
from visionqa.engine.browser.tab import Tab
from visionqa.engine.controls.actions import Hazard
from visionqa.engine.controls.addresses import Scope, template
from visionqa.engine.controls.safety import address_hazard
from visionqa.engine.controls.writes import WriteGuard, describe

ASSETS = frozenset({"Script", "Stylesheet"})
POPUP_SECONDS = 3
PROBE_HEADER = "x-visionqa-probe"  # marks a request as our own
UNSEEN = "unseen"  # as its value: the address has not been opened, and may redirect anywhere
FOLLOWS = "follows\n"  # the runtime says so before each error, with the failed request that led to it
MISSING_NAME = re.compile(r"is not (defined|a function|a constructor)|properties of undefined|\brequires?\b")
# Pages are written to work without these, so losing one excuses no error and is not worth listing.
TRACKER = re.compile(
    r"analytics|tagmanager|gtag|doubleclick|plausible|posthog|hotjar|sentry|segment\.|mixpanel|amplitude|matomo"
    r"|clarity\.ms|datadoghq|telemetry|/collect\b|/rum\b"
)
NETWORK_ERROR = re.compile(r"Failed to fetch|Network ?Error|Load failed|ERR_", re.IGNORECASE)


class Watch(Listener):
    def __init__(self, tab: Tab, scope: Scope, guard: WriteGuard) -> None:
        self._tab, self._scope, self._guard = tab, scope, guard
        self._effect = Effect()
        self._exceptions: list[tuple[Thrown, bool]] = []  # each with whether a request that we kept back led to it
        self._errors = errors.Errors()
        self._follows: str | None = None  # what the runtime said of the next error
        self._denied: set[str] = set()  # this document's requests that were held back, or failed at another site
        self._fetched: set[str] = set()  # this document and its scripts, where a harmless GET brought them
        self._answer: Request | None = None  # to the latest navigation, until its document arrives
        self._missing_scripts = False  # a script of this document did not load
        self._starved = False  # a request of this document was held back, or failed at another site
        self.unstyled = False  # a stylesheet of this document did not load
        self.link = ""  # the address that the current action follows
        self.acting = False
        self.guessing = False  # the current action looks up made-up values
        self.documents = 0
        self.failed_url = self.failure = ""  # of the last navigation that got no answer
        self._still = asyncio.Event()  # no navigation is waiting for its answer
        self._still.set()
        self._no_popup_due = asyncio.Event()  # no new tab has yet to make its first request
        self._no_popup_due.set()
        self.is_page = False  # the document is a page of the app, and no error or file
        tab.page.listeners.append(self)

    def hold_back(self) -> None:
        self._tab.interceptor.rules.append(lambda request: Stop.ABORT if self._holds(request) else None)

    @property
    def navigating(self) -> bool:
        return not (self._still.is_set() and self._no_popup_due.is_set())

    async def navigation_done(self) -> None:
        await self._still.wait()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._no_popup_due.wait(), POPUP_SECONDS)
        self._no_popup_due.set()

    def note(self, text: str) -> None:
        self._effect.notes.append(text)

    def files_that_threw(self) -> set[str]:
        """Those that can be asked for again without harm."""
        urls = {frame.url for error, _ in self._exceptions for frame in errors.frames_of(error, self._scope.same_site)}
        return urls & self._fetched

    def collect(self, sources: Mapping[str, str] | None = None) -> Effect:
        """All that has happened since the last call. `sources` has the text of the files that threw."""
        effect, self._effect = self._effect, Effect()
        for error, is_consequence in self._exceptions:
            message, frames = errors.message_of(error), errors.frames_of(error, self._scope.same_site)
            lacks_script = self._missing_scripts and MISSING_NAME.search(message)
            if lacks_script or is_consequence or (self._starved and NETWORK_ERROR.search(message)):
                effect.notes.append(f"Not counted, since it followed a request that was blocked or failed: {message}")
            elif defect := self._errors.defect(message, frames, sources or {}, self._tab.page.url):
                effect.faults.append(defect)
            else:
                effect.notes.append(f"Further pages have the same code and the same error: {message}")
        self._exceptions.clear()
        effect.is_hobbled = self._missing_scripts
        return effect

    def _holds(self, request: Request) -> bool:
        url, method = request.url, request.method
        if PROBE_HEADER in request.headers:
            return request.headers[PROBE_HEADER] == UNSEEN and (url not in self._scope or bool(address_hazard(url)))
        if request.kind == "WebSocket":
            return method == "SEND" and self._holds_message(url)
        if request.navigates and request.earlier:
            return self._holds_redirect(url)
        if request.opens_tab:
            self._no_popup_due.set()
            if method == "GET":
                self._effect.opened.append(url)
            else:
                self._effect.held.append((Hazard.WRITES, describe(method, url)))
            return True
        leaves = request.navigates and url not in self._scope
        # Following a link may load its page by script, which is a load like any other.
        if self.link and self._tab.page.url == self.link:
            self._guard.touched = False
        hazard = self._guard.hazard(method, url, request.body, fetches_page=request.kind in PAGE_KINDS)
        if leaves and not hazard and not (self._guard.permitted and self._scope.same_site(url)):
            hazard = Hazard.OUT_OF_SCOPE
        if hazard:
            self._starved = True
            self._denied.add(url)
            if request.kind == "Document" or (self.acting and not TRACKER.search(url)):
                self._effect.held.append((hazard, describe(method, url)))
        return hazard is not None

    def _holds_redirect(self, url: str) -> bool:
        """The first load and a form that may write go wherever the app sends them."""
        hazard = redirect_hazard(url, self._scope) if self.documents and not self._guard.permitted else None
        if hazard:
            self._effect.held.append((hazard, describe("A redirect to", url)))
        return hazard is not None

    def _holds_message(self, url: str) -> bool:
        is_ours = self.acting and self._guard.touched and not self._guard.permitted and not self._guard.allows(url)
        if is_ours:
            self._effect.held.append((Hazard.WRITES, describe("A message to", url)))
        return is_ours

    def arrived(self, url: str, *, is_html: bool) -> None:
        self.documents += 1
        self._tab.blocked.clear()
        self._denied.clear()
        self._still.set()
        self._guard.touched = self._missing_scripts = self._starved = self.unstyled = False
        self.is_page = is_html and url.startswith("http")

    @property
    def status(self) -> int:
        """Of the document that is shown."""
        shown = self._answer and self._answer.url.partition("#")[0] == self._tab.page.url.partition("#")[0]
        return self._answer.status if self._answer and shown else 200

    def requested(self, request: Request) -> None:
        if request.navigates:
            self._still.clear()

    def answered(self, request: Request) -> None:
        status = request.status
        if request.navigates:
            self._answer = request
            self._fetched.clear()
        if request.method == "GET" and request.kind in ("Document", "Script") and not address_hazard(request.url):
            self._fetched.add(request.url.partition("#")[0])
        if status < 400 or PROBE_HEADER in request.headers:
            return
        self._lost(request)
        if not self._scope.same_site(request.url) and request.url not in self._scope:
            return
        path, kind = urlsplit(request.first_url).path, request.kind
        cause = f"HTTP {status} {template(request.first_url)}"
        if kind == "Script" and (status in DEAD or status >= 500) and not TRACKER.search(request.url):
            self._missing_scripts = self._effect.lacks_script = True
        if status in DEAD and kind == "Document" and self.guessing and request.method == "GET":
            self.note(f"Not counted, since the crawl made up the form's values: {path} answered HTTP {status}.")
        elif status >= 500 or (status in DEAD and kind == "Document"):
            self._effect.faults.append(http_fault(request.method, request.first_url, status))
        elif status in DEAD and kind in ASSETS:
            self._effect.faults.append(fault(cause, f"The {kind.lower()} {path} is missing: HTTP {status}."))

    def ended(self, request: Request) -> None:
        if not request.failure or request.kind == "WebSocket" or PROBE_HEADER in request.headers:
            return
        if request.navigates:
            self.failed_url, self.failure = request.url, request.failure
            self._still.set()
        self._lost(request)

    def _lost(self, request: Request) -> None:
        self.unstyled |= request.kind == "Stylesheet" and not re.search("font|icon", request.url)
        refusal = self._tab.refusal(request.url)
        if refusal or not self._scope.same_site(request.url):
            self._starved = True
            self._denied.add(request.first_url)
            self._missing_scripts |= request.kind == "Script" and not TRACKER.search(request.url)
            if refusal:
                self.note(f"Requests were blocked: {refusal}.")
            elif request.kind in ASSETS:
                verb = "were blocked" if self._tab.blocks(request.url) else "failed"
                self.note(f"Requests to {urlsplit(request.url).hostname} {verb}.")

    def told(self, text: str) -> None:
        if text.startswith(FOLLOWS):
            self._follows = text.removeprefix(FOLLOWS)

    def threw(self, error: Thrown) -> None:
        """Where nothing traces causes, as in a frame, all that is known is whether a request was held before it."""
        follows, self._follows = self._follows, None
        self._exceptions.append((error, bool(self._effect.held) if follows is None else follows in self._denied))

    def crashed(self) -> None:
        self._still.set()

    def opened_tab(self, url: str) -> None:
        self._no_popup_due.clear()

    def asked(self, kind: str, message: str) -> None:
        if kind == "alert":
            self._effect.outcome, self._effect.detail = Outcome.CHANGED, f"The page said: {message[:200]}"
        else:
            self._effect.held.append((Hazard.CONFIRMATION, message[:200]))

    def downloaded(self, name: str) -> None:
        self._effect.outcome, self._effect.detail = Outcome.DOWNLOAD, name

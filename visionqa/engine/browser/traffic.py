"""Watches a page's requests: which are still under way, and which failed."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import CDPSession

from visionqa.engine.observed import Exchange

ENDLESS_TYPES = {"Media", "EventSource", "WebSocket", "Ping", "Prefetch", "CSPViolationReport", "Other"}


def shape(url: str) -> str:
    """An address without the parts that change between loads, such as cache-busting numbers."""
    parts = urlsplit(url)
    return parts.netloc + re.sub(r"[0-9a-f]{8,}|\d{5,}", "#", parts.path)


class Traffic:
    def __init__(self, cdp: CDPSession, stalled: set[str], explain: Callable[[str, str], str] | None = None) -> None:
        """`explain` gives the cause of an address's failure, in place of the browser's."""
        self._explain = explain or (lambda url, failure: failure)
        self.exchanges: list[Exchange] = []
        self.stalled = set(stalled)  # shapes of addresses that are not worth waiting for
        self.status = 200  # of the page's latest document
        self.retry_after = ""
        self._main_frame = ""
        self._open: dict[str, Exchange] = {}
        self._awaited: set[str] = set()
        self._idle = asyncio.Event()
        self._idle.set()
        cdp.on("Network.requestWillBeSent", self._started)
        cdp.on("Network.responseReceived", self._answered)
        cdp.on("Network.loadingFinished", self._ended)
        cdp.on("Network.loadingFailed", self._ended)

    @property
    def busy(self) -> bool:
        return bool(self._awaited)

    @property
    def unanswered(self) -> set[str]:
        """Those that were given up on, and that have not come since."""
        return self.stalled & {shape(exchange.url) for exchange in self._open.values()}

    async def wait(self, seconds: float) -> None:
        """Wait until nothing is under way. What takes longer than `seconds` is not waited for again."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), max(seconds, 0.001))
        self.stalled |= {shape(self._open[request].url) for request in self._awaited}
        self.forget()

    def forget(self) -> None:
        self._awaited.clear()
        self._idle.set()

    def _started(self, event: dict[str, Any]) -> None:
        request, url, kind = event["requestId"], event["request"]["url"], event.get("type", "Other")
        if not url.startswith("http") or request in self._open:  # a redirect stays the same exchange
            return
        if kind == "Document":
            self._main_frame = self._main_frame or event["frameId"]
            if event["frameId"] == self._main_frame:
                self._awaited.clear()  # what the last document asked for will never be reported
                self.status, self.retry_after = 200, ""
        self._open[request] = Exchange(url, kind, body=event["request"].get("postData", ""))
        self.exchanges.append(self._open[request])
        # A worker's script has no loader, and its end is reported to the worker instead of the page.
        if kind not in ENDLESS_TYPES and event.get("loaderId") and shape(url) not in self.stalled:
            self._awaited.add(request)
            self._idle.clear()

    def _answered(self, event: dict[str, Any]) -> None:
        if event["type"] == "Document" and event["frameId"] == self._main_frame:
            headers = {name.lower(): value for name, value in event["response"]["headers"].items()}
            self.status, self.retry_after = event["response"]["status"], headers.get("retry-after", "")
        if event["response"]["status"] >= 400 and (exchange := self._open.get(event["requestId"])):
            exchange.failure = f"HTTP {event['response']['status']}"
            self._ended(event)  # nobody may read the body, and then it never ends

    def _ended(self, event: dict[str, Any]) -> None:
        if exchange := self._open.pop(event["requestId"], None):
            exchange.finished = True
            if "errorText" in event and not event.get("canceled"):
                failure = self._explain(exchange.url, event["errorText"])
                exchange.failure = failure or f"blocked by the browser: {event.get('blockedReason')}"
        self._awaited.discard(event["requestId"])
        if not self._awaited:
            self._idle.set()

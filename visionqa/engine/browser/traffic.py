"""Watches a page's requests: which are still under way, and which failed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from visionqa.engine.browser.interface import Listener
from visionqa.engine.browser.network import Request
from visionqa.engine.observed import Exchange, shape

ENDLESS_TYPES = {"Media", "EventSource", "WebSocket", "Ping", "Prefetch", "CSPViolationReport", "Other"}


class Traffic(Listener):
    def __init__(self, explain: Callable[[str, str], str]) -> None:
        """`explain` gives the cause of an address's failure, in place of the browser's."""
        self._explain = explain
        self.exchanges: list[Exchange] = []
        self.stalled: set[str] = set()  # shapes of addresses that are not worth waiting for
        self.status = 200  # of the page's latest document
        self.retry_after = ""
        self._open: dict[Request, Exchange] = {}
        self._awaited: set[Request] = set()
        self._idle = asyncio.Event()
        self._idle.set()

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
        self.stalled |= {shape(request.first_url) for request in self._awaited}
        self.forget()

    def forget(self) -> None:
        self._awaited.clear()
        self._idle.set()

    def crashed(self) -> None:
        self.forget()

    def requested(self, request: Request) -> None:
        if request.navigates:
            self._awaited.clear()  # what the last document asked for will never be reported
            self.status, self.retry_after = 200, ""
        exchange = Exchange(request.url, request.kind, request.method, body=request.body.decode(errors="replace"))
        self._open[request] = exchange
        self.exchanges.append(exchange)
        if request.kind not in ENDLESS_TYPES and shape(request.url) not in self.stalled:
            self._awaited.add(request)
            self._idle.clear()

    def answered(self, request: Request) -> None:
        if request.navigates:
            self.status, self.retry_after = request.status, request.response_headers.get("retry-after", "")
        if exchange := self._open.get(request):
            exchange.status = request.status
            if request.status >= 400:
                exchange.failure = f"HTTP {request.status}"
                self.ended(request)  # nobody may read the body, and then it never ends

    def ended(self, request: Request) -> None:
        if exchange := self._open.pop(request, None):
            exchange.finished = True
            if request.failure and not request.cancelled:
                exchange.failure = self._explain(exchange.url, request.failure)
        self._awaited.discard(request)
        if not self._awaited:
            self._idle.set()

"""Puts each of a tab's requests to its intermediary, carries out the decision, and tells its listeners."""

import asyncio
import base64
import logging
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Literal, Protocol
from urllib.parse import unquote, urldefrag, urljoin

import anyio
import h11
import httpcore2
from anyio.abc import SocketAttribute, SocketStream
from wsproto.utilities import ProtocolError

from visionqa.engine.browser.interface import Listener
from visionqa.engine.browser.network import BLOCKED, Intermediary, Request, Response, Send, Stop
from visionqa.engine.browser.proxy import sockets
from visionqa.engine.browser.proxy.kinds import kind_of, without_mark
from visionqa.engine.browser.proxy.listening import Headers, Line, texts
from visionqa.engine.browser.proxy.racing import until_one_ends
from visionqa.engine.browser.proxy.upstream import FAILURES, Upstream, as_chromium_says

Window = Literal["own", "new", "frame"]

ABORTED = "net::ERR_ABORTED"
DOWNLOAD = "Download is starting"
LINE_FAULTS = (OSError, ValueError, h11.ProtocolError, ProtocolError, anyio.EndOfStream, anyio.IncompleteRead)
LINE_FAULTS += (anyio.BrokenResourceError, anyio.ClosedResourceError)  # type: ignore[assignment]
# The first are the connection's own. The others would bring up a prompt, or a way round the proxy.
DROPPED_HEADERS = {"content-length", "transfer-encoding", "connection", "keep-alive", "www-authenticate", "alt-svc"}
SHOWN_TYPES = re.compile(r"^$|^text/(html|plain|xml|css|javascript)|^image/|^application/(.*xml|json|javascript)")
REDIRECTS = (301, 302, 303, 307, 308)
MOST_REDIRECTS = 15
REDIRECT_SECONDS = 3  # after which the browser is not going to follow it
MOST_BYTES_READ = 30_000_000


class Owner(Protocol):
    """The tab, which knows what a request does not show."""

    listeners: list[Listener]

    async def window_of(self, url: str, destination: str) -> Window:
        """In which a document is to be shown."""

    def navigated(self, failure: str, *, shows: bool) -> None:
        """The request for its next document has its outcome."""


class Proxy:
    def __init__(self, owner: Owner, intermediary: Intermediary, gate: str) -> None:
        self._owner, self._intermediary, self._upstream = owner, intermediary, Upstream(gate)
        self._redirected: dict[str, Request] = {}  # by the address that each was sent on to
        self._preflights: dict[tuple[str, str], Request] = {}
        self.serving: Counter[str] = Counter()  # by `plain` address

    async def open(self) -> int:
        """Returns its port."""
        listener = await anyio.create_tcp_listener(local_host="127.0.0.1")

        async def serve() -> None:
            async with listener:
                await listener.serve(self._serve)

        self._server = asyncio.create_task(serve())
        return listener.extra(SocketAttribute.local_port)

    async def close(self) -> None:
        self._server.cancel()
        await asyncio.wait([self._server])
        await self._upstream.close()

    async def _serve(self, stream: SocketStream) -> None:
        async with stream:
            with suppress(*LINE_FAULTS):
                line = await Line.accept(stream)
                while True:
                    method, target, headers, body = await line.read()
                    url = line.address(target)
                    self.serving[plain(url)] += 1
                    try:
                        await self._take(line, Request(without_mark(url), method, kind_of(url, headers), body, headers))
                    except LINE_FAULTS:
                        raise
                    except Exception:  # which must not end the tab's other requests
                        return logging.getLogger(__name__).exception("The proxy failed at a request")
                    finally:
                        self.serving[plain(url)] -= 1

    async def _take(self, line: Line, request: Request) -> None:
        if request.kind == "WebSocket":
            return await self._connect(line, request)
        if request.method == "OPTIONS" and (method := request.headers.get("access-control-request-method")):
            # The site is asked only once the request itself has been seen, and may be sent.
            self._preflights[method, request.url] = request
            return await line.answer(204, _consent(request))
        earlier = self._redirected.pop(plain(request.url), None)
        if earlier:
            request.earlier, request.kind = [*earlier.earlier, earlier.url], earlier.kind
            request.navigates = earlier.navigates
        elif request.kind == "Document":
            window = await self._owner.window_of(request.url, request.headers.get("sec-fetch-dest", ""))
            request.navigates, request.opens_tab = window == "own", window == "new"
        told = earlier or replace(request)  # listeners know one object through all redirects
        told.url, told.earlier = request.url, request.earlier
        if not (earlier or request.opens_tab):
            for listener in self._owner.listeners:
                listener.requested(told)
        try:
            await until_one_ends(self._decide(line, request, told), line.hung_up())
        except LINE_FAULTS:
            told.failure, told.cancelled = told.failure or ABORTED, told.cancelled or not told.failure
            raise
        finally:
            if told not in self._redirected.values():
                self._end(told)

    async def _decide(self, line: Line, request: Request, told: Request) -> None:
        decision, preflight = self._intermediary.before(request), self._preflights.get((request.method, request.url))
        if decision is Stop.STALL:
            await asyncio.Future()
        elif isinstance(decision, Stop):
            await self._fail(line, told, ABORTED if decision is Stop.ABORT else BLOCKED)
        elif isinstance(decision, Response):
            await self._give(line, told, decision)
        elif len(request.earlier) > MOST_REDIRECTS:
            await self._fail(line, told, "net::ERR_TOO_MANY_REDIRECTS")
        else:
            try:
                if preflight and not await self._upstream.would_allow(preflight, request):
                    return await self._fail(line, told, "net::ERR_FAILED")
                await self._send(line, request, told, decision)
            except FAILURES as error:
                if told.status:
                    told.failure = as_chromium_says(error)
                    raise anyio.BrokenResourceError from error
                await self._fail(line, told, as_chromium_says(error))
        return None

    async def _send(self, line: Line, request: Request, told: Request, decision: Send) -> None:
        sent = (decision.headers or request.headers) | ({"accept-encoding": "identity"} if decision.read_answer else {})
        async with self._upstream.send(request, sent) as answer:
            headers, chunks, body = texts(answer.headers), answer.aiter_stream(), bytearray()
            if decision.read_answer and "event-stream" not in dict(headers).get("content-type", ""):
                async for chunk in chunks:
                    body += chunk
                    if len(body) > MOST_BYTES_READ:
                        break
                else:
                    listed = [{"name": name, "value": value} for name, value in headers]
                    response = Response(status=answer.status, headers=listed, body=base64.b64encode(body).decode())
                    return await self._give(line, told, self._intermediary.after(request, response) or response)
            if await self._begin(line, told, answer.status, headers):
                await line.write(bytes(body))
                async for chunk in chunks:
                    await line.write(chunk)
                await line.end()
        return None

    async def _give(self, line: Line, told: Request, response: Response) -> None:
        if await self._begin(line, told, response.status, [(one["name"], one["value"]) for one in response.headers]):
            await line.write(base64.b64decode(response.body))
            await line.end()

    async def _begin(self, line: Line, told: Request, status: int, headers: Headers) -> bool:
        """Whether the body is wanted."""
        named, headers = dict(headers), [header for header in headers if header[0] not in DROPPED_HEADERS]
        if told.kind in ("Document", "Fetch"):  # from the cache it would come back unasked
            headers = [*(header for header in headers if header[0] != "cache-control"), ("cache-control", "no-store")]
        if status in REDIRECTS and "location" in named:
            self._await_redirect(plain(urljoin(told.url, named["location"])), told)
        elif told.kind == "Document" and _is_download(named):
            await self._fail(line, told, DOWNLOAD)
            return False
        else:
            told.status, told.response_headers = status, named
            for listener in self._owner.listeners:
                listener.answered(told)
            if told.navigates:
                self._owner.navigated(ABORTED if status in (204, 205) else "", shows=status not in (204, 205))
        await line.begin(status, headers)
        return True

    async def _fail(self, line: Line, told: Request, failure: str) -> None:
        """A browser would try a dropped connection again, so each failure is an answer that has the same effect."""
        told.failure, told.cancelled = failure, failure in (ABORTED, DOWNLOAD)
        if told.navigates:
            self._owner.navigated(failure, shows=not told.cancelled)
        if told.kind != "Document":
            await line.answer(307, [("location", "about:invalid")])
        elif told.navigates and not told.cancelled:
            await line.answer(200, [("content-type", "text/html"), ("cache-control", "no-store")], b"<!doctype html>")
        else:
            await line.answer(204, [("cache-control", "no-store")])

    def _await_redirect(self, url: str, told: Request) -> None:
        def give_up() -> None:
            if self._redirected.get(url) is told:
                self._end(self._redirected.pop(url))

        if other := self._redirected.get(url):
            self._end(other)
        self._redirected[url] = told
        asyncio.get_running_loop().call_later(REDIRECT_SECONDS, give_up)

    def _end(self, told: Request) -> None:
        if not told.opens_tab:
            for listener in self._owner.listeners:
                listener.ended(told)

    async def _connect(self, line: Line, request: Request) -> None:
        url = "ws" + request.url.removeprefix("http")

        def may_send(body: bytes) -> bool:
            return isinstance(self._intermediary.before(Request(url, "SEND", "WebSocket", body)), Send)

        if not isinstance(self._intermediary.before(Request(url, "GET", "WebSocket")), Send):
            await line.hung_up()  # the page then talks to nobody
        plainly = {name: value for name, value in request.headers.items() if name != "sec-websocket-extensions"}
        try:
            async with self._upstream.send(request, plainly) as answer:
                if answer.status != 101:
                    raise httpcore2.RemoteProtocolError
                await line.begin(answer.status, texts(answer.headers))
                await sockets.relay(line.stream, answer.extensions["network_stream"], may_send)
        except FAILURES:
            self._end(Request(url, kind="WebSocket", failure="net::ERR_FAILED"))
        raise anyio.EndOfStream


def plain(url: str) -> str:
    """The same for each way in which a browser or a site may write it."""
    return unquote(urldefrag(url).url).rstrip("/?")


def _is_download(headers: dict[str, str]) -> bool:
    is_attached = headers.get("content-disposition", "").lower().startswith("attachment")
    return is_attached or not SHOWN_TYPES.search(headers.get("content-type", "").lower())


def _consent(preflight: Request) -> Headers:
    asked = preflight.headers
    return [
        ("access-control-allow-origin", asked.get("origin", "*")),
        ("access-control-allow-methods", asked["access-control-request-method"]),
        ("access-control-allow-headers", asked.get("access-control-request-headers", "*")),
        ("access-control-allow-credentials", "true"),
        ("access-control-max-age", "0"),
    ]

"""A tab's requests: put to its intermediary before they are sent, and reported to its listeners.

Playwright's routes would not do: they see no redirect, and the headers that they add follow one to other sites.
"""

import base64
from collections import defaultdict
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, WebSocketRoute
from playwright.async_api import Error as PlaywrightError

from visionqa.engine.browser.interface import Listener
from visionqa.engine.browser.network import BLOCKED, Intermediary, Request, Response, Send, Stop

Event = dict[str, Any]
Command = tuple[str, dict[str, Any]]

GO_ON: Command = ("Fetch.continueRequest", {})
STALE_HEADERS = {"content-encoding", "content-length", "transfer-encoding"}
MOST_BYTES_READ = 30_000_000  # reading an answer takes many times its size in memory


class Requests:
    def __init__(self, cdp: CDPSession, main_frame: str, intermediary: Intermediary, listeners: list[Listener]) -> None:
        self._main_frame, self._intermediary, self._listeners = main_frame, intermediary, listeners
        self._open: dict[str, Request] = {}
        self._cookies: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
        self._pages: dict[str, list[str]] = {}  # for each paused document, the addresses that led to it, and its own

        async def paused(event: Event) -> None:
            await self.decide(cdp, event)

        cdp.on("Fetch.requestPaused", paused)
        cdp.on("Network.requestWillBeSent", self._started)
        cdp.on("Network.responseReceived", self._answered)
        cdp.on("Network.responseReceivedExtraInfo", self._note_cookies)
        cdp.on("Network.loadingFinished", self._ended)
        cdp.on("Network.loadingFailed", self._ended)

    async def decide(self, session: CDPSession, event: Event, *, in_new_tab: bool = False) -> None:
        request = self._read(event["request"], event["resourceType"], event["frameId"])
        request.opens_tab = in_new_tab and request.kind == "Document"
        with suppress(PlaywrightError):  # the page has closed, or has given the request up
            if "responseStatusCode" in event or "responseErrorReason" in event:
                response = await self._response(session, event)
                changed = response and self._intermediary.after(request, response)
                command: Command | None = _fulfil(changed) if changed else GO_ON
            else:
                if request.navigates:
                    request.earlier = self._pages.pop(event.get("redirectedRequestId", ""), [])
                    self._pages[event["requestId"]] = [*request.earlier, request.url]
                command = _command(self._intermediary.before(request))
            if command:
                await session.send(command[0], {"requestId": event["requestId"], **command[1]})

    def relay(self, socket: WebSocketRoute) -> None:
        if not isinstance(self._intermediary.before(Request(socket.url, "GET", "WebSocket")), Send):
            return  # the page then talks to nobody
        server = socket.connect_to_server()

        def send(message: str | bytes) -> None:
            body = message.encode(errors="replace") if isinstance(message, str) else message
            if isinstance(self._intermediary.before(Request(socket.url, "SEND", "WebSocket", body)), Send):
                server.send(message)

        socket.on_message(send)

    def lose_socket(self, url: str) -> None:
        for listener in self._listeners:
            listener.ended(Request(url, kind="WebSocket", failure="net::ERR_FAILED"))

    def _read(self, sent: Event, kind: str, frame: str | None) -> Request:
        body = b"".join(base64.b64decode(entry.get("bytes", "")) for entry in sent.get("postDataEntries", []))
        headers = {name.lower(): value for name, value in sent["headers"].items()}
        navigates = kind == "Document" and frame == self._main_frame
        return Request(sent["url"], sent["method"], kind, body, headers, navigates)

    async def _response(self, session: CDPSession, event: Event) -> Response | None:
        status, headers = event.get("responseStatusCode"), event.get("responseHeaders", [])
        named = {header["name"].lower(): header["value"] for header in headers}
        size = named.get("content-length", "")
        is_huge = event["resourceType"] != "Document" and size.isdecimal() and float(size) > MOST_BYTES_READ
        if not status or is_huge or "event-stream" in named.get("content-type", ""):
            return None
        body = ""
        if not 300 <= status < 400:
            try:
                content = await session.send("Fetch.getResponseBody", {"requestId": event["requestId"]})
            except PlaywrightError:
                return None
            body = content["body"] if content["base64Encoded"] else base64.b64encode(content["body"].encode()).decode()
        kept = [header for header in headers if header["name"].lower() not in STALE_HEADERS]
        response = Response(status=status, headers=kept, body=body)
        response.cookies = self._cookies[event.get("networkId", ""), status]  # a list that may yet be filled
        return response

    def _note_cookies(self, event: Event) -> None:
        """A paused response does not show the cookies that it sets. They are told here, before or after it."""
        for name, value in event["headers"].items():
            if name.lower() == "set-cookie":
                self._cookies[event["requestId"], event["statusCode"]].extend(value.splitlines())

    def _started(self, event: Event) -> None:
        url = event["request"]["url"]
        if redirected := self._open.get(event["requestId"]):
            redirected.earlier.append(redirected.url)
            redirected.url = url
        elif url.startswith("http"):
            # A worker's script has no loader, and its end is reported to the worker instead of the page.
            kind = event.get("type", "Other") if event.get("loaderId") else "Other"
            request = self._open[event["requestId"]] = self._read(event["request"], kind, event.get("frameId"))
            for listener in self._listeners:
                listener.requested(request)

    def _answered(self, event: Event) -> None:
        if request := self._open.get(event["requestId"]):
            request.status = event["response"]["status"]
            request.response_headers = {name.lower(): value for name, value in event["response"]["headers"].items()}
            for listener in self._listeners:
                listener.answered(request)

    def _ended(self, event: Event) -> None:
        if request := self._open.pop(event["requestId"], None):
            if "errorText" in event:
                why = event.get("blockedReason")
                request.cancelled = bool(event.get("canceled"))
                is_ours = why == "inspector" or event["errorText"].startswith(BLOCKED)
                request.failure = BLOCKED if is_ours else event["errorText"] or f"blocked by the browser: {why}"
            for listener in self._listeners:
                listener.ended(request)


def _command(decision: Send | Stop | Response) -> Command | None:
    if isinstance(decision, Response):
        return _fulfil(decision)
    if isinstance(decision, Send):
        headers = [{"name": name, "value": value} for name, value in (decision.headers or {}).items()]
        details: dict[str, Any] = {"headers": headers} if headers else {}
        return "Fetch.continueRequest", details | {"interceptResponse": decision.read_answer}
    if decision is Stop.STALL:
        return None
    return "Fetch.failRequest", {"errorReason": "Aborted" if decision is Stop.ABORT else "BlockedByClient"}


def _fulfil(response: Response) -> Command:
    headers = [*response.headers, *({"name": "Set-Cookie", "value": one} for one in response.cookies)]
    return "Fetch.fulfillRequest", {"responseCode": response.status, "responseHeaders": headers, "body": response.body}

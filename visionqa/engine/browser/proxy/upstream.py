"""The site's side of the proxy. Every connection goes through the tab's gate, and so past the address guard."""

import re
import ssl
from contextlib import AbstractAsyncContextManager
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpcore2
import httpx2

from visionqa.engine.browser.gate import CONNECTED
from visionqa.engine.browser.network import Request

FAILURES = (httpcore2.NetworkError, httpcore2.ProtocolError, httpcore2.ProxyError, ssl.SSLError)
OWN_HEADERS = {"content-length", "transfer-encoding", "keep-alive", "proxy-connection"}


class Upstream:
    def __init__(self, gate: str) -> None:
        self._pool = httpcore2.AsyncConnectionPool(
            ssl_context=_trust(), max_connections=None, keepalive_expiry=2, network_backend=_ThroughGate(gate)
        )

    def send(self, request: Request, headers: dict[str, str]) -> AbstractAsyncContextManager[httpcore2.Response]:
        parts = urlsplit(request.url)
        target = request.url.removeprefix(f"{parts.scheme}://{parts.netloc}")
        url = httpcore2.URL(scheme=parts.scheme, host=parts.hostname or "", port=parts.port, target=target)
        kept = [(name.encode(), _bytes(value)) for name, value in headers.items() if name not in OWN_HEADERS]
        has_body = request.body or request.method not in ("GET", "HEAD", "OPTIONS")
        return self._pool.stream(request.method, url, headers=kept, content=request.body if has_body else None)

    async def would_allow(self, preflight: Request, request: Request) -> bool:
        """Whether the site consents to this request from another origin."""
        async with self.send(preflight, preflight.headers) as answer:
            said = b"\n".join(b"%b %b" % header for header in answer.headers).decode("latin-1").lower()

        def allows(what: str, wanted: str) -> bool:
            lists = " ".join(re.findall(rf"^access-control-allow-{what} (.*)", said, re.M))
            return bool({"*", wanted.lower()} & set(re.split(r"[\s,]+", lists)))

        names = re.findall(r"[^\s,]+", preflight.headers.get("access-control-request-headers", ""))
        return (
            200 <= answer.status < 300
            and allows("origin", preflight.headers.get("origin", "null"))
            and (request.method in ("GET", "HEAD", "POST") or allows("methods", request.method))
            and all(allows("headers", name) for name in names)
        )

    async def close(self) -> None:
        await self._pool.aclose()


def as_chromium_says(error: Exception) -> str:
    if isinstance(error, httpcore2.ProxyError):
        return "net::ERR_SOCKS_CONNECTION_FAILED"  # the gate knows why
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "net::ERR_CERT_AUTHORITY_INVALID"
    return "net::ERR_SSL_PROTOCOL_ERROR" if "SSL" in str(error) else "net::ERR_CONNECTION_CLOSED"


class _ThroughGate(httpcore2.AnyIOBackend):
    def __init__(self, gate: str) -> None:
        self._gate = urlsplit(gate)

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore2.AsyncNetworkStream:
        stream = await super().connect_tcp(self._gate.hostname or "", self._gate.port or 0)
        try:
            name, reply = host.encode(), b""
            await stream.write(b"\x05\x01\x00\x05\x01\x00\x03%c%b%b" % (len(name), name, port.to_bytes(2)))
            while (missing := 2 + len(CONNECTED) - len(reply)) and (more := await stream.read(missing)):
                reply += more
            if reply[2:] != CONNECTED:
                raise httpcore2.ProxyError
        except BaseException:
            await stream.aclose()
            raise
        return stream


def _bytes(value: str) -> bytes:
    try:
        return value.encode("latin-1")
    except UnicodeEncodeError:  # a header under `access`
        return value.encode()


@cache
def _trust() -> ssl.SSLContext:
    return httpx2.create_ssl_context()

"""The browser's side of the proxy: SOCKS5, then TLS if the browser begins it, then HTTP."""

import ipaddress
import ssl
import tempfile
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import anyio
import h11
from anyio.abc import ByteStream
from anyio.streams.buffered import BufferedByteStream
from anyio.streams.tls import TLSStream
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from visionqa.engine.browser.gate import CONNECTED, NO_AUTHENTICATION

Headers = list[tuple[str, str]]

ADDRESS_BYTES = {1: 4, 4: 16}  # by the kind of address; any other is a name
TLS_HANDSHAKE = 0x16
MOST_HEADER_BYTES = 1 << 20


class Line:
    """One connection from the browser."""

    def __init__(self, stream: ByteStream, host: str, port: int, *, is_secure: bool) -> None:
        self.stream, self.host, self.port, self.is_secure = stream, host, port, is_secure
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=MOST_HEADER_BYTES)

    @classmethod
    async def accept(cls, raw: ByteStream) -> "Line":
        stream = BufferedByteStream(raw)
        await stream.receive_exactly((await stream.receive_exactly(2))[1])
        await stream.send(NO_AUTHENTICATION)
        size = ADDRESS_BYTES.get((await stream.receive_exactly(4))[3])
        name = await stream.receive_exactly(size or (await stream.receive_exactly(1))[0])
        host = str(ipaddress.ip_address(name)) if size else name.decode().strip("[]")
        port = int.from_bytes(await stream.receive_exactly(2))
        await stream.send(CONNECTED)
        first = await stream.receive()
        stream.feed_data(first)
        if first[0] != TLS_HANDSHAKE:
            return cls(stream, host, port, is_secure=False)
        secure = await TLSStream.wrap(stream, server_side=True, ssl_context=_tls(), standard_compatible=False)
        return cls(secure, host, port, is_secure=True)

    def address(self, target: str, scheme: str = "http") -> str:
        """From where the connection leads, and never from a header."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == (443 if self.is_secure else 80) else f":{self.port}"
        return f"{scheme}{'s' * self.is_secure}://{host}{port}{target if target.startswith('/') else '/'}"

    async def read(self) -> tuple[str, str, dict[str, str], bytes]:
        """The next request's method, target, headers and body."""
        if self._http.our_state is not h11.IDLE:
            self._http.start_next_cycle()  # which raises, and so ends the line, unless the last answer was whole
        head, body = await self._event(), bytearray()
        if not isinstance(head, h11.Request):
            raise anyio.EndOfStream
        while isinstance(event := await self._event(), h11.Data):
            body += event.data
        self._is_head = head.method == b"HEAD"
        return head.method.decode(), head.target.decode(), dict(texts(head.headers)), bytes(body)

    async def hung_up(self) -> None:
        while True:
            self._http.receive_data(await self.stream.receive())

    async def begin(self, status: int, headers: Headers) -> None:
        encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        kind = h11.InformationalResponse if status < 200 else h11.Response
        await self._send(kind(status_code=status, headers=encoded))

    async def write(self, data: bytes) -> None:
        if data and not self._is_head:
            await self._send(h11.Data(data))

    async def end(self) -> None:
        await self._send(h11.EndOfMessage())

    async def answer(self, status: int, headers: Headers, body: bytes = b"") -> None:
        await self.begin(status, [*headers, ("content-length", str(len(body)))])
        await self.write(body)
        await self.end()

    async def _event(self) -> object:
        while (event := self._http.next_event()) is h11.NEED_DATA:
            self._http.receive_data(await self.stream.receive())
        return event

    async def _send(self, event: h11.Event) -> None:
        if data := self._http.send(event):
            await self.stream.send(data)


def texts(headers: Iterable[tuple[bytes, bytes]]) -> Headers:
    return [(name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in headers]


@cache
def _tls() -> ssl.SSLContext:
    """The browser accepts any certificate from us, and the site's own is verified on the other side."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=VisionQA")
    span = now - timedelta(days=1), now + timedelta(days=365)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *span)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "proxy.pem")
        path.write_bytes(secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
        context.load_cert_chain(path)
    return context

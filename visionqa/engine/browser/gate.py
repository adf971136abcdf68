"""A SOCKS5 proxy on loopback that decides which addresses one browser context may reach.

Request interception sees neither WebSockets nor every pop-up and worker. A proxy sees every connection.
"""

import asyncio
import errno
import socket
from collections.abc import Callable
from contextlib import closing, suppress

from visionqa.engine import guard
from visionqa.engine.browser.dialling import Streams, dial

Place = tuple[str, int]  # a host and a port

NO_AUTHENTICATION = b"\x05\x00"
CONNECTED = b"\x05\x00\x00\x01" + bytes(6)
REFUSED = b"\x05\x02\x00\x01" + bytes(6)
AS_CHROMIUM_SAYS: dict[int | None, str] = {
    errno.ECONNREFUSED: "net::ERR_CONNECTION_REFUSED",
    errno.ETIMEDOUT: "net::ERR_CONNECTION_TIMED_OUT",
    errno.ENETUNREACH: "net::ERR_ADDRESS_UNREACHABLE",
    errno.EHOSTUNREACH: "net::ERR_ADDRESS_UNREACHABLE",
}


class Gate:
    def __init__(self, policy: guard.Policy, is_third_party: Callable[[str], bool]) -> None:
        self._policy, self.is_third_party = policy, is_third_party
        self._serving: set[asyncio.Task[None]] = set()
        # The browser only learns that its proxy failed.
        self.refusals: dict[Place, str] = {}
        self.failures: dict[Place, str] = {}

    async def open(self) -> str:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def close(self) -> None:
        self._server.close()
        for task in self._serving:
            task.cancel()

    def _accept(self, from_browser: asyncio.StreamReader, to_browser: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(from_browser, to_browser))
        self._serving.add(task)
        task.add_done_callback(self._serving.discard)
        task.add_done_callback(lambda _: to_browser.close())

    async def _serve(self, from_browser: asyncio.StreamReader, to_browser: asyncio.StreamWriter) -> None:
        with suppress(OSError, UnicodeError, asyncio.IncompleteReadError):
            host, port = await _handshake(from_browser, to_browser)
            site = await self._connect(host, port)
            to_browser.write(CONNECTED if site else REFUSED)
            if site:
                await asyncio.gather(_pipe(from_browser, site[1]), _pipe(site[0], to_browser))

    async def _connect(self, host: str, port: int) -> Streams | None:
        if self.is_third_party(host):
            return None
        try:
            return await dial(self._policy, host, port)
        except guard.Refused as refusal:
            self.refusals[host, port] = str(refusal)
        except socket.gaierror:
            self.failures[host, port] = "net::ERR_NAME_NOT_RESOLVED"
        except OSError as error:
            self.failures[host, port] = AS_CHROMIUM_SAYS.get(error.errno, f"net::ERR_CONNECTION_FAILED ({error})")
        return None


async def _handshake(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> Place:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(NO_AUTHENTICATION)
    *_, length = await reader.readexactly(5)  # Chromium always sends the host as a name
    host = await reader.readexactly(length)
    return host.decode().strip("[]"), int.from_bytes(await reader.readexactly(2))


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError), closing(writer):
        while chunk := await reader.read(1 << 18):
            writer.write(chunk)
            await writer.drain()

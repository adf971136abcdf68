"""Carries a WebSocket, and asks about each message that the page sends."""

from collections.abc import Callable
from typing import Any

import httpcore2
from anyio.abc import ByteStream
from wsproto.connection import Connection, ConnectionType
from wsproto.events import Message

from visionqa.engine.browser.proxy.racing import until_one_ends


async def relay(page: ByteStream, site: httpcore2.AsyncNetworkStream, may_send: Callable[[bytes], bool]) -> None:
    async def down() -> None:
        while data := await site.read(1 << 16):
            await page.send(data)

    async def up() -> None:
        reading, writing = Connection(ConnectionType.SERVER), Connection(ConnectionType.CLIENT)
        parts: list[Message[Any]] = []
        async for data in page:
            reading.receive_data(data)
            for event in reading.events():
                if not isinstance(event, Message):
                    await site.write(writing.send(event))
                    continue
                parts.append(event)
                if event.message_finished:
                    body = b"".join(one.data.encode() if isinstance(one.data, str) else one.data for one in parts)
                    if may_send(body):
                        await site.write(b"".join(map(writing.send, parts)))
                    parts = []

    await until_one_ends(down(), up())

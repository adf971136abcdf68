"""Keeps what a gesture starts from reaching the site, and notes what it would have sent."""

import asyncio
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from email.parser import BytesParser
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from visionqa.engine.browser.interface import Listener
from visionqa.engine.browser.network import Request, Stop
from visionqa.engine.controls.safety import address_hazard
from visionqa.engine.measure.conduct import Sent

NEEDED_KINDS = frozenset({"Image", "Font", "Stylesheet", "Script"})
# A query on any other address may be a message, as with a tracking pixel or JSONP.
STATIC_FILE = re.compile(r"\.(png|jpe?g|webp|avif|svg|ico|woff2?|[ot]tf|css|m?js)$", re.I)
NO_ANSWER = re.compile(r"Failed to fetch|Network ?Error|Load failed|abort", re.I)
INCIDENTAL_KINDS = frozenset({"Image", "Font", "Stylesheet", "Media", "Prefetch", "Other", "Manifest"})
DEPARTURE_SECONDS = 3
MOST_FIELDS = 200


def is_needed(request: Request) -> bool:
    """Whether it only fetches a file with which a state is drawn."""
    if request.method != "GET" or request.kind not in NEEDED_KINDS:
        return False
    parts = urlsplit(request.url)
    return bool(STATIC_FILE.search(parts.path)) or not (parts.query or address_hazard(request.url))


class Holder(Listener):
    def __init__(self) -> None:
        self.held: list[Request] = []
        self.ever_held: list[Request] = []
        self.said: list[str] = []  # by alert or confirm
        self.opens_tab = False
        self._departed = asyncio.Event()

    def rule(self, request: Request) -> Stop | None:
        if is_needed(request):
            return None
        self.held.append(request)
        self.ever_held.append(request)
        if request.navigates or request.opens_tab:
            self._departed.set()
        return Stop.ABORT

    def forget(self) -> None:
        self.held, self.said, self.opens_tab = [], [], False
        self._departed.clear()

    async def departure(self) -> None:
        """The request for a new page comes a moment after the page has set out for it."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._departed.wait(), DEPARTURE_SECONDS)

    def asked(self, kind: str, message: str) -> None:
        self.said.append(message[:200])

    def opened_tab(self, url: str) -> None:
        self.opens_tab = True


def as_sent(request: Request, *, held: bool = True) -> Sent:
    parts = urlsplit(request.url)
    pairs = [*parse_qsl(parts.query, keep_blank_values=True), *_body_fields(request)]
    fields: dict[str, str | None] = {}
    for name, value in pairs[:MOST_FIELDS]:
        # A name that stands twice with one value is still that value.
        fields[name] = value if fields.get(name, value) == value else f"{fields[name]},{value}"
    navigates = request.navigates or request.opens_tab
    place = parts._replace(query="", fragment="" if held else parts.fragment).geturl()
    return Sent(method=request.method, place=place, fields=fields, navigates=navigates, held=held)


def _body_fields(request: Request) -> list[tuple[str, str]]:
    kind = request.headers.get("content-type", "")
    if kind.startswith("multipart/"):
        message = BytesParser().parsebytes(f"content-type: {kind}\r\n\r\n".encode() + request.body)
        named = ((part.get_param("name", header="content-disposition"), part) for part in message.walk())
        contents = ((name, part.get_payload(decode=True)) for name, part in named if name)
        return [
            (str(name), content.decode(errors="replace")) for name, content in contents if isinstance(content, bytes)
        ]
    text = request.body.decode(errors="replace")
    try:
        return list(_flattened(json.loads(text), ""))
    except (ValueError, RecursionError):
        return parse_qsl(text, keep_blank_values=True)


def _flattened(value: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(item, f"{name}.{key}" if name else str(key))
    else:
        yield name or "body", "" if value is None else str(value)
